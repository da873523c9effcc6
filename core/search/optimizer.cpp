#include "core/search/optimizer.h"

#include "core/base/collections.h"

// The constants were chosen on other spaces than those of docs/validation.md.
namespace accelscope::search {
namespace {

constexpr std::size_t firstBatch = 16;
constexpr std::size_t leastBatch = 4;
constexpr std::size_t mostBatch = 32;
constexpr std::size_t trialsPerBatchPoint = 16;
constexpr std::size_t leastParents = 8;
constexpr std::size_t mostParents = 24;
constexpr std::size_t mostExamples = 200;
constexpr std::size_t generations = 4;
constexpr std::size_t broodSize = 128;
constexpr std::size_t breeders = 12; ///< the fittest candidates, from which the later generations come
constexpr std::size_t shortlistPerPoint = 8;
constexpr double strangerShare = 0.25; ///< of offspring, which are random points
constexpr double crossShare = 0.3;     ///< of the others, which have two parents
constexpr double furtherChange = 0.5;  ///< the chance that one more dimension changes

double distanceBetween(const Features& a, const Features& b)
{
    double sum = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        sum += differenceOf(a[index], b[index]);
    }
    return sum;
}

} // namespace

Optimizer::Optimizer(std::vector<Dimension> dimensions, std::size_t objectives, Random random, Admit admit)
    : m_dimensions(std::move(dimensions)), m_random(random), m_admit(std::move(admit)), m_surrogate(objectives)
{
    for (const Dimension& dimension : m_dimensions) {
        m_size *= static_cast<double>(dimension.size());
    }
}

void Optimizer::learn(const Point& point, Assessment assessment)
{
    m_trials.push_back({point, featuresOf(point), std::move(assessment)});
}

std::vector<Point> Optimizer::propose()
{
    const std::size_t count =
        m_trials.empty() ? firstBatch : std::clamp(m_trials.size() / trialsPerBatchPoint, leastBatch, mostBatch);
    constexpr std::ptrdiff_t leastToLearnFrom = 3;
    const auto feasible =
        std::ranges::count_if(m_trials, [](const Trial& trial) { return trial.assessment.isFeasible; });
    std::vector<Point> batch = feasible >= leastToLearnFrom ? mostPromising(count) : std::vector<Point>();
    fillUp(batch, count);
    return batch;
}

Features Optimizer::featuresOf(const Point& point) const
{
    Features features;
    for (std::size_t index = 0; index < point.size(); ++index) {
        m_dimensions[index].addFeatures(point[index], features);
    }
    return features;
}

Point Optimizer::anyPoint()
{
    return mapped<std::uint32_t>(m_dimensions,
                                 [&](const Dimension& dimension) { return dimension.anyValue(m_random); });
}

Point Optimizer::changed(Point point)
{
    for (bool goesOn = true; goesOn; goesOn = m_random.chance(furtherChange)) {
        const std::size_t index = m_random.below(point.size());
        point[index] = m_dimensions[index].valueNear(point[index], m_random);
    }
    return point;
}

Point Optimizer::offspring(const Trials& parents)
{
    if (m_random.chance(strangerShare)) {
        return anyPoint();
    }
    Point point = parents[m_random.below(parents.size())]->point;
    if (m_random.chance(crossShare)) {
        const Point& other = parents[m_random.below(parents.size())]->point;
        for (std::size_t index = 0; index < point.size(); ++index) {
            point[index] = m_random.chance(0.5) ? other[index] : point[index];
        }
    }
    return changed(std::move(point));
}

/// The front, and those behind it until there are enough to breed from. If no trial is within the limits, the nearest.
Optimizer::Trials Optimizer::bestTrials(Trials& front) const
{
    const bool isAnyWithin =
        std::ranges::any_of(m_trials, [](const Trial& one) { return one.assessment.isWithinLimits(); });
    Trials left;
    for (const Trial& trial : m_trials) {
        if (isAnyWithin ? trial.assessment.isWithinLimits() : trial.assessment.isFeasible) {
            left.push_back(&trial);
        }
    }
    const auto rankOf = [&](const Trial* trial) {
        return isAnyWithin ? trial->assessment.objectives : Objectives{trial->assessment.violation()};
    };
    Trials best;
    while (best.size() < leastParents && !left.empty()) {
        for (const std::size_t index : paretoFront(mapped<Objectives>(left, rankOf))) {
            best.push_back(std::exchange(left[index], nullptr));
        }
        std::erase(left, nullptr);
        front = front.empty() ? best : front;
    }
    return best;
}

/// A model's cost grows with the cube of its examples. Of many trials it gets those nearest to the parents, and some
/// others. They come in random order.
Optimizer::Trials Optimizer::examplesNear(const Trials& parents)
{
    auto examples = mapped<const Trial*>(m_trials, [](const Trial& trial) { return &trial; });
    m_random.shuffle(examples);
    if (examples.size() <= mostExamples) {
        return examples;
    }
    const std::size_t atRandom = mostExamples / 4;
    std::vector<std::pair<double, std::size_t>> nearness;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        double distance = index < atRandom ? 0 : HUGE_VAL;
        for (const Trial* parent : parents) {
            distance = std::min(distance, distanceBetween(parent->features, examples[index]->features));
        }
        nearness.emplace_back(distance, index);
    }
    std::ranges::sort(nearness);
    nearness.resize(mostExamples);
    m_random.shuffle(nearness);
    return mapped<const Trial*>(nearness, [&](const auto& one) { return examples[one.second]; });
}

/// A short evolution on the surrogate. Returns the candidates, the most promising first.
std::vector<Optimizer::Candidate*> Optimizer::breed(const Trials& parents, std::deque<Candidate>& candidates)
{
    std::set<Point> seen;
    std::vector<Candidate*> ranked;
    for (std::size_t generation = 0; generation < generations; ++generation) {
        const std::size_t fittest = std::min(ranked.size(), breeders);
        for (std::size_t child = 0; child < broodSize; ++child) {
            Point point =
                generation < 2 || fittest == 0 ? offspring(parents) : changed(ranked[m_random.below(fittest)]->point);
            // Admitting is slow and may change the point, so repeats are looked for before it and after.
            if (seen.contains(point) || m_proposed.contains(point) || !m_admit(point) || m_proposed.contains(point) ||
                !seen.insert(point).second) {
                continue;
            }
            Candidate& candidate = candidates.emplace_back(Candidate{point, featuresOf(point)});
            candidate.forecast = m_surrogate.forecast(candidate.features);
            candidate.promise = m_surrogate.promise(candidate.forecast);
            ranked.push_back(&candidate);
        }
        std::ranges::stable_sort(ranked, std::greater(), &Candidate::promise);
    }
    return ranked;
}

std::vector<Point> Optimizer::mostPromising(std::size_t count)
{
    Trials front;
    Trials parents = bestTrials(front);
    if (m_trials.size() > mostExamples && parents.size() > mostParents) {
        m_random.shuffle(parents);
        parents.resize(mostParents);
    }
    m_surrogate.learn(examplesNear(parents), front);
    std::deque<Candidate> candidates;
    std::vector<Candidate*> shortlist = breed(parents, candidates);
    shortlist.resize(std::min(shortlist.size(), shortlistPerPoint * count));

    std::vector<Point> batch;
    while (batch.size() < count && !shortlist.empty()) {
        const auto best = std::ranges::max_element(shortlist, {}, &Candidate::promise);
        const Candidate& chosen = **best;
        shortlist.erase(best);
        batch.push_back(chosen.point);
        m_proposed.insert(chosen.point);
        m_surrogate.believe(chosen.forecast);
        for (Candidate* other : shortlist) {
            m_surrogate.narrow(other->forecast, chosen.forecast);
            other->promise = m_surrogate.promise(other->forecast);
        }
    }
    return batch;
}

/// Adds random points. When those keep missing, a modest space is gone through in order, so that none is overlooked.
void Optimizer::fillUp(std::vector<Point>& batch, std::size_t count)
{
    constexpr double mostScanned = 1e6;
    const int mostMisses = m_size <= mostScanned ? 1000 : 100'000;
    const auto add = [&](Point point) {
        const bool isNew = !m_proposed.contains(point) && m_admit(point) && m_proposed.insert(point).second;
        if (isNew) {
            batch.push_back(std::move(point));
        }
        return isNew;
    };
    for (int misses = 0; batch.size() < count && misses < mostMisses && m_scanned == 0;) {
        misses = add(anyPoint()) ? 0 : misses + 1;
    }
    while (batch.size() < count && m_size <= mostScanned && static_cast<double>(m_scanned) < m_size) {
        std::uint64_t rest = m_scanned++;
        add(mapped<std::uint32_t>(m_dimensions, [&](const Dimension& dimension) {
            return static_cast<std::uint32_t>(std::exchange(rest, rest / dimension.size()) % dimension.size());
        }));
    }
}

} // namespace accelscope::search
