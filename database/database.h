#pragma once

#include "core/run/experiment.h"
#include "core/study/shard.h"

#include <limits>
#include <set>

namespace accelscope {

namespace sql {
class Connection;
}

struct HistoryQuery {
    /// Words to find in names, notes and parameters, and conditions that one run must meet: `tpu latency_p99_ms<50`.
    std::string search;
    bool latestOnly = false;  ///< one entry for each study: its last revision
    std::int64_t lineage = 0; ///< if not 0, the revisions of this study
    std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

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

/// The store of experiments: one SQLite file, which several programs may use at once. An object serves one thread at a
/// time. Whatever a call writes is stored whole or not at all.
class Database {
public:
    enum class Open { OrCreate, Existing };

    explicit Database(const std::string& path, Open how = Open::OrCreate);
    ~Database();

    [[nodiscard]] const std::string& path() const;
    /// Throws InputError if the file or its folder is read-only.
    void requireWritable() const;

    // Writing an experiment (experiment_writing.cpp)

    /// Stores the summary, study and cases, in the state "running", and returns the new number. With a lineage in the
    /// summary, it is a further revision of that study.
    [[nodiscard]] std::int64_t beginExperiment(const Experiment& experiment);
    /// Runs without a resultId need their whole result, and get one. `inputs` holds their files.
    void addRuns(std::int64_t experiment, std::vector<Run>& runs, const InputFiles& inputs);
    /// Earlier, interrupted attempts at the same study that it makes needless are hidden.
    void finishExperiment(std::int64_t experiment, bool isComplete);
    /// For one that has all of its share of a sweep, but not the whole. Its state is "partial".
    void finishPart(std::int64_t experiment);
    /// Gives the experiment a study with the same runs. One that is frozen stays as it is, and a new revision is made.
    /// Returns the number of the experiment that has the study.
    [[nodiscard]] std::int64_t restyle(std::int64_t experiment, const Study& study);
    /// From now on the experiment never changes. A read-only database is left alone.
    void freeze(std::int64_t experiment);
    void addDetails(const Run& run, const Details& details);

    // Reading (experiment_reading.cpp)

    /// From a number, or the start of a digest. Throws InputError if there is no such experiment.
    [[nodiscard]] std::int64_t findExperiment(std::string_view numberOrDigest);
    /// Everything but the runs.
    [[nodiscard]] Experiment loadHeader(std::int64_t experiment);
    /// Runs come without their tables.
    [[nodiscard]] Experiment load(std::int64_t experiment);
    [[nodiscard]] std::vector<Run> loadRuns(std::int64_t experiment, std::int64_t first, std::int64_t count);
    [[nodiscard]] Result loadResult(const Run& run);
    [[nodiscard]] std::optional<Details> loadDetails(const Run& run);
    /// Whether its study and its runs' digests still give the digest that it was stored with.
    [[nodiscard]] bool matchesDigest(std::int64_t experiment);
    /// By the paths that its runs know them by.
    [[nodiscard]] InputFiles loadInputs(std::int64_t experiment);
    /// The same without a search, for runs that are at hand.
    [[nodiscard]] InputFiles loadInputs(const std::vector<Run>& runs);
    /// Fills in the stored result that `run`'s reuse key names, if there is one and it matches its digest.
    [[nodiscard]] bool reuse(Run& run);
    /// The same for one particular result.
    [[nodiscard]] bool reuse(Run& run, std::int64_t resultId);

    // The history (history.cpp)

    /// Newest first.
    [[nodiscard]] std::vector<ExperimentSummary> list(const HistoryQuery& query = {});
    [[nodiscard]] ExperimentSummary summary(std::int64_t experiment);
    /// A name freezes the experiment. Later revisions inherit name and notes.
    void annotate(std::int64_t experiment, const std::string& name, const std::string& notes);
    /// Hides an experiment, or brings it back. Only purge() destroys it.
    void setDeleted(std::int64_t experiment, bool isDeleted);
    /// Destroys the deleted experiments and whatever only they used, and returns their number.
    std::int64_t purge();

    // Between databases (transfer.cpp)

    /// Returns its number here, and whether it was new. An experiment with the same digest is not copied again.
    std::pair<std::int64_t, bool> copyFrom(Database& source, std::int64_t experiment);
    /// Writes a new database with these experiments alone, as one file, and freezes them.
    void bundle(const std::vector<std::int64_t>& experiments, const std::string& path);
    /// An experiment with this digest, or failing that one that included its runs; 0 if there is none.
    [[nodiscard]] std::int64_t findHolder(const std::string& digest);

    // Shards (shards.cpp)

    void holdShards(std::int64_t experiment, const HeldShards& shards);
    /// Without numbers if it was not run in shards.
    [[nodiscard]] HeldShards heldShards(std::int64_t experiment);
    /// Makes one experiment of a sweep's finished shards, those here and the others, with its runs in the sweep's
    /// order. With every shard it is complete, and has the digest of a run in one piece.
    JoinedShards joinShards(const std::string& sweep, const std::vector<StoredShards>& others);
    /// Copies the results of an experiment that is this shard, without the experiment. `inputs` holds their files.
    void stageResults(Database& source, std::int64_t experiment, Shard shard, const InputFiles& inputs);
    /// The result that this object has staged for a place in the sweep, or 0.
    [[nodiscard]] std::int64_t stagedResult(std::int64_t place);

private:
    class Joining;

    /// A running experiment here with the study and cases of one there, and no runs yet.
    [[nodiscard]] std::int64_t beginCopy(Database& source, std::int64_t experiment, std::int64_t lineage);
    /// Hands over its runs in batches, checked against their digests, and ready for addRuns here.
    void readToCopy(Database& source, std::int64_t experiment, const std::function<void(std::vector<Run>&)>& take);
    void end(std::int64_t experiment, std::string_view state);
    [[nodiscard]] sql::Connection& writer();
    void storeResult(Run& run);
    void storeInputs(const Run& run, const InputFiles& inputs);
    void updateDigest(std::int64_t experiment);

    std::unique_ptr<sql::Connection> m_connection;
};

} // namespace accelscope
