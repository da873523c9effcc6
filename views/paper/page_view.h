#pragma once

#include "views/export/page.h"

#include <QWidget>

namespace accelscope {

/// Shows a figure as it will be printed. Its parts are arranged by dragging them, or the gaps between them.
class PageView final : public QWidget {
    Q_OBJECT

public:
    PageView();

    /// Throws InputError if it does not fit the size, and then shows nothing.
    void setFigure(std::shared_ptr<const Composition> figure, const PageSize& size);
    void clear();
    void setChosen(std::size_t part);
    [[nodiscard]] std::size_t chosen() const { return m_chosen; }
    [[nodiscard]] const Page& page() const { return m_page; }
    /// Gives the room of a part, in the widget's pixels.
    [[nodiscard]] QRectF cell(std::size_t part) const;

signals:
    void partChosen();
    void moved(std::size_t from, std::size_t to);
    /// The part is to have this share of the width that it and the next have together.
    void divided(std::size_t part, double share);
    /// The arrow has no text yet.
    void markChosen(std::size_t part, const accelscope::Arrow& arrow);

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    /// From the page's pixels to the widget's.
    [[nodiscard]] QTransform placement() const;
    [[nodiscard]] std::optional<std::size_t> partAt(QPointF at) const;
    /// Gives the part on the left of the gap.
    [[nodiscard]] std::optional<std::size_t> gapAt(QPointF at) const;

    std::shared_ptr<const Composition> m_figure;
    Page m_page;
    QImage m_image;
    std::size_t m_chosen = 0;
    std::optional<QPointF> m_pressed;
    std::optional<QPointF> m_dragged;
};

} // namespace accelscope
