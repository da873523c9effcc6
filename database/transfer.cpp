#include "database/transfer.h"

#include "core/base/error.h"
#include "core/formats/result_codec.h"
#include "core/model/bytes.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/history.h"
#include "database/shards.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

namespace accelscope {

std::int64_t Transfer::beginCopy(Database& source, std::int64_t experiment, std::int64_t lineage)
{
    Experiment header = ExperimentReader(source).loadHeader(experiment);
    header.summary.lineage = lineage;
    const std::int64_t id = ExperimentWriter(m_database).begin(header);
    // The digest covers the study's very text, which a later release may write differently.
    sql::Query study = source.connection().query(
        "SELECT study, default_figures FROM experiment_study WHERE experiment = ?", {experiment});
    study.next();
    m_database.connection().run("UPDATE experiment_study SET study = ?, default_figures = ? WHERE experiment = ?",
                                {study.view(0), study.view(1), id});
    return id;
}

void Transfer::readToCopy(Database& source, std::int64_t experiment, const std::function<void(std::vector<Run>&)>& take)
{
    constexpr std::int64_t batchSize = 256;
    const std::int64_t count = History(source).summary(experiment).runCount;
    for (std::int64_t first = 0; first < count; first += batchSize) {
        std::vector<Run> runs = ExperimentReader(source).loadRuns(experiment, first, batchSize);
        ByteReader::require(!runs.empty());
        for (Run& run : runs) {
            Result result = ExperimentReader(source).loadResult(run);
            if (resultDigest(run.identity(), result) != run.digest) {
                throw InputError(
                    fmt::format("{}: experiment {} holds a result that was altered or damaged, so it is not copied. "
                                "'accelscope replay' names the run",
                                source.path(), experiment));
            }
            if (&source == &m_database) {
                continue;
            }
            std::optional<Details> details = ExperimentReader(source).loadDetails(run);
            run.hasDetails = details.has_value();
            result.details = std::move(details).value_or(Details());
            run.whole = std::make_shared<const Result>(std::move(result));
            run.resultId = m_database.connection().scalar("SELECT id FROM result WHERE reuse_key = ? AND digest = ?",
                                                          {run.reuseKey, run.digest});
        }
        take(runs);
    }
}

std::pair<std::int64_t, bool> Transfer::copyFrom(Database& source, std::int64_t experiment)
{
    const ExperimentSummary there = History(source).summary(experiment);
    const HeldShards shards = Shards(source).held(experiment);
    const bool isPart = there.state == ExperimentState::Partial;
    sql::Transaction transaction(m_database.requireWritable());
    // Shards without runs have one digest, and a shard that has every run has the digest of the whole.
    if (const std::int64_t known = m_database.connection().scalar(
            "SELECT max(id) FROM experiment WHERE digest = ?1 AND NOT deleted AND (state = 'partial') = ?2 AND "
            "(NOT ?2 OR ?3 = (SELECT coalesce(min(number), 0) FROM experiment_shard WHERE experiment = id))",
            {there.digest, isPart, shards.numbers.empty() ? 0 : *shards.numbers.begin()})) {
        return {known, false};
    }
    const std::int64_t id = beginCopy(source, experiment, 0);
    const InputFiles inputs = ExperimentReader(source).loadInputs(experiment);
    ExperimentWriter copy(m_database);
    readToCopy(source, experiment, [&](std::vector<Run>& runs) { copy.addRuns(id, runs, inputs); });
    Shards(m_database).hold(id, shards);
    copy.finish(id, there.state == ExperimentState::Running ? ExperimentState::Interrupted : there.state);
    copy.freeze(id);
    transaction.commit();
    return {id, true};
}

void Transfer::bundle(const std::vector<std::int64_t>& experiments, const std::string& path)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::equivalent(path, m_database.path(), error)) {
        throw InputError::inFile(path, 0, "is the database itself. Give the bundle another name");
    }
    // A database in use may hold years of work; an earlier bundle holds nothing that is not frozen.
    if (fs::exists(path, error) && fs::file_size(path, error) > 0 &&
        Database(path, Database::Open::Existing)
                .connection()
                .scalar("SELECT count(*) FROM experiment WHERE NOT frozen") > 0) {
        throw InputError::inFile(path, 0, "is a database in use, not an earlier bundle. Give the bundle another name");
    }
    const std::string draft = fmt::format("{}.{}.part", path, getpid());
    try {
        Database target(draft);
        for (const std::int64_t experiment : experiments) {
            Transfer(target).copyFrom(m_database, experiment);
        }
        target.connection().runScript("PRAGMA journal_mode = DELETE; VACUUM");
    } catch (...) {
        for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
            fs::remove(draft + suffix, error);
        }
        throw;
    }
    fs::rename(draft, path);
    for (const std::int64_t experiment : experiments) {
        ExperimentWriter(m_database).freeze(experiment);
    }
}

} // namespace accelscope
