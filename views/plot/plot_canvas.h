#pragma once

#include "views/plot/panel_renderer.h"

#include <QImage>

namespace accelscope {

struct PlacedPlot {
    std::shared_ptr<const Plot> plot;
    PlotLayout layout;
    QPointF corner; ///< on the page
};

/// The one painter of figures, on screen and on paper. QCustomPlot supplies the axes, grids and layers, behind this
/// class because its header is slow to compile. Its widget is never shown: that blends translucent buffers at each
/// repaint, which takes longer than drawing a million spans.
class PlotCanvas {
public:
    /// What the next painting shows.
    struct Scene {
        std::shared_ptr<const Plot> plot;
        std::shared_ptr<PanelRenderer> renderer; ///< of the plot's kind
        Theme theme;
        std::vector<Frame> views; ///< each panel's scales
        std::vector<bool> selected;
        QString search;
        QSize size;                     ///< on screen
        std::optional<double> momentNs; ///< it takes the place of the plot's own
    };

    PlotCanvas();
    ~PlotCanvas();

    /// The layout and the picture are made again when they are next asked for, however many changes came between.
    [[nodiscard]] Scene& editScene();
    /// A selection moves nothing, so the layout is kept.
    void setSelected(std::vector<bool> selected);
    /// The layout is kept, and so is the picture while the playhead only moves.
    void setMoment(std::optional<double> ns);
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    [[nodiscard]] const PlotLayout& layout() const;
    [[nodiscard]] PanelView view(std::size_t panel) const;

    /// Paints the scene for a screen with this many pixels to each of the theme's. It leaves out the moment.
    [[nodiscard]] const QImage& picture(double pixelRatio);
    /// Paints the moment, if there is one, over the picture.
    void paintMoment(QPainter& painter) const;
    /// Paints each plot with its moment. The device has `scale` pixels to each of the theme's.
    static void paintOn(QPaintDevice& device, const std::vector<PlacedPlot>& plots, const Theme& theme, double scale);

private:
    class Engine;

    Scene m_scene;
    mutable std::optional<PlotLayout> m_layout;
    QImage m_picture;
    bool m_isPictureCurrent = false;
    std::unique_ptr<Engine> m_engine;
};

} // namespace accelscope
