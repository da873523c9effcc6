#include "simulators/spatial/schedulers/exact/outer_lower_bound.h"

#include "simulators/spatial/schedulers/exact/exact.h"

#include <algorithm>
#include <utility>

namespace accelscope::spatial {

OuterLowerBound::OuterLowerBound(const SearchSpace& space, std::size_t firstBuffer, std::size_t firstSpatial)
    : m_space(space), m_firstBuffer(firstBuffer), m_parallelisms(possibleParallelisms(space, firstSpatial)),
      m_maySlide(hasWindows(space.problem().sizes)), m_simpleBound(trafficBound(space, firstBuffer))
{
    for (const Tensor tensor : allTensors) {
        addParent(tensor, firstSpatial);
    }
    const Architecture& architecture = space.architecture();
    for (std::size_t level = firstBuffer; level < space.levelCount(); ++level) {
        const Mask kept = space.rules(level).mustKeep;
        if (space.keptWords(level, kept, space.problem().sizes) > space.capacity(level)) {
            m_limitedLevels.push_back(level);
        }
        if (contains(kept, Inputs)) {
            const AccessPrices prices = architecture.levels[level].leastPrices(Inputs);
            m_gapPj += (level > m_parents[Inputs].level ? prices.readPj : 0) +
                       (level < architecture.top() ? prices.fillPj : 0);
        }
        addPort(level);
    }
}

void OuterLowerBound::addParent(Tensor tensor, std::size_t firstSpatial)
{
    Parent& parent = m_parents[tensor];
    parent.readPj = parent.updatePj = std::numeric_limits<double>::infinity();
    for (parent.level = m_firstBuffer;; ++parent.level) {
        const LevelConstraints& rules = m_space.rules(parent.level);
        if (parent.level >= firstSpatial) {
            parent.children *= static_cast<double>(m_space.fanOut(parent.level).total());
        }
        if (!contains(rules.mustBypass, tensor)) {
            const AccessPrices prices = m_space.architecture().levels[parent.level].leastPrices(tensor);
            parent.readPj = std::min(parent.readPj, prices.readPj);
            parent.updatePj = std::min(parent.updatePj, prices.updatePj);
        }
        if (contains(rules.mustKeep, tensor)) {
            break;
        }
        parent.isNext = parent.isNext && contains(rules.mustBypass, tensor);
    }
    parent.compulsory = static_cast<double>(compulsoryWords(m_space.problem(), tensor));
}

void OuterLowerBound::addPort(std::size_t level)
{
    const Level& hardware = m_space.architecture().levels[level];
    const auto cyclesAt = [&](double bandwidth) {
        return bandwidth > 0 ? 1 / (bandwidth * static_cast<double>(hardware.instances)) : 0;
    };
    Port port{.compulsory = compulsoryTraffic(m_space, level),
              .cyclesPerRead = cyclesAt(hardware.readBandwidth),
              .cyclesPerWrite = cyclesAt(hardware.writeBandwidth),
              .cyclesPerAccess = cyclesAt(hardware.sharedBandwidth)};
    for (const Tensor tensor : allTensors) {
        if (m_parents[tensor].level == level && m_parents[tensor].isNext) {
            port.wordsInValue[tensor] = hardware.wordsInValue(tensor);
        }
    }
    if (level > m_parents[Inputs].level && contains(m_space.rules(level).mustKeep, Inputs)) {
        port.wordsInGap = hardware.wordsInValue(Inputs);
    }
    if (hardware.hasBandwidthLimit()) {
        m_ports.push_back(port);
    }
}

bool OuterLowerBound::holds(const Extents& tile) const
{
    return std::ranges::all_of(m_limitedLevels, [&](std::size_t level) {
        return m_space.keptWords(level, m_space.rules(level).mustKeep, tile) <= m_space.capacity(level);
    });
}

std::int64_t OuterLowerBound::mostParallelism(const TileLattice::Tile& tile) const
{
    const std::int64_t rest = volume(tile.rest);
    auto parallelism = std::ranges::upper_bound(m_parallelisms, rest);
    while (rest % *--parallelism != 0) {
    }
    return *parallelism;
}

OuterLowerBound::TileLimits OuterLowerBound::limitsOf(const TileLattice::Tile& tile) const
{
    const Extents& rest = tile.rest;
    const std::int64_t parallelism = mostParallelism(tile);
    TileLimits limits{
        .range = {.leastWeightShare = 1 / static_cast<double>(unusedVolume(Weights, rest)),
                  .leastOutputShare = 1 / static_cast<double>(unusedVolume(Outputs, rest)),
                  .mostReduction = static_cast<double>(std::min(parallelism, unusedVolume(Outputs, rest)))},
        .leastTimeShare = 1 / static_cast<double>(parallelism)};
    for (const Tensor tensor : allTensors) {
        const std::int64_t diagonal = tensor == Inputs ? std::min(rest[R], rest[P]) * std::min(rest[S], rest[Q]) : 1;
        limits.leastMulticastShare[tensor] =
            1 / std::min(m_parents[tensor].children, static_cast<double>(unusedVolume(tensor, rest) * diagonal));
    }
    const Parent& outputs = m_parents[Outputs];
    const auto instances = static_cast<double>(m_space.architecture().levels[outputs.level].instances);
    const double reduction = limits.range.mostReduction;
    limits.freeOutputs = outputs.compulsory * (outputs.isNext ? std::min(reduction, instances) : reduction);

    // Under a filter of size 1, windows never overlap, and a larger tile only takes in more of the gaps between them.
    const Problem& problem = m_space.problem();
    double boxes = 1;
    for (const Dimension output : {P, Q}) {
        if (problem.pitch[output] > 1 && problem.sizes[windowPartner(output)] == 1) {
            boxes *= static_cast<double>(problem.inputSide(windowAxis(output), tile.extents)) /
                     static_cast<double>(tile.extents[output]);
        }
    }
    limits.gapValues = (boxes - 1) * m_parents[Inputs].compulsory;
    return limits;
}

[[gnu::always_inline]] inline OuterLowerBound::Excess
OuterLowerBound::excessOf(Tensor tensor, const InnerPartial& partial, const TileLimits& limits, bool isStationary) const
{
    const DominanceRange& range = limits.range;
    const double multicast = limits.leastMulticastShare[tensor];
    double inTime = tensor == Weights ? range.leastWeightShare : range.leastOutputShare;
    double inAll = inTime; // a factor reuses weights or outputs either in time or in space
    if (tensor == Inputs) {
        inTime = partial.leastInputShare;
        inAll = inTime * multicast;
    }
    const Parent& parent = m_parents[tensor];
    const Demand& demand = partial.demand[tensor];
    const double values = demand.committed * multicast + demand.avoidable * (isStationary ? inAll : multicast);
    Excess excess{.energyPj = partial.avoidableEnergyPj[tensor] * (isStationary ? inTime : 1),
                  .reads = std::max(0.0, values - parent.compulsory)};
    if (tensor == Outputs) {
        excess.writes = std::exchange(excess.reads, std::max(0.0, values - limits.freeOutputs));
        // A factor that reduces outputs in space cannot also reuse them in time, so the better of the two counts.
        const double netPj = excess.energyPj - partial.creditPj;
        excess.energyPj = isStationary ? std::min(netPj, netPj * range.mostReduction)
                                       : excess.energyPj - partial.creditPj * range.mostReduction;
        excess.energyPj += excess.writes * parent.updatePj;
    }
    excess.energyPj += excess.reads * parent.readPj;
    return excess;
}

Performance OuterLowerBound::bound(const InnerPartial& partial, const TileLimits& limits) const
{
    // The next temporal loop keeps at most one tensor stationary, though inputs may slide under any.
    const Excess weights = excessOf(Weights, partial, limits, false);
    const Excess inputs = excessOf(Inputs, partial, limits, m_maySlide);
    const Excess outputs = excessOf(Outputs, partial, limits, false);
    Performance least{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    const auto consider = [&](const Excess& w, const Excess& i, const Excess& o) {
        double cycles = 0;
        for (const Port& port : m_ports) {
            const double read = port.compulsory.reads + limits.gapValues * port.wordsInGap +
                                w.reads * port.wordsInValue[Weights] + i.reads * port.wordsInValue[Inputs] +
                                o.reads * port.wordsInValue[Outputs];
            const double written = port.compulsory.writes + o.writes * port.wordsInValue[Outputs];
            cycles = std::max({cycles, read * port.cyclesPerRead, written * port.cyclesPerWrite,
                               (read + written) * port.cyclesPerAccess});
        }
        least = {std::min(least.cycles, cycles), std::min(least.energyPj, w.energyPj + i.energyPj + o.energyPj)};
    };
    consider(excessOf(Weights, partial, limits, true), inputs, outputs);
    consider(weights, inputs, excessOf(Outputs, partial, limits, true));
    if (!m_maySlide) {
        consider(weights, excessOf(Inputs, partial, limits, true), outputs);
    }
    return {.cycles =
                wholeAtLeast(std::max({m_simpleBound.cycles, partial.cycles * limits.leastTimeShare, least.cycles})),
            .energyPj = m_simpleBound.energyPj + limits.gapValues * m_gapPj + partial.energyPj + least.energyPj};
}

} // namespace accelscope::spatial
