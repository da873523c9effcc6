#include "core/search/search.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/run/shared_values.h"
#include "core/search/tuning.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

constexpr double maxAlternatives = 1000;

/// A design that is to run.
struct Proposal {
    search::Tuning* tuning = nullptr;
    search::Point point;
    std::vector<SweepPoint> runs;
};

/// Hands on the runs of a batch as its designs become whole.
class BatchCollector {
public:
    BatchCollector(const std::vector<Proposal>& batch, const SearchHooks& hooks) : m_batch(batch), m_hooks(hooks) {}

    void add(std::vector<Run>& runs)
    {
        std::vector<Run> whole;
        for (Run& run : runs) {
            // A cancellation leaves gaps, and runs that were cut short.
            const std::vector<SweepPoint>& wanted = m_batch[m_design].runs;
            m_hasGap =
                m_hasGap || run.status == Status::Partial || run.parameters != wanted[m_waiting.size()].spec.parameters;
            if (!m_hasGap) {
                m_waiting.push_back(std::move(run));
            }
            if (m_waiting.size() == wanted.size()) {
                std::ranges::move(std::exchange(m_waiting, {}), std::back_inserter(whole));
                ++m_design;
            }
        }
        if (!whole.empty()) {
            m_hooks.deliver(whole);
        }
        for (Run& run : whole) {
            m_delivered.emplace_back(std::move(run)).whole.reset();
        }
    }

    [[nodiscard]] std::size_t waiting() const { return m_waiting.size(); }
    [[nodiscard]] bool isWhole() const { return m_design == m_batch.size(); }
    [[nodiscard]] std::vector<Run> take() { return std::move(m_delivered); }

private:
    const std::vector<Proposal>& m_batch;
    const SearchHooks& m_hooks;
    std::size_t m_design = 0;
    bool m_hasGap = false;
    std::vector<Run> m_waiting;
    std::vector<Run> m_delivered;
};

} // namespace

class Search::State {
public:
    State(const Study& study, const Catalog& catalog, InputLibrary& inputs)
        : m_study(study), m_settings(study.search.value_or(SearchSettings())), m_catalog(catalog),
          m_spaces(spacesOf(study, catalog, inputs)), m_plan(compare({})), m_left(m_settings.runs)
    {
        checkPlan();
        for (std::size_t index = 0; index < m_spaces.size(); ++index) {
            Space& space = *m_spaces[index];
            const std::vector<std::size_t> own = search::axesAmong(space, designs().alternativeAxes());
            Space::Position start(space.axes().size());
            for (bool isLeft = true; isLeft; isLeft = search::advance(space, own, start)) {
                m_tunings.emplace_back(space, index, start, designs(), static_cast<std::uint64_t>(m_settings.seed),
                                       [this] { throwIfCancelled(); });
                m_unfinished.push_back(&m_tunings.back());
            }
        }
    }

    [[nodiscard]] std::vector<CaseSummary> cases() const
    {
        return mapped<CaseSummary>(m_spaces, [](const auto& space) { return space->summary(); });
    }

    [[nodiscard]] std::int64_t expectedPoints() const
    {
        const auto all = sumOf<double>(m_spaces, [](const auto& space) { return space->size(); });
        return static_cast<std::int64_t>(std::min(all, static_cast<double>(m_settings.runs)));
    }

    [[nodiscard]] std::vector<std::string> warnings() const
    {
        std::vector<std::string> all =
            idleAxisWarnings(mapped<const Space*>(m_spaces, [](const auto& space) { return space.get(); }));
        for (const std::string& axis : designs().searchedAxes()) {
            if (axis == "workload" || axis == "network") {
                all.push_back(fmt::format("the search chose the {} too, and so favours the lightest. To serve them all "
                                          "with one design, name it under over; to give each its own, under for_each",
                                          axis));
            }
        }
        if (!m_shortfall.empty()) {
            all.push_back(m_shortfall);
        }
        return all;
    }

    bool run(const RunnerOptions& options, const SearchHooks& hooks)
    {
        m_cancel = options.cancel;
        try {
            for (std::vector<Proposal> batch = firstBatch(); !batch.empty(); batch = nextBatch()) {
                if (!runBatch(batch, options, hooks)) {
                    return false;
                }
            }
        } catch (const Cancelled&) {
            return false;
        }
        return true;
    }

private:
    [[nodiscard]] const Designs& designs() const { return *m_plan.designs(); }

    [[nodiscard]] Comparison compare(std::vector<Run> runs) const
    {
        auto experiment =
            std::make_shared<Experiment>(Experiment{.study = m_study, .cases = cases(), .runs = std::move(runs)});
        experiment->study.baseline = "none";
        return {std::move(experiment), m_catalog};
    }

    void throwIfCancelled() const
    {
        if (m_cancel != nullptr && *m_cancel) {
            throw Cancelled();
        }
    }

    void checkPlan() const
    {
        if (m_study.samplePoints > 0) {
            throw InputError("a search chooses its own points, so it takes no sample", "search");
        }
        if (designs().searchedAxes().empty() && designs().alternativeAxes().empty()) {
            throw InputError("the search's space is empty: give a parameter several values to choose from, as in "
                             "rows=8..256:8",
                             "search");
        }
        double alternatives = 0;
        double leastRuns = 0;
        for (const auto& space : m_spaces) {
            const double own = search::combinationsOf(*space, search::axesAmong(*space, designs().alternativeAxes()));
            alternatives += own;
            leastRuns += own * search::combinationsOf(*space, search::axesAmong(*space, designs().aggregatedAxes()));
        }
        if (alternatives > maxAlternatives) {
            throw InputError(fmt::format("the search's for_each makes {} alternatives, and the limit is {}",
                                         readableNumber(alternatives), readableNumber(maxAlternatives)),
                             "search");
        }
        if (leastRuns > static_cast<double>(m_settings.runs)) {
            const std::vector<std::string> axes =
                concatenated({designs().alternativeAxes(), designs().aggregatedAxes()});
            throw InputError(
                fmt::format(
                    "the search's runs are {}, but one design for each {} takes {}. Give more runs, or fewer values",
                    m_settings.runs, joined(axes, " and "), readableNumber(leastRuns)),
                "search");
        }
    }

    std::vector<Proposal> firstBatch()
    {
        std::vector<Proposal> batch = nextBatch();
        for (std::size_t index = 0; index < m_spaces.size() && m_shortfall.empty(); ++index) {
            if (std::ranges::none_of(batch, [&](const Proposal& one) { return one.runs[0].caseIndex == index; })) {
                const Space& space = *m_spaces[index];
                const auto limits =
                    mapped<std::string>(search::limitsOnParameters(space, designs().goal()), &Goal::Limit::text);
                m_shortfall =
                    fmt::format("the search's space is empty: no point{} was found that meets {}", space.ofTheCase(),
                                joined(concatenated({m_study.constraints, limits}), " and "));
            }
        }
        if (batch.empty()) {
            throw InputError(m_shortfall, "search");
        }
        return batch;
    }

    /// The alternatives take turns, so that they have had equally many designs wherever the budget ends.
    std::vector<Proposal> nextBatch()
    {
        std::vector<std::vector<search::Point>> offers;
        if (m_left > 0) {
            std::erase_if(m_unfinished, [&](search::Tuning* tuning) {
                return offers.emplace_back(tuning->optimizer().propose()).empty();
            });
            std::erase(offers, std::vector<search::Point>());
        }
        std::vector<Proposal> batch;
        for (std::size_t turn = 0, before = 1; batch.size() != before; ++turn) {
            before = batch.size();
            for (std::size_t index = 0; index < offers.size() && m_left > 0; ++index) {
                if (turn < offers[index].size()) {
                    Proposal proposal{m_unfinished[index], offers[index][turn]};
                    proposal.runs = proposal.tuning->runsOf(proposal.point);
                    m_left -= std::ssize(proposal.runs);
                    if (m_left >= 0) {
                        batch.push_back(std::move(proposal));
                    }
                }
            }
        }
        return batch;
    }

    bool runBatch(const std::vector<Proposal>& batch, const RunnerOptions& options, const SearchHooks& hooks)
    {
        std::deque<SweepPoint> points;
        for (const Proposal& proposal : batch) {
            points.insert(points.end(), proposal.runs.begin(), proposal.runs.end());
        }
        BatchCollector collector(batch, hooks);
        RunnerHooks runner{.next = [&]() -> std::optional<Job> {
                               if (points.empty()) {
                                   return std::nullopt;
                               }
                               Job job = hooks.jobFor(std::move(points.front()));
                               points.pop_front();
                               return job;
                           },
                           .deliver = [&](std::vector<Run>& runs) { collector.add(runs); }};
        if (hooks.progress) {
            runner.preview = [&](const std::vector<Run>& /*underWay*/, double work) {
                hooks.progress(static_cast<double>(collector.waiting()) + work);
            };
        }
        if (!runJobs(options, runner) || !collector.isWhole()) {
            return false;
        }
        const Comparison judged = compare(collector.take());
        for (std::size_t index = 0; index < batch.size(); ++index) {
            batch[index].tuning->optimizer().learn(batch[index].point, judged.designs()->all().at(index).assessment);
        }
        if (hooks.progress) {
            hooks.progress(0); // a quick batch ends before the runner reports
        }
        return true;
    }

    Study m_study;
    SearchSettings m_settings;
    const Catalog& m_catalog;
    std::vector<std::unique_ptr<Space>> m_spaces;
    Comparison m_plan; ///< without runs
    std::int64_t m_left;
    std::deque<search::Tuning> m_tunings;
    std::vector<search::Tuning*> m_unfinished;
    std::string m_shortfall;
    const std::atomic<bool>* m_cancel = nullptr;
};

Search::Search(const Study& study, const Catalog& catalog, InputLibrary& inputs)
    : m_state(std::make_unique<State>(study, catalog, inputs))
{
}

Search::~Search() = default;

std::vector<CaseSummary> Search::cases() const
{
    return m_state->cases();
}

std::int64_t Search::expectedPoints() const
{
    return m_state->expectedPoints();
}

std::vector<std::string> Search::warnings() const
{
    return m_state->warnings();
}

bool Search::run(RunnerOptions options, const SearchHooks& hooks)
{
    if (!options.shared) {
        options.shared = std::make_shared<SharedValues>(); // one for all batches
    }
    return m_state->run(options, hooks);
}

} // namespace accelscope
