#include "views/figures/plot_view.h"

#include "core/compare/phrases.h"
#include "core/plot/wording.h"
#include "views/plot/primitives.h"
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

PlotView::PlotView(QWidget* parent) : QWidget(parent)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleDescription(
        "Plus and minus zoom, the arrows pan, and Home shows all. Enter lists a machine's blocks.");
    setMinimumSize(160, 110);
    setAttribute(Qt::WA_OpaquePaintEvent);
    updateTheme();
}

void PlotView::setPlot(std::shared_ptr<const Plot> plot)
{
    PlotCanvas::Scene& scene = editScene();
    const bool isSameKind = scene.plot && scene.plot->figure.kind == plot->figure.kind;
    if (!isSameKind) {
        scene.renderer = makeRenderer(plot->figure.kind);
    }
    m_isZoomed = m_isZoomed && isSameKind && renderer().features().keepsXZoom && !scene.views.empty();
    std::vector<Frame> views = wholeViews(*plot);
    for (std::size_t index = 0; m_isZoomed && index < views.size(); ++index) {
        views[index].x = scene.views.front().x;
    }
    scene.plot = std::move(plot);
    scene.views = std::move(views);
    m_suitableSize = {};
    m_hovered.reset();
    m_hoveredPart.reset();
    m_pointer.reset();
    const Figure& figure = scene.plot->figure;
    setAccessibleName(toQt(figure.title.empty() ? figure.name : figure.title));
}

void PlotView::setSelection(std::vector<bool> selected)
{
    if (selected != m_canvas.scene().selected) {
        m_canvas.setSelected(std::move(selected));
        update();
    }
}

void PlotView::setSubject(const std::string& subject)
{
    if (std::exchange(m_subject, subject) != subject) {
        update();
    }
}

void PlotView::markBlock(const std::string& block, std::size_t run)
{
    m_markedBlock = block;
    m_markedRun = run;
    update();
}

void PlotView::setSearch(const QString& text)
{
    editScene().search = text;
}

void PlotView::setMoment(std::optional<double> ns)
{
    const PlotCanvas::Scene& scene = m_canvas.scene();
    const bool hasMoved = ns && ns != scene.momentNs;
    m_canvas.setMoment(ns);
    if (!scene.plot || scene.plot->durationNs == 0) {
        return;
    }
    update();
    if (hasMoved && *ns < scene.plot->durationNs && renderer().features().hasAxes) {
        if (const double share = scene.views.front().x.fraction(*ns); share < 0 || share > 1) {
            const QSignalBlocker quiet(this); // Each view follows the playhead by itself.
            moveView({std::floor(share), std::floor(share) + 1});
        }
    }
}

bool PlotView::showNextMatch()
{
    const std::optional<Scale> match =
        m_canvas.layout().panels.empty() ? std::nullopt : renderer().nextMatch(m_canvas.view(0));
    if (match) {
        for (Frame& view : editScene().views) {
            view.x = *match;
        }
        m_isZoomed = true;
    }
    return match.has_value();
}

void PlotView::resetView()
{
    if (std::shared_ptr<const Plot> plot = std::exchange(editScene().plot, nullptr)) {
        setPlot(std::move(plot));
        emit viewMoved();
    }
}

void PlotView::followView(const PlotView& other)
{
    if (const std::vector<Frame>& theirs = other.m_canvas.scene().views; !theirs.empty()) {
        for (Frame& view : editScene().views) {
            view.x = theirs.front().x;
        }
        m_isZoomed = other.m_isZoomed;
    }
}

std::vector<PanelZoom> PlotView::zoom() const
{
    std::vector<PanelZoom> zoom;
    for (const Frame& view : m_isZoomed ? m_canvas.scene().views : std::vector<Frame>()) {
        zoom.push_back({view.x.low, view.x.high, std::min(view.y.low, view.y.high), std::max(view.y.low, view.y.high)});
    }
    return zoom;
}

int PlotView::suitableHeight(int width) const
{
    const PlotCanvas::Scene& scene = m_canvas.scene();
    if (scene.plot && m_suitableSize.width() != width) {
        const PlotLayout layout = layOut(*scene.plot, wholeViews(*scene.plot), QSizeF(width, 0), scene.theme);
        m_suitableSize = layout.size.toSize();
        m_hasNamedRows = scene.plot->colour || (!layout.panels.empty() && layout.panels.front().frame.isSideways);
    }
    return scene.plot ? m_suitableSize.height() : 0;
}

int PlotView::leastHeight(int width) const
{
    const int suitable = suitableHeight(width);
    const std::shared_ptr<const Plot>& plot = m_canvas.scene().plot;
    return !plot || plot->panels.empty() || m_hasNamedRows ? suitable : renderer().leastHeight(*plot, suitable);
}

PlotCanvas::Scene& PlotView::editScene()
{
    update();
    return m_canvas.editScene();
}

void PlotView::updateTheme()
{
    editScene().theme = Theme::forScreen(palette(), std::max(11, fontInfo().pixelSize() * 12 / 13));
    m_suitableSize = {};
}

void PlotView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.drawImage(0, 0, m_canvas.picture(devicePixelRatioF()));
    if (m_canvas.scene().plot) {
        const Theme& theme = m_canvas.scene().theme;
        m_canvas.paintMoment(painter);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(plainPen(theme.ink, 1));
        if (m_hovered) {
            const double radius = m_hovered->isRound ? 100 : 0;
            painter.drawRoundedRect(m_hovered->outline, radius, radius, Qt::RelativeSize);
        }
        paintMarkedBlock(painter);
        QColor tint = colourOf(Role::Accent);
        tint.setAlphaF(0.16F);
        painter.setBrush(tint);
        paintSubject(painter, tint);
        if (m_hoveredPart) {
            painter.fillRect(m_hoveredPart->rect.adjusted(-2, -1, 2, 1), tint);
        }
        renderer().paintFeedback(painter, m_canvas.layout(), theme, m_pointer);
        painter.setPen(theme.quiet);
        painter.drawText(rect().marginsRemoved({24, 0, 24, 0}), Qt::AlignCenter | Qt::TextWordWrap,
                         toQt(capitalised(m_canvas.scene().plot->problem)));
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(colourOf(Role::Accent));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
}

void PlotView::paintMarkedBlock(QPainter& painter) const
{
    constexpr double margin = 3;
    painter.save();
    painter.setPen(plainPen(colourOf(Role::Accent), 2));
    for (std::size_t index = 0; !m_markedBlock.empty() && index < m_canvas.layout().panels.size(); ++index) {
        const PanelView view = m_canvas.view(index);
        if (const std::optional<QRectF> place = renderer().placeOf(view, m_markedBlock);
            place && (m_markedRun == noRun || m_markedRun == view.panel.run)) {
            painter.drawRoundedRect(place->adjusted(-margin, -margin, margin, margin), space::fieldRadius,
                                    space::fieldRadius);
        }
    }
    painter.restore();
}

void PlotView::paintSubject(QPainter& painter, const QColor& tint) const
{
    const bool hasLayers = m_canvas.scene().plot->figure.x == "layer";
    for (std::size_t index = 0; hasLayers && index < m_canvas.layout().panels.size(); ++index) {
        const PanelView view = m_canvas.view(index);
        const std::vector<std::string>& layers = view.panel.x.categories;
        if (const auto found = std::ranges::find(layers, m_subject); found != layers.end()) {
            const auto place = static_cast<double>(found - layers.begin());
            const QRectF band(view.frame.at({place - 0.5, view.frame.y.low}),
                              view.frame.at({place + 0.5, view.frame.y.high}));
            painter.fillRect(band.normalized() & view.frame.rect, tint);
        }
    }
}

void PlotView::resizeEvent(QResizeEvent* /*event*/)
{
    editScene().size = size();
}

void PlotView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        updateTheme();
    }
}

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
