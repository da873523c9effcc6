#include "core/base/collections.h"
#include "core/compare/phrases.h"
#include "core/plot/kinds/diagram.h"
#include "core/plot/kinds/run_panels.h"
#include "core/plot/schedule/nest_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace accelscope::plot {
namespace {

using Schedules = std::shared_ptr<const ScheduleDetails>;

/// Gives each layer's cycles and energy.
std::map<std::string_view, std::array<double, 2>> costsOfLayers(const ScheduleDetails& details)
{
    std::map<std::string_view, std::array<double, 2>> costs;
    for (const NestTurn& turn : details.layers) {
        const LoopNest& nest = details.nests[static_cast<std::size_t>(turn.nest)];
        const auto passes = static_cast<double>(turn.passes);
        costs[turn.layer] = {static_cast<double>(nest.cycles) * passes, nest.energyPj * passes};
    }
    return costs;
}

/// Finds the layer in which the others differ most from the first, in shares of its cycles and energy. Where none
/// differs, it is the longest. The flag tells which it is.
std::pair<const NestTurn*, bool> mostTellingLayer(const std::vector<Schedules>& all)
{
    const auto first = costsOfLayers(*all.front());
    std::array<double, 2> whole{};
    for (const auto& [layer, cost] : first) {
        whole = {whole[0] + cost[0], whole[1] + cost[1]};
    }
    std::map<std::string_view, double> gaps;
    for (std::size_t index = 1; index < all.size(); ++index) {
        for (const auto& [layer, cost] : costsOfLayers(*all[index])) {
            if (const auto own = first.find(layer); own != first.end()) {
                gaps[layer] += std::abs(cost[0] - own->second[0]) / whole[0] +
                               (whole[1] > 0 ? std::abs(cost[1] - own->second[1]) / whole[1] : 0);
            }
        }
    }
    const NestTurn& found = *std::ranges::max_element(all.front()->layers, {}, [&](const NestTurn& turn) {
        return std::pair(gaps[turn.layer], first.at(turn.layer)[0]);
    });
    return {&found, gaps[found.layer] > 0};
}

/// Marks the loops that the other's level lacks, or has in another order.
void markLoops(SchedulePanel& own, const SchedulePanel& other, std::size_t level, std::size_t otherLevel)
{
    for (const LoopWay way : {LoopWay::InTime, LoopWay::AlongX, LoopWay::AlongY}) {
        const auto namesIn = [way](const SchedulePanel& panel, std::size_t at) {
            return mapped<std::string>(panel.loopsOf(at, way),
                                       [&](std::size_t loop) { return loopName(panel, {at, loop}); });
        };
        const std::vector<std::size_t> loops = own.loopsOf(level, way);
        const std::vector<bool> differs = outsideCommonOrder(namesIn(own, level), namesIn(other, otherLevel));
        for (std::size_t index = 0; index < loops.size(); ++index) {
            if (differs[index]) {
                own.differingLoops.push_back({level, loops[index]});
            }
        }
    }
}

void compareSchedules(SchedulePanel& own, const SchedulePanel& other, const std::string& otherName)
{
    const double before = other.overPasses(other.nest.energyPj);
    const double after = own.overPasses(own.nest.energyPj);
    for (std::size_t level = 0; level < own.nest.levels.size(); ++level) {
        const NestLevel& mine = own.nest.levels[level];
        const NestLevel* theirs = findBy(other.nest.levels, mine.name, &NestLevel::name);
        if (theirs == nullptr) {
            continue;
        }
        markLoops(own, other, level, static_cast<std::size_t>(theirs - other.nest.levels.data()));
        if (!std::ranges::equal(mine.tiles, theirs->tiles, {}, &TileUse::isKept, &TileUse::isKept)) {
            own.differingLevels.push_back(level);
        }
    }
    std::string cause;
    double largest = 0.25; // A part is named only if it explains much of the change.
    for (std::size_t index = 0; index < own.energies.size(); ++index) {
        const NestEnergy& mine = own.energies[index];
        const NestEnergy* theirs = findBy(other.energies, mine.name, &NestEnergy::name);
        const double change = theirs != nullptr ? mine.pj - theirs->pj : 0;
        if (std::abs(change) > 0.02 * std::max(before, after)) {
            own.energyTrends[index] = change < 0 ? -1 : 1;
        }
        if (after != before && change / (after - before) > largest) {
            largest = change / (after - before);
            cause = ", most of all in " + (index < own.nest.levels.size() ? mine.name : midSentence(mine.name));
        }
    }
    own.comparison =
        fmt::format("Against {}: cycles {}, energy {}{}", otherName,
                    changeInWords(other.durationNs() / other.details->cycleNs, own.durationNs() / own.details->cycleNs),
                    changeInWords(before, after), cause);
}

void compareWithFirst(Plot& plot)
{
    std::size_t mostLoops = 0;
    std::map<std::string, double> mostEnergyPj; // by layer
    bool isCompared = false;
    auto& first = plot.panels.front().as<SchedulePanel>();
    for (Panel& panel : plot.panels) {
        auto& own = panel.as<SchedulePanel>();
        for (std::size_t level = 0; level < own.nest.levels.size(); ++level) {
            mostLoops = std::max(mostLoops, own.loopsOf(level, LoopWay::InTime).size());
        }
        double& most = mostEnergyPj[own.turn.layer];
        most = std::max(most, std::ranges::max(own.energies, {}, &NestEnergy::pj).pj);
        if (&own != &first && own.turn.layer == first.turn.layer) {
            isCompared = true;
            compareSchedules(own, first, "the first");
            if (plot.panels.size() == 2) {
                compareSchedules(first, own, "the second");
            }
        }
    }
    for (Panel& panel : plot.panels) {
        panel.as<SchedulePanel>().mostLoops = mostLoops;
        panel.as<SchedulePanel>().mostEnergyPj = mostEnergyPj[panel.as<SchedulePanel>().turn.layer];
        panel.as<SchedulePanel>().isCompared = isCompared;
    }
}

/// A step of the playhead is an iteration of the innermost loop that still lets the layer end in a few hundred.
double stepThroughNest(const SchedulePanel& panel)
{
    constexpr std::int64_t mostSteps = 400;
    std::int64_t steps = 1;
    for (std::size_t loops = 1; loops <= panel.walk.loopCount(); ++loops) {
        const std::int64_t finer = panel.walk.iterations(loops);
        steps = steps == 1 || finer <= mostSteps ? finer : steps;
    }
    return panel.durationNs() / panel.overPasses(static_cast<double>(steps));
}

/// A row is a loop, or a tensor's tile at the plot's moment.
Table scheduleRows(const Plot& plot)
{
    constexpr std::array ways{"time", "x", "y"};
    Table table("schedule", {"panel", "level", "loop", "count", "way", "tensor", "tile", "words", "accesses"});
    for (const Panel& panel : plot.panels) {
        const auto& own = panel.as<SchedulePanel>();
        const NestWalk::Indices indices = own.indicesAt(plot.focus.momentNs);
        for (std::size_t index = 0; index < own.nest.levels.size(); ++index) {
            const NestLevel& level = own.nest.levels[index];
            for (std::size_t tensor = 0; tensor < level.tiles.size(); ++tensor) {
                if (const TileUse& use = level.tiles[tensor]; use.isKept) {
                    table.addRow({panel.title,
                                  level.name,
                                  {},
                                  {},
                                  {},
                                  own.nest.tensors[tensor].name,
                                  tileInWords(own, indices, index, tensor),
                                  use.words,
                                  own.overPasses(static_cast<double>(use.accesses))});
                }
            }
            for (const NestLoop& loop : level.loops) {
                table.addRow({panel.title,
                              level.name,
                              own.nest.dimensions[static_cast<std::size_t>(loop.dimension)].name,
                              loop.count,
                              ways.at(static_cast<std::size_t>(loop.way)),
                              {},
                              {},
                              {},
                              {}});
            }
        }
    }
    return table;
}

} // namespace

void buildSchedules(const PlotInput& input, Plot& plot)
{
    plot.followsFocus = true;
    std::map<std::size_t, Schedules> ofRuns;
    addRunPanels(input, plot, [&](Panel panel, const std::shared_ptr<const Details>& details) {
        if (details->schedules && !details->schedules->layers.empty()) {
            const std::shared_ptr<const Details> whole =
                details->schedules->lacksEdits ? input.source.unabridged(input.comparison.runs()[panel.run]) : nullptr;
            ofRuns[panel.run] = whole && whole->schedules ? whole->schedules : details->schedules;
            plot.panels.push_back(std::move(panel));
        }
    });
    // Runs that were all selected stand in the order of their selection.
    if (const std::vector<std::size_t>& selected = input.focus.runs; selected.size() == plot.panels.size()) {
        std::ranges::stable_sort(plot.panels, {},
                                 [&](const Panel& panel) { return std::ranges::find(selected, panel.run); });
    }
    const auto all = mapped<Schedules>(plot.panels, [&](const Panel& panel) { return ofRuns[panel.run]; });
    plot.subjects = mapped<std::string>(all.front()->layers, &NestTurn::layer);
    plot.subject = input.focus.subject;
    std::string reason = "one";
    if (!contains(plot.subjects, plot.subject)) {
        const auto [turn, differs] = mostTellingLayer(all);
        plot.subject = turn->layer;
        reason = differs ? "the most different" : "the longest";
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        const NestTurn* turn = findBy(all[index]->layers, plot.subject, &NestTurn::layer);
        auto panel = std::make_shared<SchedulePanel>(all[index],
                                                     turn != nullptr ? *turn : *mostTellingLayer({all[index]}).first);
        for (const NestTensor& tensor : panel->nest.tensors) {
            panel->tensorStyles.push_back(categoryStyle(plot, tensor.name, false, false));
        }
        plot.stepNs = index == 0 ? stepThroughNest(*panel) : std::min(plot.stepNs, stepThroughNest(*panel));
        plot.durationNs = std::max(plot.durationNs, panel->durationNs());
        plot.panels[index].content = std::move(panel);
    }
    plot.legend.clear(); // The tensors are named where they are drawn.
    nameLayers(plot, [](const Panel& panel) { return panel.as<SchedulePanel>().turn.layer; }, reason);
    compareWithFirst(plot);
    if (std::string letters = dimensionsInWords(plot.panels.front().as<SchedulePanel>().nest); !letters.empty()) {
        plot.scope.push_back(std::move(letters));
    }
    plot.scope.emplace_back("Outer loops are above and to the left. Darker tiles belong to inner levels. Units of one "
                            "shade add into the same outputs.");
}

const KindTraits scheduleTraits{.build = buildScheduleOrDiagram,
                                .rows = scheduleRows,
                                .optionalKeys = "columns",
                                .needsDetails = true,
                                .offersEdits = true};

} // namespace accelscope::plot
