#include "views/paper/paper_offers.h"

#include "core/base/collections.h"
#include "core/compare/comparison.h"
#include "core/io/files.h"

#include <algorithm>

namespace accelscope {
namespace {

PaperOffer offerOfFigure(const Comparison& comparison, const Figure& figure)
{
    return {figure.title.empty() ? figure.name : figure.title, safeFileName(figure.name),
            figure.kind == FigureKind::Table ? ".tex" : ".pdf",
            contains(comparison.figures(), figure) ? PaperFigure{.name = figure.name} : PaperFigure{.own = figure}};
}

/// It has as many numbers as fit a column of text.
Figure tableOfResults(const Comparison& comparison)
{
    constexpr std::size_t mostRuns = 24;
    Figure table{.name = "results", .title = "A table of the results", .kind = FigureKind::Table};
    table.y = comparison.headlineMetrics();
    table.y.resize(std::min<std::size_t>(table.y.size(), comparison.axes().size() > 2 ? 2 : 3));
    // The best is that of one workload: it says nothing that a small network is faster than a large one.
    if (contains(comparison.axes(), "workload")) {
        table.bold = comparison.axes().size() > 1;
        table.panels = table.bold ? "workload" : "";
    }
    if (comparison.runs().size() > mostRuns && table.bold) {
        table.top = table.panels.empty() ? 10 : 4;
    }
    return table;
}

} // namespace

std::vector<PaperOffer> offersOf(const Comparison& comparison, const std::vector<std::size_t>& selected)
{
    std::vector<Figure> figures = comparison.figures();
    if (!comparison.headlineMetrics().empty()) {
        figures.push_back(tableOfResults(comparison));
    }
    const std::size_t run = selected.empty() ? 0 : selected.front();
    const bool isThere =
        comparison.runs().size() == 1 && findBy(figures, FigureKind::Machine, &Figure::kind) != nullptr;
    if (comparison.findTable("blocks") != nullptr && run < comparison.runs().size() && !isThere) {
        figures.push_back({.name = "machine",
                           .title = "One machine: " + comparison.runLabel(run),
                           .kind = FigureKind::Machine,
                           .filter = comparison.selectorOf(run)});
    }
    return mapped<PaperOffer>(figures, [&](const Figure& figure) { return offerOfFigure(comparison, figure); });
}

PaperOffer offerOf(const Comparison& comparison, const Plot& plot)
{
    PaperOffer offer = offerOfFigure(comparison, plot.figure);
    if (contains(plot.subjects, plot.focus.subject)) {
        offer.part.layer = plot.focus.subject;
    }
    if (plot.followsFocus) {
        offer.part.runs =
            mapped<std::string>(plot.focus.runs, [&](std::size_t run) { return comparison.selectorOf(run); });
    }
    return offer;
}

} // namespace accelscope
