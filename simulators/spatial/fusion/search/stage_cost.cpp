#include "simulators/spatial/fusion/search/stage_cost.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "simulators/spatial/fusion/search/pace.h"

#include <cmath>
#include <utility>

namespace accelscope::spatial::fusion {
namespace {

std::int64_t wordsAt(const Level& level, bool isConstant, double values)
{
    return wholeCount(std::ceil(values * level.wordsInValue(isConstant ? Weights : Inputs)));
}

std::int64_t timesOver(std::int64_t count, double times)
{
    return wholeCount(static_cast<double>(count) * times);
}

} // namespace

StageRun::StageRun(const Site& site, const NestBook& book, const Stage& stage, const Tiling* tiling, double room)
    : m_site(site), m_stage(stage), m_tiling(tiling), m_nests(group().members.size())
{
    if (tiling == nullptr) {
        const Form& form = *group().members.front().form;
        m_nests.front() = form.macs > 0 ? book.aloneIn(form.task, room) : Nest();
        m_counts.work = {1 / static_cast<double>(form.repeats)};
        return;
    }
    const std::vector<Places> places =
        placesOf(passagesOf(group(), *tiling, Rows), passagesOf(group(), *tiling, Columns));
    count(group(), *tiling, places, m_counts);
    for (std::size_t index = 0; index < m_nests.size(); ++index) {
        m_nests[index] = tileOf(index, places[group().members[index].result]);
    }
}

Nest StageRun::tileOf(std::size_t index, const Places& places) const
{
    const Member& member = group().members[index];
    const Form& form = *member.form;
    Nest nest{Nest::Kind::Held, form.problem};
    Extents& sizes = nest.problem.sizes;
    sizes[P] = std::max<std::int64_t>(places.usual[Columns], 1);
    sizes[form.rowLoop] = std::max<std::int64_t>(places.usual[Rows], 1);
    if (const Slicing* slicing = m_tiling->slicing; slicing != nullptr && slicing->loops[index]) {
        std::int64_t& size = sizes[slicing->loops[index].value_or(G)];
        size = size / slicing->extent * m_tiling->sliceOf(form);
    }
    sizes[form.sampleLoop] = ceilDiv(sizes[form.sampleLoop], group().samples / m_tiling->samples);
    if (form.macs > 0 && m_site.store.isPassedBy(group().maps[member.operands.back().slot])) {
        nest.kind = m_tiling->keepsWeights ? Nest::Kind::Kept : Nest::Kind::Streamed;
    }
    return nest;
}

double StageRun::leastTraffic() const
{
    return m_tiling != nullptr ? footprint().traffic() : m_stage.leastTraffic;
}

std::vector<Nest> StageRun::nests() const
{
    std::vector<Nest> nests;
    for (std::size_t index = 0; index < m_nests.size(); ++index) {
        if (group().members[index].form->macs > 0) {
            nests.push_back(m_nests[index]);
        }
    }
    return nests;
}

/// A running softmax also rescales the sums so far, once for each further slice of keys.
double StageRun::operationsOf(std::size_t index) const
{
    const Form& form = *group().members[index].form;
    const Slicing* slicing = m_tiling != nullptr ? m_tiling->slicing : nullptr;
    const bool rescales =
        slicing != nullptr && slicing->kind == Slicing::Kind::Keys && std::cmp_equal(slicing->adder, index);
    const double rescalings =
        rescales ? static_cast<double>(form.box.values()) * static_cast<double>(m_tiling->slices() - 1) : 0;
    return m_site.vectorUnit ? (static_cast<double>(form.operations) + rescalings) * m_counts.work[index] : 0;
}

Nest StageRun::idealNest(const Site& site, const Form& form)
{
    return {site.store.holdsWeights || site.store.innerWeights == 0 ? Nest::Kind::Held : Nest::Kind::Kept,
            form.problem};
}

std::optional<Performance> StageRun::estimate(NestBook& book) const
{
    if (m_tiling == nullptr) {
        return book.at({.task = m_nests.front().task}).outcome.performance;
    }
    const Architecture& architecture = m_site.architecture();
    const double standbyPj = architecture.standbyPj();
    Performance sum;
    for (std::size_t index = 0; index < m_nests.size(); ++index) {
        const Form& form = *group().members[index].form;
        if (form.macs > 0) {
            const Performance ideal = book.at(idealNest(m_site, form)).outcome.performance;
            const auto units = static_cast<double>(book.parallelism(m_nests[index]));
            if (units == 0) {
                return std::nullopt;
            }
            sum.cycles += std::max(ideal.cycles, static_cast<double>(form.macs) / units) * m_counts.work[index];
            sum.energyPj += (ideal.energyPj - standbyPj * ideal.cycles) * m_counts.work[index];
        }
        if (m_site.vectorUnit) {
            sum.cycles += operationsOf(index) / static_cast<double>(m_site.vectorUnit->instances);
            sum.energyPj += operationsOf(index) * m_site.vectorUnit->energyPj;
        }
    }
    const Footprint moved = footprint();
    const Level& top = architecture.levels.back();
    sum.cycles = std::max(sum.cycles, top.transferCycles(moved.reads, moved.writes));
    sum.energyPj += (moved.reads * top.prices().readPj + moved.writes * top.prices().updatePj) /
                        static_cast<double>(top.blockSize) +
                    (standbyPj + vectorStandbyPj(m_site)) * sum.cycles;
    return sum;
}

/// The vector unit reads its operands from the group's level, or from DRAM if it runs alone, and writes its result
/// there.
MemberCost StageRun::vectorCost(std::size_t index) const
{
    const Member& member = group().members[index];
    const Architecture& architecture = m_site.architecture();
    const std::size_t source = m_tiling != nullptr ? m_site.level : architecture.top();
    Schedule schedule(architecture.levels.size(), {.kept = 0});
    MemberCost own{m_tiling != nullptr ? m_nests[index].problem : member.form->problem};
    Cost& cost = own.execution.cost;
    cost.levels.resize(schedule.size());
    for (const std::size_t level : {source, architecture.top()}) {
        schedule[level].kept = bit(Inputs) | bit(Outputs);
        cost.levels[level].instances = 1;
    }
    own.outcome.best = schedule;
    if (m_site.vectorUnit) {
        const auto words = [&](const Box& box, bool isConstant) {
            return wordsAt(architecture.levels[source], isConstant,
                           static_cast<double>(box.values()) * m_counts.work[index]);
        };
        for (std::size_t at = 0; at < member.operands.size(); ++at) {
            cost.levels[source].tensors[Inputs].reads +=
                words(member.form->readings[at].box, group().maps[member.operands[at].slot].isConstant);
        }
        cost.levels[source].tensors[Outputs].updates = words(member.form->box, false);
    }
    return own;
}

/// Every tile is costed as the usual one, in proportion to its MACs.
MemberCost StageRun::tileCost(std::size_t index, const ScheduledNest& scheduled) const
{
    const Nest& nest = m_nests[index];
    MemberCost own{nest.problem, scheduled.outcome, {.cost = scheduled.cost, .isTile = true}};
    own.execution.macs = timesOver(group().members[index].form->macs, m_counts.work[index]);
    const double times = static_cast<double>(own.execution.macs) / static_cast<double>(nest.problem.macs());
    const Objective objective = m_site.plan.config.search.objective;
    own.outcome.bound *= objective == Objective::Edp ? times * times : times;
    own.outcome.performance = {own.outcome.performance.cycles * times, own.outcome.performance.energyPj * times};
    if (scheduled.outcome.bound >= valueOf(objective, scheduled.outcome.performance)) { // a proof survives the rounding
        own.outcome.bound = valueOf(objective, own.outcome.performance);
    }
    Cost& cost = own.execution.cost;
    cost.computeCycles = wholeCount(std::ceil(static_cast<double>(cost.computeCycles) * times));
    // Each slice but the first adds to sums that the nest takes for new.
    const bool adds = m_tiling->slicing != nullptr && std::cmp_equal(m_tiling->slicing->adder, index);
    const double laterSlices = adds ? 1 - 1 / static_cast<double>(m_tiling->slices()) : 0;
    for (std::size_t level = 0; level < cost.levels.size(); ++level) {
        for (const Tensor tensor : allTensors) {
            TensorCost& words = cost.levels[level].tensors[tensor];
            const std::int64_t again =
                tensor == Outputs ? timesOver(words.updates - words.reads, times * laterSlices) : 0;
            words = {words.tile, timesOver(words.reads, times) + again, timesOver(words.fills, times) + again,
                     timesOver(words.updates, times)};
            if (level >= m_site.level && (tensor != Weights || nest.kind == Nest::Kind::Held)) {
                words = level == m_site.level ? TensorCost{words.tile, words.reads, 0, words.updates} : TensorCost();
            }
        }
    }
    if (nest.kind != Nest::Kind::Held) {
        bringWeights(index, scheduled.cost, own);
    }
    return own;
}

/// Weights that pass the group's level by come once for each tile, of any size, or else once in all. Then each
/// instance of their level holds all that it ever uses.
void StageRun::bringWeights(std::size_t index, const Cost& once, MemberCost& member) const
{
    const Schedule& schedule = member.outcome.best.value();
    const std::size_t home = levelsUpToChild(schedule, schedule.size() - 1, Weights);
    if (home == 0) {
        return;
    }
    const double values = m_counts.made[group().members[index].operands.back().slot];
    const double passes = values / static_cast<double>(member.problem.tileWords(Weights, member.problem.sizes));
    TensorCost& inner = member.execution.cost.levels[home - 1].tensors[Weights];
    TensorCost& outer = member.execution.cost.levels.back().tensors[Weights];
    if (m_nests[index].kind == Nest::Kind::Streamed) {
        inner.fills = timesOver(once.levels[home - 1].tensors[Weights].fills, passes);
        outer.reads = timesOver(once.levels.back().tensors[Weights].reads, passes);
        return;
    }
    double turns = passes;
    for (std::size_t level = home; level < schedule.size(); ++level) {
        const std::int64_t changes = volume(schedule[level].temporal) / unusedVolume(Weights, schedule[level].temporal);
        turns *= static_cast<double>(changes);
    }
    inner.tile = inner.fills = timesOver(inner.tile, turns);
    outer.reads = wordsAt(m_site.architecture().levels.back(), true, values);
}

bool StageRun::weightsFit(const std::vector<MemberCost>& members) const
{
    std::int64_t kept = 0;
    std::int64_t passing = 0;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const auto& tensors = members[index].execution.cost.levels[m_site.weightLevel].tensors;
        const std::int64_t own = m_nests[index].kind == Nest::Kind::Kept ? tensors[Weights].tile : 0;
        kept += own;
        passing = std::max(passing, sumOf<std::int64_t>(tensors, &TensorCost::tile) - own);
    }
    return kept == 0 || kept + passing <= m_site.architecture().levels[m_site.weightLevel].capacity();
}

/// Charges the member with a slot's way between DRAM and the group's level.
void StageRun::route(std::size_t slot, Tensor role, MemberCost& member) const
{
    const GroupMap& own = group().maps[slot];
    const Footprint values =
        footprintOf(group(), m_counts, {}, slot, accelscope::contains(m_stage.staying, static_cast<int>(slot)));
    const std::vector<Level>& levels = m_site.architecture().levels;
    for (std::size_t level = m_site.level; level < levels.size() && !m_site.store.isPassedBy(own); ++level) {
        if (!contains(member.outcome.best.value()[level].kept, role)) {
            continue;
        }
        TensorCost& cost = member.execution.cost.levels[level].tensors[role];
        const std::int64_t words =
            wordsAt(levels[level], own.isConstant, role == Outputs ? values.writes : values.reads);
        cost.fills += role != Outputs && level + 1 < levels.size() ? words : 0;
        (role == Outputs ? cost.updates : cost.reads) += level > m_site.level ? words : 0;
    }
}

std::optional<StageCost> StageRun::cost(const NestBook& book) const
{
    StageCost stage;
    std::vector<bool> isRouted(group().maps.size());
    for (std::size_t index = 0; index < m_nests.size(); ++index) {
        const Member& member = group().members[index];
        const Form& form = *member.form;
        if (form.macs == 0) {
            stage.members.push_back(vectorCost(index));
        } else if (const ScheduledNest& scheduled = book.at(m_nests[index]); !scheduled.outcome.best) {
            return std::nullopt;
        } else if (m_tiling == nullptr) {
            stage.members.push_back({form.problem,
                                     scheduled.outcome,
                                     {scheduled.cost, form.problem.macs()},
                                     form.repeats,
                                     m_site.plan.tasks[form.task].isGiven});
        } else {
            stage.members.push_back(tileCost(index, scheduled));
        }
        MemberCost& own = stage.members.back();
        own.execution.vectorOperations = operationsOf(index);
        if (m_tiling != nullptr) {
            for (std::size_t at = 0; at < member.operands.size(); ++at) {
                if (const int slot = member.operands[at].slot; !isRouted[slot]) {
                    isRouted[slot] = true;
                    route(slot, form.readings[at].role, own);
                }
            }
            route(member.result, Outputs, own);
        }
        if (m_tiling != nullptr || form.macs == 0) {
            priceCounts(m_site, form.problem, own);
        }
    }
    if (!weightsFit(stage.members)) {
        return std::nullopt;
    }
    setPace(m_site, stage);
    stage.footprint.buffer = m_tiling != nullptr ? footprint().buffer : 0;
    return stage;
}

} // namespace accelscope::spatial::fusion
