#pragma once

#include "views/plot/panel_renderer.h"

// How a figure's width is shared between the names on its left and its columns of panels.
namespace accelscope {

constexpr std::size_t mostNamedRows = 80; ///< so many categories each get a line of their own

[[nodiscard]] inline const PlotAxis& bottomAxisOf(const Panel& panel, bool isSideways)
{
    return isSideways ? panel.y : panel.x;
}

/// Gives the part of `width` that names on the left may take. They get a little more if that spares breaking them.
[[nodiscard]] double widthForNames(const Plot& plot, bool isSideways, double width, const Theme& theme);

/// `leastWidth` is that of an upright panel. Without one, panels stand under one another.
[[nodiscard]] std::size_t chooseColumns(const Plot& plot, QSizeF room, std::optional<double> leastWidth,
                                        const std::optional<PanelRenderer::Sideways>& sideways, const Theme& theme);

} // namespace accelscope
