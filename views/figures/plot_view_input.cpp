// The part of PlotView that answers the mouse and the keys.

#include "views/figures/plot_view.h"
#include "views/text.h"

#include <QMenu>
#include <QMetaMethod>
#include <QMouseEvent>
#include <QToolTip>

#include <utility>

namespace accelscope {
namespace {

/// Keeps the view within a few times the whole, and wide enough to tell its ends apart.
void moveScale(Scale& scale, const Scale& whole, double from, double to, bool staysInside)
{
    double low = whole.fraction(scale.valueAt(from));
    double high = whole.fraction(scale.valueAt(to));
    if (staysInside) {
        const double span = std::min(high - low, 1.0);
        low = std::clamp(low, 0.0, 1 - span);
        high = low + span;
    }
    if (high - low > 1e-9 && low > -4 && high < 5) {
        scale = {whole.valueAt(low), whole.valueAt(high), scale.isLogarithmic};
    }
}

} // namespace

std::optional<Hit> PlotView::hitAt(QPointF at) const
{
    const std::optional<std::size_t> panel = m_canvas.layout().panelAt(at);
    return panel ? renderer().hit(m_canvas.view(*panel), at) : std::nullopt;
}

std::optional<FigurePart> PlotView::partUnder(QPointF at) const
{
    const PlotCanvas::Scene& scene = m_canvas.scene();
    const bool isEditable = scene.plot && isSignalConnected(QMetaMethod::fromSignal(&PlotView::partClicked));
    return isEditable ? partAt(*scene.plot, m_canvas.layout(), scene.theme, at) : std::nullopt;
}

void PlotView::moveView(const ViewMove& move)
{
    PlotCanvas::Scene& scene = editScene();
    if (scene.views.empty() || !renderer().features().hasAxes) {
        return;
    }
    const std::vector<Frame> whole = wholeViews(*scene.plot);
    const std::optional<Scale> limits = renderer().xLimits(*scene.plot);
    for (std::size_t index = 0; index < scene.views.size(); ++index) {
        const Panel& panel = scene.plot->panels[index];
        moveScale(scene.views[index].x, limits.value_or(whole[index].x), move.left, move.right,
                  limits || !panel.x.categories.empty());
        moveScale(scene.views[index].y, whole[index].y, move.bottom, move.top,
                  renderer().features().isYAnchored || !panel.y.categories.empty());
    }
    m_isZoomed = true;
    m_hovered.reset();
    emit viewMoved();
}

void PlotView::respond(const Response& response, Qt::KeyboardModifiers keys)
{
    if (response.move) {
        moveView(*response.move);
    }
    if (response.report) {
        emit reported(*response.report);
    }
    if (response.subject) {
        emit subjectChosen(*response.subject);
    }
    if (response.picked) {
        const bool adds = keys.testFlag(Qt::ControlModifier);
        emit runsPicked(*response.picked, adds);
        if (response.opensPicked && response.picked->size() == 1 && !adds) {
            emit runOpened(response.picked->front());
        }
    }
}

void PlotView::offerEdits(const Hit& hit, QPoint where)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const DiagramEdit& edit : hit.edits) {
        menu->addAction(buttonText(edit.label), this, [this, edit, run = hit.run] { chooseEdit(edit, run); });
    }
    menu->popup(where);
}

bool PlotView::offerBlocks()
{
    auto* menu = new QMenu(this);
    menu->setObjectName("blocks");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const std::size_t panels = m_canvas.layout().panels.size();
    for (std::size_t index = 0; index < panels; ++index) {
        const PanelView view = m_canvas.view(index);
        const std::vector<Hit> hits = renderer().blocks(view);
        QMenu* own = panels > 1 && !hits.empty() ? menu->addMenu(buttonText(view.panel.title)) : menu;
        for (const Hit& hit : hits) {
            own->addAction(buttonText(hit.block), this, [this, hit, plot = m_canvas.scene().plot] {
                if (plot == m_canvas.scene().plot) { // Other results may have come while the menu was open.
                    emit blockClicked(hit, this);
                }
            });
        }
    }
    if (menu->isEmpty()) {
        menu->deleteLater();
        return false;
    }
    menu->popup(mapToGlobal(QPoint()));
    menu->setActiveAction(menu->actions().constFirst());
    return true;
}

/// The layer is selected first, so that a figure which chose it stays on it.
void PlotView::chooseEdit(const DiagramEdit& edit, std::size_t run)
{
    if (const std::shared_ptr<const Plot> plot = m_canvas.scene().plot;
        plot && plot->subjects.size() > 1 && plot->subject != plot->focus.subject) {
        emit subjectChosen(plot->subject);
    }
    emit editChosen(edit, run);
}

void PlotView::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    m_hovered.reset();
    m_hoveredPart.reset();
    update();
}

void PlotView::mousePressEvent(QMouseEvent* event)
{
    const QPointF at = event->position();
    if (const std::optional<FigurePart> part = partUnder(at); part && event->button() == Qt::LeftButton) {
        emit partClicked(*part);
    } else if (const auto panel = m_canvas.layout().panelAt(at); panel && event->button() != Qt::RightButton) {
        m_pressedPanel = *panel;
        m_pointer = {at, at, at, event->button(), event->modifiers()};
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event)
{
    Pointer& pointer = m_pointer ? *m_pointer : m_pointer.emplace();
    pointer.last = std::exchange(pointer.at, event->position());
    if (pointer.button == Qt::NoButton) {
        m_hoveredPart = partUnder(pointer.at);
        m_hovered = m_hoveredPart ? std::nullopt : hitAt(pointer.at);
        setCursor(m_hoveredPart || (m_hovered && !m_hovered->block.empty()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    } else {
        m_hovered.reset();
        pointer.isDragging = pointer.isDragging || (pointer.at - pointer.pressed).manhattanLength() > 4;
        respond(renderer().drag(m_canvas.view(m_pressedPanel), pointer), event->modifiers());
    }
    const QString purpose = m_hoveredPart ? m_hoveredPart->purpose() : QString();
    QToolTip::showText(event->globalPosition().toPoint(),
                       m_hovered ? "<p style='white-space:pre'>" + tooltipText(m_hovered->text) : purpose, this);
    update();
}

void PlotView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_pointer || m_pointer->button == Qt::NoButton) {
        return;
    }
    m_pointer->at = event->position();
    const Pointer pointer = *std::exchange(m_pointer, Pointer{.at = event->position()});
    const PanelView view = m_canvas.view(m_pressedPanel);
    if (pointer.isDragging) {
        const std::size_t run = view.panel.run;
        const Response response = renderer().drop(view, pointer);
        respond(response, event->modifiers());
        if (response.edit) {
            chooseEdit(*response.edit, run);
        }
    } else if (const std::optional<Hit> hit = hitAt(pointer.at); hit && !hit->edits.empty()) {
        offerEdits(*hit, event->globalPosition().toPoint());
    } else if (hit && !hit->block.empty()) {
        emit blockClicked(*hit, this);
    } else {
        respond(renderer().click(view, pointer), event->modifiers());
    }
    update();
}

void PlotView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const std::optional<Hit> hit = hitAt(event->position()); hit && hit->run != noRun && !m_isZoomed) {
        emit runOpened(hit->run);
    } else {
        resetView();
    }
}

void PlotView::wheelEvent(QWheelEvent* event)
{
    const std::optional<std::size_t> panel = m_canvas.layout().panelAt(event->position());
    const double zoom = std::pow(0.8, event->angleDelta().y() / 120.0);
    const Pointer pointer{.at = event->position(), .keys = event->modifiers()};
    if (const auto move = panel ? renderer().wheel(m_canvas.view(*panel), pointer, zoom) : std::nullopt) {
        const double slide = -event->angleDelta().x() / 1200.0;
        moveView({move->left + slide, move->right + slide, move->bottom, move->top});
    } else {
        event->ignore(); // the page scrolls
    }
}

void PlotView::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return moveView({0.15, 0.85});
    case Qt::Key_Minus:
        return moveView({-0.2, 1.2});
    case Qt::Key_Left:
        return moveView({-0.15, 0.85});
    case Qt::Key_Right:
        return moveView({0.15, 1.15});
    case Qt::Key_Home:
    case Qt::Key_0:
        return resetView();
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return event->setAccepted(offerBlocks());
    default:
        event->ignore();
    }
}

} // namespace accelscope
