#include "database/superseding.h"

#include "database/file/owner.h"

namespace accelscope {
namespace {

std::vector<std::int64_t> earlierAttempts(sql::Connection& connection, std::int64_t experiment)
{
    sql::Query rows = connection.query(
        "SELECT old.id, old.owner FROM experiment new, experiment old WHERE new.id = ? AND old.id < new.id "
        "AND old.state != 'complete' AND NOT old.frozen AND NOT old.deleted AND old.run_count <= new.run_count "
        "AND (old.state != 'partial' OR new.state = 'complete') " // a finished shard counts even without runs
        "AND old.name IN ('', new.name) AND old.notes IN ('', new.notes) "
        "AND (SELECT study FROM experiment_study WHERE experiment = old.id) = "
        "(SELECT study FROM experiment_study WHERE experiment = new.id)",
        {experiment});
    std::vector<std::int64_t> ids;
    while (rows.next()) {
        if (!isOwnerAlive(rows.text(1))) {
            ids.push_back(rows.integer(0));
        }
    }
    return ids;
}

/// A search that was cut short counts until the study is complete.
bool hasRunsOfItsOwn(sql::Connection& connection, std::int64_t attempt, std::int64_t experiment)
{
    // Nearly every run has the same place in both, which is settled without looking at the others.
    return connection.scalar(
               "SELECT 1 FROM experiment_run old JOIN result s ON s.id = old.result WHERE old.experiment = ?1 "
               "AND old.result IS NOT (SELECT result FROM experiment_run WHERE experiment = ?2 AND number = "
               "old.number) "
               "AND (s.status != 'partial' OR (SELECT state FROM experiment WHERE id = ?2) != 'complete') "
               "AND s.digest NOT IN (SELECT digest FROM experiment_run JOIN result ON id = result WHERE experiment = "
               "?2)",
               {attempt, experiment}) != 0;
}

} // namespace

void hideSuperseded(sql::Connection& connection, std::int64_t experiment)
{
    for (const std::int64_t attempt : earlierAttempts(connection, experiment)) {
        if (!hasRunsOfItsOwn(connection, attempt, experiment)) {
            connection.run("UPDATE experiment SET deleted = 1 WHERE id = ? AND NOT frozen", {attempt});
        }
    }
}

} // namespace accelscope
