#pragma once

#include "core/model/catalog.h"

namespace accelscope::testing {

/// The built-in simulators and the toy, with their real declarations. Whatever a study asks for, a run takes few steps
/// and few requests, and one that would train a network is infeasible.
[[nodiscard]] const Catalog& cheapCatalog();

} // namespace accelscope::testing
