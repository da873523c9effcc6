#include "app/workbench/merging.h"

#include "database/history.h"
#include "database/shards.h"
#include "database/transfer.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace accelscope {
namespace {

class Merge {
public:
    explicit Merge(Database& database) : m_database(database) {}

    void read(const std::string& path)
    {
        std::error_code error;
        const bool isOwn = std::filesystem::equivalent(path, m_database.path(), error);
        std::optional<Database> other;
        Database& source = isOwn ? m_database : other.emplace(path, Database::Open::AsSource);
        std::vector<ExperimentSummary> oldestFirst = History(source).list();
        std::ranges::reverse(oldestFirst);
        for (const ExperimentSummary& one : oldestFirst) {
            HeldShards shards = Shards(source).held(one.id);
            if (shards.numbers.empty() || one.state == ExperimentState::Complete) {
                const auto [id, isNew] =
                    isOwn ? std::pair(one.id, false) : Transfer(m_database).copyFrom(source, one.id);
                m_report.experiments.push_back({path, one, id, isNew});
            } else if (one.state == ExperimentState::Partial) {
                Group& sweep = sweepNamed(shards.sweep);
                sweep.rows.emplace_back(m_report.experiments.size(), isOwn);
                if (!isOwn) {
                    sweep.others.push_back({path, one.id});
                }
                m_report.experiments.push_back({path, one});
            } else {
                m_unfinished.push_back({path, stateName(one.state), std::move(shards)});
            }
        }
    }

    MergeReport finish()
    {
        for (Group& sweep : m_sweeps) {
            join(sweep);
        }
        for (const Unfinished& one : m_unfinished) {
            const std::int64_t number = *one.shards.numbers.begin();
            const JoinedShards& joined = sweepNamed(one.shards.sweep).joined;
            if (joined.experiment == 0 || std::binary_search(joined.missing.begin(), joined.missing.end(), number)) {
                m_report.warnings.push_back(
                    fmt::format("{}: shard {}/{} is {}, so it is left out. Merge it once it has run to its end",
                                one.path, number, one.shards.count, one.state));
            }
        }
        return std::move(m_report);
    }

private:
    /// The shards of one sweep.
    struct Group {
        std::string name;
        std::vector<std::pair<std::size_t, bool>> rows; ///< each row of the report, and whether its shard was here
        std::vector<StoredShards> others;
        JoinedShards joined;
    };

    struct Unfinished {
        std::string path;
        std::string state;
        HeldShards shards;
    };

    Group& sweepNamed(const std::string& name)
    {
        const auto found = std::ranges::find(m_sweeps, name, &Group::name);
        return found != m_sweeps.end() ? *found : m_sweeps.emplace_back(Group{.name = name});
    }

    void join(Group& sweep)
    {
        const JoinedShards& joined = sweep.joined = Shards(m_database).join(sweep.name, sweep.others);
        auto gaveNew = joined.gaveNew.begin();
        for (const auto& [row, isOwn] : sweep.rows) {
            m_report.experiments[row].experiment = joined.experiment;
            m_report.experiments[row].isNew = !isOwn && *gaveNew++;
        }
        if (!joined.missing.empty()) {
            m_report.warnings.push_back(fmt::format("experiment {} still lacks shard{} {} of {}", joined.experiment,
                                                    joined.missing.size() > 1 ? "s" : "", asRanges(joined.missing),
                                                    joined.count));
            if (++m_incomplete == 2) {
                m_report.warnings.emplace_back("shards belong together only if they have the same N, study, paths and "
                                               "input files, and come from the same version of accelscope");
            }
        }
    }

    Database& m_database;
    std::vector<Group> m_sweeps;
    std::vector<Unfinished> m_unfinished;
    int m_incomplete = 0;
    MergeReport m_report;
};

} // namespace

MergeReport mergeDatabases(Database& database, const std::vector<std::string>& paths)
{
    Merge merge(database);
    for (const std::string& path : paths) {
        merge.read(path);
    }
    return merge.finish();
}

} // namespace accelscope
