#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/compare/phrases.h"
#include "core/plot/explain/bar_rows.h"
#include "core/plot/explain/contrast.h"
#include "core/plot/selection.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::plot {
namespace {

using explaining::Difference;
using explaining::Part;

constexpr Style betterPart{.hue = 0, .isPart = true};
constexpr Style worsePart{.hue = 3, .isPart = true};
constexpr Style allParts{.hue = 7, .isPart = true};

explaining::RunPair pairOf(const PlotInput& input, const Figure& figure, const Answer& answer)
{
    if (!figure.runs.empty()) {
        if (figure.runs.size() != 2) {
            throw InputError("a waterfall takes the numbers of two runs");
        }
        const std::vector<std::size_t> runs = explaining::numberedRuns(input.comparison, figure.runs);
        return {runs[0], runs[1]};
    }
    std::optional<explaining::RunPair> pair = explaining::pairToExplain(input.comparison, answer, input.focus.runs);
    if (pair && input.focus.runs.empty() && !(contains(input.runs, pair->from) && contains(input.runs, pair->to))) {
        pair = explaining::pairToExplain(input.comparison, answer, input.runs);
    }
    if (!pair) {
        throw NothingToDraw("it needs two feasible runs");
    }
    return *pair;
}

/// Parts that do not differ are left out, and the smallest are joined.
std::vector<Part> partsToDraw(const Difference& difference, std::size_t most)
{
    std::vector<Part> parts = difference.parts;
    if (difference.split == SplitBy::Parameter) {
        return parts;
    }
    std::erase_if(parts, [](const Part& part) { return part.difference == 0; });
    if (parts.size() > most + 1) {
        const std::span rest(parts.begin() + static_cast<std::ptrdiff_t>(most), parts.end());
        const Part joined{counted(rest.size(), "other " + explaining::splitName(difference.split)),
                          sumOf<double>(rest, &Part::difference)};
        parts.resize(most);
        parts.push_back(joined);
    }
    return parts;
}

std::string tipOf(const Part& part, const std::string& unit)
{
    const std::string change = (part.difference > 0 ? "+" : "") + readableQuantity(part.difference, unit, 6);
    return part.name + ": " + change +
           (part.from && part.to ? fmt::format("\nFrom {} to {}", readableQuantity(*part.from, unit, 6),
                                               readableQuantity(*part.to, unit, 6))
                                 : "");
}

void drawSteps(const Difference& difference, const FieldInfo& info, const std::vector<std::string>& layers, Plot& plot)
{
    std::vector<Part> parts = partsToDraw(difference, mostRowsOf(plot.figure, 8));
    parts.push_back({"In all", difference.to - difference.from, difference.from, difference.to});
    const ScaledUnit scaled = readableUnit(info.unit, std::max(std::abs(difference.from), std::abs(difference.to)));
    const auto inUnit = [&](std::optional<double> value) { return value ? Value(*value * scaled.factor) : Value(); };
    BarRows rows{.isChained = true};
    Table numbers("parts",
                  {capitalised(difference.split == SplitBy::Auto ? "part" : explaining::splitName(difference.split)),
                   columnTitle("From", scaled.unit), columnTitle("To", scaled.unit),
                   columnTitle("Difference", scaled.unit)});
    const bool isHigherBetter = info.better == Better::Higher;
    const bool isUnitLong = info.unit.find('/') != std::string::npos && scaled.factor == 1; // The axis has it.
    double reached = 0;
    double furthest = 0; // It gives the axis its unit, and so the texts.
    for (const Part& part : std::span(parts).first(parts.size() - 1)) {
        reached += part.difference;
        furthest = std::max(furthest, std::abs(reached));
    }
    reached = 0;
    for (const Part& part : parts) {
        const bool isTotal = &part == &parts.back();
        const double start = isTotal ? 0 : reached;
        reached = start + part.difference;
        const bool isBetter = (part.difference > 0) == isHigherBetter;
        const Style style = isTotal ? allParts : (isBetter ? betterPart : worsePart);
        rows.bars.push_back(
            {.row = rows.bars.size(),
             .from = start,
             .to = reached,
             .style = style,
             .text = explaining::signedQuantity(part.difference, isUnitLong ? "" : info.unit, furthest),
             .tip = tipOf(part, info.unit),
             .layer = difference.split == SplitBy::Layer && contains(layers, part.name) ? part.name : ""});
        numbers.addRow({part.name, inUnit(part.from), inUnit(part.to), inUnit(part.difference)});
        if (!isTotal && part.difference != 0 && info.better != Better::Neither) {
            addUnique(plot.legend, {.label = isBetter ? "Better" : "Worse", .style = style, .shape = Shape::Bars});
        }
    }
    std::ranges::sort(plot.legend, {}, &LegendEntry::label);
    rows.numbers = std::move(numbers);
    addBarRows(plot, mapped<std::string>(parts, &Part::name),
               {.label = "Difference in " + midSentence(info.label), .unit = info.unit}, std::move(rows));
}

void buildWaterfall(const PlotInput& input, Plot& plot)
{
    const Comparison& comparison = input.comparison;
    const Figure& figure = plot.figure;
    plot.followsFocus = true;
    const Answer answer = figure.runs.empty() || figure.y.empty()
                              ? answerOf(comparison, [&](const Run& run) { return input.source.withTables(run); })
                              : Answer();
    const explaining::RunPair pair = pairOf(input, figure, answer);
    explaining::Contrast contrast(comparison, pair, input.source);
    const std::string metric = figure.y.empty() ? contrast.metricFor(answer) : figure.y.front();
    if (metric.empty()) {
        throw NothingToDraw("the two runs have no metric in common");
    }
    contrast.checkMetric(metric);

    const std::vector<std::string> layers = contrast.layers(metric);
    const std::string layer = contains(layers, input.focus.subject) ? input.focus.subject : "";
    plot.subjects = layers;
    plot.subjects.insert(plot.subjects.begin(), wholeRun);
    plot.subject = layer.empty() ? wholeRun : layer;

    // A split that these runs or this layer lack gives way, so that the figure stays while the selection moves.
    const std::vector<SplitBy> splits = contrast.splits(metric, layer);
    const std::optional<Difference> difference =
        contrast.split(metric, contains(splits, figure.split) ? figure.split : SplitBy::Auto, layer);
    if (!difference) {
        throw NothingToDraw("the runs have no parts of that layer");
    }
    if (figure.split != SplitBy::Auto && figure.split != difference->split && layer.empty()) {
        plot.notes.push_back(fmt::format("These runs cannot be split by {}.", explaining::splitName(figure.split)));
    }
    for (const SplitBy split : splits) {
        plot.choices.push_back({capitalised(explaining::splitName(split)), figure, split == difference->split});
        plot.choices.back().figure.split = split;
    }
    const FieldInfo info = comparison.info(metric);
    drawSteps(*difference, info, layers, plot);

    if (difference->split == SplitBy::Parameter) {
        plot.scope.push_back(fmt::format("From {} to {}. {}", spokenQuantity(difference->from, info.unit),
                                         spokenQuantity(difference->to, info.unit),
                                         comparison.experiment().study.description));
        return;
    }
    const explaining::RunNames named = explaining::namesOf(comparison, {pair.from, pair.to});
    plot.scope.push_back(fmt::format(
        "From {} ({}) to {} ({}){}{}.", named.names[0], spokenQuantity(difference->from, info.unit), named.names[1],
        spokenQuantity(difference->to, info.unit), layer.empty() ? "" : ", in layer " + layer,
        named.conditions.empty() ? "" : ", for " + named.conditions));
}

} // namespace

const KindTraits waterfallTraits = barRowsTraits(buildWaterfall, "y split runs", true);

} // namespace accelscope::plot
