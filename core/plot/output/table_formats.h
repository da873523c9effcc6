#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

namespace accelscope {

/// Writes a figure of the kind `table` for booktabs, with the gaps and the type that fit the width. Throws InputError
/// if none do.
[[nodiscard]] std::string tableAsLatex(const Plot& plot, const PageSize& size);

/// Writes a table, or the numbers of any other plot, as a table of GitHub's Markdown.
[[nodiscard]] std::string plotAsMarkdown(const Plot& plot);

} // namespace accelscope
