#include "simulators/spatial/fusion/search/site.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/spatial/search/lower_bound.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

#include <fmt/core.h>

namespace accelscope::spatial::fusion {
namespace {

constexpr Mask activations = bit(Inputs) | bit(Outputs);
/// A search tries hundreds of nests, so unless the user sets a budget, each gets no more than this.
constexpr std::int64_t mostStepsForNest = 200'000;

std::string findMisfit(const Architecture& architecture, const Constraints& constraints, std::size_t index)
{
    const Level& level = architecture.levels[index];
    if (index == architecture.top()) {
        return level.name + " is the outermost level";
    }
    if (level.instances > 1) {
        return fmt::format("{} has {} instances", level.name, level.instances);
    }
    return (constraints.levels[index].mustBypass & activations) != 0 ? "inputs or outputs bypass " + level.name : "";
}

} // namespace

Site::Site(const NetworkPlan& ownPlan, const std::string& levelName, std::optional<Units> unit)
    : plan(ownPlan), vectorUnit(std::move(unit))
{
    const std::vector<Level>& levels = architecture().levels;
    const Constraints constraints = plan.spaceOf(plan.tasks.front()).constraints();
    const char* need = "a group needs one buffer on chip that keeps both inputs and outputs";
    store.movedWords = {levels.back().wordsInValue(Inputs), levels.back().wordsInValue(Weights)};
    if (levelName.empty()) {
        for (level = architecture().top(); level > 0 && !findMisfit(architecture(), constraints, level).empty();) {
            --level;
        }
    } else if (const Level* named = findBy(levels, levelName, &Level::name)) {
        level = static_cast<std::size_t>(named - levels.data());
    } else {
        throw InputError::inParameter("fusion_level",
                                      unknownWord("level", levelName, mapped<std::string>(levels, &Level::name)));
    }
    if (const std::string misfit = findMisfit(architecture(), constraints, level); !misfit.empty()) {
        obstacle = fmt::format("{}, but {}", need, levelName.empty() ? "this architecture has none" : misfit);
        return;
    }
    store.heldWords = {buffer().wordsInValue(Inputs), buffer().wordsInValue(Weights)};
    store.holdsWeights = !contains(constraints.levels[level].mustBypass, Weights);
    for (std::size_t index = 0; !store.holdsWeights && index < architecture().top(); ++index) {
        if (!contains(constraints.levels[index].mustBypass, Weights)) {
            weightLevel = index;
            const double values = static_cast<double>(levels[index].capacity()) *
                                  static_cast<double>(levels[index].instances) / levels[index].wordsInValue(Weights);
            store.innerWeights = static_cast<std::int64_t>(std::min(values, 0x1p62));
        }
    }
}

NestBook::NestBook(const Site& site, RunContext& context) : m_site(site), m_context(context)
{
    for (int index = 0; const Task& task : site.plan.tasks) {
        site.plan.checkpoint();
        CostModel model(site.architecture(), task.problem(), site.plan.config.hasLinks());
        m_scheduled[{.task = index++}] = {task.outcome, model.evaluate(task.outcome.best.value())};
    }
}

Nest NestBook::aloneIn(int task, double room) const
{
    const Nest own{.task = task};
    const auto words = sumOf<std::int64_t>(at(own).cost.levels[m_site.level].tensors, &TensorCost::tile);
    if (room >= m_site.capacity() || static_cast<double>(words) <= room) {
        return own;
    }
    return {Nest::Kind::Alone, m_site.plan.tasks[task].problem(), task, static_cast<std::int64_t>(room)};
}

/// A tile lies whole in space that its group has set aside. The group counts its own traffic, so the outermost level is
/// left with the weights that stream from it.
Architecture NestBook::architectureFor(const Nest& nest) const
{
    Architecture architecture = m_site.architecture();
    Level& buffer = architecture.levels[m_site.level];
    buffer.multipleBuffering = 1;
    if (nest.kind == Nest::Kind::Alone) {
        buffer.entries = nest.room;
        return architecture;
    }
    buffer.entries = buffer.keptWords(nest.problem, everyTensor, nest.problem.sizes);
    architecture.dram.reset();
    Level& top = architecture.levels.back();
    top.valueBits = {top.packsValues() ? top.valueBits[Weights] : top.wordBits, 0, 0};
    if (nest.kind != Nest::Kind::Streamed) {
        top.setAccessPj(0);
        top.wires = {};
        top.readBandwidth = top.writeBandwidth = top.sharedBandwidth = 0;
    }
    return architecture;
}

SearchSpace NestBook::spaceOf(const Nest& nest, const Architecture& architecture) const
{
    Constraints constraints =
        bindConstraints(m_site.plan.config.hardware.constraints, m_site.architecture(), nest.problem, {});
    if (nest.kind != Nest::Kind::Alone) {
        const Mask held = nest.kind == Nest::Kind::Held ? everyTensor : activations;
        constraints.levels[m_site.level].mustKeep |= held;
        constraints.levels[m_site.level].mustBypass &= ~held;
        constraints.levels[m_site.weightLevel].mustKeep |= nest.kind == Nest::Kind::Kept ? bit(Weights) : 0;
        for (std::size_t level = m_site.level + 1; level < constraints.levels.size(); ++level) {
            constraints.levels[level].temporal.fixed = unitExtents;
        }
    }
    return {architecture, nest.problem, std::move(constraints)};
}

ScheduledNest NestBook::search(const Nest& nest, std::size_t number) const
{
    const SearchConfig& config = m_site.plan.config.search;
    const Architecture architecture = architectureFor(nest);
    const SearchSpace space = spaceOf(nest, architecture);
    if (!space.obstacle().empty() || (nest.kind == Nest::Kind::Alone && m_site.plan.tasks[nest.task].isGiven)) {
        return {};
    }
    const bool isOpen = !config.spec.has("steps") && config.seconds == 0;
    const std::int64_t steps = isOpen ? std::min(config.steps, mostStepsForNest) : config.steps;
    Budget budget(m_context, fmt::format("fused nest {}", number), steps, config.seconds);
    Search search(space, budget,
                  {.objective = config.objective, .seed = config.seed, .mostSteps = steps, .isCancelled = [this] {
                       return m_context.isCancelled();
                   }});
    config.scheduler->run(search, config.spec);
    ScheduledNest scheduled{search.finish()};
    if (scheduled.outcome.best) {
        scheduled.cost = CostModel(architecture, nest.problem).evaluate(*scheduled.outcome.best);
    }
    return scheduled;
}

void NestBook::schedule(std::vector<Nest> nests)
{
    std::erase_if(nests, [this](const Nest& nest) { return has(nest); });
    std::ranges::sort(nests);
    nests.erase(std::unique(nests.begin(), nests.end()), nests.end());
    std::vector<ScheduledNest> found(nests.size());
    m_context.parallelFor(nests.size(), [&](std::size_t at) { found[at] = search(nests[at], m_searches + at); });
    m_searches += nests.size();
    for (std::size_t at = 0; at < nests.size(); ++at) {
        m_steps += found[at].outcome.steps;
        m_scheduled[nests[at]] = std::move(found[at]);
    }
}

std::int64_t NestBook::parallelism(const Nest& nest)
{
    const auto [entry, isNew] = m_parallelisms.try_emplace(nest);
    if (isNew) {
        const Architecture architecture = architectureFor(nest);
        const SearchSpace space = spaceOf(nest, architecture);
        entry->second = space.obstacle().empty() ? possibleParallelisms(space, 0).back() : 0;
    }
    return entry->second;
}

} // namespace accelscope::spatial::fusion
