#pragma once

#include "core/plot/kinds/chart.h"
#include "views/plot/panel_renderer.h"

namespace accelscope {

/// Renders lines, bars and points. Dragging selects the runs in a rectangle.
class ChartRenderer : public PanelRenderer {
public:
    struct Options {
        bool hasBars = false;
        bool opensRuns = false; ///< a click opens the run that it selects
    };

    explicit ChartRenderer(Options options) : m_options(options) {}

    [[nodiscard]] Features features() const override { return {.hasAxes = true, .isYAnchored = m_options.hasBars}; }
    [[nodiscard]] std::optional<double> leastWidth(const Plot& plot, const Theme& theme) const override;
    [[nodiscard]] double height(const Plot& plot, double width, std::size_t rows, const Theme& theme) const override;
    [[nodiscard]] std::optional<Sideways> sideways(const Plot& plot, const Theme& theme) const override;
    [[nodiscard]] bool isWide(const Plot& plot) const override;
    void paint(QPainter& painter, const PanelView& view) const override; // chart_painter.cpp
    [[nodiscard]] std::string textOf(const Panel& panel) const override;
    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override;
    Response click(const PanelView& view, const Pointer& pointer) override;
    Response drop(const PanelView& view, const Pointer& pointer) override;
    void paintFeedback(QPainter& painter, const PlotLayout& layout, const Theme& theme,
                       const std::optional<Pointer>& pointer) const override;

private:
    [[nodiscard]] virtual QPointF placeOf(const Frame& frame, std::size_t series, const PlotPoint& point) const;

    Options m_options;
};

} // namespace accelscope
