#include "simulators/spatial/report/loop_nest.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/sparsity/sparse_model.h"
#include "simulators/spatial/timeloop/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace accelscope::spatial {
namespace {

/// Lists a level's loops of one way, from the outermost.
std::vector<Dimension> loopsGoing(const LevelSchedule& level, LoopWay way)
{
    const bool isSpatial = way != LoopWay::InTime;
    std::vector<Dimension> loops;
    for (const Dimension dimension : std::views::reverse(isSpatial ? level.spatialOrder : level.order)) {
        if ((isSpatial ? level.spatial : level.temporal)[dimension] > 1 &&
            (!isSpatial || contains(level.alongY, dimension) == (way == LoopWay::AlongY))) {
            loops.push_back(dimension);
        }
    }
    return loops;
}

NestTensor nestTensorOf(const ScheduledProblem& subject, Tensor tensor)
{
    static const std::array<std::vector<Dimension>, tensorCount> plainAxes{
        {{C, K, R, S, G}, {C, N, G}, {P, Q, K, N, G}}};
    const Problem& problem = subject.problem;
    NestTensor result{subject.names.tensors[tensor]};
    for (const Dimension output : tensor == Inputs ? std::vector{P, Q} : std::vector<Dimension>()) {
        const Dimension tap = windowPartner(output);
        const bool isPlain = problem.sizes[tap] == 1 && problem.pitch[output] == 1;
        result.axes.push_back({isPlain ? subject.names.dimensions[output] : std::string(output == P ? "W" : "H"),
                               {{output, problem.pitch[output]}, {tap, problem.pitch[tap]}}});
    }
    for (const Dimension dimension : plainAxes[tensor]) {
        result.axes.push_back({subject.names.dimensions[dimension], {{dimension, 1}}});
    }
    return result;
}

NestLevel nestLevelOf(const ScheduledProblem& subject, std::size_t index)
{
    const Level& level = subject.architecture.levels[index];
    const LevelCost& cost = subject.cost.levels[index];
    const LevelSchedule& loops = subject.schedule[index];
    const FanOut fanOut = subject.architecture.fanOut(index);
    NestLevel result{.name = level.name,
                     .capacity = level.entries == unlimitedWords || level.isDram() ? -1 : level.capacity(),
                     .columns = fanOut.x,
                     .rows = fanOut.y};
    for (const LoopWay way : {LoopWay::InTime, LoopWay::AlongY, LoopWay::AlongX}) {
        for (const Dimension dimension : loopsGoing(loops, way)) {
            result.loops.push_back(
                {dimension, (way == LoopWay::InTime ? loops.temporal : loops.spatial)[dimension], way});
        }
    }
    for (const Tensor tensor : tensorsIn(subject.problem.tensors())) {
        const TensorCost& own = cost.tensors[tensor];
        const bool isKept = contains(subject.kept(index), tensor);
        result.tiles.push_back(
            {isKept, level.wordsOf(tensor, own.tile), (own.reads + own.fills + own.updates) * cost.instances});
        result.energyPj += isKept ? accessEnergyPj(level, cost, tensor, level.ownPrices()) +
                                        subject.cost.sparseAt(index, tensor).extraPj
                                  : 0;
    }
    return result;
}

/// A file's own letters may stand for anything.
NestDimension nestDimensionOf(const ScheduledProblem& subject, Dimension dimension)
{
    constexpr std::array<const char*, dimensionCount> meanings{"filter width",  "filter height",  "output width",
                                                               "output height", "input channels", "output channels",
                                                               "batch",         "groups"};
    static const ProblemNames usual;
    const std::int64_t size = subject.problem.sizes[dimension];
    const bool isExplained = size > 1 && subject.names.dimensions == usual.dimensions;
    return {subject.names.dimensions[dimension], size, isExplained ? meanings.at(dimension) : ""};
}

/// Parts what the levels' accesses leave into what grows with the cycles, and the rest.
std::vector<NestEnergy> otherEnergiesOf(const ScheduledProblem& subject, double ofLevelsPj)
{
    double standbyPj = subject.architecture.standbyPj();
    for (std::size_t level = 0; level < subject.schedule.size(); ++level) {
        if ((subject.schedule[level].kept & subject.problem.tensors()) != 0) {
            standbyPj += subject.architecture.levels[level].gatedLeakPj *
                         static_cast<double>(subject.cost.levels[level].instances);
        }
    }
    standbyPj *= static_cast<double>(subject.cost.cycles);
    return {{"Arithmetic and wires", subject.cost.energyPj - ofLevelsPj - standbyPj}, {"Leakage and clock", standbyPj}};
}

class EditFinder {
public:
    EditFinder(LoopNest& nest, const ScheduledProblem& subject, const SearchSpace& space, EditRules rules)
        : m_nest(nest), m_subject(subject), m_space(space), m_architecture(subject.architecture),
          m_model(subject.architecture, subject.problem, space.sparsity(), rules.hasLinks),
          m_hasRemainders(rules.hasRemainders), m_lastBounds(lastBoundsOf(subject.schedule, subject.problem))
    {
        for (std::size_t level = 0; level < subject.schedule.size(); ++level) {
            m_unchanged.push_back(phraseOf(level, subject.schedule[level], m_lastBounds[level]));
        }
    }

    void offerAll()
    {
        for (std::size_t level = 0; level <= m_architecture.top(); ++level) {
            NestLevel& shown = m_nest.levels[m_architecture.top() - level];
            for (NestLoop& loop : shown.loops) {
                offerMoves(loop, level);
            }
            auto tile = shown.tiles.begin();
            for (const Tensor tensor : tensorsIn(level == m_architecture.top() ? 0 : m_subject.problem.tensors())) {
                m_edited = m_subject.schedule;
                m_edited[level].kept ^= bit(tensor);
                (tile++)->toggle = effectOfEdit();
            }
        }
    }

private:
    struct Row {
        std::size_t level = 0;
        LoopWay way = LoopWay::InTime;

        [[nodiscard]] Slot slot() const { return {level, way != LoopWay::InTime}; }
        friend bool operator==(const Row&, const Row&) = default;
    };

    int phrase(const std::string& text)
    {
        const auto [found, isNew] = m_phrases.try_emplace(text, std::ssize(m_nest.phrases));
        if (isNew) {
            m_nest.phrases.push_back(text);
        }
        return found->second;
    }

    /// Gives a level's part of the short form.
    int phraseOf(std::size_t level, const LevelSchedule& loops, const LevelSchedule& lastBounds)
    {
        return phrase((level == m_architecture.top() ? "{" : ", ") +
                      shortFormOfLevel(m_architecture, m_subject.names, loops, lastBounds, level) +
                      (level == 0 ? "}" : ""));
    }

    void offerMoves(NestLoop& loop, std::size_t level)
    {
        for (const std::size_t to :
             std::views::iota(std::size_t{0}, m_architecture.levels.size()) | std::views::reverse) {
            const FanOut fanOut = m_architecture.fanOut(to);
            for (const auto& [way, units] : {std::pair(LoopWay::InTime, std::int64_t{2}),
                                             {LoopWay::AlongX, fanOut.x},
                                             {LoopWay::AlongY, fanOut.y}}) {
                if (units > 1) {
                    offerMovesTo(loop, {level, loop.way}, {to, way});
                }
            }
        }
    }

    void offerMovesTo(NestLoop& loop, Row from, Row to)
    {
        const auto dimension = static_cast<Dimension>(loop.dimension);
        const std::vector<Dimension> there = loopsGoing(m_subject.schedule[to.level], to.way);
        const std::size_t own = positionIn(there, dimension);
        if (from == to) {
            for (std::size_t place = 0; place < there.size(); ++place) {
                if (place != own) {
                    loop.moves.push_back(costMove(dimension, loop.count, from, to, place));
                }
            }
            return;
        }
        const bool isTurned = from.slot() == to.slot();
        if (!isTurned && own == there.size() && factorsAt(m_subject.schedule, to.slot())[dimension] > 1) {
            loop.moves.push_back({loop.count,
                                  shownLevel(to),
                                  to.way,
                                  static_cast<int>(own),
                                  {.caveat = phrase(m_subject.names.dimensions[dimension] +
                                                    " already lies along the other side there")}});
            return;
        }
        const std::vector<std::int64_t> primes = primeFactors(loop.count);
        const std::vector<std::int64_t> factors = isTurned ? std::vector{loop.count} : divisorsUpTo(primes, loop.count);
        bool isLargest = true;
        for (const std::int64_t factor : std::views::reverse(factors)) {
            if (factor == 1 || (!isLargest && !accelscope::contains(primes, factor))) {
                continue;
            }
            LoopMove move = costMove(dimension, factor, from, to, own);
            const bool isAllowed = move.effect.isAllowed();
            if (isAllowed || factor == loop.count) {
                loop.moves.push_back(std::move(move));
            }
            const bool hasPlaces = isAllowed && isLargest && own == there.size() && to.way == LoopWay::InTime;
            for (std::size_t place = 0; hasPlaces && place < own; ++place) {
                loop.moves.push_back(costMove(dimension, factor, from, to, place));
            }
            isLargest = isLargest && !isAllowed;
        }
        if (m_hasRemainders && !isTurned) {
            offerUnevenMove(loop, from, to, own);
        }
    }

    /// Fills what is free of a side of the array, or else halves the loop, where that factor does not divide it.
    void offerUnevenMove(NestLoop& loop, Row from, Row to, std::size_t place)
    {
        const LevelSchedule& level = m_subject.schedule[to.level];
        const FanOut fanOut = m_architecture.fanOut(to.level);
        std::int64_t most = 2;
        if (to.way != LoopWay::InTime) {
            most = to.way == LoopWay::AlongX ? fanOut.x / level.spatialX() : fanOut.y / level.spatialY();
        }
        const std::int64_t factor = most > 1 ? ceilDiv(loop.count, ceilDiv(loop.count, most)) : 1;
        if (loop.count % factor == 0) {
            return;
        }
        if (LoopMove move = costMove(static_cast<Dimension>(loop.dimension), factor, from, to, place);
            move.effect.isAllowed()) {
            loop.moves.push_back(std::move(move));
        }
    }

    [[nodiscard]] int shownLevel(Row row) const { return static_cast<int>(m_architecture.top() - row.level); }

    LoopMove costMove(Dimension dimension, std::int64_t factor, Row from, Row to, std::size_t place)
    {
        m_edited = m_subject.schedule;
        LevelSchedule& level = m_edited[to.level];
        std::vector<Dimension> loops = loopsGoing(level, to.way);
        std::erase(loops, dimension);
        loops.insert(loops.begin() + static_cast<std::ptrdiff_t>(place), dimension);
        std::ranges::reverse(loops);
        LoopOrder& order = to.way == LoopWay::InTime ? level.order : level.spatialOrder;
        order = orderStartingWith(loops, order);
        std::int64_t& source = factorsAt(m_edited, from.slot())[dimension];
        source = ceilDiv(source, factor);
        factorsAt(m_edited, to.slot())[dimension] *= factor;
        cutToSize(m_edited, m_subject.problem, bit(dimension));
        if (to.way != LoopWay::InTime) {
            level.alongY = (level.alongY & ~bit(dimension)) | (to.way == LoopWay::AlongY ? bit(dimension) : 0);
        }
        return {factor, shownLevel(to), to.way, static_cast<int>(place), effectOfEdit()};
    }

    [[nodiscard]] std::string refusalOf(const Cost& cost) const
    {
        const Violation& violation = cost.violation;
        if (violation.cause == Violation::Cause::Capacity) {
            return fmt::format("{} would need {} words, and has {}",
                               m_architecture.levels[violation.level.value_or(0)].name,
                               readableNumber(static_cast<double>(violation.needed), 12),
                               readableNumber(static_cast<double>(violation.limit), 12));
        }
        return violation.cause == Violation::Cause::Metadata ? "the metadata would not fit" : "there are too few units";
    }

    /// An edit is refused unless the schedule stays valid and within its fan-outs.
    NestEffect effectOfEdit()
    {
        for (std::size_t level = 0; level < m_edited.size(); ++level) {
            // The loops along X come first, as they do when a schedule is read back.
            if (LevelSchedule& loops = m_edited[level]; loops != m_subject.schedule[level] && loops.alongY != 0) {
                std::ranges::stable_partition(loops.spatialOrder,
                                              [&](Dimension dimension) { return !contains(loops.alongY, dimension); });
            }
        }
        const Cost& cost = m_model.evaluate(m_edited);
        if (!cost.isValid() || (cost.overrunLevel && !m_subject.cost.overrunLevel)) {
            return {.caveat = phrase(refusalOf(cost))};
        }
        std::string caveat = cost.falseReuseLevel ? "gains from false reuse" : "";
        if (!m_space.findBreach(m_edited).empty()) {
            caveat += caveat.empty() ? "breaks the constraints" : "; breaks the constraints";
        }
        // More digits would never be shown, and do not compress.
        const auto changePj = static_cast<float>(cost.energyPj - m_subject.cost.energyPj);
        NestEffect effect{cost.cycles, changePj, caveat.empty() ? -1 : phrase(caveat)};
        const Schedule lastBounds = lastBoundsOf(m_edited, m_subject.problem);
        for (const std::size_t level : std::views::iota(std::size_t{0}, m_edited.size()) | std::views::reverse) {
            const bool isSame =
                m_edited[level] == m_subject.schedule[level] && lastBounds[level] == m_lastBounds[level];
            effect.value.push_back(isSame ? m_unchanged[level] : phraseOf(level, m_edited[level], lastBounds[level]));
        }
        return effect;
    }

    LoopNest& m_nest;
    const ScheduledProblem& m_subject;
    const SearchSpace& m_space;
    const Architecture& m_architecture;
    SparseModel m_model;
    bool m_hasRemainders;
    Schedule m_lastBounds; ///< of the subject
    Schedule m_edited;
    std::map<std::string, int> m_phrases;
    std::vector<int> m_unchanged; ///< each level's phrase
};

} // namespace

LoopNest loopNestOf(const ScheduledProblem& subject)
{
    const std::size_t top = subject.architecture.top();
    const std::optional<std::size_t> limit = subject.cost.limitingLevel;
    LoopNest nest{.unitName = subject.architecture.arithmetic.name,
                  .cycles = subject.cost.cycles,
                  .energyPj = subject.cost.energyPj,
                  .limit = limit ? static_cast<int>(top - *limit) : -1};
    for (const Dimension dimension : allDimensions) {
        nest.dimensions.push_back(nestDimensionOf(subject, dimension));
    }
    for (const Tensor tensor : tensorsIn(subject.problem.tensors())) {
        nest.tensors.push_back(nestTensorOf(subject, tensor));
    }
    for (std::size_t depth = 0; depth <= top; ++depth) {
        nest.levels.push_back(nestLevelOf(subject, top - depth));
    }
    nest.otherEnergies =
        otherEnergiesOf(subject, sumOf<double>(nest.levels, [](const NestLevel& level) { return level.energyPj; }));
    return nest;
}

void offerEdits(LoopNest& nest, const ScheduledProblem& subject, const SearchSpace& space, EditRules rules)
{
    EditFinder(nest, subject, space, rules).offerAll();
}

} // namespace accelscope::spatial
