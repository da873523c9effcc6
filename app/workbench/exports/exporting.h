#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot_builder.h"
#include "database/database.h"

// What goes into exported files. exporter.h writes and records them.
namespace accelscope {

using Warn = std::function<void(const std::string&)>;

/// The figure of that name, or the first that has data. Throws InputError if there is none, or it has nothing to draw.
/// It must have the focus's subject and moment, if those are set.
[[nodiscard]] Plot plotToExport(const Comparison& comparison, ResultSource& source, const std::string& figureName,
                                const PlotFocus& focus = {});

/// Every figure that has data. `warn` is told why one of the study's own was left out.
[[nodiscard]] std::vector<Plot> plotsToExport(const Comparison& comparison, ResultSource& source, const Warn& warn,
                                              const PlotFocus& focus = {});

/// Whether the extension is .pdf, .svg, .png or .gif. Those are drawn by Qt, on the main thread.
[[nodiscard]] bool isPicture(const std::string& path);

/// The path's extension picks the form: a picture, .csv, .tex, .md, .py, or for a timeline .json.
[[nodiscard]] std::string figureBytes(const Plot& plot, const std::string& experimentDigest, const PageSize& size,
                                      const std::string& path, const Warn& warn);

/// The runs with their headline metrics and ratios for a path in .tex, or with everything for one in .csv.
[[nodiscard]] std::string runTableBytes(const Comparison& comparison, const std::string& path);

/// Hands over each plot as NAME.pdf, or NAME.csv in a build that cannot draw. `warn` is told each one's notes.
void drawFigures(const std::vector<Plot>& plots, const std::string& experimentDigest, const PageSize& size,
                 const Warn& warn,
                 const std::function<void(const Plot&, const std::string& name, const std::string& bytes)>& take);

/// Hands over the files that runs offer to other tools, and their timelines as traces, under safe relative names.
/// Several runs get a folder each.
void forEachToolFile(const Comparison& comparison, ResultSource& source,
                     const std::function<void(const std::string& name, const std::string& bytes)>& take);

/// From an experiment's number, its digest, or the path of a figure that was exported from it.
[[nodiscard]] std::int64_t findExperimentOrFigure(Database& database, const std::string& reference);

/// The study that runs an experiment again. Imported runs cannot be computed, so it includes them.
[[nodiscard]] Study studyToRepeat(const Experiment& experiment);

} // namespace accelscope
