#pragma once

#include "views/plot/plot_canvas.h"

#include <QWidget>

namespace accelscope {

/// A figure on screen. Dragging selects points, or on a timeline pans, and with Shift measures. The wheel zooms a
/// timeline, and with Ctrl anything else. All panels zoom and pan together.
class PlotView final : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(QWidget* parent = nullptr);

    void setPlot(std::shared_ptr<const Plot> plot);
    void setSelection(std::vector<bool> selected);
    /// Spans of a timeline that do not match fade.
    void setSearch(const QString& text);
    /// Brings the next matching span to the middle. False if there is none.
    bool showNextMatch();
    void resetView();

    [[nodiscard]] const PlotCanvas& canvas() const { return m_canvas; }
    [[nodiscard]] int suitableHeight(int width) const;

signals:
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void runOpened(std::size_t run);
    void editChosen(const accelscope::DiagramEdit& edit, std::size_t run);
    /// The details of a span that was clicked, or a measured range.
    void reported(const QString& text);

private:
    enum class Drag { None, Select, Pan, Measure };

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    [[nodiscard]] bool isKind(const char* kind) const;
    [[nodiscard]] std::optional<std::size_t> panelAt(QPointF at) const;
    [[nodiscard]] std::optional<Hit> hitAt(QPointF at) const;
    [[nodiscard]] double timeAt(double x) const;
    /// The new view of each axis, in fractions of the present one.
    void moveView(double left, double right, double bottom, double top);
    void click(const QMouseEvent& event);
    void paintFeedback(QPainter& painter) const;
    void updateTheme();
    [[nodiscard]] PlotCanvas::Scene& editScene();

    PlotCanvas m_canvas;
    bool m_isZoomed = false;
    Drag m_drag = Drag::None;
    bool m_hasMoved = false;
    QPointF m_pressed;
    std::optional<QPointF> m_pointer;
    QRectF m_outline;
    std::optional<std::pair<double, double>> m_measured;
    double m_lastMatch = -1;
    mutable QSize m_suitableSize; ///< as last worked out for this plot and theme
};

} // namespace accelscope
