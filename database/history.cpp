#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "database/database.h"
#include "database/file/owner.h"
#include "database/file/sqlite.h"

#include <fmt/core.h>

#include <utility>

namespace accelscope {
namespace {

constexpr const char* summaryColumns =
    "SELECT id, lineage, (SELECT count(*) FROM experiment WHERE lineage = e.lineage AND NOT deleted), name, notes, "
    "title, state, digest, created, run_count, owner FROM experiment e";

ExperimentSummary summaryIn(const sql::Query& row)
{
    ExperimentSummary summary{row.integer(0), row.integer(1), row.integer(2), row.text(3), row.text(4),
                              row.text(5),    row.text(6),    row.text(7),    row.text(8), row.integer(9)};
    if (summary.state == "running" && !isOwnerAlive(row.text(10))) {
        summary.state = "interrupted";
    }
    return summary;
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

    std::string bind(const Value& value)
    {
        m_arguments.emplace_back(value);
        return fmt::format("?{}", m_arguments.size());
    }

    void require(const std::string& condition) { m_clause += " AND " + condition; }

    [[nodiscard]] const std::string& clause() const { return m_clause; }
    [[nodiscard]] const sql::Connection::Arguments& arguments() const { return m_arguments; }

private:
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

std::vector<ExperimentSummary> Database::list(const HistoryQuery& query)
{
    Search search(query.search);
    if (query.lineage != 0) {
        search.require("lineage = " + search.bind(query.lineage));
    }
    sql::Query rows = m_connection->query(summaryColumns + search.clause() + " ORDER BY id DESC", search.arguments());
    std::vector<ExperimentSummary> found;
    std::map<std::int64_t, bool> hasEntry;
    while (static_cast<std::int64_t>(found.size()) < query.limit && rows.next()) {
        if (!std::exchange(hasEntry[rows.integer(1)], true) || !query.latestOnly) {
            found.push_back(summaryIn(rows));
        }
    }
    return found;
}

ExperimentSummary Database::summary(std::int64_t experiment)
{
    sql::Query row = m_connection->query(std::string(summaryColumns) + " WHERE id = ?", {experiment});
    if (!row.next()) {
        throw InputError(fmt::format("there is no experiment {} in {}", experiment, path()));
    }
    return summaryIn(row);
}

void Database::annotate(std::int64_t experiment, const std::string& name, const std::string& notes)
{
    writer().run("UPDATE experiment SET name = ?1, notes = ?2, frozen = frozen OR ?1 != '' WHERE id = ?3",
                 {name, notes, experiment});
}

void Database::setDeleted(std::int64_t experiment, bool isDeleted)
{
    writer().run("UPDATE experiment SET deleted = ? WHERE id = ?", {isDeleted, summary(experiment).id});
}

std::int64_t Database::purge()
{
    sql::Transaction transaction(writer());
    const std::int64_t count = m_connection->scalar("SELECT count(*) FROM experiment WHERE deleted");
    m_connection->runScript("DELETE FROM experiment WHERE deleted;"
                            "DELETE FROM result WHERE id NOT IN (SELECT result FROM experiment_run);"
                            "DELETE FROM input WHERE digest NOT IN (SELECT value FROM result, json_each(inputs))");
    transaction.commit();
    m_connection->attempt("VACUUM");
    return count;
}

} // namespace accelscope
