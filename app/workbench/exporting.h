#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot_builder.h"
#include "database/database.h"

// Callers freeze the experiment first, so that the digest in a file keeps its meaning.
namespace accelscope {

using Warn = std::function<void(const std::string&)>;

/// The figure of that name, or the first that has data. Throws InputError if there is none, or it has nothing to draw.
[[nodiscard]] Plot plotToExport(const Comparison& comparison, ResultSource& source, const std::string& figureName);

/// The extension picks the form: .pdf, .svg, .png, .csv, .tex, .py, or for a timeline .json.
void exportPlot(const Plot& plot, const std::string& experimentDigest, const PageSize& size, const std::string& path,
                const Warn& warn);

/// The runs with their headline metrics and ratios as .tex, or with everything as .csv.
void exportRunTable(const Comparison& comparison, const std::string& path);

/// Every figure that has data, as PREFIX + NAME.pdf, or .csv in a build that cannot draw. Returns the paths. `warn` is
/// told each figure's notes, and why one of the study's own was left out.
std::vector<std::string> exportAllFigures(const Comparison& comparison, ResultSource& source, const PageSize& size,
                                          const std::string& prefix, const Warn& warn);

/// Its two halves, for the window: the first may take long, and the second needs the window's thread.
[[nodiscard]] std::vector<Plot> plotsToExport(const Comparison& comparison, ResultSource& source, const Warn& warn);
std::vector<std::string> exportPlots(const std::vector<Plot>& plots, const std::string& experimentDigest,
                                     const PageSize& size, const std::string& prefix, const Warn& warn);

/// The files that runs offer to other tools, and their timelines as traces. Several runs get a folder each.
std::vector<std::string> exportFiles(const Comparison& comparison, ResultSource& source, const std::string& folder);

/// From an experiment's number, its digest, or the path of a figure that was exported from it.
[[nodiscard]] std::int64_t findExperimentOrFigure(Database& database, const std::string& reference);

/// The study that runs an experiment again. Imported runs cannot be computed, so it includes them.
[[nodiscard]] Study studyToRepeat(const Experiment& experiment);

} // namespace accelscope
