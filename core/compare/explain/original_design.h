#pragma once

#include "core/compare/comparison.h"

// The design that a study began with, before it was edited or searched from.
namespace accelscope::explaining {

/// Whether `original` is a single design, and the comparison's study has changed it, and not only its workload.
[[nodiscard]] bool hasOriginal(const Comparison& comparison, const Study& original);

/// The original's design, with the workload of the `edited` settings. Adds any file that it needs to `designs`.
[[nodiscard]] Case originalCase(const Study& original, const Descriptor& descriptor, const Assignments& edited,
                                Assignments& designs);

} // namespace accelscope::explaining
