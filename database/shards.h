#pragma once

#include "core/run/experiment.h"
#include "core/study/shard.h"
#include "database/database.h"

#include <set>

namespace accelscope {

/// Which shards of a sweep an experiment holds.
struct HeldShards {
    std::string sweep; ///< a digest that the shards of one sweep share
    std::int64_t count = 0;
    std::set<std::int64_t> numbers;
};

/// An experiment in another database that holds shards.
struct StoredShards {
    std::string path;
    std::int64_t experiment = 0;
};

struct JoinedShards {
    std::int64_t experiment = 0; ///< 0 if there was no shard at all
    std::int64_t count = 0;
    std::vector<std::int64_t> missing;
    std::vector<bool> gaveNew; ///< for each of the others
};

/// Puts together a sweep that was computed in parts.
class Shards {
public:
    explicit Shards(Database& database) : m_database(database) {}

    void hold(std::int64_t experiment, const HeldShards& shards);
    /// The answer has no numbers if the experiment was not run in shards.
    [[nodiscard]] HeldShards held(std::int64_t experiment);
    /// Makes one experiment of a sweep's finished shards, those here and the others, with its runs in the sweep's
    /// order. With every shard it is complete, and has the digest of a run in one piece.
    JoinedShards join(const std::string& sweep, const std::vector<StoredShards>& others);
    /// Copies the results of an experiment that is this shard, without the experiment. `inputs` holds their files.
    void stageResults(Database& source, std::int64_t experiment, Shard shard, const InputFiles& inputs);
    /// The result that was staged through this Database object for a place in the sweep, or 0.
    [[nodiscard]] std::int64_t stagedResult(std::int64_t place);

private:
    Database& m_database;
};

} // namespace accelscope
