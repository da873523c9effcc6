#include "core/base/text.h"
#include "simulators/spatial/report/diagrams.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

std::string count(std::int64_t value)
{
    return readableNumber(static_cast<double>(value));
}

TreeNode levelNode(const ScheduledProblem& subject, std::size_t index)
{
    const Level& level = subject.architecture.levels[index];
    const LevelCost& cost = subject.cost.levels[index];
    const std::int64_t words = cost.tensors[Weights].tile + cost.tensors[Inputs].tile + cost.tensors[Outputs].tile;
    TreeNode node{.label = level.name};
    std::vector<std::string> notes;
    if (level.instances > 1) {
        notes.push_back(fmt::format("{} of {} in use", count(cost.instances), count(level.instances)));
    }
    if (level.entries != unlimitedWords && level.capacity() > 0) {
        node.fill = static_cast<double>(words) / static_cast<double>(level.capacity());
        notes.push_back(fmt::format("{} of {} words", count(words), count(level.capacity())));
    }
    if (subject.cost.limitingLevel == index) {
        notes.emplace_back("sets the pace");
    } else if (level.hasBandwidthLimit()) {
        notes.push_back(fmt::format("{:.0f}% of its bandwidth", 100 * static_cast<double>(cost.transferCycles) /
                                                                    static_cast<double>(subject.cost.cycles)));
    }
    node.note = joined(notes, ", ");
    return node;
}

TreeNode tensorNode(const TensorCost& cost, Tensor tensor, std::int64_t capacity)
{
    return {.label = tensorNames[tensor],
            .note = fmt::format("tile {}, {} reads, {} fills{}", count(cost.tile), count(cost.reads), count(cost.fills),
                                tensor == Outputs ? fmt::format(", {} updates", count(cost.updates)) : ""),
            .depth = 1,
            .category = tensor,
            .fill = capacity == unlimitedWords ? -1 : static_cast<double>(cost.tile) / static_cast<double>(capacity)};
}

enum Use { Unused = -1, Busy, IdleInBusyGroup };

/// Follows one instance's place in the mesh up through the fan-outs, from that of `firstLevel`.
Use useOf(const ScheduledProblem& subject, std::size_t firstLevel, std::int64_t x, std::int64_t y)
{
    const Architecture& architecture = subject.architecture;
    if (subject.cost.overrunLevel) { // no place is its own, so only the totals can be shown
        for (std::size_t level = firstLevel; level < subject.schedule.size(); ++level) {
            x /= subject.schedule[level].spatialX();
            y /= subject.schedule[level].spatialY();
        }
        return x == 0 && y == 0 ? Busy : Unused;
    }
    Use use = Busy;
    for (std::size_t level = firstLevel; level < subject.schedule.size(); ++level) {
        const FanOut fanOut = architecture.fanOut(level);
        if (fanOut.total() == 1) {
            continue;
        }
        const bool isUsed =
            x % fanOut.x < subject.schedule[level].spatialX() && y % fanOut.y < subject.schedule[level].spatialY();
        if (!isUsed) {
            use = Unused;
        } else if (use == Unused) {
            use = IdleInBusyGroup;
        }
        x /= fanOut.x;
        y /= fanOut.y;
    }
    return x == 0 && y == 0 ? use : Unused;
}

/// A mesh of one long row is folded, at a multiple of its groups where it has any.
std::int64_t columnsOf(const Architecture& architecture, std::size_t firstLevel)
{
    const Units& units = architecture.childOf(firstLevel);
    constexpr std::int64_t longestRow = 32;
    if (units.meshY() > 1 || units.instances <= longestRow) {
        return units.meshX;
    }
    std::int64_t columns = 1;
    while (columns * columns < units.instances ||
           (units.instances % columns != 0 && columns * columns < 4 * units.instances)) {
        ++columns;
    }
    for (std::size_t level = firstLevel; level < architecture.levels.size(); ++level) {
        const std::int64_t group = units.instances / architecture.levels[level].instances;
        if (group >= columns && group * group <= 4 * units.instances) {
            columns = group;
        }
    }
    return columns;
}

} // namespace

Diagram hierarchyDiagram(const std::string& layer, const ScheduledProblem& subject)
{
    Diagram diagram{.name = "hierarchy", .subject = layer, .categories = {tensorNames.begin(), tensorNames.end()}};
    for (std::size_t level = subject.schedule.size(); level-- > 0;) {
        diagram.nodes.push_back(levelNode(subject, level));
        for (const Tensor tensor : tensorsIn(subject.kept(level))) {
            diagram.nodes.push_back(tensorNode(subject.cost.levels[level].tensors[tensor], tensor,
                                               subject.architecture.levels[level].capacity()));
        }
    }
    const Units& macs = subject.architecture.arithmetic;
    diagram.nodes.push_back(
        {.label = macs.name,
         .note = fmt::format("{} of {} in use{}", count(subject.cost.macUnits), count(macs.instances),
                             subject.cost.limitingLevel ? "" : ", sets the pace"),
         .fill = static_cast<double>(subject.cost.macUnits) / static_cast<double>(macs.instances)});
    return diagram;
}

Diagram arrayDiagram(const std::string& layer, const ScheduledProblem& subject)
{
    constexpr std::int64_t maxCells = 16384;
    const Architecture& architecture = subject.architecture;
    std::size_t parent = 0;
    while (parent < architecture.top() && architecture.childOf(parent).instances > maxCells &&
           architecture.levels[parent].instances > 1) {
        ++parent;
    }
    const Units& units = architecture.childOf(parent);
    Diagram diagram{.name = "array", .subject = layer, .categories = {units.name + " in use"}};
    const auto isGroup = [&](const Level& level) { return level.instances > 1 && level.instances < units.instances; };
    if (std::ranges::any_of(architecture.levels, isGroup)) {
        diagram.categories.emplace_back("Idle, in a group that is in use");
    }
    // An array that is still too large is shown by an even sample of its rows and columns.
    FanOut stride;
    while ((units.meshX / stride.x) * (units.meshY() / stride.y) > maxCells) {
        ++(units.meshX / stride.x > units.meshY() / stride.y ? stride.x : stride.y);
    }
    for (std::int64_t y = 0; y < units.meshY() / stride.y; ++y) {
        for (std::int64_t x = 0; x < units.meshX / stride.x; ++x) {
            diagram.cells.push_back(useOf(subject, parent, x * stride.x, y * stride.y));
        }
    }
    constexpr std::int64_t sampledColumns = 128;
    const std::int64_t sampled = units.meshY() > 1 ? units.meshX / stride.x : sampledColumns;
    diagram.gridColumns = static_cast<int>(stride.total() == 1 ? columnsOf(architecture, parent) : sampled);
    while (diagram.cells.size() % static_cast<std::size_t>(diagram.gridColumns) != 0) {
        diagram.cells.push_back(Unused);
    }
    return diagram;
}

} // namespace accelscope::spatial
