#include "views/paper/page_view.h"

#include "core/model/value.h"
#include "core/plot/chart/arrows.h"
#include "core/plot/kinds/chart.h"
#include "views/export/figure_files.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

/// A bar is near along all its length.
double distanceToMark(const Frame& frame, const Series& series, const PlotPoint& point, QPointF from)
{
    const PlotPoint mark = plot::markOf(series, point);
    const QPointF tip = frame.at(mark);
    const QPointF foot =
        series.shape == Shape::Bars ? frame.at({.x = mark.x, .y = std::max(mark.base, frame.y.low)}) : tip;
    const QRectF span = QRectF(foot, tip).normalized();
    return std::hypot(std::max({span.left() - from.x(), from.x() - span.right(), 0.0}),
                      std::max({span.top() - from.y(), from.y() - span.bottom(), 0.0}));
}

/// Gives an arrow to the chart's mark that is nearest to a place, such that it follows the data where it can.
std::optional<Arrow> arrowNear(const PlacedPlot& part, QPointF at)
{
    const std::optional<std::size_t> index = part.layout.panelAt(at);
    if (!index || part.plot->colour ||
        !std::holds_alternative<std::shared_ptr<Chart>>(part.plot->panels[*index].content)) {
        return std::nullopt;
    }
    const Panel& panel = part.plot->panels[*index];
    std::optional<Arrow> arrow;
    double least = std::numeric_limits<double>::max();
    for (const Series& series : panel.as<Chart>().series) {
        for (const PlotPoint& point : series.points) {
            if (const double away = distanceToMark(part.layout.panels[*index].frame, series, point, at);
                !std::isnan(point.y) && away < least) {
                least = away;
                arrow = {.x = panel.x.categories.empty() ? Value(point.x / panel.x.factor).toString()
                                                         : panel.x.categoryAt(point.x),
                         .y = series.shape == Shape::Points ? std::optional(point.y / panel.y.factor) : std::nullopt,
                         .series = series.label,
                         .panel = static_cast<int>(*index) + 1};
            }
        }
    }
    return arrow;
}

} // namespace

PageView::PageView()
{
    setObjectName("paperPage");
    setAccessibleName("The figure as it will be printed");
    setAccessibleDescription("Left and Right choose a part. With Shift they move it");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(400, 200);
}

void PageView::clear()
{
    m_page = {};
    m_image = {};
    update();
}

void PageView::setFigure(std::shared_ptr<const Composition> figure, const PageSize& size)
{
    clear();
    m_figure = std::move(figure);
    m_page = pageOf(*m_figure, size);
}

void PageView::setChosen(std::size_t part)
{
    m_chosen = part;
    update();
    emit partChosen();
}

QTransform PageView::placement() const
{
    constexpr double mostZoom = 2;
    const QSizeF room = QSizeF(size()).shrunkBy({space::large, space::large, space::large, space::large});
    const double zoom =
        std::min({mostZoom, room.width() / m_page.points.width(), room.height() / m_page.points.height()});
    const QSizeF spare = (QSizeF(size()) - QSizeF(m_page.points) * zoom) / 2;
    return QTransform::fromTranslate(std::round(spare.width()), std::round(spare.height()))
        .scale(zoom / pixelsPerPoint, zoom / pixelsPerPoint);
}

QRectF PageView::cell(std::size_t part) const
{
    return placement().mapRect(m_page.cells.at(part));
}

std::optional<std::size_t> PageView::partAt(QPointF at) const
{
    for (std::size_t part = 0; part < m_page.cells.size(); ++part) {
        if (cell(part).contains(at)) {
            return part;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> PageView::gapAt(QPointF at) const
{
    for (std::size_t part = 0; part + 1 < m_page.cells.size(); ++part) {
        const QRectF gap(cell(part).topRight(), cell(part + 1).bottomLeft());
        if (gap.width() > 0 && gap.adjusted(-2, 0, 2, 0).contains(at)) {
            return part;
        }
    }
    return std::nullopt;
}

void PageView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colourOf(Role::Sunken));
    if (m_page.cells.empty()) {
        return;
    }
    const QRectF sheet = placement().mapRect(QRectF({}, m_page.points * pixelsPerPoint));
    if (std::abs(m_image.width() - sheet.width() * devicePixelRatioF()) > 1) {
        m_image = pageAsImage(m_page, 72 * sheet.width() * devicePixelRatioF() / m_page.points.width());
        m_image.setDevicePixelRatio(devicePixelRatioF());
    }
    painter.fillRect(sheet.adjusted(-space::small, -space::small, space::small, space::small), Qt::white);
    painter.drawImage(sheet.topLeft(), m_image);
    QColor accent = colourOf(Role::Accent);
    painter.setPen(QPen(accent, 1, Qt::DashLine));
    if (m_page.cells.size() > 1 && m_chosen < m_page.cells.size()) {
        painter.drawRect(cell(m_chosen));
    }
    if (!m_pressed || !m_dragged) {
        return;
    }
    accent.setAlphaF(0.2F);
    if (const std::optional<std::size_t> gap = gapAt(*m_pressed)) {
        painter.fillRect(QRectF(m_dragged->x() - 1, cell(*gap).top(), 2, cell(*gap).height()), colourOf(Role::Accent));
    } else if (const std::optional<std::size_t> target = partAt(*m_dragged); target && partAt(*m_pressed)) {
        painter.fillRect(cell(*target), accent);
    }
}

void PageView::mousePressEvent(QMouseEvent* event)
{
    m_pressed = event->position();
    if (const std::optional<std::size_t> part = partAt(*m_pressed)) {
        setChosen(*part);
    }
}

void PageView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_pressed) {
        const bool isMovable = m_page.cells.size() > 1 && partAt(event->position());
        const Qt::CursorShape overPart = isMovable ? Qt::OpenHandCursor : Qt::ArrowCursor;
        setCursor(gapAt(event->position()) ? Qt::SplitHCursor : overPart);
    } else if (m_dragged || (event->position() - *m_pressed).manhattanLength() >= QApplication::startDragDistance()) {
        m_dragged = event->position();
        update();
    }
}

void PageView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    const std::optional<QPointF> from = std::exchange(m_pressed, std::nullopt);
    const std::optional<QPointF> to = std::exchange(m_dragged, std::nullopt);
    update();
    if (!from || !to) {
        return;
    }
    if (const std::optional<std::size_t> gap = gapAt(*from)) {
        const QRectF both = cell(*gap) | cell(*gap + 1);
        emit divided(*gap, std::clamp((to->x() - both.left()) / both.width(), 0.15, 0.85));
    } else if (const auto source = partAt(*from), target = partAt(*to); source && target && *source != *target) {
        emit moved(*source, *target);
    }
}

void PageView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const std::optional<std::size_t> part = partAt(event->position())) {
        const PlacedPlot& placed = m_page.part(*part);
        if (const auto arrow = arrowNear(placed, placement().inverted().map(event->position()) - placed.corner)) {
            emit markChosen(*part, *arrow);
        }
    }
}

void PageView::keyPressEvent(QKeyEvent* event)
{
    const std::size_t next = event->key() == Qt::Key_Left ? m_chosen - 1 : m_chosen + 1;
    if ((event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) || next >= m_page.cells.size()) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        emit moved(m_chosen, next);
    } else {
        setChosen(next);
    }
}

} // namespace accelscope
