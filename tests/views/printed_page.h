#pragma once

#include "core/figure/page_size.h"
#include "views/plot/plot_layout.h"

#include <QStringList>

// A plot as it is printed.
namespace accelscope::testing {

/// The first figure of a study of the toy simulator.
[[nodiscard]] Plot toyPlot(const std::string& yaml);

/// The first text that leaves the page or touches another; empty if there is none.
[[nodiscard]] QString textFault(const Plot& plot, const PageSize& size);

// These are at `ieee-column`.
[[nodiscard]] QStringList printedTexts(const Plot& plot);
[[nodiscard]] PlotLayout columnLayout(const Plot& plot);
/// Says what an author would have to touch up.
[[nodiscard]] QString blemish(const Plot& plot);

} // namespace accelscope::testing
