#pragma once

#include "views/plot/panel_painters.h"

#include <functional>

class QPaintDevice;
class QWidget;

namespace accelscope {

/// The one painter of figures, on screen and on paper. QCustomPlot supplies the axes, grids and layers, behind this
/// class because its header is slow to compile.
class PlotCanvas {
public:
    /// What the next painting shows.
    struct Scene {
        std::shared_ptr<const Plot> plot;
        Theme theme;
        std::vector<Frame> views; ///< each panel's scales
        std::vector<bool> selected;
        QString search;
        std::function<void(QPainter&)> overlay; ///< pointer feedback, which repaints without the rest
    };

    explicit PlotCanvas(QWidget* parent = nullptr);
    ~PlotCanvas();

    [[nodiscard]] Scene& scene() { return m_scene; }
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    [[nodiscard]] QWidget* widget() const;
    /// As of the last painting.
    [[nodiscard]] const PlotLayout& layout() const { return m_layout; }
    [[nodiscard]] PanelView view(std::size_t panel) const;

    void repaint();
    void repaintOverlay();
    /// `layout` is in the theme's pixels, of which the device has `scale` to each.
    void paintOn(QPaintDevice& device, PlotLayout layout, double scale);

private:
    class Widget;

    Scene m_scene;
    PlotLayout m_layout;
    std::unique_ptr<Widget> m_widget;
};

} // namespace accelscope
