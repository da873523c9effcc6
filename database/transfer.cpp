#include "database/transfer.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/io/draft.h"
#include "core/model/bytes.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/export_log.h"
#include "database/history.h"
#include "database/shards.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace accelscope {
namespace {

/// Throws InputError unless `source` has every experiment of the database at `path`. Returns how many of them are not
/// among the bundled ones.
std::int64_t requireNoLoss(Database& source, const std::vector<std::int64_t>& bundled, const std::string& path)
{
    Database existing(path, Database::Open::AsSource);
    std::set<std::string> kept;
    for (const std::int64_t experiment : bundled) {
        kept.insert(History(source).summary(experiment).digest);
    }
    std::int64_t leftOut = 0;
    // A deleted experiment counts, since it can still be restored. One that is not frozen shows a database in use.
    for (sql::Query row = existing.connection().query("SELECT digest, frozen FROM experiment"); row.next();) {
        if (row.integer(1) == 0 ||
            source.connection().scalar("SELECT 1 FROM experiment WHERE digest = ? AND NOT deleted", {row.view(0)}) ==
                0) {
            throw InputError::inFile(
                path, 0,
                fmt::format(
                    "{}. Give the bundle another name, add to that file with 'merge', or replace it with --force",
                    row.integer(1) == 0 ? "is a database in use, not an earlier bundle"
                                        : "holds experiments that would be lost"));
        }
        leftOut += kept.contains(row.text(0)) ? 0 : 1;
    }
    return leftOut;
}

std::int64_t requireReplaceable(Database& source, const std::vector<std::int64_t>& bundled, const std::string& path,
                                bool isForced)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::exists(path, error)) {
        return 0;
    }
    if (source.isStoredIn(path) || !fs::is_regular_file(path, error)) {
        throw InputError::inFile(path, 0,
                                 fmt::format("is {}. Give the bundle another name",
                                             source.isStoredIn(path) ? "the database itself" : "not a file"));
    }
    std::int64_t leftOut = 0;
    try {
        leftOut = requireNoLoss(source, bundled, path); // which also ends a log that a killed program left
    } catch (const InputError& refusal) {
        if (!isForced) {
            throw InputError(replacedAll(refusal.what(), " with --db", " for the bundle, or replace it with --force"));
        }
    }
    // SQLite would apply the old file's log to the new one.
    if (fs::exists(fs::canonical(path).string() + "-wal", error)) {
        throw InputError::inFile(path, 0, "is open in another program. Close that, or give the bundle another name");
    }
    return leftOut;
}

} // namespace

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
        ExportLog(m_database).copyFrom(source, experiment, known);
        if (!ExportLog(m_database).of(known).empty()) {
            ExperimentWriter(m_database).freeze(known);
        }
        transaction.commit();
        return {known, false};
    }
    const std::int64_t id = beginCopy(source, experiment, 0);
    const InputFiles inputs = ExperimentReader(source).loadInputs(experiment);
    ExperimentWriter copy(m_database);
    readToCopy(source, experiment, [&](std::vector<Run>& runs) { copy.addRuns(id, runs, inputs); });
    Shards(m_database).hold(id, shards);
    copy.finish(id, there.state == ExperimentState::Running ? ExperimentState::Interrupted : there.state);
    copy.freeze(id);
    ExportLog(m_database).copyFrom(source, experiment, id);
    transaction.commit();
    return {id, true};
}

std::int64_t Transfer::bundle(const std::vector<std::int64_t>& experiments, const std::string& path, bool isForced)
{
    requireReplaceable(m_database, experiments, path, isForced); // now, and not only after a long copy
    Draft draft(path);
    try {
        Database target(draft.path());
        for (const std::int64_t experiment : experiments) {
            Transfer(target).copyFrom(m_database, experiment);
        }
        target.connection().runScript("PRAGMA journal_mode = DELETE; VACUUM");
    } catch (const InputError& error) {
        throw InputError(replacedAll(error.what(), draft.path(), path));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(replacedAll(error.what(), draft.path(), path));
    }
    const std::int64_t leftOut = requireReplaceable(m_database, experiments, path, isForced);
    draft.commit();
    for (const std::int64_t experiment : experiments) {
        ExperimentWriter(m_database).freeze(experiment);
    }
    return leftOut;
}

} // namespace accelscope
