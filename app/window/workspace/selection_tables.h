#pragma once

#include "database/database.h"
#include "views/tables/results_pane.h"

namespace accelscope {

/// The table that the results pane asks for. With no run selected, it is of the first few.
[[nodiscard]] AnnotatedTable tableFor(const TableRequest& request, const Comparison& comparison,
                                      const std::vector<std::size_t>& selected, Database& database,
                                      const Catalog& catalog);

} // namespace accelscope
