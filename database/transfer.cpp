#include "core/base/error.h"
#include "core/formats/result_codec.h"
#include "core/model/bytes.h"
#include "database/database.h"
#include "database/file/sqlite.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

namespace accelscope {

std::int64_t Database::beginCopy(Database& source, std::int64_t experiment, std::int64_t lineage)
{
    Experiment header = source.loadHeader(experiment);
    header.summary.lineage = lineage;
    const std::int64_t id = beginExperiment(header);
    // The digest covers the study's very text, which a later release may write differently.
    sql::Query study = source.m_connection->query(
        "SELECT study, default_figures FROM experiment_study WHERE experiment = ?", {experiment});
    study.next();
    m_connection->run("UPDATE experiment_study SET study = ?, default_figures = ? WHERE experiment = ?",
                      {study.view(0), study.view(1), id});
    return id;
}

void Database::readToCopy(Database& source, std::int64_t experiment, const std::function<void(std::vector<Run>&)>& take)
{
    constexpr std::int64_t batchSize = 256;
    const std::int64_t count = source.summary(experiment).runCount;
    for (std::int64_t first = 0; first < count; first += batchSize) {
        std::vector<Run> runs = source.loadRuns(experiment, first, batchSize);
        ByteReader::require(!runs.empty());
        for (Run& run : runs) {
            Result result = source.loadResult(run);
            if (resultDigest(run.identity(), result) != run.digest) {
                throw InputError(
                    fmt::format("{}: experiment {} holds a result that was altered or damaged, so it is not copied. "
                                "'accelscope replay' names the run",
                                source.path(), experiment));
            }
            if (&source == this) {
                continue;
            }
            std::optional<Details> details = source.loadDetails(run);
            run.hasDetails = details.has_value();
            result.details = std::move(details).value_or(Details());
            run.whole = std::make_shared<const Result>(std::move(result));
            run.resultId = m_connection->scalar("SELECT id FROM result WHERE reuse_key = ? AND digest = ?",
                                                {run.reuseKey, run.digest});
        }
        take(runs);
    }
}

std::pair<std::int64_t, bool> Database::copyFrom(Database& source, std::int64_t experiment)
{
    const ExperimentSummary there = source.summary(experiment);
    const HeldShards shards = source.heldShards(experiment);
    const bool isPart = there.state == "partial";
    sql::Transaction transaction(writer());
    // Shards without runs have one digest, and a shard that has every run has the digest of the whole.
    if (const std::int64_t known = m_connection->scalar(
            "SELECT max(id) FROM experiment WHERE digest = ?1 AND NOT deleted AND (state = 'partial') = ?2 AND "
            "(NOT ?2 OR ?3 = (SELECT coalesce(min(number), 0) FROM experiment_shard WHERE experiment = id))",
            {there.digest, isPart, shards.numbers.empty() ? 0 : *shards.numbers.begin()})) {
        return {known, false};
    }
    const std::int64_t id = beginCopy(source, experiment, 0);
    const InputFiles inputs = source.loadInputs(experiment);
    readToCopy(source, experiment, [&](std::vector<Run>& runs) { addRuns(id, runs, inputs); });
    holdShards(id, shards);
    end(id, isPart || there.state == "complete" ? there.state : "interrupted");
    freeze(id);
    transaction.commit();
    return {id, true};
}

void Database::bundle(const std::vector<std::int64_t>& experiments, const std::string& path)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::equivalent(path, this->path(), error)) {
        throw InputError::inFile(path, 0, "is the database itself. Give the bundle another name");
    }
    // A database in use may hold years of work; an earlier bundle holds nothing that is not frozen.
    if (fs::exists(path, error) && fs::file_size(path, error) > 0 &&
        Database(path, Open::Existing).m_connection->scalar("SELECT count(*) FROM experiment WHERE NOT frozen") > 0) {
        throw InputError::inFile(path, 0, "is a database in use, not an earlier bundle. Give the bundle another name");
    }
    const std::string draft = fmt::format("{}.{}.part", path, getpid());
    try {
        Database target(draft);
        for (const std::int64_t experiment : experiments) {
            target.copyFrom(*this, experiment);
        }
        target.m_connection->runScript("PRAGMA journal_mode = DELETE; VACUUM");
    } catch (...) {
        for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
            fs::remove(draft + suffix, error);
        }
        throw;
    }
    fs::rename(draft, path);
    for (const std::int64_t experiment : experiments) {
        freeze(experiment);
    }
}

std::int64_t Database::findHolder(const std::string& digest)
{
    return m_connection->scalar("SELECT coalesce((SELECT max(id) FROM experiment WHERE digest = ?1), "
                                "(SELECT max(experiment) FROM experiment_case WHERE origin = ?1))",
                                {digest});
}

} // namespace accelscope
