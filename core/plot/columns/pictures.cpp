#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/plot/columns/side_by_side.h"
#include "core/plot/selection.h"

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

private:
    ResultSource& m_source;
    std::map<const Run*, std::shared_ptr<const Details>> m_known;
};

/// The simulator's timelines and diagrams, then the study's. Runs of several simulators get the first of each kind.
std::vector<Figure> picturesOf(const Comparison& comparison)
{
    std::vector<Figure> pictures;
    const Experiment& experiment = comparison.experiment();
    for (const Figure& figure : concatenated({experiment.defaultFigures, experiment.study.figures})) {
        const auto isSame = [&](const Figure& other) {
            return other.kind == figure.kind && other.table == figure.table;
        };
        if (traitsOf(figure.kind).needsDetails && std::ranges::none_of(pictures, isSame)) {
            pictures.push_back({.name = figure.name,
                                .title = figure.title.empty() ? capitalised(figure.name) : figure.title,
                                .kind = figure.kind,
                                .table = figure.table,
                                .rename = figure.rename});
        }
    }
    if (pictures.empty() && comparison.descriptors().size() > 1) {
        return {{.name = "timeline", .title = "Timeline", .kind = FigureKind::Timeline},
                {.name = "diagram", .title = "Diagram", .kind = FigureKind::Diagram}};
    }
    return pictures;
}

Plot plotOfRuns(const Comparison& comparison, Figure figure, const std::vector<std::size_t>& runs, ResultSource& source,
                const std::string& subject)
{
    figure.filter =
        "run=" + joined(mapped<std::string>(runs, [](std::size_t run) { return std::to_string(run + 1); }), ",");
    return buildPlot(comparison, figure, source, {.subject = subject});
}

/// For each run, the one that is like it in the case that a study's figure draws. Empty unless each has its own.
std::vector<std::size_t> standIns(const Comparison& comparison, const Figure& figure,
                                  const std::vector<std::size_t>& runs)
{
    const std::vector<std::size_t> drawn = plot::selectRuns(comparison, {.caseName = figure.caseName});
    plot::Names axes = plot::varyingAxes(comparison, drawn);
    std::vector<std::size_t> found;
    for (const std::size_t run : runs) {
        const std::vector<std::size_t> alike = plot::runsLike(comparison, drawn, {run}, axes);
        if (alike.size() != 1 || contains(found, alike[0])) {
            return {};
        }
        found.push_back(alike[0]);
    }
    return found;
}

/// Splitting one plot keeps its axes, colours and marks of difference.
void shareOut(SideBySide& page, const Plot& plot, const std::vector<std::size_t>& runs)
{
    page.picture = plot.figure.title;
    page.subjects = plot.subjects;
    page.subject = plot.subject;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (const Panel* panel = findBy(plot.panels, runs[index], &Panel::run)) {
            Plot own = plot;
            own.panels = {*panel};
            own.panels[0].title.clear();
            own.scope.clear();
            own.notes.clear();
            page.columns[index].picture = std::make_shared<const Plot>(std::move(own));
        }
    }
}

} // namespace

void addPictures(SideBySide& page, const Comparison& comparison, ResultSource& source, const std::string& title,
                 const std::string& subject)
{
    struct Drawn {
        Plot plot;
        std::vector<std::size_t> runs;
        std::string note;
    };
    const auto runs = mapped<std::size_t>(page.columns, [](const SideColumn& column) { return column.runs[0]; });
    DetailsOnce details(source);
    std::optional<Drawn> shown;
    for (const Figure& picture : runs.empty() ? std::vector<Figure>() : picturesOf(comparison)) {
        Drawn drawn{plotOfRuns(comparison, picture, runs, details, subject), runs};
        for (const Figure& own : comparison.experiment().study.figures) {
            if (drawn.plot.panels.empty() && own.kind == picture.kind && own.table == picture.table &&
                !own.caseName.empty()) {
                drawn.runs = standIns(comparison, own, runs);
                drawn.note = "These runs keep none, so this is the case " + own.caseName +
                             (own.title.empty() ? "" : ": " + midSentence(own.title)) + ".";
                drawn.plot =
                    drawn.runs.empty() ? Plot() : plotOfRuns(comparison, picture, drawn.runs, details, subject);
            }
        }
        if (!drawn.plot.panels.empty()) {
            page.pictures.push_back(picture.title);
            if (!shown || picture.title == title) {
                shown = std::move(drawn);
            }
        }
    }
    if (shown) {
        shareOut(page, shown->plot, shown->runs);
        page.pictureNote = shown->note;
    }
}

} // namespace accelscope
