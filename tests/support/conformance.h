#pragma once

#include "core/model/simulator.h"

namespace accelscope::testing {

/// The first way in which a result breaks its declaration or the contract of its types; empty if there is none.
[[nodiscard]] std::string faultIn(const Result& result, const Descriptor& descriptor);

} // namespace accelscope::testing
