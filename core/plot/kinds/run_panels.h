#pragma once

#include "core/plot/selection.h"

// These serve the kinds of figure that show one run's details to a panel.
namespace accelscope::plot {

using AddPanel = std::function<void(Panel panel, const std::shared_ptr<const Details>& details)>;

/// Calls `add` with a titled panel for each of a few runs. It fills the panel and adds it to the plot, if the details
/// hold what it shows. Throws NothingToDraw if no panel was added.
void addRunPanels(const PlotInput& input, Plot& plot, const AddPanel& add);

/// The run's values on those of the axes that its case sweeps.
[[nodiscard]] std::string panelTitle(const Comparison& comparison, const std::vector<std::string>& axes,
                                     std::size_t run);

/// Names the plot's subject once, as in "Layer conv1, `which` of 21". Where panels show different layers, each title
/// names its own.
void nameLayers(Plot& plot, const std::function<std::string(const Panel&)>& layerOf, const std::string& which);

/// Gives a category one style in all panels, by its name. It stays in the legend only if some panel uses it.
[[nodiscard]] Style categoryStyle(Plot& plot, const std::string& name, bool isPale, bool isUsed);

} // namespace accelscope::plot
