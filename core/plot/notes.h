#pragma once

#include "core/plot/selection.h"

// These write what a plot says of itself: which runs it shows, and what it leaves out.
namespace accelscope::plot {

/// Notes mixed model versions, runs that did not end well, and those that a filter on metrics drops. `figure` is the
/// one that selected the runs.
void noteSelection(const Comparison& comparison, Figure figure, const std::vector<std::size_t>& runs, Plot& plot);

/// Names the case and the swept values that these runs share. Where the runs differ, the legend, the axes or the panels
/// name them. `more` holds labels that all the rows share.
void nameRuns(const Comparison& comparison, const std::vector<std::size_t>& runs, Plot& plot, const Names& more = {});

/// Notes the feasible runs among `runs` that are not among `drawn`, which is sorted.
void noteUndrawnRuns(const Comparison& comparison, const std::vector<std::size_t>& runs,
                     const std::vector<std::size_t>& drawn, Plot& plot);

} // namespace accelscope::plot
