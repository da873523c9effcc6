#include "simulators/spatial/schedulers/ppo/episode.h"

#include "core/base/collections.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace accelscope::spatial::ppo {
namespace {

// The lower bounds cut a factor after which the array, or the buffer, could not be filled to this share of what the
// best factor allows.
constexpr double leastArrayShare = 0.7;
constexpr double leastArrayShareForEnergy = 0.25; ///< idle units cost it nothing
constexpr double leastBufferShare = 0.125;

constexpr int kindCount = 4;
constexpr int factorTokens = 48; ///< four to an octave
constexpr int firstOrderToken = factorTokens;
constexpr int firstKeepToken = firstOrderToken + static_cast<int>(dimensionCount);
static_assert(firstKeepToken + 2 <= largestToken);

/// The binary logarithm, joined by straight lines between the powers of two.
double roughLog2(std::int64_t value)
{
    const auto whole = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value | 1))) - 1;
    return whole + static_cast<double>(value) / static_cast<double>(std::int64_t{1} << whole) - 1;
}

} // namespace

Episode::Episode(const SearchSpace& space, Bounds bounds, Objective objective)
    : m_space(space), m_bounds(bounds),
      m_leastArrayShare(objective == Objective::Energy ? leastArrayShareForEnergy : leastArrayShare), m_draft(space)
{
    std::vector<std::int64_t> primes;
    for (const Dimension dimension : allDimensions) {
        m_divisors[dimension] = divisorsUpTo(space.freePrimes(dimension), maxDimensionSize);
        primes.insert(primes.end(), space.freePrimes(dimension).begin(), space.freePrimes(dimension).end());
    }
    m_spreads = divisorsUpTo(std::move(primes), space.architecture().arithmetic.instances);
    for (const auto& [level, tensor] : space.optionalBypasses()) {
        m_questions.push_back({Kind::Keep, level, tensor});
    }
    addFactorQuestions(Kind::Spread);
    addFactorQuestions(Kind::Loop);
    for (std::size_t level = 1; level < space.levelCount(); ++level) {
        m_questions.push_back({Kind::Order, level});
    }
}

void Episode::addFactorQuestions(Kind kind)
{
    for (std::size_t level = 0; level < m_space.levelCount(); ++level) {
        Mask open = 0;
        for (const Dimension dimension : allDimensions) {
            const bool isOpen =
                !m_space.freePrimes(dimension).empty() && m_draft.isOpen({level, kind == Kind::Spread}, dimension);
            open |= isOpen ? bit(dimension) : 0;
        }
        for (const Dimension dimension : {R, S, C, K, P, Q, N, G}) {
            if (contains(open, dimension)) {
                open &= ~bit(dimension);
                m_questions.push_back({kind, level, dimension, open});
            }
        }
    }
}

int Episode::questionCount() const
{
    return static_cast<int>(m_space.levelCount() * dimensionCount) * kindCount;
}

void Episode::restart()
{
    m_draft.reset();
    m_next = 0;
}

bool Episode::advance()
{
    while (m_next < m_questions.size()) {
        listActions(m_questions[m_next]);
        if (m_actions.size() > 1) {
            return true;
        }
        take(0);
    }
    return false;
}

void Episode::listActions(const Question& question)
{
    m_actions.clear();
    if (question.kind == Kind::Keep) {
        m_actions.push_back(0);
        if (m_bounds == Bounds::None || m_draft.canKeep(question.level, static_cast<Tensor>(question.subject))) {
            m_actions.push_back(1);
        }
        return;
    }
    if (question.kind == Kind::Order) {
        const LevelSchedule& loops = m_draft.schedule()[question.level];
        std::copy_if(loops.order.begin() + std::ssize(m_space.rules(question.level).innermost), loops.order.end(),
                     std::back_inserter(m_actions), [&](Dimension dimension) { return loops.temporal[dimension] > 1; });
        m_actions.resize(std::max<std::size_t>(m_actions.size(), 1));
        return;
    }
    const Dimension dimension = question.dimension();
    const std::int64_t left = m_draft.left(dimension);
    for (const std::int64_t factor : m_divisors[dimension]) {
        if (factor > left) {
            break;
        }
        if (left % factor != 0) {
            continue;
        }
        if (factor > 1 && m_bounds != Bounds::None && !m_draft.fits(question.slot(), dimension, factor)) {
            break;
        }
        m_actions.push_back(factor);
    }
    if (m_bounds == Bounds::Both && m_actions.size() > 1) {
        applyLowerBounds(question);
    }
}

std::int64_t Episode::reachableSpread(const Question& question, std::int64_t factor) const
{
    std::int64_t later = 1;
    for (const Dimension dimension : dimensionsIn(question.later)) {
        later *= m_draft.left(dimension);
    }
    const std::int64_t used = volume(m_draft.schedule()[question.level].spatial) * factor;
    auto more = std::ranges::upper_bound(m_spreads, m_space.fanOut(question.level).total() / used);
    while (later % *--more != 0) {
    }
    return used * *more;
}

std::int64_t Episode::reachableWords(const Question& question, std::int64_t factor) const
{
    Extents tile = m_draft.tile(question.level);
    tile[question.dimension()] *= factor;
    for (const Dimension dimension : dimensionsIn(question.later)) {
        tile[dimension] *= m_draft.left(dimension);
    }
    return std::min(m_space.capacity(question.level),
                    m_space.keptWords(question.level, m_draft.schedule()[question.level].kept, tile));
}

void Episode::applyLowerBounds(const Question& question)
{
    const bool isArray = question.kind == Kind::Spread;
    m_reach.clear();
    for (const std::int64_t factor : m_actions) {
        m_reach.push_back(isArray ? reachableSpread(question, factor) : reachableWords(question, factor));
    }
    const double least =
        static_cast<double>(std::ranges::max(m_reach)) * (isArray ? m_leastArrayShare : leastBufferShare);
    std::size_t count = 0;
    for (std::size_t index = 0; index < m_reach.size(); ++index) {
        if (static_cast<double>(m_reach[index]) >= least) {
            m_actions[count++] = m_actions[index];
        }
    }
    m_actions.resize(count);
}

void Episode::describe(Decision& decision) const
{
    const Question& question = m_questions[m_next];
    const std::size_t level = question.level;
    decision.question =
        (static_cast<int>(level) * kindCount + static_cast<int>(question.kind)) * static_cast<int>(dimensionCount) +
        question.subject;
    decision.isOfFactors = question.isOfFactors();
    decision.tokens.clear();
    for (const std::int64_t action : m_actions) {
        const int token = decision.isOfFactors ? std::min(factorTokens - 1, static_cast<int>(4 * roughLog2(action)))
                                               : (question.kind == Kind::Keep ? firstKeepToken : firstOrderToken) +
                                                     static_cast<int>(action);
        decision.tokens.push_back(static_cast<std::uint8_t>(token));
    }

    // Sizes are logarithms, scaled to about 1.
    const Schedule& schedule = m_draft.schedule();
    auto* feature = decision.features.begin();
    for (const Dimension dimension : allDimensions) {
        *feature++ = roughLog2(m_space.problem().sizes[dimension]) / 16;
        *feature++ = roughLog2(m_draft.left(dimension)) / 4;
        *feature++ = roughLog2(m_draft.tile(level)[dimension]) / 4;
    }
    std::int64_t busy = 1;
    for (const LevelSchedule& loops : schedule) {
        busy *= volume(loops.spatial);
    }
    const Level& hardware = m_space.architecture().levels[level];
    const double capacity = std::min(roughLog2(m_space.capacity(level)), 32.0);
    const double fanOut = roughLog2(m_space.fanOut(level).total());
    *feature++ = roughLog2(m_space.problem().pitch[P] * m_space.problem().pitch[Q]) / 4;
    *feature++ = capacity / 16;
    *feature++ = fanOut / 8;
    *feature++ = hardware.hasBandwidthLimit() ? 0.5 : 0;
    *feature++ =
        std::max(-1.0, (roughLog2(m_space.keptWords(level, schedule[level].kept, m_draft.tile(level))) - capacity) / 8);
    *feature++ = (roughLog2(volume(schedule[level].spatial)) - fanOut) / 4;
    *feature++ = (roughLog2(busy) - roughLog2(m_space.architecture().arithmetic.instances)) / 8;
    *feature = decision.isOfFactors ? roughLog2(m_actions.back()) / 4 : 0;
}

void Episode::take(std::size_t action)
{
    const Question& question = m_questions[m_next++];
    const std::int64_t value = m_actions[action];
    if (question.kind == Kind::Order) {
        m_draft.leadWithItsKind(question.level, static_cast<Dimension>(value));
    } else if (question.kind != Kind::Keep) {
        m_draft.place(question.slot(), question.dimension(), value);
    } else if (value == 1) {
        m_draft.keep(question.level, static_cast<Tensor>(question.subject));
    }
}

std::vector<double> Episode::samplingWeights() const
{
    std::vector<double> weights(m_actions.size(), 1);
    const Question& question = m_questions[m_next];
    if (!question.isOfFactors()) {
        return weights;
    }
    const auto laterSlots = static_cast<double>( // the home slot is not counted
        std::count_if(m_questions.begin() + static_cast<std::ptrdiff_t>(m_next) + 1, m_questions.end(),
                      [&](const Question& later) { return later.isOfFactors() && later.subject == question.subject; }));
    for (std::size_t action = 0; action < weights.size(); ++action) {
        // A prime's e copies go into s + 1 slots in (s + e choose e) ways.
        std::int64_t rest = m_draft.left(question.dimension()) / m_actions[action];
        std::int64_t previous = 1;
        double copies = 0;
        for (const std::int64_t prime : m_space.freePrimes(question.dimension())) {
            if (rest % prime == 0) {
                rest /= prime;
                copies = std::exchange(previous, prime) == prime ? copies + 1 : 1;
                weights[action] *= (laterSlots + copies) / copies;
            }
        }
    }
    return weights;
}

ByBounds Episode::sample(Bounds bounds, Random& random)
{
    ByBounds chances{1, 1, 1};
    for (restart(); m_next < m_questions.size();) {
        m_bounds = bounds;
        listActions(m_questions[m_next]);
        std::vector<double> weights = samplingWeights();
        const std::int64_t value = m_actions[drawnIndex(weights, random.uniform() * sumOf<double>(weights))];
        for (std::size_t index = 0; index < chances.size() && chances[index] > 0; ++index) {
            m_bounds = allBounds[index];
            listActions(m_questions[m_next]);
            weights = samplingWeights();
            const auto at = static_cast<std::size_t>(std::ranges::find(m_actions, value) - m_actions.begin());
            chances[index] *= at < weights.size() ? weights[at] / sumOf<double>(weights) : 0;
        }
        m_actions.assign(1, value);
        take(0);
    }
    return chances;
}

ByBounds Episode::logCounts(const SearchSpace& space, Objective objective)
{
    Episode episode(space, Bounds::None, objective);
    Random random(1);
    return estimateLogCounts([&](Bounds bounds) { return episode.sample(bounds, random); });
}

} // namespace accelscope::spatial::ppo
