#pragma once

#include "core/model/catalog.h"
#include "database/database.h"

namespace accelscope {

/// Stores each row of a table file as a run marked external, and returns the experiment's number. Columns of words are
/// parameters; so are columns of numbers that a simulator declares as one, or that `parameterColumns` names. The other
/// columns are metrics.
std::int64_t importRuns(Database& database, const Catalog& catalog, const std::string& path,
                        const std::vector<std::string>& parameterColumns = {}, const std::string& name = {});

} // namespace accelscope
