#pragma once

#include "core/base/random.h"
#include "core/model/run_context.h"
#include "simulators/spatial/search/objective.h"
#include "simulators/spatial/search/search_space.h"
#include "simulators/spatial/sparsity/sparse_model.h"

#include <any>
#include <limits>
#include <memory>

namespace accelscope::spatial {

/// A milestone is the state of a search just after its best schedule or its bound got better.
struct Milestone {
    std::int64_t steps = 0;
    double seconds = 0; ///< processor time: for Result::timings only
    double best = 0;    ///< of the objective
    double bound = 0;
};

struct Training;

struct SearchOutcome {
    std::optional<Schedule> best;
    Performance performance;
    double bound = 0; ///< no buildable schedule has a lower objective; it equals the best's once that is proved
    std::int64_t steps = 0;
    double seconds = 0;
    std::vector<Milestone> milestones;        ///< from the first schedule found
    bool isExhausted = false;                 ///< every schedule was considered, so if there is no best, there is none
    std::shared_ptr<const Training> training; ///< see training.h; null unless the scheduler shows one
};

/// A scheduler sees one layer's search through this. It counts the steps and keeps the best schedule, and it accepts
/// none that is invalid, breaks a constraint, overruns a fan-out or gains from false reuse. Links are off.
class Search {
public:
    struct Options {
        Objective objective = Objective::Latency;
        std::uint64_t seed = 1;
        std::int64_t mostSteps = std::numeric_limits<std::int64_t>::max(); ///< the budget's limit, if it is known
        /// Called after each improvement, and every so many steps.
        std::function<void(const SearchOutcome&)> onProgress;
        std::function<bool()> isCancelled;
    };

    /// The space has no obstacle. It and the budget must outlive the search.
    Search(const SearchSpace& space, Budget& budget, Options options);

    /// A search of another space that draws on this one's budget, and offers it each schedule that it improves to.
    [[nodiscard]] Search scoutIn(const SearchSpace& other);

    [[nodiscard]] const SearchSpace& space() const { return m_space; }
    [[nodiscard]] Objective objective() const { return m_options.objective; }
    /// The only source of chance that a scheduler may use.
    [[nodiscard]] Random& random() { return m_random; }

    /// It stays true once a step has been refused. The scheduler must then return soon.
    [[nodiscard]] bool isOver() const { return m_isOver; }
    [[nodiscard]] std::int64_t steps() const { return m_budget.spent(); }

    /// Takes a step and costs the schedule. Gives nothing if the schedule is not acceptable or the search is over.
    std::optional<Performance> evaluate(const Schedule& schedule);
    /// Takes a step for other work of about an evaluation's size. Every loop must call this or evaluate().
    bool spend()
    {
        m_isOver = m_isOver || !m_budget.spend();
        if (steps() % stepsBetweenReports == 0 && !m_isOver) {
            report();
        }
        return !m_isOver;
    }

    /// For long work between two steps, which must call it ten times a second. It reports progress, and returns false
    /// if the run was cancelled. The search is then over.
    bool keepGoing();
    /// No more steps than these will be granted. A limit in seconds may grant fewer.
    [[nodiscard]] std::int64_t stepsLeft() const { return m_isOver ? 0 : m_options.mostSteps - steps(); }
    /// Shows the user how a policy's training has gone so far.
    void show(std::shared_ptr<const Training> training) { m_outcome.training = std::move(training); }

    /// The loss is a smooth form of the objective: its logarithm, plus a small term for what breaks its ties.
    [[nodiscard]] double loss(Performance performance) const;

    /// Records a proof that no acceptable schedule has an objective below `bound`.
    void raiseBound(double bound);
    /// Records a proof that no acceptable schedule beats the best.
    void markExhausted();
    [[nodiscard]] bool isProved() const;

    [[nodiscard]] const SearchOutcome& outcome() const { return m_outcome; }
    [[nodiscard]] SearchOutcome finish();

    /// The warm start: what the scheduler left here on an earlier layer, if anything. Later layers get it.
    std::any lesson;

private:
    static constexpr std::int64_t stepsBetweenReports = 4096;

    void record();
    void report();

    const SearchSpace& m_space;
    Budget& m_budget;
    Options m_options;
    Random m_random;
    SparseModel m_model;
    SearchOutcome m_outcome;
    bool m_isOver = false;
};

} // namespace accelscope::spatial
