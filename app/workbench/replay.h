#pragma once

#include "core/model/catalog.h"
#include "core/run/runner.h"
#include "database/database.h"

namespace accelscope {

struct Discrepancy {
    std::int64_t run = 0; ///< its number from 1; 0 for the experiment as a whole
    std::string label;
    std::string what;
};

struct ReplayReport {
    std::int64_t identical = 0;   ///< computed again, with the same digest
    std::int64_t onlyChecked = 0; ///< imported or partial, so only checked against their digest
    std::vector<Discrepancy> discrepancies;
    bool isComplete = false;
};

/// Checks each stored result against its digest, computes it again from the stored inputs, and compares. Writes
/// nothing.
[[nodiscard]] ReplayReport replay(Database& database, const Catalog& catalog, std::int64_t experiment,
                                  const RunnerOptions& options);

} // namespace accelscope
