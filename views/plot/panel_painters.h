#pragma once

#include "views/plot/plot_layout.h"

class QPainter;

// What is drawn inside a panel, and what lies under the pointer there. One file for each kind of figure.
namespace accelscope {

struct PanelView {
    const Plot& plot;
    const Panel& panel;
    const Frame& frame;
    const Theme& theme;
    const std::vector<bool>& selected; ///< by run; may be empty

    [[nodiscard]] bool isSelected(std::size_t run) const { return run < selected.size() && selected[run]; }
};

struct Hit {
    std::string text; ///< exact values with their units
    std::size_t run = noRun;
    QRectF outline;
    std::vector<DiagramEdit> edits;
};

void paintChart(QPainter& painter, const PanelView& view);
[[nodiscard]] std::optional<Hit> hitChart(const PanelView& view, QPointF at);
[[nodiscard]] std::vector<std::size_t> runsWithin(const PanelView& view, const QRectF& area);

void paintHeatMap(QPainter& painter, const PanelView& view);
void paintColourBar(QPainter& painter, const PlotAxis& axis, const PlotLayout& layout, const Theme& theme);
[[nodiscard]] std::optional<Hit> hitHeatMap(const PanelView& view, QPointF at);

/// Its cost grows with the pixels, and hardly with the spans. Spans that do not match `search` fade. With a theme for
/// the screen, the painter's device must be an RGB32 image.
void paintTimeline(QPainter& painter, const PanelView& view, const QString& search);
[[nodiscard]] std::optional<Hit> hitTimeline(const PanelView& view, QPointF at);
/// The first span that matches and starts after that time.
[[nodiscard]] std::optional<Span> findSpan(const Timeline& timeline, const QString& search, double afterNs);

void paintDiagram(QPainter& painter, const PanelView& view);
[[nodiscard]] std::optional<Hit> hitDiagram(const PanelView& view, QPointF at);
[[nodiscard]] double diagramHeight(const Diagram& diagram, double width, const Theme& theme);

} // namespace accelscope
