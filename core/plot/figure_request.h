#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

namespace accelscope {

/// This is all that shapes a drawn figure, beside its experiment. buildPlot(comparison, figure, source, focus), drawn
/// at `size`, gives the same bytes again without a window.
struct FigureRequest {
    Figure figure;
    PlotFocus focus;
    PageSize size;
};

/// Leaves out a selection that the plot does not depend on.
[[nodiscard]] FigureRequest requestOf(const Plot& plot, const PageSize& size);

/// Writes a JSON object, in which the figure is its YAML.
[[nodiscard]] std::string encodeRequest(const FigureRequest& request);
/// Throws InputError for anything else. Unknown keys are ignored, so that the object can grow.
[[nodiscard]] FigureRequest decodeRequest(std::string_view json);

} // namespace accelscope
