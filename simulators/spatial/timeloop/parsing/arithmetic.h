#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace accelscope::spatial {

/// Evaluates the numeric part of Python, in which Timeloop's front end takes its expressions: + - * / // % ** << >>,
/// comparisons, and, or, not, `a if c else b`, and the usual functions. True is 1. `valueOf` gives a name's value, and
/// a name may be a path such as PE.spatial.meshX. Throws InputError with the cause.
[[nodiscard]] double evaluateArithmetic(std::string_view text,
                                        const std::function<double(const std::string&)>& valueOf);

} // namespace accelscope::spatial
