#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/compare/explain/run_pair.h"
#include "core/compare/phrases.h"
#include "core/plot/explain/bar_rows.h"
#include "core/plot/explain/bounds.h"
#include "core/plot/selection.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::plot {
namespace {

using explaining::Bounds;

constexpr Style savedTime{.hue = 0, .isPart = true};
constexpr Style keptTime{.hue = 7, .isPart = true};

/// A cause, or a layer with its bound.
struct LimitRow {
    std::string name;
    std::string remark;
    double ns = 0;
    std::optional<double> gainNs;
    std::string text;
    std::string layer;
};

std::vector<LimitRow> rowsByCause(const Bounds& bounds)
{
    return mapped<LimitRow>(bounds.causes, [&](const explaining::Cause& cause) {
        const std::string saved = cause.gainNs > 0 ? spokenPercent(1 - cause.gainNs / bounds.ns) : "0%";
        const std::string layers = cause.layers > 0 ? ", " + counted(cause.layers, "layer") : "";
        return LimitRow{cause.name, cause.block, cause.ns, cause.gainNs, saved + layers};
    });
}

std::vector<LimitRow> rowsByLayer(const Bounds& bounds)
{
    auto rows = mapped<LimitRow>(bounds.layers, [](const explaining::LayerBound& one) {
        return LimitRow{one.layer, one.bound, one.ns, one.gainNs, one.bound, one.layer};
    });
    std::ranges::stable_sort(rows, std::greater(), &LimitRow::ns);
    return rows;
}

void drawLimits(const std::vector<LimitRow>& limits, bool isByLayer, Plot& plot)
{
    const ScaledUnit scaled = readableUnit("ns", std::ranges::max(mapped<double>(limits, &LimitRow::ns)));
    Table numbers("limits", {isByLayer ? "Layer" : "Cause", isByLayer ? "Bound" : "Block",
                             columnTitle("Time", scaled.unit), columnTitle("Saved without it", scaled.unit)});
    BarRows rows;
    for (const LimitRow& limit : limits) {
        const double gainNs = limit.gainNs.value_or(0);
        const std::string saving = limit.gainNs ? "\nSaved without it: " + readableQuantity(gainNs, "ns", 6) : "";
        RowBar bar{.row = numbers.rowCount(),
                   .to = gainNs,
                   .style = savedTime,
                   .tip = fmt::format("{}\n{}: {}\nTime: {}{}", limit.name, isByLayer ? "Bound" : "Block", limit.remark,
                                      readableQuantity(limit.ns, "ns", 6), saving),
                   .layer = limit.layer};
        if (gainNs > 0) {
            rows.bars.push_back(bar);
            addUnique(plot.legend,
                      {isByLayer ? "Saved without its bound" : "Saved without it", savedTime, Shape::Bars});
        }
        if (gainNs < limit.ns * (1 - 1e-9)) {
            bar.from = gainNs;
            bar.to = limit.ns;
            bar.style = keptTime;
            rows.bars.push_back(bar);
            if (limit.gainNs) {
                addUnique(plot.legend,
                          {isByLayer ? "The rest" : "Another limit takes its place", keptTime, Shape::Bars});
            }
        }
        rows.bars.back().text = limit.text;
        numbers.addRow({limit.name, limit.remark, limit.ns * scaled.factor,
                        limit.gainNs ? Value(gainNs * scaled.factor) : Value()});
    }
    std::ranges::sort(plot.legend, {}, [](const LegendEntry& entry) { return entry.style.hue; });
    rows.numbers = std::move(numbers);
    addBarRows(plot, mapped<std::string>(limits, &LimitRow::name), {.label = "Time", .unit = "ns"}, std::move(rows));
}

std::size_t limitedRun(const PlotInput& input, const Figure& figure)
{
    const Comparison& comparison = input.comparison;
    if (!figure.runs.empty()) {
        return explaining::numberedRuns(comparison, figure.runs).back();
    }
    const Answer answer = answerOf(comparison, [&](const Run& run) { return input.source.withTables(run); });
    std::optional<std::size_t> run = explaining::runToExplain(comparison, answer, input.focus.runs);
    if (run && input.focus.runs.empty() && !contains(input.runs, *run)) {
        run = explaining::runToExplain(comparison, answer, input.runs);
    }
    if (!run) {
        throw NothingToDraw("it needs a feasible run");
    }
    return *run;
}

void buildLimits(const PlotInput& input, Plot& plot)
{
    plot.followsFocus = true;
    const std::size_t run = limitedRun(input, plot.figure);
    explaining::Account account(input.comparison, run, input.source);
    plot.subjects = account.layers();
    const std::string layer = contains(plot.subjects, input.focus.subject) ? input.focus.subject : "";
    plot.subjects.insert(plot.subjects.begin(), wholeRun);
    plot.subject = layer.empty() ? wholeRun : layer;
    const std::optional<Bounds> bounds = explaining::boundsOf(account, true, layer);
    if (!bounds) {
        throw NothingToDraw("the run's simulator does not say what its time goes to");
    }
    const bool isByLayer = plot.figure.split == SplitBy::Layer && !bounds->layers.empty();
    for (const SplitBy split : {SplitBy::Cause, SplitBy::Layer}) {
        if (!bounds->layers.empty()) {
            plot.choices.push_back(
                {split == SplitBy::Layer ? "Layer" : "Cause", plot.figure, isByLayer == (split == SplitBy::Layer)});
            plot.choices.back().figure.split = split;
        }
    }
    std::vector<LimitRow> rows = isByLayer ? rowsByLayer(*bounds) : rowsByCause(*bounds);
    std::erase_if(rows, [](const LimitRow& row) { return row.ns <= 0; });
    if (const std::size_t most = mostRowsOf(plot.figure, 12); rows.size() > most) {
        plot.notes.push_back(fmt::format("Shows the {} of {} {} that take the longest.", most, rows.size(),
                                         isByLayer ? "layers" : "causes"));
        rows.resize(most);
    }
    if (rows.empty()) {
        throw NothingToDraw("no layer takes any time");
    }
    drawLimits(rows, isByLayer, plot);
    plot.scope.push_back(explaining::spokenBound(input.comparison, run, *bounds, layer));
    if (!isByLayer) {
        const bool boundsLayers = std::ranges::max(mapped<std::size_t>(bounds->causes, &explaining::Cause::layers)) > 0;
        plot.scope.push_back(
            fmt::format("After each bar is the time saved{}.", boundsLayers ? ", and how many layers it bounds" : ""));
    }
}

} // namespace

const KindTraits limitsTraits = barRowsTraits(buildLimits, "split runs", true);

} // namespace accelscope::plot
