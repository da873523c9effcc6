#include "core/model/parameter_builder.h"
#include "simulators/spatial/schedulers/ceiba/policy.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/search/training.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace accelscope::spatial::ceiba {
namespace {

constexpr std::int64_t epochEpisodes = 32;
constexpr std::int64_t publishedEpochs = 15;

/// Plays the rollout again, to find the ranges of the entries that it did not draw.
std::vector<Training::Pick> picksOf(const Rollout& rollout)
{
    std::vector<Training::Pick> picks;
    auto draw = rollout.draws().begin();
    Episode episode = rollout.episode();
    episode.restart();
    for (const int exponent : rollout.episode().taken()) {
        const Step& step = episode.steps()[episode.step()];
        Training::Pick pick{.level = step.level,
                            .dimension = step.dimension,
                            .isSpatial = episode.entry() == spatialEntry,
                            .prime = episode.primes()[Episode::primeOf(episode.entry())],
                            .lowest = exponent - episode.base(),
                            .taken = exponent - episode.base()};
        if (draw != rollout.draws().end() && draw->step == episode.step() && draw->entry == episode.entry()) {
            pick.lowest = draw->allowed.lowest - episode.base();
            const std::span probabilities = draw->allowed.of(draw->probabilities);
            pick.probabilities.assign(probabilities.begin(), probabilities.end());
            picks.push_back(std::move(pick));
            ++draw;
        } else if (pick.taken > 0) {
            pick.probabilities = {1.0};
            picks.push_back(std::move(pick));
        }
        episode.take(exponent);
    }
    return picks;
}

/// Searches by sampling the policy an epoch at a time, and trains the policy after each.
class Trainer {
public:
    Trainer(Search& search, const RunSpec& spec)
        : m_search(search), m_rollouts(epochEpisodes, Rollout(search.space(), boundsOf(spec))),
          m_passesLesson(hasWarmStart(spec))
    {
        if (!spec.boolean("learning")) {
            return;
        }
        m_policy.emplace(spec.is("policy_size", "published") ? publishedShape : smallShape,
                         m_rollouts.front().episode(), search.random());
        if (const auto* lesson = std::any_cast<std::shared_ptr<const Policy::Lesson>>(&search.lesson)) {
            m_policy->inherit(**lesson);
        }
    }

    void run()
    {
        while (m_search.stepsLeft() > 0 && runEpoch()) {
        }
        if (m_passesLesson) {
            m_search.lesson = std::make_shared<const Policy::Lesson>(m_policy->lesson());
        }
    }

private:
    bool runEpoch()
    {
        const Policy::KeepGoing keepGoing = [this] { return m_search.keepGoing(); };
        const std::span<Rollout> batch =
            std::span(m_rollouts).first(static_cast<std::size_t>(std::min(epochEpisodes, m_search.stepsLeft())));
        for (Rollout& rollout : batch) {
            rollout.restart(m_search.random().next());
            if (!m_policy) {
                rollout.playEvenly();
            }
        }
        if (m_policy && !m_policy->play(batch, keepGoing)) {
            return false;
        }
        std::vector<std::optional<double>> costs;
        for (Rollout& rollout : batch) {
            const std::optional<Performance> performance = m_search.evaluate(rollout.finish());
            if (m_search.isOver()) {
                break;
            }
            costs.push_back(performance ? std::optional(valueOf(m_search.objective(), *performance)) : std::nullopt);
        }
        record(costs);
        const bool isLast = m_search.stepsLeft() == 0;
        if (m_policy && std::ssize(costs) == epochEpisodes && (!isLast || m_passesLesson)) {
            reward(costs);
            if (!m_policy->addGradient(batch, keepGoing)) {
                return false;
            }
            m_policy->descend();
        }
        return keepGoing();
    }

    /// The reward is the worst valid cost so far less the episode's, or 0 if that is invalid. Adam does not feel the
    /// rewards' unit, so it is one in which the first worst cost is a million, and no gradient overflows a float.
    void reward(const std::vector<std::optional<double>>& costs)
    {
        for (const std::optional<double>& cost : costs) {
            m_worst = std::max(m_worst, cost.value_or(0));
        }
        if (m_rewardScale == 0 && m_worst > 0) {
            m_rewardScale = 1e6 / m_worst;
        }
        for (std::size_t index = 0; index < costs.size(); ++index) {
            m_rollouts[index].reward = (m_worst - costs[index].value_or(m_worst)) * m_rewardScale;
        }
    }

    void record(const std::vector<std::optional<double>>& costs)
    {
        if (costs.empty()) {
            return;
        }
        Training::Epoch epoch{.samples = m_search.steps()};
        if (m_search.outcome().best) {
            epoch.best = valueOf(m_search.objective(), m_search.outcome().performance);
        }
        std::size_t best = 0;
        double sum = 0;
        int valid = 0;
        for (std::size_t index = 0; index < costs.size(); ++index) {
            if (costs[index]) {
                best = valid++ == 0 || *costs[index] < *costs[best] ? index : best;
                sum += *costs[index];
                epoch.mean = sum / valid;
            }
        }
        // Past the first epochs, only those whose number is a power of two stay.
        constexpr std::size_t firstEpochs = 64;
        if (m_epochs.size() > firstEpochs &&
            !std::has_single_bit(static_cast<std::uint64_t>(m_epochs.back().samples / epochEpisodes))) {
            m_epochs.pop_back();
        }
        m_epochs.push_back(epoch);
        m_search.show(std::make_shared<const Training>(Training{m_epochs, picksOf(m_rollouts[best])}));
    }

    Search& m_search;
    std::vector<Rollout> m_rollouts;
    bool m_passesLesson;
    std::optional<Policy> m_policy; ///< none without learning
    double m_worst = 0;
    double m_rewardScale = 0;
    std::vector<Training::Epoch> m_epochs;
};

} // namespace
} // namespace accelscope::spatial::ceiba

namespace accelscope::spatial {

Scheduler ceibaScheduler()
{
    std::vector<Parameter> parameters = learningParameters(false);
    parameters.push_back(
        declare::choice(
            "policy_size", "Policy",
            "Ceiba's network. The default is narrower than the authors' and causally masked, so that it is "
            "interactive.",
            {{"small", "Small policy", "Width 16, with a causal mask: under a tenth of a second for a layer."},
             {"published", "Published policy",
              "The authors' network: width 512, 8.4 million weights, and about a minute for a layer."}})
            .when({"learning", {"true"}}));
    return {.name = "ceiba",
            .label = "Ceiba",
            .help = "Wang et al.'s method: a Transformer chooses factors within upper and lower bounds, and learns by "
                    "REINFORCE. Loop orders and bypasses are fixed. By default its network is smaller than theirs.",
            .defaultSteps = ceiba::publishedEpochs * ceiba::epochEpisodes,
            .run = [](Search& search, const RunSpec& spec) { ceiba::Trainer(search, spec).run(); },
            .parameters = std::move(parameters),
            .passesLessons = hasWarmStart,
            .measureSpace = [](const SearchSpace& space, Objective, const std::string& layer,
                               Table& sizes) { addLogCounts(ceiba::logEpisodeCounts(space), layer, sizes); }};
}

} // namespace accelscope::spatial
