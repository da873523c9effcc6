#include "database/experiment_reader.h"

#include "core/base/digest.h"
#include "core/formats/json.h"
#include "core/formats/result_codec.h"
#include "core/io/yaml.h"
#include "core/model/bytes.h"
#include "core/study/study_file.h"
#include "database/format/case_axes.h"
#include "database/format/compression.h"
#include "database/history.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

constexpr const char* resultColumns = "s.id, s.simulator, s.model_version, s.status, s.reason, s.digest, s.metrics, "
                                      "s.warnings, s.inputs, s.steps, s.seconds, s.program_version, s.program_commit, "
                                      "s.reuse_key";
constexpr int firstOtherColumn = 14;

Status statusNamed(std::string_view name)
{
    for (const Status status : {Status::Infeasible, Status::Partial}) {
        if (name == statusName(status)) {
            return status;
        }
    }
    ByteReader::require(name == statusName(Status::Ok));
    return Status::Ok;
}

struct ResultReaders {
    RecordReader metrics;
    RecordReader inputs;
    RecordReader steps;
};

void readResultColumns(const sql::Query& row, ResultReaders& readers, Run& run)
{
    run.resultId = row.integer(0);
    run.simulator = row.view(1);
    run.modelVersion = static_cast<int>(row.integer(2));
    run.status = statusNamed(row.view(3));
    run.reason = row.view(4);
    run.digest = row.view(5);
    run.metrics = readers.metrics.read(row.view(6));
    run.warnings = textsFromJson(row.view(7));
    run.inputs = readers.inputs.read(row.view(8));
    const Record steps = readers.steps.read(row.view(9));
    for (std::size_t index = 0; index < steps.size(); ++index) {
        ByteReader::require(steps.valueAt(index).isInteger());
        run.steps[steps.nameAt(index)] = steps.valueAt(index).integer();
    }
    run.seconds = row.number(10);
    run.programVersion = row.view(11);
    run.programCommit = row.view(12);
    run.reuseKey = row.view(13);
}

std::vector<Table> unpacked(std::string_view frame)
{
    return frame.empty() ? std::vector<Table>() : decodeTables(decompress(frame));
}

void loadInput(sql::Connection& connection, const std::string& path, const std::string& digest, InputFiles& files)
{
    // Included runs may know another content under the same path, so each file is also found by its digest.
    const std::string key = inputKey(path, digest);
    if (files.contains(key)) {
        return;
    }
    sql::Query row = connection.query("SELECT is_folder, content FROM input WHERE digest = ?", {digest});
    ByteReader::require(row.next());
    std::string content = decompress(row.view(1));
    auto file = std::make_shared<const InputFile>(row.integer(0) != 0
                                                      ? InputFile::fromMembers(inputName(path), decodeFolder(content))
                                                      : InputFile::fromBytes(inputName(path), std::move(content)));
    ByteReader::require(file->digest == digest);
    files.emplace(key, file);
    files.emplace(path, std::move(file));
}

} // namespace

Experiment ExperimentReader::loadHeader(std::int64_t experiment)
{
    Experiment loaded{.summary = History(m_database).summary(experiment)};
    const std::string source = fmt::format("{} (experiment {})", m_database.path(), experiment);
    sql::Query study = m_database.connection().query(
        "SELECT study, default_figures FROM experiment_study WHERE experiment = ?", {experiment});
    ByteReader::require(study.next());
    loaded.study = parseStudy(source, study.view(0));
    loaded.defaultFigures = readFigures(parseYaml(source, study.view(1)));
    sql::Query cases = m_database.connection().query(
        "SELECT name, simulator, axes, origin FROM experiment_case WHERE experiment = ? ORDER BY number", {experiment});
    while (cases.next()) {
        loaded.cases.push_back({cases.text(0), cases.text(1), {}, cases.text(3)});
        decodeAxes(cases.view(2), loaded.cases.back());
    }
    return loaded;
}

Experiment ExperimentReader::load(std::int64_t experiment)
{
    Experiment loaded = loadHeader(experiment);
    loaded.runs = loadRuns(experiment, 0, loaded.summary.runCount);
    return loaded;
}

std::vector<Run> ExperimentReader::loadRuns(std::int64_t experiment, std::int64_t first, std::int64_t count)
{
    constexpr std::int64_t mostReserved = 1'000'000;
    const std::int64_t cases =
        m_database.connection().scalar("SELECT count(*) FROM experiment_case WHERE experiment = ?", {experiment});
    sql::Query rows = m_database.connection().query(
        fmt::format(
            "SELECT {}, r.case_number, r.parameters FROM experiment_run r LEFT JOIN result s ON s.id = r.result "
            "WHERE r.experiment = ? AND r.number > ? ORDER BY r.number LIMIT ?",
            resultColumns),
        {experiment, first, count});
    std::vector<Run> runs;
    runs.reserve(static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, mostReserved)));
    ResultReaders readers;
    RecordReader parameters;
    try {
        while (rows.next()) {
            Run run;
            readResultColumns(rows, readers, run);
            ByteReader::require(rows.integer(firstOtherColumn) >= 0 && rows.integer(firstOtherColumn) < cases);
            run.caseIndex = static_cast<std::size_t>(rows.integer(firstOtherColumn));
            run.parameters = parameters.read(rows.view(firstOtherColumn + 1));
            runs.push_back(std::move(run));
        }
    } catch (const DamagedData& error) {
        throw DamagedData(fmt::format("{}: experiment {}, run {}: {}", m_database.path(), experiment,
                                      first + static_cast<std::int64_t>(runs.size()) + 1, error.what()));
    }
    return runs;
}

Result ExperimentReader::loadResult(const Run& run)
{
    Result result{.status = run.status, .reason = run.reason, .metrics = run.metrics, .warnings = run.warnings};
    if (sql::Query row =
            m_database.connection().query("SELECT tables, timings FROM result_tables WHERE result = ?", {run.resultId});
        row.next()) {
        result.tables = unpacked(row.view(0));
        result.timings = unpacked(row.view(1));
    }
    return result;
}

std::shared_ptr<const Result> ExperimentReader::withTables(const Run& run)
{
    return run.whole ? run.whole : std::make_shared<const Result>(loadResult(run));
}

std::optional<Details> ExperimentReader::loadDetails(const Run& run)
{
    sql::Query row =
        m_database.connection().query("SELECT details FROM result_details WHERE result = ?", {run.resultId});
    return row.next() ? std::optional(decodeDetails(decompress(row.view(0)))) : std::nullopt;
}

bool ExperimentReader::matchesDigest(std::int64_t experiment)
{
    // One statement, so that an experiment that is still running is seen at one moment.
    sql::Query rows =
        m_database.connection().query("SELECT 0, s.digest, NULL, r.number FROM experiment_run r JOIN result s ON "
                                      "s.id = r.result WHERE experiment = ?1 "
                                      "UNION ALL SELECT 1, study || default_figures, digest, 0 FROM experiment "
                                      "JOIN experiment_study ON experiment = id "
                                      "WHERE id = ?1 ORDER BY 1, 4",
                                      {experiment});
    std::string chain;
    while (rows.next()) {
        chain = digestOf(chain + rows.text(1));
        if (rows.integer(0) == 1) {
            return chain == rows.view(2);
        }
    }
    return false;
}

InputFiles ExperimentReader::loadInputs(std::int64_t experiment)
{
    InputFiles files;
    sql::Query used = m_database.connection().query(
        "SELECT DISTINCT json_extract(r.parameters, '$.\"' || file.key || '\"'), file.value FROM experiment_run r "
        "JOIN result s ON s.id = r.result AND s.inputs != '{}', json_each(s.inputs) AS file WHERE r.experiment = ?",
        {experiment});
    while (used.next()) {
        loadInput(m_database.connection(), used.text(0), used.text(1), files);
    }
    return files;
}

InputFiles ExperimentReader::loadInputs(const std::vector<Run>& runs)
{
    InputFiles files;
    for (const Run& run : runs) {
        for (std::size_t index = 0; index < run.inputs.size(); ++index) {
            loadInput(m_database.connection(), run.parameters[run.inputs.nameAt(index)].toString(),
                      run.inputs.valueAt(index).toString(), files);
        }
    }
    return files;
}

bool ExperimentReader::reuse(Run& run, std::int64_t resultId)
{
    static const std::string byKey =
        fmt::format("SELECT {} FROM result s WHERE reuse_key = ? ORDER BY id DESC LIMIT 1", resultColumns);
    static const std::string byId = fmt::format("SELECT {} FROM result s WHERE id = ?", resultColumns);
    sql::Connection& connection = m_database.connection();
    sql::Query row = resultId == 0 ? connection.query(byKey, {run.reuseKey}) : connection.query(byId, {resultId});
    if (!row.next()) {
        return false;
    }
    try {
        Run stored = run;
        ResultReaders readers;
        readResultColumns(row, readers, stored);
        stored.setResult(loadResult(stored));
        if (stored.digest != row.view(5) || stored.identity() != run.identity()) {
            return false;
        }
        run = std::move(stored);
        return true;
    } catch (const std::runtime_error&) {
        return false; // a damaged result is simply computed again
    }
}

} // namespace accelscope
