#include "core/base/digest.h"
#include "core/formats/json.h"
#include "core/formats/result_codec.h"
#include "core/study/study_file.h"
#include "database/database.h"
#include "database/file/owner.h"
#include "database/file/sqlite.h"
#include "database/format/compression.h"
#include "database/superseding.h"

#include <algorithm>
#include <set>

namespace accelscope {
namespace {

/// What a batch of runs adds to experiment_field.
class FieldSpans {
public:
    /// Up to `mostExact` different numbers are kept as they are, so that a search for one between them fails at once.
    void add(const Record& record, std::size_t mostExact)
    {
        constexpr std::size_t longestWord = 200;
        if (record.names() != m_names) {
            m_names = record.names();
            m_places.clear();
            for (std::size_t index = 0; index < record.size(); ++index) {
                m_places.push_back(&m_fields[record.nameAt(index)]);
            }
        }
        for (std::size_t index = 0; index < record.size(); ++index) {
            const Value& value = record.valueAt(index);
            Field& field = *m_places[index];
            if (value.isNumber() && field.exact.size() < mostExact) {
                field.exact.insert(value.number());
            } else if (value.isNumber()) {
                field.low = std::min(field.low, value.number());
                field.high = std::max(field.high, value.number());
            } else if (const std::string word = value.toString(); !word.empty()) {
                field.words.insert(word.substr(0, longestWord));
            }
        }
    }

    void store(sql::Connection& connection, std::int64_t experiment) const
    {
        for (const auto& [name, field] : m_fields) {
            if (field.low <= field.high) {
                connection.run("INSERT INTO experiment_field VALUES (?, ?, '', ?, ?) ON CONFLICT DO UPDATE "
                               "SET low = min(low, excluded.low), high = max(high, excluded.high)",
                               {experiment, name, field.low, field.high});
            }
            for (const double number : field.exact) {
                connection.run("INSERT OR IGNORE INTO experiment_field VALUES (?1, ?2, ?3, ?4, ?4)",
                               {experiment, name, Value(number).toString(), number});
            }
            for (const std::string& word : field.words) {
                connection.run("INSERT OR IGNORE INTO experiment_field VALUES (?, ?, ?, NULL, NULL)",
                               {experiment, name, word});
            }
        }
    }

private:
    struct Field {
        double low = std::numeric_limits<double>::max();
        double high = std::numeric_limits<double>::lowest();
        std::set<double> exact;
        std::set<std::string> words;
    };

    std::map<std::string, Field> m_fields;
    Record::Names m_names;
    std::vector<Field*> m_places;
};

std::string packed(const std::vector<Table>& tables)
{
    return tables.empty() ? "" : compress(encodeTables(tables));
}

} // namespace

std::int64_t Database::beginExperiment(const Experiment& experiment)
{
    sql::Connection& connection = writer();
    sql::Transaction transaction(connection);
    const ExperimentSummary& about = experiment.summary;
    const std::int64_t id =
        connection.insert("INSERT INTO experiment (lineage, name, notes, title, state, created, owner) VALUES "
                          "(?, ?, ?, ?, 'running', coalesce(nullif(?, ''), strftime('%Y-%m-%dT%H:%M:%SZ')), ?)",
                          {about.lineage, about.name, about.notes, about.title, about.created, currentOwner()});
    if (about.lineage == 0) {
        connection.run("UPDATE experiment SET lineage = id WHERE id = ?", {id});
    } else {
        connection.run("UPDATE experiment SET name = last.name, notes = last.notes FROM (SELECT name, notes FROM "
                       "experiment WHERE lineage = ?1 AND id < ?2 ORDER BY id DESC LIMIT 1) AS last WHERE id = ?2",
                       {about.lineage, id});
    }
    connection.run("INSERT INTO experiment_study VALUES (?, ?, ?)",
                   {id, writeStudy(experiment.study), writeFigures(experiment.defaultFigures)});
    for (std::size_t number = 0; number < experiment.cases.size(); ++number) {
        const CaseSummary& one = experiment.cases[number];
        connection.run("INSERT INTO experiment_case VALUES (?, ?, ?, ?, ?, ?)",
                       {id, number, one.name, one.simulator, toJson(one.axes), one.origin});
    }
    updateDigest(id);
    transaction.commit();
    return id;
}

void Database::addRuns(std::int64_t experiment, std::vector<Run>& runs, const InputFiles& inputs)
{
    sql::Connection& connection = writer();
    sql::Transaction transaction(connection);
    std::int64_t count = 0;
    std::string chain;
    if (sql::Query row = connection.query("SELECT run_count, runs_digest FROM experiment WHERE id = ?", {experiment});
        row.next()) {
        count = row.integer(0);
        chain = row.text(1);
    }
    FieldSpans spans;
    for (Run& run : runs) {
        if (run.resultId == 0) {
            storeInputs(run, inputs);
            storeResult(run);
        }
        connection.run("INSERT INTO experiment_run VALUES (?, ?, ?, ?, ?)",
                       {experiment, ++count, run.caseIndex, run.resultId, toJson(run.parameters)});
        chain = digestOf(chain + run.digest);
        spans.add(run.parameters, 16);
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].metrics.shareNamesWith(runs[index > 0 ? index - 1 : 0].metrics);
        spans.add(runs[index].metrics, 0);
    }
    spans.store(connection, experiment);
    connection.run("UPDATE experiment SET run_count = ?, runs_digest = ? WHERE id = ?", {count, chain, experiment});
    updateDigest(experiment);
    transaction.commit();
}

void Database::storeResult(Run& run)
{
    Record steps;
    for (const auto& [search, count] : run.steps) {
        steps.set(search, count);
    }
    run.resultId =
        m_connection->insert("INSERT INTO result VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))",
                             {run.simulator, run.modelVersion, statusName(run.status), run.reason, run.digest,
                              toJson(run.metrics), toJson(run.warnings), toJson(run.inputs), toJson(steps), run.seconds,
                              run.programVersion, run.programCommit, run.reuseKey});
    if (!run.whole->tables.empty() || !run.whole->timings.empty()) {
        m_connection->run("INSERT INTO result_tables VALUES (?, nullif(?, x''), nullif(?, x''))",
                          {run.resultId, sql::Blob{packed(run.whole->tables)}, sql::Blob{packed(run.whole->timings)}});
    }
    if (run.hasDetails) {
        addDetails(run, run.whole->details);
    }
}

void Database::storeInputs(const Run& run, const InputFiles& inputs)
{
    for (std::size_t index = 0; index < run.inputs.size(); ++index) {
        if (m_connection->scalar("SELECT 1 FROM input WHERE digest = ?", {run.inputs.valueAt(index)}) == 0) {
            const InputFile& file = *run.input(inputs, run.inputs.nameAt(index));
            const std::string frame = file.isFolder ? compress(encodeFolder(file.members)) : compress(file.content);
            m_connection->run("INSERT INTO input VALUES (?, ?, ?)", {file.digest, file.isFolder, sql::Blob{frame}});
        }
    }
}

void Database::updateDigest(std::int64_t experiment)
{
    std::string digest;
    if (sql::Query row = m_connection->query("SELECT runs_digest || study || default_figures FROM experiment "
                                             "JOIN experiment_study ON experiment = id WHERE id = ?",
                                             {experiment});
        row.next()) {
        digest = digestOf(row.view(0));
    }
    m_connection->run("UPDATE experiment SET digest = ? WHERE id = ?", {digest, experiment});
}

void Database::finishExperiment(std::int64_t experiment, bool isComplete)
{
    end(experiment, isComplete ? "complete" : "interrupted");
}

void Database::finishPart(std::int64_t experiment)
{
    end(experiment, "partial");
}

void Database::end(std::int64_t experiment, std::string_view state)
{
    sql::Transaction transaction(writer());
    m_connection->run("UPDATE experiment SET state = ?1, owner = '', frozen = frozen OR "
                      "(name != '' AND lineage = id AND ?1 = 'complete') WHERE id = ?2",
                      {std::string(state), experiment});
    updateDigest(experiment);
    transaction.commit();
    hideSuperseded(*m_connection, experiment);
}

std::int64_t Database::restyle(std::int64_t experiment, const Study& study)
{
    sql::Connection& connection = writer();
    sql::Transaction transaction(connection);
    std::int64_t id = experiment;
    // An experiment that is not the last of its study is history, which an edit must not rewrite either.
    if (connection.scalar(
            "SELECT frozen OR (name != '' AND lineage = id) OR "
            "id < (SELECT max(id) FROM experiment WHERE lineage = e.lineage) FROM experiment e WHERE id = ?",
            {experiment}) != 0) {
        Experiment header = loadHeader(experiment);
        header.summary.created.clear();
        id = beginExperiment(header);
        connection.run("INSERT INTO experiment_run SELECT ?, number, case_number, result, parameters "
                       "FROM experiment_run WHERE experiment = ? ORDER BY number",
                       {id, experiment});
        connection.run("INSERT INTO experiment_field SELECT ?, name, word, low, high FROM experiment_field "
                       "WHERE experiment = ?",
                       {id, experiment});
        connection.run("UPDATE experiment SET owner = '', (state, run_count, runs_digest) = (SELECT state, run_count, "
                       "runs_digest FROM experiment WHERE id = ?2) WHERE id = ?1",
                       {id, experiment});
    }
    connection.run("UPDATE experiment_study SET study = ? WHERE experiment = ?", {writeStudy(study), id});
    connection.run("UPDATE experiment SET title = coalesce(nullif(?, ''), title) WHERE id = ?", {study.title, id});
    updateDigest(id);
    transaction.commit();
    return id;
}

void Database::freeze(std::int64_t experiment)
{
    if (!m_connection->isReadOnly() &&
        m_connection->scalar("SELECT frozen FROM experiment WHERE id = ?", {experiment}) == 0) {
        writer().run("UPDATE experiment SET frozen = 1 WHERE id = ?", {experiment});
    }
}

void Database::addDetails(const Run& run, const Details& details)
{
    if (!m_connection->isReadOnly()) {
        writer().run("INSERT OR REPLACE INTO result_details VALUES (?, ?)",
                     {run.resultId, sql::Blob{compress(encodeDetails(details))}});
    }
}

} // namespace accelscope
