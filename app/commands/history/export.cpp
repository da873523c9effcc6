#include "app/commands/command.h"
#include "app/workbench/exports/exporter.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/base/units.h"

namespace accelscope {
namespace {

PlotFocus focusToExport(const Invocation& invocation)
{
    PlotFocus focus{.subject = invocation.value("--layer")};
    if (invocation.has("--at")) {
        const std::optional<double> ms = parseNumber(invocation.value("--at"));
        if (!ms || *ms < 0 || *ms > 1e12) {
            throw InputError("--at takes a time in milliseconds, from 0 on, and not " +
                             inQuotes(invocation.value("--at")));
        }
        focus.momentNs = *ms * nsPerMs;
    }
    return focus;
}

/// A picture that is only looked at neither freezes its experiment nor joins the exports that a replay writes.
int exportPreview(const Invocation& invocation)
{
    if (invocation.has("--runs") || invocation.has("--figures") || invocation.has("--files")) {
        throw InputError("--preview is for one figure, so leave out --runs, --figures and --files");
    }
    Database database(invocation.databasePath(), Database::Open::Existing);
    const std::int64_t id = findExperimentOrFigure(database, invocation.arguments[0]);
    const Comparison comparison = invocation.compare(database, id);
    StoredResults results(database, *invocation.catalog, id);
    const Plot plot = plotToExport(comparison, results, invocation.value("--figure"), focusToExport(invocation));
    const std::string output = invocation.value("--output");
    FileGuard(database, id, invocation.replace())
        .write(output, figureBytes(plot, comparison.experiment().summary.digest, invocation.pageSize(), output, warn),
               FileGuard::Name::Users);
    return 0;
}

int exportExperiment(const Invocation& invocation)
{
    if (invocation.has("--preview")) {
        return exportPreview(invocation);
    }
    const std::string output = invocation.value("--output");
    if (output.empty() && !invocation.has("--files") && !invocation.has("--figures")) {
        throw InputError("say where to write: -o FILE for one figure, --figures DIR for all, or --files DIR");
    }
    const PageSize size = invocation.pageSize();
    const PlotFocus focus = focusToExport(invocation);
    Database database(invocation.databasePath(), Database::Open::Existing);
    const std::int64_t id = findExperimentOrFigure(database, invocation.arguments[0]);
    Exporter exporter(database, id, invocation.replace(), warn);
    const Comparison comparison = invocation.compare(database, id);
    StoredResults results(database, *invocation.catalog, id);

    Table written("files", {"file"});
    const auto record = [&](const std::vector<std::string>& paths) {
        for (const std::string& path : paths) {
            written.addRow({path});
            writeStdout(invocation.format == Format::Table ? "Wrote " + path + "\n" : "");
        }
    };
    if (!output.empty() && invocation.has("--runs")) {
        exporter.runTable(comparison, output);
        record({output});
    } else if (!output.empty()) {
        const Plot plot = plotToExport(comparison, results, invocation.value("--figure"), focus);
        for (const std::string& remark : plot.notes) {
            warn(remark);
        }
        exporter.figure(plot, size, output);
        record({output});
    }
    if (invocation.has("--figures")) {
        record(exporter.figures(plotsToExport(comparison, results, warn, focus), size, invocation.value("--figures")));
    }
    if (invocation.has("--files")) {
        record(exporter.files(comparison, results, invocation.value("--files")));
    }
    if (invocation.format != Format::Table) {
        invocation.print({written});
    }
    return 0;
}

} // namespace

Command exportCommand()
{
    return {"export",
            "ID -o FILE",
            "Write a figure, a table, or files for other tools",
            {1, 1},
            {{"-o,--output", "FILE",
              "Ends in .pdf, .svg, .png, .csv, .tex, .md or .py; also .gif if it plays, and .json for a timeline"},
             {"--figure", "NAME", "Which figure; the first that has data by default", 0, {}, "--output"},
             {"--runs", "", "The table of runs instead of a figure, as .tex or .csv", 0, {}, "--output"},
             {"--figures", "DIR", "Write every figure there"},
             {"--files", "DIR", "Write the runs' files for other tools, and their traces, there"},
             {"--layer", "NAME", "The layer that a machine, a schedule or a diagram shows"},
             {"--at", "MS", "The moment that a machine or a timeline shows, from the start of the run or the layer"},
             {"--preview", "", "Only to look at: the export is not recorded", 0, {}, "--output"},
             sizeOption(),
             forceOption()},
            exportExperiment};
}

} // namespace accelscope
