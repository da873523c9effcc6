#pragma once

#include "views/plot/panel_renderer.h"

namespace accelscope {

/// Paints the notes of the panel with that index. Each text goes where it covers the fewest marks.
void paintArrows(QPainter& painter, const PanelView& view, std::size_t panel);

} // namespace accelscope
