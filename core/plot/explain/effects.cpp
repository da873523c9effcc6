#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"
#include "core/plot/explain/bar_rows.h"
#include "core/plot/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace accelscope::plot {
namespace {

using explaining::Effect;
using explaining::Effects;
using explaining::Outcome;

constexpr std::array sideStyles{Style{.hue = 4, .isPart = true}, Style{.hue = 2, .isPart = true}};

bool isTelling(const Effect& effect)
{
    return effect.reach > 0 || std::ranges::any_of(effect.sides, [](const std::optional<Outcome>& side) {
               return side && (side->usurper || !side->amount);
           });
}

/// What most trials of that side multiply by. A range or a whole number may give one another factor.
std::string usualFactor(const Effects& effects, std::size_t side)
{
    std::map<std::string, int> counts{{"", 0}};
    for (const Effect& effect : effects.all) {
        if (const std::optional<Outcome>& outcome = effect.sides.at(side)) {
            ++counts[outcome->factor];
        }
    }
    return std::ranges::max_element(counts, {}, &std::map<std::string, int>::value_type::second)->first;
}

std::string textOfSide(const Outcome& side, bool isOfLeads)
{
    if (!side.amount) {
        if (side.usurper) {
            return side.usurper->empty() ? "none within the limits" : "loses";
        }
        return isOfLeads ? "no rival" : "infeasible";
    }
    const double amount = *side.amount;
    const std::string percent = amount == 0 ? "0" : spokenPercent(1 + std::abs(amount));
    const char* sign = amount < 0 ? "−" : "+";
    const bool isSigned = amount != 0 && !percent.starts_with('<') && (amount < 0 || !isOfLeads);
    return (isSigned ? sign : "") + percent + (side.usurper ? ", loses" : "");
}

std::string tipOfSide(const Comparison& comparison, const std::string& metric, const std::string& parameter,
                      const Outcome& side, bool isOfLeads)
{
    const Run& run = comparison.runs()[side.run];
    const FieldInfo info = comparison.info(metric);
    const Value value = comparison.field(side.run, metric);
    Names lines{fmt::format("{} {}: {}", comparison.info(parameter).label, side.factor,
                            spokenValue(comparison, parameter, side.setting)),
                run.reason};
    if (isOfLeads) {
        lines.push_back("The winner's lead: " + textOfSide(side, true));
        lines.push_back(side.usurper.value_or("").empty() ? "" : side.usurper.value_or("") + " wins");
    } else if (value.isNumber()) {
        lines.push_back(info.label + ": " + readableQuantity(value.number(), info.unit, 6));
    }
    std::erase(lines, "");
    return joined(lines, "\n");
}

/// Its rows follow `order`.
BarRows barsOf(const Comparison& comparison, const std::string& metric, const Effects& effects,
               const std::vector<Effect>& order, bool isOfLeads, bool isFirst)
{
    BarRows rows{.origin = effects.amount.value_or(0)};
    for (std::size_t row = 0; row < order.size(); ++row) {
        const Effect* effect = findBy(effects.all, order[row].parameter, &Effect::parameter);
        for (std::size_t index = 0; effect != nullptr && index < effect->sides.size(); ++index) {
            if (const std::optional<Outcome>& side = effect->sides.at(index)) {
                rows.bars.push_back(
                    {.row = row,
                     .from = rows.origin,
                     .to = side->amount.value_or(rows.origin),
                     .style = sideStyles.at(index),
                     .lane = index == 0 ? -1 : 1,
                     .text = textOfSide(*side, isOfLeads) +
                             (isFirst && side->factor != usualFactor(effects, index) ? " at " + side->factor : ""),
                     .tip = tipOfSide(comparison, metric, effect->parameter, *side, isOfLeads),
                     .run = side->run});
            }
        }
    }
    return rows;
}

/// Two columns for each panel, in per cent.
Table numbersOfEffects(const Plot& plot, const std::vector<Effects>& panels, const std::vector<Effect>& order)
{
    Names columns{"Setting"};
    for (const Panel& panel : plot.panels) {
        columns.push_back(panel.y.label + ", lower value (%)");
        columns.push_back(panel.y.label + ", higher value (%)");
    }
    Table table("effects", columns);
    for (const Effect& row : order) {
        table.addCell(row.parameter);
        for (const Effects& effects : panels) {
            const Effect* effect = findBy(effects.all, row.parameter, &Effect::parameter);
            for (const std::optional<Outcome>& side : effect != nullptr ? effect->sides : Effect().sides) {
                table.addCell(side && side->amount ? Value(100 * side->amount.value()) : Value());
            }
        }
    }
    return table;
}

/// Those that change nothing in any panel are only named, unless there are no others.
std::vector<Effect> effectsToDraw(const Comparison& comparison, const std::vector<Effects>& panels, Plot& plot)
{
    const auto showsAnywhere = [&](const Effect& effect) {
        return std::ranges::any_of(panels, [&](const Effects& panel) {
            const Effect* own = findBy(panel.all, effect.parameter, &Effect::parameter);
            return own != nullptr && isTelling(*own);
        });
    };
    const bool areAllIdle = std::ranges::none_of(panels.front().all, showsAnywhere);
    std::vector<Effect> order;
    Names idle;
    for (const Effect& effect : panels.front().all) {
        if (areAllIdle || showsAnywhere(effect)) {
            order.push_back(effect);
        } else {
            idle.push_back(midSentence(comparison.info(effect.parameter).label));
        }
    }
    if (const std::size_t most = mostRowsOf(plot.figure, 12); order.size() > most) {
        plot.notes.push_back(fmt::format("Shows the first {} of {} effects.", most, order.size()));
        order.resize(most);
    }
    if (std::ranges::any_of(order, [](const Effect& effect) { return effect.isOfWork && effect.reach > 0; })) {
        plot.notes.emplace_back("Settings that change the amount of work follow the others.");
    }
    if (!idle.empty()) {
        plot.notes.push_back(fmt::format("No effect: {}.", joined(idle, ", ")));
    }
    return order;
}

void offerMetrics(const Comparison& comparison, std::size_t run, const Names& metrics, Plot& plot)
{
    constexpr std::size_t mostChips = 4;
    Names offered{metrics.front()};
    for (const std::string& metric : comparison.headlineMetrics()) {
        const Value value = comparison.field(run, metric);
        if (value.isNumber() && value.number() != 0 && !contains(metrics, metric) && offered.size() < mostChips &&
            comparison.info(metric).better != Better::Neither) {
            offered.push_back(metric);
        }
    }
    std::ranges::sort(offered, {},
                      [&](const std::string& metric) { return std::ranges::find(comparison.metricNames(), metric); });
    for (const std::string& metric : offered) {
        plot.choices.push_back({comparison.info(metric).label, plot.figure, metric == metrics.front()});
        plot.choices.back().figure.y = metrics;
        plot.choices.back().figure.y.front() = metric;
    }
}

void buildEffects(const PlotInput& input, Plot& plot)
{
    const Comparison& comparison = input.comparison;
    const Question question = readQuestion(comparison.experiment().study.answer);
    const bool isOfLeads = question.form == Question::Form::Survival;
    const Names& metrics = plot.figure.y.empty() ? question.metrics : plot.figure.y;
    if (metrics.empty()) {
        throw NothingToDraw("choose the field to plot as y");
    }
    const auto panels = mapped<Effects>(metrics, [&](const std::string& metric) {
        return isOfLeads ? explaining::leadsIn(comparison, metric) : explaining::effectsOn(comparison, metric);
    });
    plot.scope.push_back(comparison.experiment().study.description);
    const std::vector<Effect> order = effectsToDraw(comparison, panels, plot);
    if (order.empty()) {
        throw NothingToDraw("no trial has run yet");
    }
    const auto names =
        mapped<std::string>(order, [&](const Effect& one) { return comparison.info(one.parameter).label; });
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        const std::string label = comparison.info(metrics[index]).label;
        addBarRows(plot, names, {.label = isOfLeads ? "Lead in " + midSentence(label) : label, .unit = "share"},
                   barsOf(comparison, metrics[index], panels[index], order, isOfLeads, index == 0));
    }
    plot.panels.front().as<BarRows>().numbers = numbersOfEffects(plot, panels, order);
    for (std::size_t side = 0; side < sideStyles.size(); ++side) {
        if (const std::string factor = usualFactor(panels.front(), side); !factor.empty()) {
            plot.legend.push_back({(isOfLeads ? "Estimate " : "Setting ") + factor, sideStyles.at(side), Shape::Bars});
        }
    }
    if (isOfLeads) {
        plot.scope.push_back(fmt::format(
            "Bars start at the lead that “{}” has over its best rival; left of 0, it loses.", panels.front().name));
    } else {
        offerMetrics(comparison, panels.front().run, metrics, plot);
    }
}

} // namespace

const KindTraits effectsTraits = barRowsTraits(buildEffects, "y columns", false);

} // namespace accelscope::plot
