#include "database/experiment_writer.h"

#include "core/base/digest.h"
#include "core/formats/json.h"
#include "core/formats/result_codec.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/file/owner.h"
#include "database/format/case_axes.h"
#include "database/format/compression.h"
#include "database/format/derived_metrics.h"

#include <algorithm>
#include <limits>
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

void storeInputs(sql::Connection& connection, const Run& run, const InputFiles& inputs)
{
    for (std::size_t index = 0; index < run.inputs.size(); ++index) {
        if (connection.scalar("SELECT 1 FROM input WHERE digest = ?", {run.inputs.valueAt(index)}) == 0) {
            const InputFile& file = *run.input(inputs, run.inputs.nameAt(index));
            const std::string frame = file.isFolder ? compress(encodeFolder(file.members)) : compress(file.content);
            connection.run("INSERT INTO input VALUES (?, ?, ?)", {file.digest, file.isFolder, sql::Blob{frame}});
        }
    }
}

void updateDigest(sql::Connection& connection, std::int64_t experiment)
{
    const std::string covered = connection.text("SELECT runs_digest || study || default_figures FROM experiment JOIN "
                                                "experiment_study ON experiment = id WHERE id = ?",
                                                {experiment});
    connection.run("UPDATE experiment SET digest = ? WHERE id = ?", {digestOf(covered), experiment});
}

/// The earlier attempts at an experiment's study whose programs have ended, and that have no run of their own. A search
/// that was cut short counts as one until the study is complete.
std::vector<std::int64_t> supersededAttempts(sql::Connection& connection, std::int64_t experiment)
{
    sql::Query rows = connection.query(
        "SELECT old.id, old.owner FROM experiment new, experiment old WHERE new.id = ?1 AND old.id < new.id "
        "AND old.state != 'complete' AND NOT old.frozen AND NOT old.deleted AND old.run_count <= new.run_count "
        "AND (old.state != 'partial' OR new.state = 'complete') " // a finished shard counts even without runs
        "AND old.name IN ('', new.name) AND old.notes IN ('', new.notes) "
        "AND (SELECT study FROM experiment_study WHERE experiment = old.id) = "
        "(SELECT study FROM experiment_study WHERE experiment = new.id) "
        "AND NOT EXISTS (SELECT 1 FROM experiment_run r JOIN result s ON s.id = r.result WHERE r.experiment = old.id "
        // Nearly every run has the same place in both, which is settled without looking at the others.
        "AND r.result IS NOT (SELECT result FROM experiment_run WHERE experiment = ?1 AND number = r.number) "
        "AND (s.status != 'partial' OR new.state != 'complete') "
        "AND s.digest NOT IN (SELECT digest FROM experiment_run JOIN result ON id = result WHERE experiment = ?1))",
        {experiment});
    std::vector<std::int64_t> ids;
    while (rows.next()) {
        if (!isOwnerAlive(rows.text(1))) {
            ids.push_back(rows.integer(0));
        }
    }
    return ids;
}

} // namespace

std::int64_t ExperimentWriter::begin(const Experiment& experiment)
{
    sql::Connection& connection = m_database.requireWritable();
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
                       {id, number, one.name, one.simulator, encodeAxes(one), one.origin});
    }
    updateDigest(connection, id);
    transaction.commit();
    return id;
}

void ExperimentWriter::addRuns(std::int64_t experiment, std::vector<Run>& runs, const InputFiles& inputs)
{
    sql::Connection& connection = m_database.requireWritable();
    sql::Transaction transaction(connection);
    std::int64_t count = connection.scalar("SELECT run_count FROM experiment WHERE id = ?", {experiment});
    std::string chain = connection.text("SELECT runs_digest FROM experiment WHERE id = ?", {experiment});
    FieldSpans spans;
    for (Run& run : runs) {
        addResult(run, inputs);
        connection.run("INSERT INTO experiment_run VALUES (?, ?, ?, ?, ?, '{}')",
                       {experiment, ++count, run.caseIndex, run.resultId, toJson(run.parameters)});
        chain = digestOf(chain + run.digest);
        spans.add(run.parameters, 16);
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].metrics.shareNamesWith(runs[index > 0 ? index - 1 : 0].metrics);
        spans.add(runs[index].metrics, 0);
    }
    const auto fieldCount = [&] {
        return connection.scalar("SELECT count(DISTINCT name) FROM experiment_field WHERE experiment = ?",
                                 {experiment});
    };
    const std::int64_t earlierFields = fieldCount();
    spans.store(connection, experiment);
    // A comparison with a field that only these runs have is false in the earlier ones, which could not know it.
    storeDerivedMetrics(connection, experiment, fieldCount() > earlierFields ? 0 : count - std::ssize(runs));
    connection.run("UPDATE experiment SET run_count = ?, runs_digest = ? WHERE id = ?", {count, chain, experiment});
    updateDigest(connection, experiment);
    transaction.commit();
}

void ExperimentWriter::addResult(Run& run, const InputFiles& inputs)
{
    if (run.resultId != 0) {
        return;
    }
    sql::Connection& connection = m_database.connection();
    storeInputs(connection, run, inputs);
    Record steps;
    for (const auto& [search, count] : run.steps) {
        steps.set(search, count);
    }
    run.resultId =
        connection.insert("INSERT INTO result VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))",
                          {run.simulator, run.modelVersion, statusName(run.status), run.reason, run.digest,
                           toJson(run.metrics), toJson(run.warnings), toJson(run.inputs), toJson(steps), run.seconds,
                           run.programVersion, run.programCommit, run.reuseKey});
    if (!run.whole->tables.empty() || !run.whole->timings.empty()) {
        connection.run("INSERT INTO result_tables VALUES (?, nullif(?, x''), nullif(?, x''))",
                       {run.resultId, sql::Blob{packed(run.whole->tables)}, sql::Blob{packed(run.whole->timings)}});
    }
    if (run.hasDetails) {
        addDetails(run, run.whole->details);
    }
}

void ExperimentWriter::finish(std::int64_t experiment, ExperimentState state)
{
    sql::Connection& connection = m_database.requireWritable();
    sql::Transaction transaction(connection);
    connection.run("UPDATE experiment SET state = ?1, owner = '', frozen = frozen OR "
                   "(name != '' AND lineage = id AND ?1 = 'complete') WHERE id = ?2",
                   {stateName(state), experiment});
    updateDigest(connection, experiment);
    transaction.commit();
    for (const std::int64_t attempt : supersededAttempts(connection, experiment)) {
        connection.run("UPDATE experiment SET deleted = 1, superseded_by = ? WHERE id = ? AND NOT frozen",
                       {experiment, attempt});
    }
}

std::int64_t ExperimentWriter::replaceStudy(std::int64_t experiment, const Study& study)
{
    sql::Connection& connection = m_database.requireWritable();
    sql::Transaction transaction(connection);
    std::int64_t id = experiment;
    // An experiment that is not the last of its study is history, which an edit must not rewrite either.
    if (connection.scalar(
            "SELECT frozen OR (name != '' AND lineage = id) OR "
            "id < (SELECT max(id) FROM experiment WHERE lineage = e.lineage) FROM experiment e WHERE id = ?",
            {experiment}) != 0) {
        Experiment header = ExperimentReader(m_database).loadHeader(experiment);
        header.summary.created.clear();
        id = begin(header);
        connection.run("INSERT INTO experiment_run SELECT ?, number, case_number, result, parameters, derived "
                       "FROM experiment_run WHERE experiment = ? ORDER BY number",
                       {id, experiment});
        connection.run("INSERT INTO experiment_field SELECT ?, name, word, low, high FROM experiment_field "
                       "WHERE experiment = ?",
                       {id, experiment});
        connection.run("UPDATE experiment SET owner = '', (state, run_count, runs_digest) = (SELECT state, run_count, "
                       "runs_digest FROM experiment WHERE id = ?2) WHERE id = ?1",
                       {id, experiment});
    }
    const bool derivesAlike = ExperimentReader(m_database).loadHeader(id).study.derived == study.derived;
    connection.run("UPDATE experiment_study SET study = ? WHERE experiment = ?", {writeStudy(study), id});
    if (!derivesAlike) {
        connection.run("UPDATE experiment_run SET derived = '{}' WHERE experiment = ? AND derived != '{}'", {id});
        storeDerivedMetrics(connection, id);
    }
    connection.run("UPDATE experiment SET title = coalesce(nullif(?, ''), title) WHERE id = ?", {study.title, id});
    updateDigest(connection, id);
    transaction.commit();
    return id;
}

void ExperimentWriter::freeze(std::int64_t experiment)
{
    if (!m_database.connection().isReadOnly() &&
        m_database.connection().scalar("SELECT frozen FROM experiment WHERE id = ?", {experiment}) == 0) {
        m_database.requireWritable().run("UPDATE experiment SET frozen = 1 WHERE id = ?", {experiment});
    }
}

void ExperimentWriter::addDetails(const Run& run, const Details& details)
{
    if (!m_database.connection().isReadOnly()) {
        m_database.requireWritable().run("INSERT OR REPLACE INTO result_details VALUES (?, ?)",
                                         {run.resultId, sql::Blob{compress(encodeDetails(details))}});
    }
}

} // namespace accelscope
