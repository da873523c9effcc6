#include "database/shards.h"

#include "core/base/collections.h"
#include "core/base/digest.h"
#include "core/model/bytes.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/format/derived_metrics.h"
#include "database/history.h"
#include "database/transfer.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

/// Rows of this table live in a file of the connection's own, so memory does not grow with their number.
void makePlaces(sql::Connection& connection)
{
    connection.runScript("CREATE TEMP TABLE IF NOT EXISTS placed (place INTEGER PRIMARY KEY, item INTEGER NOT NULL)");
}

void setPlace(sql::Connection& connection, std::int64_t place, std::int64_t item)
{
    connection.run("INSERT OR REPLACE INTO temp.placed VALUES (?, ?)", {place, item});
}

/// The places in the whole sweep of the runs of an experiment that holds these shards.
std::function<std::int64_t()> placesInTurn(const HeldShards& shards)
{
    return [shards, round = std::int64_t{0}, left = std::set<std::int64_t>()]() mutable {
        if (left.empty()) {
            for (const std::int64_t number : shards.numbers) {
                left.insert(Shard{number, shards.count}.place(round));
            }
            ++round;
        }
        return left.extract(left.begin()).value();
    };
}

/// The one to add to comes first: a complete one, or else the newest of those with the most shards.
std::vector<std::int64_t> holdersOf(sql::Connection& connection, const std::string& sweep)
{
    sql::Query rows = connection.query(
        "SELECT id FROM experiment JOIN experiment_shard ON experiment = id WHERE sweep = ? AND NOT deleted AND "
        "state IN ('partial', 'complete') GROUP BY id ORDER BY state = 'complete' DESC, count(*) DESC, id DESC",
        {sweep});
    std::vector<std::int64_t> ids;
    while (rows.next()) {
        ids.push_back(rows.integer(0));
    }
    return ids;
}

/// One that is frozen, or is not the last revision of its study, is never rewritten.
bool isSettled(sql::Connection& connection, std::int64_t experiment)
{
    return connection.scalar("SELECT frozen OR id < (SELECT max(id) FROM experiment WHERE lineage = e.lineage AND NOT "
                             "deleted) FROM experiment e WHERE id = ?",
                             {experiment}) != 0;
}

/// Appends the runs of shards to one experiment as they come, and then puts them in the sweep's order.
class ShardJoiner {
public:
    ShardJoiner(Database& database, std::string sweep)
        : m_database(database), m_connection(database.requireWritable()), m_held{.sweep = std::move(sweep)}
    {
    }

    JoinedShards join(const std::vector<StoredShards>& others)
    {
        sql::Transaction transaction(m_connection);
        const std::vector<std::int64_t> own = holdersOf(m_connection, m_held.sweep);
        if (!own.empty()) {
            m_target = own.front();
            if (History(m_database).summary(m_target).state == ExperimentState::Complete) {
                return {.experiment = m_target, .gaveNew = std::vector<bool>(others.size())};
            }
            m_held = Shards(m_database).held(m_target);
        }
        for (const std::int64_t experiment : own) {
            take(m_database, experiment);
        }
        JoinedShards joined;
        for (const StoredShards& other : others) {
            Database source(other.path, Database::Open::AsSource);
            joined.gaveNew.push_back(take(source, other.experiment));
        }
        for (std::int64_t number = 1; number <= m_held.count; ++number) {
            if (!m_held.numbers.contains(number)) {
                joined.missing.push_back(number);
            }
        }
        if (m_hasBegun) {
            finish(joined.missing.empty(), own);
        }
        transaction.commit();
        joined.experiment = m_target;
        joined.count = m_held.count;
        return joined;
    }

private:
    /// Adds the runs of those shards that are not held yet. False if there are none.
    bool take(Database& source, std::int64_t experiment)
    {
        const HeldShards offered = Shards(source).held(experiment);
        ByteReader::require(offered.sweep == m_held.sweep && (m_held.count == 0 || offered.count == m_held.count));
        if (std::ranges::includes(m_held.numbers, offered.numbers)) {
            return false;
        }
        if (!m_hasBegun) {
            begin(source, experiment);
        }
        append(source, experiment, offered);
        return true;
    }

    void begin(Database& source, std::int64_t experiment)
    {
        m_hasBegun = true;
        makePlaces(m_connection);
        m_connection.run("DELETE FROM temp.placed");
        if (m_target == 0) {
            m_target = Transfer(m_database).beginCopy(source, experiment, 0);
        } else if (isSettled(m_connection, m_target)) {
            const std::int64_t earlier = m_target;
            const HeldShards itsShards = m_held;
            m_held.numbers.clear();
            m_target =
                Transfer(m_database).beginCopy(m_database, earlier, History(m_database).summary(earlier).lineage);
            append(m_database, earlier, itsShards);
        } else {
            const auto nextPlace = placesInTurn(m_held);
            for (const std::int64_t runs = History(m_database).summary(m_target).runCount; m_runs < runs;) {
                setPlace(m_connection, nextPlace(), ++m_runs);
            }
        }
    }

    void append(Database& source, std::int64_t experiment, const HeldShards& offered)
    {
        if (!ExperimentReader(source).matchesDigest(experiment)) {
            throw std::runtime_error(fmt::format("{}: experiment {} was altered or damaged, so it is not merged",
                                                 source.path(), experiment));
        }
        const std::size_t cases = ExperimentReader(m_database).loadHeader(m_target).cases.size();
        const InputFiles inputs = ExperimentReader(source).loadInputs(experiment);
        const auto nextPlace = placesInTurn(offered);
        Transfer(m_database).readToCopy(source, experiment, [&](std::vector<Run>& runs) {
            std::vector<Run> wanted;
            for (Run& run : runs) {
                ByteReader::require(run.caseIndex < cases);
                if (const std::int64_t place = nextPlace(); !m_held.numbers.contains(shardAt(place, offered.count))) {
                    setPlace(m_connection, place, ++m_runs);
                    wanted.push_back(std::move(run));
                }
            }
            ExperimentWriter(m_database).addRuns(m_target, wanted, inputs);
        });
        m_held.count = offered.count;
        m_held.numbers.insert(offered.numbers.begin(), offered.numbers.end());
    }

    void putInOrder()
    {
        // A run's number is unique at every moment, so all pass through the negative ones.
        std::string chain;
        std::int64_t number = 0;
        for (sql::Query row = m_connection.query("SELECT item FROM temp.placed ORDER BY place"); row.next();) {
            sql::Query moved = m_connection.query(
                "SELECT r.rowid, digest FROM experiment_run r JOIN result ON id = result WHERE experiment = ? AND "
                "number = ?",
                {m_target, row.integer(0)});
            ByteReader::require(moved.next());
            chain = digestOf(chain + moved.text(1));
            m_connection.run("UPDATE experiment_run SET number = ? WHERE rowid = ?", {-++number, moved.integer(0)});
        }
        for (std::int64_t one = 1; one <= number; ++one) {
            m_connection.run("UPDATE experiment_run SET number = ?2 WHERE experiment = ?1 AND number = -?2",
                             {m_target, one});
        }
        m_connection.run("UPDATE experiment SET runs_digest = ? WHERE id = ?", {chain, m_target});
    }

    void finish(bool isWhole, const std::vector<std::int64_t>& own)
    {
        if (isWhole && m_connection.scalar("SELECT max(place) + 1 FROM temp.placed") != m_runs) {
            throw std::runtime_error("the shards do not add up to one sweep: one of them was altered or damaged");
        }
        putInOrder();
        storeDerivedMetrics(m_connection, m_target); // a formula may use the run's number
        ExperimentWriter(m_database).finish(m_target, isWhole ? ExperimentState::Complete : ExperimentState::Partial);
        if (isWhole) {
            giveWayToTwin(own);
            ExperimentWriter(m_database).freeze(m_target);
        }
        Shards(m_database).hold(m_target, m_held);
        for (const std::int64_t absorbed : own) {
            m_connection.run(
                "UPDATE experiment SET deleted = 1, superseded_by = ?2 WHERE id = ?1 AND id != ?2 AND NOT frozen",
                {absorbed, m_target});
        }
    }

    /// The same sweep may be here already, run whole or in another number of shards.
    void giveWayToTwin(const std::vector<std::int64_t>& own)
    {
        const std::int64_t twin = m_connection.scalar(
            "SELECT max(id) FROM experiment WHERE digest = ?1 AND id != ?2 AND state = 'complete' AND NOT deleted",
            {History(m_database).summary(m_target).digest, m_target});
        if (twin == 0) {
            return;
        }
        if (!contains(own, m_target)) {
            m_connection.run("DELETE FROM experiment WHERE id = ?", {m_target});
        }
        m_target = twin;
    }

    Database& m_database;
    sql::Connection& m_connection;
    HeldShards m_held;
    std::int64_t m_target = 0;
    std::int64_t m_runs = 0;
    bool m_hasBegun = false;
};

} // namespace

void Shards::hold(std::int64_t experiment, const HeldShards& shards)
{
    sql::Transaction transaction(m_database.requireWritable());
    for (const std::int64_t number : shards.numbers) {
        m_database.connection().run("INSERT OR IGNORE INTO experiment_shard VALUES (?, ?, ?, ?)",
                                    {experiment, shards.sweep, number, shards.count});
    }
    transaction.commit();
}

HeldShards Shards::held(std::int64_t experiment)
{
    HeldShards held;
    sql::Query rows =
        m_database.connection().query("SELECT sweep, count, number FROM experiment_shard WHERE experiment = ?1 AND "
                                      "sweep = (SELECT min(sweep) FROM experiment_shard WHERE experiment = ?1)",
                                      {experiment});
    while (rows.next()) {
        ByteReader::require(held.numbers.empty() || held.count == rows.integer(1));
        held.sweep = rows.view(0);
        held.count = rows.integer(1);
        ByteReader::require(rows.integer(2) >= 1 && rows.integer(2) <= held.count && held.count <= maxShards);
        held.numbers.insert(rows.integer(2));
    }
    return held;
}

JoinedShards Shards::join(const std::string& sweep, const std::vector<StoredShards>& others)
{
    return ShardJoiner(m_database, sweep).join(others);
}

void Shards::stageResults(Database& source, std::int64_t experiment, Shard shard, const InputFiles& inputs)
{
    makePlaces(m_database.requireWritable());
    std::int64_t round = 0;
    Transfer(m_database).readToCopy(source, experiment, [&](std::vector<Run>& runs) {
        sql::Transaction transaction(m_database.connection());
        for (Run& run : runs) {
            ExperimentWriter(m_database).addResult(run, inputs);
            setPlace(m_database.connection(), shard.place(round++), run.resultId);
        }
        transaction.commit();
    });
}

std::int64_t Shards::stagedResult(std::int64_t place)
{
    return m_database.connection().scalar("SELECT item FROM temp.placed WHERE place = ?", {place});
}

} // namespace accelscope
