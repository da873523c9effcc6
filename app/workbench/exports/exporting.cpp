#include "app/workbench/exports/exporting.h"

#include "app/gui.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/compare/run_tables.h"
#include "core/formats/table_writers.h"
#include "core/io/files.h"
#include "core/plot/kind_traits.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/output/stamp.h"
#include "core/plot/output/table_formats.h"
#include "database/history.h"

#include <fmt/core.h>

#include <filesystem>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

std::string extensionOf(const std::string& path)
{
    return lowerCase(fs::path(path).extension().string());
}

std::string traceOf(const Plot& plot)
{
    const auto trace = traitsOf(plot.figure.kind).trace;
    if (trace == nullptr) {
        throw InputError("only a timeline can be exported as .json. For the runs, use 'show --format json'");
    }
    return trace(plot);
}

/// A simulator names its files after layers, whose names the user gave.
fs::path safeRelativePath(const std::string& name)
{
    fs::path path;
    for (const std::string_view part : split(name, '/')) {
        path /= safeFileName(part);
    }
    return path;
}

/// Says why the plot cannot show the layer or the moment that it was asked for. It is empty if it can.
std::string lackOfFocus(const Plot& plot)
{
    const PlotFocus& focus = plot.focus;
    const std::string figure = "the figure " + inQuotes(plot.figure.name);
    if (!focus.subject.empty() && plot.subject != focus.subject) {
        return plot.subjects.empty() ? figure + " cannot show one layer, so leave out --layer"
                                     : unknownWord("layer", focus.subject, plot.subjects);
    }
    if (focus.momentNs && plot.durationNs == 0) {
        return figure + " does not change with time, so leave out --at";
    }
    if (focus.momentNs && *focus.momentNs > plot.durationNs) {
        return fmt::format("{} ends at {} ms, before the moment of --at", figure,
                           readableNumber(plot.durationNs / nsPerMs, 6));
    }
    return {};
}

} // namespace

Plot plotToExport(const Comparison& comparison, ResultSource& source, const std::string& figureName,
                  const PlotFocus& focus)
{
    std::vector<std::string> names;
    std::string problem = "this experiment has no figures";
    for (const Figure& figure : comparison.figures()) {
        names.push_back(figure.name);
        if (figureName.empty() || equalIgnoringCase(figure.name, figureName)) {
            Plot plot = buildPlot(comparison, figure, source, focus);
            if (plot.problem.empty()) {
                plot.problem = lackOfFocus(plot);
            }
            if (plot.problem.empty()) {
                return plot;
            }
            if (!figureName.empty()) {
                throw InputError(plot.problem);
            }
            if (names.size() == 1) {
                problem = plot.problem;
            }
        }
    }
    throw InputError(figureName.empty() ? problem : unknownWord("figure", figureName, names));
}

bool isPicture(const std::string& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".pdf" || extension == ".svg" || extension == ".png" || extension == ".gif";
}

std::string figureBytes(const Plot& plot, const std::string& experimentDigest, const PageSize& size,
                        const std::string& path, const Warn& warn)
{
    const std::string extension = extensionOf(path);
    if (isPicture(path)) {
        return gui::draw({.parts = {plot}}, size, extension, experimentDigest, warn);
    }
    if (extension == ".csv") {
        return toCsv(plottedNumbers(plot));
    }
    if (extension == ".tex") {
        return "% " + stampFor(experimentDigest) + "\n" +
               (plot.figure.kind == FigureKind::Table ? tableAsLatex(plot, size) : plotAsLatex(plot));
    }
    if (extension == ".md") {
        return "<!-- " + stampFor(experimentDigest) + " -->\n\n" + plotAsMarkdown(plot);
    }
    if (extension == ".py") {
        return matplotlibScript(plot, size.width / 72.0, size.height / 72.0, stampFor(experimentDigest));
    }
    if (extension == ".json") {
        return traceOf(plot);
    }
    throw InputError::inFile(
        path, 0,
        unknownWord("extension", extension, {".pdf", ".svg", ".png", ".gif", ".csv", ".tex", ".md", ".py", ".json"}));
}

std::string runTableBytes(const Comparison& comparison, const std::string& path)
{
    if (extensionOf(path) == ".tex") {
        return "% " + stampFor(comparison.experiment().summary.digest) + "\n" +
               toLatex(summaryTable(comparison, comparison.headlineMetrics(), Headings::Labels));
    }
    if (extensionOf(path) != ".csv") {
        throw InputError::inFile(path, 0, "the table of runs is exported as .tex or .csv");
    }
    const std::vector<std::string> columns = everyColumn(comparison);
    std::string text = csvLine({columns.begin(), columns.end()});
    RowReader row(comparison, columns);
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        text += csvLine(row(run));
    }
    return text;
}

std::vector<Plot> plotsToExport(const Comparison& comparison, ResultSource& source, const Warn& warn,
                                const PlotFocus& focus)
{
    std::vector<Plot> plots;
    for (const Figure& figure : comparison.figures()) {
        Plot plot = buildPlot(comparison, figure, source, focus);
        if (plot.problem.empty()) {
            plots.push_back(std::move(plot));
        } else if (!comparison.experiment().study.figures.empty()) {
            warn(plot.problem);
        }
    }
    return plots;
}

void drawFigures(const std::vector<Plot>& plots, const std::string& experimentDigest, const PageSize& size,
                 const Warn& warn,
                 const std::function<void(const Plot&, const std::string& name, const std::string& bytes)>& take)
{
    std::map<std::string, int> uses;
    for (const Plot& plot : plots) {
        const std::string stem = safeFileName(plot.figure.name);
        const int use = ++uses[lowerCase(stem)];
        const std::string name = stem + (use > 1 ? fmt::format("~{}", use) : "") + (gui::canDraw() ? ".pdf" : ".csv");
        std::string bytes;
        try {
            bytes = figureBytes(plot, experimentDigest, size, name, warn);
        } catch (const InputError& error) {
            warn(error.what());
            continue;
        }
        take(plot, name, bytes);
        for (const std::string& remark : plot.notes) {
            warn(plot.figure.name + ": " + remark);
        }
    }
}

void forEachToolFile(const Comparison& comparison, ResultSource& source,
                     const std::function<void(const std::string& name, const std::string& bytes)>& take)
{
    bool hasFiles = false;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        const std::shared_ptr<const Details> details = source.details(comparison.runs()[run]);
        if (!details) {
            continue;
        }
        fs::path home;
        if (comparison.runs().size() > 1) {
            home = safeFileName(fmt::format("run-{}-{}", run + 1, replacedAll(comparison.selectorOf(run), "=", "-")));
        }
        const auto give = [&](const std::string& name, const std::string& content) {
            hasFiles = true;
            take((home / safeRelativePath(name)).string(), content);
        };
        for (const OutputFile& file : details->files) {
            give(file.name, file.content);
        }
        for (const Timeline& timeline : details->timelines) {
            give(timeline.name + ".trace.json", chromeTrace({{comparison.runLabel(run), &timeline}}));
        }
    }
    if (!hasFiles) {
        throw InputError("the runs of this experiment have no files for other tools");
    }
}

std::int64_t findExperimentOrFigure(Database& database, const std::string& reference)
{
    if (extensionOf(reference).empty()) {
        return History(database).find(reference);
    }
    const std::string digest = digestInStamp(readFile(reference));
    if (digest.empty()) {
        throw InputError::inFile(reference, 0, "was not exported by accelscope, or has lost its mark in editing");
    }
    try {
        return History(database).find(digest);
    } catch (const InputError&) {
        throw InputError::inFile(reference, 0,
                                 fmt::format("comes from experiment {}, which is not in {}. Give its database with "
                                             "--db, or merge its bundle",
                                             digest, database.path()));
    }
}

Study studyToRepeat(const Experiment& experiment)
{
    Study study = experiment.study;
    if (study.simulator.empty() && study.cases.empty() && study.included.empty()) {
        study.included = {experiment.summary.digest};
    }
    return study;
}

} // namespace accelscope
