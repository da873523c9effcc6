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
        Database& source = isOwn ? m_database : other.emplace(path, Database::Open::Existing);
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
                (isOwn ? sweep.ownRows : sweep.otherRows).push_back(m_report.experiments.size());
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
        std::vector<std::size_t> ownRows; ///< of the report
        std::vector<std::size_t> otherRows;
        JoinedShards joined;
    };

    struct Unfinished {
        std::string path;
        std::string state;
        HeldShards shards;
    };

    Group& sweepNamed(const std::string& name)
    {
        const auto found =
            std::find_if(m_sweeps.begin(), m_sweeps.end(), [&](const Group& one) { return one.name == name; });
        return found != m_sweeps.end() ? *found : m_sweeps.emplace_back(Group{.name = name});
    }

    void join(Group& sweep)
    {
        std::vector<MergedExperiment>& rows = m_report.experiments;
        std::vector<StoredShards> others;
        for (const std::size_t row : sweep.otherRows) {
            others.push_back({rows[row].path, rows[row].there.id});
        }
        sweep.joined = Shards(m_database).join(sweep.name, others);
        const JoinedShards& joined = sweep.joined;
        for (std::size_t index = 0; index < others.size(); ++index) {
            rows[sweep.otherRows[index]].experiment = joined.experiment;
            rows[sweep.otherRows[index]].isNew = joined.gaveNew[index];
        }
        for (const std::size_t row : sweep.ownRows) {
            rows[row].experiment = joined.experiment;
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
