#pragma once

#include "core/figure/paper.h"
#include "core/plot/plot_builder.h"

namespace accelscope {

/// Gives the number as the text has it, with its unit, as in "2.6×" or "4.21 ms". Throws InputError if no run has it,
/// or if the runs that it covers differ and it has no `aggregate`.
[[nodiscard]] std::string evaluateNamedValue(const Comparison& comparison, ResultSource& source,
                                             const NamedValue& named);

/// Defines a LaTeX macro that sets such a text.
[[nodiscard]] std::string latexMacro(const std::string& name, const std::string& text);

} // namespace accelscope
