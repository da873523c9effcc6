#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/model/declarations.h"
#include "core/plot/columns/side_by_side.h"
#include "core/plot/kind_traits.h"
#include "core/plot/kinds/diagram.h"
#include "core/plot/schedule/schedule_panel.h"
#include "core/study/question.h"

#include <map>

namespace accelscope {
namespace {

/// Every picture reads the same few runs' details.
class DetailsOnce final : public ResultSource {
public:
    explicit DetailsOnce(ResultSource& source) : m_source(source) {}

    [[nodiscard]] std::shared_ptr<const Result> withTables(const Run& run) override { return m_source.withTables(run); }
    [[nodiscard]] std::shared_ptr<const Details> details(const Run& run) override
    {
        const auto [found, isNew] = m_known.try_emplace(&run);
        return isNew ? found->second = m_source.details(run) : found->second;
    }

    [[nodiscard]] std::shared_ptr<const Details> unabridged(const Run& run) override
    {
        return m_known[&run] = m_source.unabridged(run);
    }

private:
    ResultSource& m_source;
    std::map<const Run*, std::shared_ptr<const Details>> m_known;
};

/// The simulators' timelines and diagrams, then the study's.
std::vector<Figure> picturesOf(const Comparison& comparison)
{
    const std::optional<double> spanMs = readQuestion(comparison.experiment().study.answer).spanMs;
    std::vector<Figure> pictures;
    for (const Figure& figure : concatenated({figuresOfSimulators(comparison), comparison.figures()})) {
        const auto isSame = [&](const Figure& other) {
            return (other.kind == figure.kind && other.table == figure.table) ||
                   (other.kind == FigureKind::Schedule && other.name == figure.table);
        };
        const bool isOfOneRun = traitsOf(figure.kind).needsDetails && figure.kind != FigureKind::Waterfall;
        if (isOfOneRun && figure.top != 0 && std::ranges::none_of(pictures, isSame)) {
            pictures.push_back({.name = figure.name,
                                .title = figure.title.empty() ? capitalised(figure.name) : figure.title,
                                .kind = figure.kind,
                                .table = figure.table,
                                .rename = figure.rename,
                                .xMax = figure.kind == FigureKind::Timeline ? spanMs : std::nullopt});
        }
    }
    return pictures;
}

Plot plotOfRuns(const Comparison& comparison, Figure figure, const std::vector<std::size_t>& runs, ResultSource& source,
                const std::string& subject)
{
    figure.filter =
        "run=" + joined(mapped<std::string>(runs, [](std::size_t run) { return std::to_string(run + 1); }), ",");
    return buildPlot(comparison, figure, source, {.runs = runs, .subject = subject});
}

/// A panel's title repeats its column's. It is needed only where the columns show different layers.
std::string layerOf(const Plot& plot, const Panel& panel)
{
    const auto subjectOf = [&](const Panel& one) {
        if (plot.figure.kind == FigureKind::Schedule) {
            return one.as<SchedulePanel>().turn.layer;
        }
        return plot.figure.kind == FigureKind::Diagram ? one.as<DiagramPanel>().diagram->subject : plot.subject;
    };
    const bool areDifferent =
        std::ranges::any_of(plot.panels, [&](const Panel& one) { return subjectOf(one) != plot.subject; });
    return areDifferent ? subjectOf(panel) : "";
}

/// Splitting one plot keeps its axes, colours and marks of difference.
void shareOut(SideBySide& page, const Plot& plot, const std::vector<std::size_t>& runs,
              std::shared_ptr<const Plot> SideColumn::* place)
{
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (const Panel* panel = findBy(plot.panels, runs[index], &Panel::run)) {
            Plot own = plot;
            own.panels = {*panel};
            own.panels[0].title = layerOf(plot, *panel);
            own.scope.clear();
            own.notes.clear();
            page.columns[index].*place = std::make_shared<const Plot>(std::move(own));
        }
    }
}

} // namespace

std::vector<Figure> figuresOfSimulators(const Comparison& comparison)
{
    std::vector<Figure> figures;
    for (const Descriptor* descriptor : comparison.descriptors()) {
        std::ranges::move(readFigures(parseYaml(descriptor->id + " figures", descriptor->figures)),
                          std::back_inserter(figures));
    }
    return figures;
}

void addPictures(SideBySide& page, const Comparison& comparison, ResultSource& source, const std::string& title,
                 const std::string& subject, Colouring colouring)
{
    const auto runs = mapped<std::size_t>(page.columns, [](const SideColumn& column) { return column.runs[0]; });
    DetailsOnce details(source);
    std::vector<Plot> plots;
    for (const Figure& picture : runs.empty() ? std::vector<Figure>() : picturesOf(comparison)) {
        if (Plot plot = plotOfRuns(comparison, picture, runs, details, subject); !plot.panels.empty()) {
            page.pictures.push_back(picture.title);
            plots.push_back(std::move(plot));
        }
    }
    if (plots.empty()) {
        return;
    }
    const std::string named = readQuestion(comparison.experiment().study.answer).picture;
    Plot& shown = *std::ranges::max_element(plots, {}, [&](const Plot& plot) {
        return std::tuple(plot.figure.title == title, plot.figure.name == named, plot.panels.size(),
                          plot.figure.kind == FigureKind::Machine);
    });
    const auto colouringOf = [](const FigureChoice& choice) { return choice.figure.colour; };
    if (const FigureChoice* choice = findBy(shown.choices, colouring, colouringOf);
        choice != nullptr && !choice->isChosen) {
        shown = plotOfRuns(comparison, choice->figure, runs, details, subject);
    }
    page.picture = shown.figure.title;
    page.subjects = shown.subjects;
    page.subject = shown.subject;
    shareOut(page, shown, runs, &SideColumn::picture);
    const Plot* timeline = findBy(plots, FigureKind::Timeline, [](const Plot& plot) { return plot.figure.kind; });
    if (shown.figure.kind == FigureKind::Machine && timeline != nullptr) {
        page.timeline = timeline->figure.title;
        shareOut(page, *timeline, runs, &SideColumn::timeline);
    }
}

} // namespace accelscope
