#include "app/workbench/replay.h"

#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/io/terms.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace accelscope {
namespace {

/// Turns a run's failure into a result, so that the other runs are still replayed.
class Forgiving final : public Simulator {
public:
    explicit Forgiving(const Simulator& inner) : m_inner(inner) {}

    [[nodiscard]] const Descriptor& descriptor() const override { return m_inner.descriptor(); }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        try {
            return m_inner.run(spec, context);
        } catch (const InputError& error) {
            return Result::infeasible(error.what()); // as a refused trial was stored
        } catch (const std::runtime_error& error) {
            return Result::infeasible(std::string("it failed: ") + error.what());
        }
    }

private:
    const Simulator& m_inner;
};

std::string whatMoved(const Run& stored, const Run& again)
{
    if (stored.status != again.status) {
        return fmt::format("it was {} and is now {}. {}", statusName(stored.status), statusName(again.status),
                           again.reason);
    }
    std::vector<std::string> moves;
    for (std::size_t index = 0; index < stored.metrics.size(); ++index) {
        const std::string& name = stored.metrics.nameAt(index);
        if (stored.metrics[name] != again.metrics[name]) {
            moves.push_back(
                fmt::format("{} {} -> {}", name, stored.metrics[name].toString(), again.metrics[name].toString()));
        }
    }
    return moves.empty() ? "the stored metrics agree, but tables, warnings or added metrics differ"
                         : joined(moves, "; ");
}

class Replay {
public:
    Replay(Database& database, const Catalog& catalog, std::int64_t experiment)
        : m_database(database), m_catalog(catalog), m_header(ExperimentReader(database).loadHeader(experiment)),
          m_inputs(ExperimentReader(database).loadInputs(experiment))
    {
    }

    ReplayReport run(const RunnerOptions& options)
    {
        m_report.isComplete = runJobs(
            options, {.next = [this] { return next(); }, .deliver = [this](std::vector<Run>& runs) { compare(runs); }});
        if (m_report.isComplete && m_report.discrepancies.empty() &&
            !ExperimentReader(m_database).matchesDigest(m_header.summary.id)) {
            m_report.discrepancies.push_back({.what = "its study or its list of runs was altered"});
        }
        std::ranges::stable_sort(m_report.discrepancies, {}, &Discrepancy::run);
        return m_report;
    }

private:
    void report(std::int64_t number, const Run& run, const std::string& what)
    {
        std::vector<std::string> terms{run.simulator};
        for (const std::string& axis : m_header.cases[run.caseIndex].axes) {
            terms.push_back(run.parameters.has(axis) ? equalityTerm(axis, run.parameters[axis].toString()) : "");
        }
        std::erase(terms, "");
        m_report.discrepancies.push_back({number, fmt::format("{}, digest {}", joined(terms, " "), run.digest), what});
    }

    /// The job for a stored run, unless its check settles the matter.
    std::optional<Job> check(const Run& run)
    {
        try {
            if (resultDigest(run.identity(), ExperimentReader(m_database).loadResult(run)) != run.digest) {
                report(m_number, run, "the stored result does not match its digest: it was altered or damaged");
                return std::nullopt;
            }
            static_cast<void>(ExperimentReader(m_database).loadDetails(run)); // they have a checksum of their own
            if (run.status == Status::Partial || run.simulator == externalSimulator) {
                ++m_report.onlyChecked;
                return std::nullopt;
            }
            Job job = jobToRepeat(run, m_inputs, m_catalog, false);
            job.simulator = &m_simulators.try_emplace(run.simulator, *job.simulator).first->second;
            return job;
        } catch (const std::runtime_error& error) {
            report(m_number, run, std::string("it cannot be replayed: ") + error.what());
            return std::nullopt;
        }
    }

    std::optional<Job> next()
    {
        constexpr std::int64_t batchSize = 512;
        while (true) {
            if (m_loaded.empty()) {
                std::vector<Run> runs = ExperimentReader(m_database).loadRuns(m_header.summary.id, m_number, batchSize);
                if (runs.empty()) {
                    return std::nullopt;
                }
                m_loaded.assign(runs.begin(), runs.end());
            }
            Run run = std::move(m_loaded.front());
            m_loaded.pop_front();
            ++m_number;
            if (std::optional<Job> job = check(run)) {
                job->run.resultId = m_number; // so that it finds its way back, even after a cancellation has left gaps
                m_underWay.emplace(m_number, std::move(run));
                return job;
            }
        }
    }

    void compare(const std::vector<Run>& runs)
    {
        for (const Run& again : runs) {
            const Run stored = std::move(m_underWay.extract(again.resultId).mapped());
            const int version = m_catalog.at(stored.simulator).descriptor().modelVersion;
            if (again.digest == stored.digest) {
                ++m_report.identical;
            } else if (version != stored.modelVersion) {
                report(again.resultId, stored,
                       fmt::format("it was stored by model version {}, and this is version {}: {}", stored.modelVersion,
                                   version, whatMoved(stored, again)));
            } else if (again.status != Status::Partial) {
                report(again.resultId, stored, "it came out differently: " + whatMoved(stored, again));
            }
        }
    }

    Database& m_database;
    const Catalog& m_catalog;
    Experiment m_header;
    InputFiles m_inputs;
    std::map<std::string, Forgiving> m_simulators;
    std::deque<Run> m_loaded;
    std::map<std::int64_t, Run> m_underWay;
    std::int64_t m_number = 0;
    ReplayReport m_report;
};

} // namespace

ReplayReport replay(Database& database, const Catalog& catalog, std::int64_t experiment, const RunnerOptions& options)
{
    return Replay(database, catalog, experiment).run(options);
}

} // namespace accelscope
