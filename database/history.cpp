#include "database/history.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "database/file/owner.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace accelscope {
namespace {

constexpr const char* summaryColumns =
    "SELECT id, lineage, (SELECT count(*) FROM experiment WHERE lineage = e.lineage AND NOT deleted), name, notes, "
    "title, state, digest, created, run_count, owner FROM experiment e";

ExperimentSummary summaryIn(const sql::Query& row)
{
    ExperimentState state = ExperimentState::Interrupted;
    for (const ExperimentState known :
         {ExperimentState::Complete, ExperimentState::Partial, ExperimentState::Running}) {
        if (row.view(6) == stateName(known) && (known != ExperimentState::Running || isOwnerAlive(row.text(10)))) {
            state = known;
        }
    }
    return {row.integer(0), row.integer(1), row.integer(2), row.text(3), row.text(4),
            row.text(5),    state,          row.text(7),    row.text(8), row.integer(9)};
}

/// Builds the WHERE clause of a search. The user's text only ever reaches SQL as a bound value.
class Search {
public:
    explicit Search(const std::string& text)
    {
        constexpr std::size_t mostTerms = 50;
        const std::vector<Term> terms = parseTerms(text);
        if (terms.size() > mostTerms) {
            throw InputError(fmt::format("a search may have at most {} terms", mostTerms));
        }
        for (const Term& term : terms) {
            if (term.name.empty()) {
                addText(term.value);
            } else if (!term.value.empty()) {
                addCondition(term);
            }
        }
        // The spans and words rule most experiments out. The rest are settled by one run that meets every condition.
        if (!m_ofOneRun.empty()) {
            require("EXISTS (SELECT 1 FROM experiment_run r JOIN result s ON s.id = r.result "
                    "WHERE r.experiment = e.id AND " +
                    joined(m_ofOneRun, " AND ") + ")");
        }
    }

    [[nodiscard]] const std::string& clause() const { return m_clause; }
    [[nodiscard]] const sql::Connection::Arguments& arguments() const { return m_arguments; }

private:
    std::string bind(const Value& value)
    {
        m_arguments.emplace_back(value);
        return fmt::format("?{}", m_arguments.size());
    }

    void require(const std::string& condition) { m_clause += " AND " + condition; }

    void addText(const std::string& text)
    {
        require(
            fmt::format("(instr(lower(e.name || ' ' || e.notes || ' ' || e.title), {0}) OR instr(e.digest, {0}) = 1 "
                        "OR EXISTS (SELECT 1 FROM experiment_study WHERE experiment = e.id AND "
                        "instr(lower(study), {0})))",
                        bind(lowerCase(text))));
    }

    void addCondition(const Term& term)
    {
        if (term.name == "simulator" || term.name == "status") {
            m_ofOneRun.push_back(fmt::format("s.{} {} {}", term.name, term.relation, bind(lowerCase(term.value))));
            return;
        }
        const std::optional<double> number = parseNumber(term.value);
        const std::string wanted = bind(number ? Value(*number) : Value(term.value));
        std::string span = "1";
        if (term.relation == "=") {
            span = number ? wanted + " BETWEEN low AND high" : "word = " + wanted;
        } else if (term.relation != "!=") {
            span = fmt::format("{} {} {}", term.relation.starts_with('<') ? "low" : "high", term.relation, wanted);
        }
        require(fmt::format("EXISTS (SELECT 1 FROM experiment_field WHERE experiment = e.id AND name = {} AND {})",
                            bind(term.name), span));

        const std::string field = fmt::format("coalesce(r.parameters -> {0}, s.metrics -> {0})",
                                              bind("$.\"" + replacedAll(term.name, "\"", "") + "\""));
        m_ofOneRun.push_back(number ? fmt::format("CAST(nullif(iif({0} GLOB '[-0-9]*', {0}, ''), '') AS REAL) {1} {2}",
                                                  field, term.relation, wanted)
                                    : fmt::format("trim({}, '\"') {} {} COLLATE NOCASE", field, term.relation, wanted));
    }

    std::string m_clause = " WHERE NOT deleted";
    std::vector<std::string> m_ofOneRun;
    sql::Connection::Arguments m_arguments;
};

} // namespace

std::vector<ExperimentSummary> History::list(const HistoryQuery& query)
{
    const Search search(query.search);
    sql::Query rows =
        m_database.connection().query(summaryColumns + search.clause() + " ORDER BY id DESC", search.arguments());
    std::vector<ExperimentSummary> found;
    std::set<std::int64_t> lineages;
    while (static_cast<std::int64_t>(found.size()) < query.limit && rows.next()) {
        if (lineages.insert(rows.integer(1)).second || !query.latestOnly) {
            found.push_back(summaryIn(rows));
        }
    }
    return found;
}

ExperimentSummary History::summary(std::int64_t experiment)
{
    sql::Query row = m_database.connection().query(std::string(summaryColumns) + " WHERE id = ?", {experiment});
    if (!row.next()) {
        throw InputError(fmt::format("there is no experiment {} in {}", experiment, m_database.path()));
    }
    return summaryIn(row);
}

std::int64_t History::find(std::string_view numberOrDigest)
{
    constexpr std::size_t shortestDigest = 8;
    const std::string text = lowerCase(trimmed(numberOrDigest));
    std::int64_t id = 0;
    if (text.size() >= shortestDigest) {
        id = m_database.connection().scalar(
            "SELECT max(id) FROM experiment WHERE digest BETWEEN ?1 AND ?1 || 'z' AND NOT deleted", {text});
    } else if (const std::optional<std::int64_t> number = parseInteger(text)) {
        if (sql::Query row = m_database.connection().query(
                "SELECT superseded_by FROM experiment WHERE id = ? AND deleted", {*number});
            row.next()) {
            const std::string fate =
                row.integer(0) == 0
                    ? "was deleted"
                    : fmt::format("was unfinished, and is hidden since experiment {} has all its runs", row.integer(0));
            throw InputError(
                fmt::format("experiment {0} {1}. 'accelscope delete --undo {0}' restores it", *number, fate));
        }
        id = m_database.connection().scalar("SELECT id FROM experiment WHERE id = ?", {*number});
    }
    if (id == 0) {
        throw InputError(fmt::format("there is no experiment {} in {}. 'accelscope list' shows their numbers",
                                     inQuotes(numberOrDigest), m_database.path()));
    }
    return id;
}

std::int64_t History::findHolder(const std::string& digest)
{
    return m_database.connection().scalar("SELECT coalesce((SELECT max(id) FROM experiment WHERE digest = ?1), "
                                          "(SELECT max(experiment) FROM experiment_case WHERE origin = ?1))",
                                          {digest});
}

void History::annotate(std::int64_t experiment, const std::string& name, const std::string& notes)
{
    m_database.requireWritable().run(
        "UPDATE experiment SET name = ?1, notes = ?2, frozen = frozen OR ?1 != '' WHERE id = ?3",
        {name, notes, experiment});
}

void History::setDeleted(std::int64_t experiment, bool isDeleted)
{
    m_database.requireWritable().run("UPDATE experiment SET deleted = ?, superseded_by = 0 WHERE id = ?",
                                     {isDeleted, summary(experiment).id});
}

std::int64_t History::purge()
{
    sql::Transaction transaction(m_database.requireWritable());
    const std::int64_t count = m_database.connection().scalar("SELECT count(*) FROM experiment WHERE deleted");
    m_database.connection().runScript(
        "DELETE FROM experiment WHERE deleted;"
        "DELETE FROM result WHERE id NOT IN (SELECT result FROM experiment_run);"
        "DELETE FROM input WHERE digest NOT IN (SELECT value FROM result, json_each(inputs))");
    transaction.commit();
    m_database.connection().attempt("VACUUM");
    return count;
}

} // namespace accelscope
