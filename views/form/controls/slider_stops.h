#pragma once

#include "views/form/controls/value_text.h"

namespace accelscope {

/// The rising values at which a slider's handles can rest, the set's own among them. Limits such as 1 to a billion are
/// too wide to drag over, so stops span a sixteenth to sixteen times the numbers, and are round: 1.5 MiB, or 250 ms. A
/// range's stops are its own steps, carried on to either side.
[[nodiscard]] std::vector<double> sliderStops(const Parameter& parameter, const NumberSet& set);

/// A range of a few values around the set's first number, to start a sweep from.
[[nodiscard]] NumberSet rangeAround(const Parameter& parameter, const NumberSet& set);

} // namespace accelscope
