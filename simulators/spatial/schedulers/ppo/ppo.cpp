#include "simulators/spatial/schedulers/ppo/episode.h"
#include "simulators/spatial/schedulers/ppo/policy.h"
#include "simulators/spatial/search/scheduler.h"

#include <algorithm>

namespace accelscope::spatial::ppo {
namespace {

constexpr std::size_t batchEpisodes = 16;
constexpr int epochs = 2;
constexpr double firstEntropyWeight = 0.1;
constexpr int firstRoundBatches = 100;
constexpr int mostDoublings = 3;
constexpr double keptBetweenRounds = 0.1;
constexpr double keptBetweenLayers = 0.3;

struct Rollout {
    std::vector<Decision> decisions; ///< it only grows, so that their memory is used again
    std::size_t length = 0;
    double loss = 0; ///< infinite if the schedule was invalid
};

/// Searches by sampling the policy, and trains the policy on what it finds. Training goes in rounds that grow longer.
/// In each, the bonus for entropy falls to nothing, so that the policy first explores and then settles.
class Learner {
public:
    Learner(Search& search, Episode& episode, Policy& policy)
        : m_search(search), m_episode(episode), m_policy(policy), m_batch(batchEpisodes)
    {
    }

    void run()
    {
        for (int round = 0;; ++round) {
            const int batches = firstRoundBatches << std::min(round, mostDoublings);
            for (int batch = 0; batch < batches; ++batch) {
                for (Rollout& rollout : m_batch) {
                    play(rollout);
                    if (m_search.isOver()) {
                        return;
                    }
                }
                learn(firstEntropyWeight * (1 - static_cast<double>(batch) / batches));
            }
            m_search.lesson = m_policy;
            m_hasSettled = true;
            m_policy.soften(keptBetweenRounds);
        }
    }

    /// Whether the search's lesson is the policy as a round left it.
    [[nodiscard]] bool hasSettled() const { return m_hasSettled; }

private:
    void play(Rollout& rollout)
    {
        rollout.length = 0;
        for (m_episode.restart(); m_episode.advance();) {
            rollout.decisions.resize(std::max(rollout.decisions.size(), rollout.length + 1));
            Decision& decision = rollout.decisions[rollout.length++];
            m_episode.describe(decision);
            m_policy.choose(decision, m_search.random());
            m_episode.take(decision.action);
        }
        const std::optional<Performance> performance = m_search.evaluate(m_episode.finish());
        rollout.loss = performance ? m_search.loss(*performance) : std::numeric_limits<double>::infinity();
    }

    /// The advantage is an episode's rank in its batch, so it needs no critic, and the scale of costs does not matter.
    [[nodiscard]] double advantageOf(const Rollout& rollout) const
    {
        double wins = 0;
        for (const Rollout& other : m_batch) {
            wins += rollout.loss < other.loss ? 1 : 0;
            wins -= rollout.loss > other.loss ? 1 : 0;
        }
        return wins / static_cast<double>(m_batch.size());
    }

    void learn(double entropyWeight)
    {
        for (int epoch = 0; epoch < epochs; ++epoch) {
            for (const Rollout& rollout : m_batch) {
                const double advantage = advantageOf(rollout);
                for (std::size_t step = 0; step < rollout.length; ++step) {
                    m_policy.addGradient(rollout.decisions[step], advantage, entropyWeight);
                }
            }
            m_policy.descend();
        }
    }

    Search& m_search;
    Episode& m_episode;
    Policy& m_policy;
    std::vector<Rollout> m_batch;
    bool m_hasSettled = false;
};

void searchByLearning(Search& search, const RunSpec& spec)
{
    Episode episode(search.space(), boundsOf(spec), search.objective());
    if (!spec.boolean("learning")) {
        while (!search.isOver()) {
            for (episode.restart(); episode.advance();) {
                episode.take(search.random().below(episode.actionCount()));
            }
            search.evaluate(episode.finish());
        }
        return;
    }
    const Policy* inherited = std::any_cast<Policy>(&search.lesson);
    Policy policy = inherited != nullptr ? *inherited : Policy(episode.questionCount(), search.random());
    policy.soften(keptBetweenLayers);
    Learner learner(search, episode, policy);
    learner.run();
    if (!learner.hasSettled()) {
        search.lesson = std::move(policy);
    }
}

} // namespace
} // namespace accelscope::spatial::ppo

namespace accelscope::spatial {

Scheduler ppoScheduler()
{
    return {.name = "ppo",
            .label = "PPO",
            .help =
                "A small neural policy of our own design, which chooses factors, orders and bypasses within bounds, "
                "and learns as it searches.",
            .defaultSteps = 2000,
            .run = ppo::searchByLearning,
            .parameters = learningParameters(true),
            .passesLessons = hasWarmStart,
            .measureSpace = [](const SearchSpace& space, Objective objective, const std::string& layer, Table& sizes) {
                addLogCounts(ppo::Episode::logCounts(space, objective), layer, sizes);
            }};
}

} // namespace accelscope::spatial
