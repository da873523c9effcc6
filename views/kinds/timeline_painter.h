#pragma once

#include "core/plot/kinds/timeline.h"
#include "views/plot/panel_renderer.h"

namespace accelscope {

/// The cost grows with the pixels, and hardly with the spans. Spans that do not match the search fade. With a theme for
/// the screen, the painter's device must be an RGB32 image.
void paintTimeline(QPainter& painter, const PanelView& view);
[[nodiscard]] std::optional<Hit> hitTimeline(const PanelView& view, QPointF at);
/// Finds the first span that matches and starts after that time.
[[nodiscard]] std::optional<Span> findSpan(const Plot& plot, const QString& search, double afterNs);

} // namespace accelscope
