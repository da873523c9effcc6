#include "app/window/workspace/figure_feed.h"

#include "app/workbench/stored_results.h"
#include "core/plot/kind_traits.h"

#include <algorithm>

namespace accelscope {
namespace {

/// A figure of runs' details shows the selected runs, even if the study drew it for another case. If they have no such
/// details, it shows its own runs, and says why.
Plot plotFor(const Comparison& comparison, const Figure& figure, ResultSource& source, const PlotFocus& focus)
{
    if (!traitsOf(figure.kind).needsDetails) {
        return buildPlot(comparison, figure, source, focus);
    }
    Figure shown = figure;
    const bool isOfOtherCase =
        !figure.caseName.empty() && !focus.runs.empty() && std::ranges::none_of(focus.runs, [&](std::size_t run) {
            return comparison.field(run, "case").toString() == figure.caseName;
        });
    if (isOfOtherCase) {
        shown.title = "The selected runs";
        shown.caseName.clear();
        shown.filter.clear();
        shown.xMin = shown.xMax = std::nullopt;
    }
    Plot plot = buildPlot(comparison, shown, source, focus);
    if (!plot.problem.empty() && !focus.runs.empty()) {
        plot = buildPlot(comparison, figure, source, {.subject = focus.subject});
        plot.notes.push_back("The selected runs have no such " + kindName(figure.kind) + ".");
    }
    plot.followsFocus = true;
    return plot;
}

/// A figure of details is built only once its tab is opened. A default one that goes with a table, such as a diagram of
/// training, is as empty as that table's chart. So its tab need not be offered, only to vanish when it is clicked.
void markEmptyDetails(const Comparison& comparison, std::vector<std::shared_ptr<const Plot>>& plots)
{
    const std::vector<Figure>& figures = comparison.figures();
    for (std::size_t index = 0; index < figures.size() && comparison.experiment().study.figures.empty(); ++index) {
        const Figure& figure = figures[index];
        if (plots[index] || !traitsOf(figure.kind).needsDetails || comparison.findTable(figure.table) == nullptr) {
            continue;
        }
        std::string problem;
        bool isTabEmpty = true;
        for (const std::shared_ptr<const Plot>& plot : plots) {
            if (plot && plot->figure.tab == figure.tab) {
                isTabEmpty = isTabEmpty && !plot->problem.empty();
                problem = plot->figure.table == figure.table ? plot->problem : problem;
            }
        }
        if (isTabEmpty && !problem.empty()) {
            plots[index] = std::make_shared<const Plot>(Plot{.figure = figure, .problem = problem});
        }
    }
}

} // namespace

FigureFeed::FigureFeed(const Catalog& catalog, const std::string& databasePath)
    : m_catalog(catalog), m_queue(databasePath)
{
}

void FigureFeed::setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus,
                               const std::string& tab)
{
    m_comparison = std::move(comparison);
    m_focus = focus;
    m_tab = tab;
    m_plots.assign(m_comparison->figures().size(), nullptr);
    build();
}

void FigureFeed::setFocus(const PlotFocus& focus)
{
    m_focus = focus;
    std::ranges::replace_if(m_plots, [](const auto& plot) { return plot && plot->followsFocus; }, nullptr);
    build();
}

void FigureFeed::setTab(const std::string& tab)
{
    m_tab = tab;
    build();
}

void FigureFeed::build(bool wantsAll)
{
    if (!m_comparison) {
        return;
    }
    const std::vector<Figure>& figures = m_comparison->figures();
    const bool hasTab = std::ranges::any_of(figures, [this](const Figure& figure) { return figure.tab == m_tab; });
    std::vector<std::vector<std::size_t>> rounds(2);
    for (std::size_t index = 0; index < figures.size(); ++index) {
        const bool isInView = figures[index].tab == (hasTab ? m_tab : figures.front().tab);
        if (!m_plots[index] && (isInView || wantsAll || !traitsOf(figures[index].kind).needsDetails)) {
            rounds[isInView ? 0 : 1].push_back(index);
        }
    }
    if (rounds[0].empty() && rounds[1].empty() && !figures.empty()) {
        return;
    }
    m_queue.supersede([this, rounds, comparison = m_comparison, focus = m_focus,
                       plots = m_plots](const WorkQueue::Task& task) mutable {
        StoredResults results(task.database(), m_catalog, comparison->experiment().summary.id,
                              StoredResults::Mode::KeepDetails, task.cancel());
        for (const std::vector<std::size_t>& round : rounds) {
            for (std::size_t at = 0; at < round.size() && !*task.cancel(); ++at) {
                plots[round[at]] = std::make_shared<const Plot>(
                    plotFor(*comparison, comparison->figures()[round[at]], results, focus));
            }
            markEmptyDetails(*comparison, plots);
            task.post([this, plots] {
                m_plots = plots;
                emit plotsChanged();
            });
        }
    });
}

} // namespace accelscope
