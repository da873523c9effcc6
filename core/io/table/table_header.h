#pragma once

#include "core/io/table/cell_grid.h"

namespace accelscope {

struct TableHeader {
    std::vector<std::string> names; ///< empty if the table has no header
    std::size_t line = 0;
};

/// Finds the header, and leaves only data in the grid: no titles, header, units, repeated headers or final total.
[[nodiscard]] TableHeader takeHeader(SplitText& text, const std::vector<std::string>& expectedColumns, bool isOptional);

/// Column names are compared in this form: in lower case, and without spaces, underscores and hyphens.
[[nodiscard]] std::string columnKey(std::string_view name);

} // namespace accelscope
