#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/report/diagrams.h"
#include "simulators/spatial/search/search_space.h"
#include "simulators/spatial/timeloop/writer.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

std::string change(double before, double after)
{
    return before == after ? "same" : fmt::format("{:+.3g}%", 100 * (after / before - 1));
}

/// Lays the spatial loops along X first, as they are when a schedule is read back.
void settleSpatialOrder(LevelSchedule& level)
{
    std::stable_partition(level.spatialOrder.begin(), level.spatialOrder.end(),
                          [&](Dimension dimension) { return !contains(level.alongY, dimension); });
}

class NestBuilder {
public:
    NestBuilder(const std::string& layer, const ScheduledProblem& subject, const SearchSpace& space, bool hasLinks)
        : m_subject(subject), m_space(space), m_levels(subject.architecture.levels),
          m_model(subject.architecture, subject.problem, hasLinks), m_diagram{.name = "loops", .subject = layer}
    {
    }

    Diagram build()
    {
        for (std::size_t level = m_levels.size(); level-- > 0;) {
            const LevelSchedule& loops = m_subject.schedule[level];
            m_diagram.categories.push_back(m_levels[level].name);
            addNode(m_levels[level].name,
                    "keeps " +
                        (m_subject.kept(level) == 0 ? "nothing" : tensorList(m_subject.kept(level), m_subject.names)));
            offerBypasses(level);
            ++m_depth;
            for (std::size_t position = dimensionCount; position-- > 0;) {
                addLoop({level, false}, loops.order[position]);
            }
            for (std::size_t position = dimensionCount; position-- > 0;) {
                addLoop({level, true}, loops.spatialOrder[position]);
            }
        }
        addNode(m_subject.architecture.arithmetic.name,
                shape() + ": " + readableQuantity(static_cast<double>(m_subject.cost.cycles), "cycles", 12) + ", " +
                    readableQuantity(m_subject.cost.energyPj, "pJ"));
        m_diagram.nodes.back().category = -1;
        return std::move(m_diagram);
    }

private:
    /// Gives the layer's sizes, as in "R7 S7 P112 Q112 C3 K64".
    [[nodiscard]] std::string shape() const
    {
        std::vector<std::string> sizes;
        for (const Dimension dimension : allDimensions) {
            if (const std::int64_t size = m_subject.problem.sizes[dimension]; size > 1) {
                sizes.push_back(fmt::format("{}{}", m_subject.names.dimensions[dimension], size));
            }
        }
        return sizes.empty() ? "one operation" : joined(sizes, " ");
    }

    void addNode(std::string label, std::string note)
    {
        m_diagram.nodes.push_back({.label = std::move(label),
                                   .note = std::move(note),
                                   .depth = m_depth,
                                   .category = static_cast<int>(m_diagram.categories.size()) - 1});
    }

    void addLoop(Slot slot, Dimension dimension)
    {
        const std::int64_t factor = factorsAt(m_subject.schedule, slot)[dimension];
        if (factor == 1) {
            return;
        }
        const bool isAlongY = contains(m_subject.schedule[slot.level].alongY, dimension);
        const std::string axis = isAlongY ? "along Y" : "along X";
        addNode(fmt::format("{} {} in [0:{})", slot.isSpatial ? "parallel" : "for",
                            m_subject.names.dimensions[dimension], factor),
                slot.isSpatial ? axis : "");
        if (slot.isSpatial) {
            Schedule turned = m_subject.schedule;
            turned[slot.level].alongY ^= bit(dimension);
            offer(isAlongY ? "Lay along X" : "Lay along Y", std::move(turned));
        } else {
            offerOrders(slot.level, dimension);
        }
        std::vector<std::int64_t> parts = primeFactors(factor);
        parts.push_back(factor);
        parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
        for (const std::int64_t part : parts) {
            offerMoves(slot, dimension, part);
        }
    }

    void offerBypasses(std::size_t level)
    {
        for (const Tensor tensor : allTensors) {
            if (level != m_subject.architecture.top() && contains(m_subject.problem.tensors(), tensor)) {
                Schedule edited = m_subject.schedule;
                edited[level].kept ^= bit(tensor);
                const std::string verb = contains(edited[level].kept, tensor) ? "Keep " : "Bypass ";
                offer(verb + m_subject.names.tensors[tensor], std::move(edited));
            }
        }
    }

    void offerOrders(std::size_t level, Dimension dimension)
    {
        const LevelSchedule& loops = m_subject.schedule[level];
        const std::size_t from = positionIn(loops.order, dimension);
        for (std::size_t to = dimensionCount; to-- > 0;) {
            if (to != from && loops.temporal[loops.order[to]] > 1) {
                Schedule edited = m_subject.schedule;
                moveLoop(edited[level].order, from, to);
                offer(fmt::format("Move {} {}", to < from ? "inside" : "outside",
                                  m_subject.names.dimensions[loops.order[to]]),
                      std::move(edited));
            }
        }
    }

    void offerMoves(Slot from, Dimension dimension, std::int64_t factor)
    {
        for (std::size_t index = 2 * m_levels.size(); index-- > 0;) {
            const Slot to{.level = index / 2, .isSpatial = index % 2 == 0};
            if (to == from || (to.isSpatial && m_subject.architecture.fanOut(to.level).total() == 1)) {
                continue;
            }
            Schedule edited = m_subject.schedule;
            moveFactor(edited, dimension, factor, from, to);
            const std::string label = fmt::format("Move a factor of {} to {}{}", factor, m_levels[to.level].name,
                                                  to.isSpatial ? ", in parallel" : "");
            if (!offer(label, edited) && to.isSpatial) {
                edited[to.level].alongY ^= bit(dimension);
                offer(label, std::move(edited));
            }
        }
    }

    /// Adds the edit only if the schedule stays valid and within its fan-outs, and returns whether it did.
    bool offer(const std::string& label, Schedule edited)
    {
        std::ranges::for_each(edited, settleSpatialOrder);
        const Cost& before = m_subject.cost;
        const Cost& after = m_model.evaluate(edited);
        if (!after.isValid() || (after.overrunLevel && !before.overrunLevel)) {
            return false;
        }
        std::string caveat = after.falseReuseLevel ? "; gains from false reuse" : "";
        if (!m_space.findBreach(edited).empty()) {
            caveat += "; breaks the constraints";
        }
        m_diagram.nodes.back().edits.push_back(
            {.label = fmt::format("{} (cycles {}, energy {}{})", label,
                                  change(static_cast<double>(before.cycles), static_cast<double>(after.cycles)),
                                  change(before.energyPj, after.energyPj), caveat),
             .assignments = {
                 {"schedule." + m_diagram.subject, shortForm(m_subject.architecture, m_subject.names, edited)}}});
        return true;
    }

    const ScheduledProblem& m_subject;
    const SearchSpace& m_space;
    const std::vector<Level>& m_levels;
    CostModel m_model;
    Diagram m_diagram;
    int m_depth = 0;
};

} // namespace

Diagram loopNestDiagram(const std::string& layer, const ScheduledProblem& subject, const SearchSpace& space,
                        bool hasLinks)
{
    return NestBuilder(layer, subject, space, hasLinks).build();
}

} // namespace accelscope::spatial
