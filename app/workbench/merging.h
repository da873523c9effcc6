#pragma once

#include "core/run/experiment.h"
#include "database/database.h"

namespace accelscope {

struct MergedExperiment {
    std::string path;
    ExperimentSummary there;
    std::int64_t experiment = 0; ///< its number here; shards of one sweep share it
    bool isNew = false;
};

struct MergeReport {
    std::vector<MergedExperiment> experiments;
    std::vector<std::string> warnings; ///< of shards that are missing or unfinished
};

/// Takes in the experiments of other databases. Shards of one sweep, there or already here, become one experiment.
/// What is here already changes nothing. The database's own path may be among them, to join its own shards.
MergeReport mergeDatabases(Database& database, const std::vector<std::string>& paths);

} // namespace accelscope
