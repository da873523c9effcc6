#pragma once

#include "views/figures/figure_parts.h"
#include "views/plot/plot_canvas.h"

#include <QWidget>

namespace accelscope {

/// Shows a figure on screen, and hands the mouse to the renderer of its kind. All panels zoom and pan together.
class PlotView final : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(QWidget* parent = nullptr);

    void setPlot(std::shared_ptr<const Plot> plot);
    void setSelection(std::vector<bool> selected);
    /// Marks that layer on an axis of layers.
    void setSubject(const std::string& subject);
    /// Outlines the block that is being edited, in that run's machine, or for noRun in all. An empty name ends that.
    void markBlock(const std::string& block, std::size_t run);
    void setSearch(const QString& text);
    /// Moves the playhead, without building or laying out anything. It outlasts a change of plot. An axis of time
    /// turns the page when the playhead leaves it.
    void setMoment(std::optional<double> ns);
    /// Brings the next match to the middle. Returns false if there is none.
    bool showNextMatch();
    void resetView();
    /// Shows the span of x that another view of the same axes shows.
    void followView(const PlotView& other);

    [[nodiscard]] const PlotCanvas& canvas() const { return m_canvas; }
    /// It exists once there is a plot.
    [[nodiscard]] PanelRenderer& renderer() const { return *m_canvas.scene().renderer; }
    /// The list is empty unless the user has zoomed or panned.
    [[nodiscard]] std::vector<PanelZoom> zoom() const;
    [[nodiscard]] int suitableHeight(int width) const;
    /// Gives the height down to which it can be squeezed and keep its labels.
    [[nodiscard]] int leastHeight(int width) const;

signals:
    /// The user zoomed or panned.
    void viewMoved();
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void runOpened(std::size_t run);
    void subjectChosen(const std::string& subject);
    void editChosen(const accelscope::DiagramEdit& edit, std::size_t run);
    /// A part of a machine was clicked. The hit's outline is in this widget's pixels.
    void blockClicked(const accelscope::Hit& hit, accelscope::PlotView* view);
    /// Labels and axes answer the pointer only while this is connected.
    void partClicked(const accelscope::FigurePart& part);
    /// The text describes what was clicked or measured.
    void reported(const QString& text);

private:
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

    [[nodiscard]] std::optional<Hit> hitAt(QPointF at) const;
    [[nodiscard]] std::optional<FigurePart> partUnder(QPointF at) const;
    void moveView(const ViewMove& move);
    void respond(const Response& response, Qt::KeyboardModifiers keys);
    void offerEdits(const Hit& hit, QPoint where);
    /// Opens a menu of a machine's blocks, for the keyboard. Returns false if the figure has none.
    bool offerBlocks();
    void chooseEdit(const DiagramEdit& edit, std::size_t run);
    void paintSubject(QPainter& painter, const QColor& tint) const;
    void paintMarkedBlock(QPainter& painter) const;
    void updateTheme();
    [[nodiscard]] PlotCanvas::Scene& editScene();

    PlotCanvas m_canvas;
    bool m_isZoomed = false;
    std::string m_subject;
    std::string m_markedBlock;
    std::size_t m_markedRun = noRun;
    std::optional<Pointer> m_pointer;
    std::size_t m_pressedPanel = 0; ///< valid while the pointer holds a button
    std::optional<Hit> m_hovered;
    std::optional<FigurePart> m_hoveredPart;
    mutable QSize m_suitableSize;        ///< as last worked out for this plot and theme
    mutable bool m_hasNamedRows = false; ///< at that size
};

} // namespace accelscope
