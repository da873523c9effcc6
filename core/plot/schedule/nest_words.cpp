#include "core/plot/schedule/nest_words.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

namespace accelscope {
namespace {

std::string wholeNumber(std::int64_t number)
{
    return readableNumber(static_cast<double>(number), 12);
}

std::string rangeInWords(const std::string& name, IndexRange range)
{
    return fmt::format("{} {}", name, range.first) +
           (range.count > 1 ? fmt::format("–{}", range.first + range.count - 1) : "");
}

std::string wayInWords(LoopWay way)
{
    return way == LoopWay::AlongX ? "along X" : (way == LoopWay::AlongY ? "along Y" : "in time");
}

DiagramEdit editWith(const SchedulePanel& panel, const std::string& action, const NestEffect& effect)
{
    std::string value;
    for (const int phrase : effect.value) {
        value += panel.nest.phrases[static_cast<std::size_t>(phrase)];
    }
    // The effect is that on one layer, so it stays out of a name that stands beside the whole network's figures.
    return {fmt::format("{} ({})", action, effectInWords(panel.nest, effect)),
            {{panel.details->parameter + panel.turn.layer, value}},
            action + " (" + panel.turn.layer + ")"};
}

bool staysInItsRow(const SchedulePanel& panel, LoopPlace from, const LoopMove& move)
{
    return std::cmp_equal(move.level, from.level) && move.way == panel.loop(from).way;
}

/// Counts the tiles of the outermost level that has several.
std::string progressInWords(const SchedulePanel& panel, const NestWalk::Indices& indices)
{
    for (std::size_t level = 1; level <= panel.nest.levels.size(); ++level) {
        const bool isUnits = level == panel.nest.levels.size();
        const std::size_t outer = panel.walk.firstLoopOf(level);
        if (const std::int64_t tiles = panel.walk.iterations(outer);
            isUnits || (tiles > 1 && panel.nest.levels[level].capacity != 0)) {
            return fmt::format("{} {} of {}", isUnits ? "step" : panel.nest.levels[level].name + "'s tile",
                               wholeNumber(panel.walk.iterationsBefore(indices, outer) + 1), wholeNumber(tiles));
        }
    }
    return {};
}

} // namespace

std::string loopName(const SchedulePanel& panel, LoopPlace place)
{
    const NestLoop& loop = panel.loop(place);
    const std::int64_t last = panel.walk.lastCount(panel.walk.firstLoopOf(place.level) + place.loop);
    return fmt::format("{} {}", panel.nest.dimensions[static_cast<std::size_t>(loop.dimension)].name, loop.count) +
           (last != loop.count ? fmt::format(",{}", last) : "");
}

std::string changeInWords(double before, double after)
{
    if (before == after) {
        return "same";
    }
    if (after >= 2 * before && before > 0) {
        return readableNumber(after / before, 3) + "×";
    }
    const double percent = std::abs(100 * (after / before - 1));
    return (after > before ? "+" : "−") + readableNumber(percent, percent < 99 ? 2 : 4) + "%";
}

std::string energyInWords(const SchedulePanel& panel, std::size_t index)
{
    const ScaledUnit scaled = readableUnit("pJ", panel.mostEnergyPj);
    const double most = panel.mostEnergyPj * scaled.factor;
    const double own = panel.energies[index].pj * scaled.factor;
    const int decimals = most < 10 ? 2 : (most < 100 ? 1 : 0);
    const double least = std::pow(0.1, decimals);
    return fmt::format("{}{:.{}f} {}", own > 0 && own < least ? "<" : "", own > 0 ? std::max(own, least) : 0, decimals,
                       scaled.unit);
}

std::string dimensionsInWords(const LoopNest& nest)
{
    std::vector<std::string> meanings;
    for (const NestDimension& dimension : nest.dimensions) {
        if (!dimension.meaning.empty()) {
            meanings.push_back(dimension.name + (meanings.empty() ? " is " : " ") + dimension.meaning);
        }
    }
    return meanings.empty() ? "" : spokenList(meanings) + ".";
}

std::string captionOf(const SchedulePanel& panel, std::optional<double> ns)
{
    const LoopNest& nest = panel.nest;
    if (!ns) {
        const ScaledUnit scaled = readableUnit("pJ", panel.mostEnergyPj);
        return fmt::format("{} cycles, {} {}", readableNumber(panel.overPasses(static_cast<double>(nest.cycles)), 12),
                           readableNumber(panel.overPasses(nest.energyPj) * scaled.factor, 3), scaled.unit);
    }
    if (*ns >= panel.durationNs()) {
        return "Finished at " + readableQuantity(panel.durationNs(), "ns");
    }
    const auto pass = static_cast<std::int64_t>(panel.overPasses(*ns / panel.durationNs())) + 1;
    return fmt::format("At {}: {}{}", readableQuantity(*ns, "ns"),
                       panel.turn.passes > 1 ? fmt::format("pass {}, ", wholeNumber(pass)) : "",
                       progressInWords(panel, panel.indicesAt(ns)));
}

std::string tileInWords(const SchedulePanel& panel, const NestWalk::Indices& indices, std::size_t level,
                        std::size_t tensor)
{
    const std::vector<IndexRange> whole = panel.walk.tile(indices, 0, tensor);
    const std::vector<IndexRange> tile = panel.walk.tile(indices, level, tensor);
    std::vector<std::string> ranges;
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
        if (whole[axis].count > 1) {
            ranges.push_back(rangeInWords(panel.nest.tensors[tensor].axes[axis].name, tile[axis]));
        }
    }
    return ranges.empty() ? "one value" : joined(ranges, " × ");
}

std::string describeLoop(const SchedulePanel& panel, LoopPlace place, std::optional<double> ns)
{
    const NestLoop& loop = panel.loop(place);
    const NestDimension& dimension = panel.nest.dimensions[static_cast<std::size_t>(loop.dimension)];
    std::string text = fmt::format("{}, {} at {}\nThe layer has {} = {}.", loopName(panel, place), wayInWords(loop.way),
                                   panel.nest.levels[place.level].name, dimension.name, wholeNumber(dimension.size));
    for (const NestTensor& tensor : panel.nest.tensors) {
        if (std::ranges::none_of(tensor.axes, [&](const TensorAxis& axis) {
                return findBy(axis.terms, loop.dimension, &AxisTerm::dimension) != nullptr;
            })) {
            text += fmt::format("\nIts iterations share their {}.", tensor.name);
        }
    }
    if (ns && loop.way == LoopWay::InTime) {
        text += fmt::format("\nIt is in iteration {}.",
                            panel.indicesAt(ns)[panel.walk.firstLoopOf(place.level) + place.loop] + 1);
    }
    return text + (loop.moves.empty() ? "" : "\nDrag it to move it, or click for a list of edits.");
}

std::string describeLevel(const SchedulePanel& panel, std::size_t level, std::optional<double> ns)
{
    const NestLevel& own = panel.nest.levels[level];
    std::string text = own.name + ": " + readableQuantity(panel.overPasses(own.energyPj), "pJ");
    if (const std::optional<double> fill = panel.fill(level)) {
        text += fmt::format(", {} of {} words taken", readableQuantity(*fill, "share", 3), wholeNumber(own.capacity));
    }
    for (std::size_t tensor = 0; tensor < own.tiles.size(); ++tensor) {
        const TileUse& use = own.tiles[tensor];
        text +=
            "\n" + panel.nest.tensors[tensor].name + ": " +
            (use.isKept ? fmt::format("{}; {} words held, {} read or written",
                                      tileInWords(panel, panel.indicesAt(ns), level, tensor), wholeNumber(use.words),
                                      readableNumber(panel.overPasses(static_cast<double>(use.accesses)), 12))
                        : "bypassed");
    }
    const bool isEditable = std::ranges::any_of(own.tiles, &NestEffect::isAllowed, &TileUse::toggle);
    return text + (std::cmp_equal(panel.nest.limit, level) ? "\nIts bandwidth sets the pace." : "") +
           (isEditable ? "\nClick to change what it keeps." : "");
}

std::string describeTensor(const SchedulePanel& panel, std::size_t tensor, std::optional<double> ns)
{
    std::string text = panel.nest.tensors[tensor].name;
    for (std::size_t level = 0; level < panel.nest.levels.size(); ++level) {
        if (const NestLevel& own = panel.nest.levels[level]; own.tiles[tensor].isKept) {
            text += "\n" + own.name + ": " + tileInWords(panel, panel.indicesAt(ns), level, tensor);
        }
    }
    return text;
}

std::string describeUnit(const SchedulePanel& panel, std::size_t level, std::int64_t column, std::int64_t row,
                         std::optional<double> ns)
{
    const std::optional<NestWalk::Indices> indices = panel.walk.ofUnit(panel.indicesAt(ns), level, column, row);
    std::string text = fmt::format("The unit at X {}, Y {} beneath {}", column, row, panel.nest.levels[level].name);
    if (!indices || std::ranges::count(panel.walk.work(*indices, level + 1), 0, &IndexRange::count) > 0) {
        return text + "\nIdle";
    }
    for (std::size_t tensor = 0; tensor < panel.nest.tensors.size(); ++tensor) {
        text += "\n" + panel.nest.tensors[tensor].name + ": " + tileInWords(panel, *indices, level + 1, tensor);
    }
    return text;
}

std::string moveInWords(const SchedulePanel& panel, LoopPlace from, const LoopMove& move)
{
    const auto level = static_cast<std::size_t>(move.level);
    const auto place = static_cast<std::size_t>(move.place);
    const std::vector<std::size_t> there = panel.loopsOf(level, move.way);
    const std::string what = "Move " +
                             (move.factor < panel.loop(from).count ? fmt::format("{} of ", move.factor) : "") +
                             loopName(panel, from);
    if (staysInItsRow(panel, from, move) && place < there.size()) {
        return what + (there[place] < from.loop ? " outside " : " inside ") + loopName(panel, {level, there[place]});
    }
    return what + " to " + panel.nest.levels[level].name +
           (move.way != LoopWay::InTime || level == from.level ? ", " + wayInWords(move.way) : "");
}

std::string effectInWords(const LoopNest& nest, const NestEffect& effect)
{
    std::string caveat = effect.caveat < 0 ? "" : nest.phrases[static_cast<std::size_t>(effect.caveat)];
    if (!effect.isAllowed()) {
        return caveat;
    }
    return fmt::format(
        "cycles {}, energy {}{}", changeInWords(static_cast<double>(nest.cycles), static_cast<double>(effect.cycles)),
        changeInWords(nest.energyPj, nest.energyPj + effect.energyChangePj), caveat.empty() ? "" : "; " + caveat);
}

DiagramEdit editOf(const SchedulePanel& panel, LoopPlace from, const LoopMove& move)
{
    return editWith(panel, moveInWords(panel, from, move), move.effect);
}

std::vector<DiagramEdit> editsOfLoop(const SchedulePanel& panel, LoopPlace place)
{
    std::vector<DiagramEdit> edits;
    std::set<std::tuple<int, LoopWay, std::int64_t>> offered;
    for (const LoopMove& move : panel.loop(place).moves) {
        if (move.effect.isAllowed() &&
            (staysInItsRow(panel, place, move) || offered.emplace(move.level, move.way, move.factor).second)) {
            edits.push_back(editOf(panel, place, move));
        }
    }
    return edits;
}

std::vector<DiagramEdit> editsOfLevel(const SchedulePanel& panel, std::size_t level)
{
    std::vector<DiagramEdit> edits;
    for (std::size_t tensor = 0; tensor < panel.nest.tensors.size(); ++tensor) {
        if (const TileUse& use = panel.nest.levels[level].tiles[tensor]; use.toggle.isAllowed()) {
            const std::string& name = panel.nest.levels[level].name;
            edits.push_back(editWith(panel,
                                     fmt::format("{} {} {} {}", use.isKept ? "Let" : "Keep",
                                                 panel.nest.tensors[tensor].name, use.isKept ? "bypass" : "in", name),
                                     use.toggle));
        }
    }
    return edits;
}

} // namespace accelscope
