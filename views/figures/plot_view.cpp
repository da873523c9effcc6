#include "views/figures/plot_view.h"

#include "core/base/readable_units.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QMenu>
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

/// A timeline may go on past the part that its figure shows at first.
Scale wholeTime(const Plot& plot)
{
    Scale whole{0, plot.panels.front().x.high};
    for (const Panel& panel : plot.panels) {
        for (const Track& track : panel.timeline->tracks) {
            whole.high = std::max(whole.high, track.spans.empty() ? 0 : static_cast<double>(track.spans.back().endNs));
        }
    }
    return whole;
}

} // namespace

PlotView::PlotView(QWidget* parent) : QWidget(parent)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 110);
    setAttribute(Qt::WA_OpaquePaintEvent);
    updateTheme();
}

void PlotView::setPlot(std::shared_ptr<const Plot> plot)
{
    PlotCanvas::Scene& scene = editScene();
    // An edit keeps the stretch of a timeline that the user is looking at.
    const bool keepsTime = m_isZoomed && isKind("timeline") && plot->figure.kind == "timeline";
    std::vector<Frame> views = wholeViews(*plot);
    for (Frame& view : views) {
        view.x = keepsTime ? scene.views.front().x : view.x;
    }
    scene.plot = std::move(plot);
    scene.views = std::move(views);
    m_isZoomed = keepsTime;
    m_suitableSize = {};
    m_outline = {};
    m_drag = Drag::None;
    setAccessibleName(toQt(scene.plot->figure.title));
}

void PlotView::setSelection(std::vector<bool> selected)
{
    if (selected != m_canvas.scene().selected) {
        m_canvas.setSelected(std::move(selected));
        update();
    }
}

void PlotView::setSearch(const QString& text)
{
    editScene().search = text;
    m_lastMatch = -1;
}

bool PlotView::showNextMatch()
{
    PlotCanvas::Scene& scene = editScene();
    std::optional<Span> next;
    for (std::size_t index = 0; isKind("timeline") && index < scene.plot->panels.size(); ++index) {
        const std::optional<Span> found = findSpan(*scene.plot->panels[index].timeline, scene.search, m_lastMatch);
        next = found && (!next || found->startNs < next->startNs) ? found : next;
    }
    if (!next) {
        return std::exchange(m_lastMatch, -1) >= 0 && showNextMatch();
    }
    m_lastMatch = static_cast<double>(next->startNs);
    const double length = std::max(static_cast<double>(next->endNs - next->startNs), 1.0);
    const double span = std::clamp(scene.views.front().x.high - scene.views.front().x.low, 2 * length, 100 * length);
    for (Frame& view : scene.views) {
        view.x.low = std::max(0.0, m_lastMatch + (length - span) / 2);
        view.x.high = view.x.low + span;
    }
    m_isZoomed = true;
    return true;
}

void PlotView::resetView()
{
    m_isZoomed = false;
    m_measured.reset();
    if (m_canvas.scene().plot) {
        setPlot(m_canvas.scene().plot);
    }
}

int PlotView::suitableHeight(int width) const
{
    const PlotCanvas::Scene& scene = m_canvas.scene();
    if (scene.plot && m_suitableSize.width() != width) {
        m_suitableSize = layOut(*scene.plot, wholeViews(*scene.plot), QSizeF(width, 0), scene.theme).size.toSize();
    }
    return scene.plot ? m_suitableSize.height() : 0;
}

PlotCanvas::Scene& PlotView::editScene()
{
    update();
    return m_canvas.editScene();
}

void PlotView::updateTheme()
{
    editScene().theme = Theme::forScreen(palette(), std::max(11, fontInfo().pixelSize()));
    m_suitableSize = {};
}

void PlotView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.drawImage(0, 0, m_canvas.picture(devicePixelRatioF()));
    if (m_canvas.scene().plot) {
        painter.setRenderHint(QPainter::Antialiasing);
        paintFeedback(painter);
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

bool PlotView::isKind(const char* kind) const
{
    return m_canvas.scene().plot && !m_canvas.scene().views.empty() && m_canvas.scene().plot->figure.kind == kind;
}

std::optional<std::size_t> PlotView::panelAt(QPointF at) const
{
    const std::vector<PlacedPanel>& panels = m_canvas.layout().panels;
    for (std::size_t index = 0; index < panels.size(); ++index) {
        if (panels[index].frame.rect.adjusted(-4, -4, 4, 4).contains(at)) {
            return index;
        }
    }
    return std::nullopt;
}

std::optional<Hit> PlotView::hitAt(QPointF at) const
{
    const std::optional<std::size_t> panel = panelAt(at);
    if (!panel) {
        return std::nullopt;
    }
    if (isKind("timeline") || isKind("diagram")) {
        return (isKind("timeline") ? hitTimeline : hitDiagram)(m_canvas.view(*panel), at);
    }
    return (isKind("heatmap") ? hitHeatMap : hitChart)(m_canvas.view(*panel), at);
}

double PlotView::timeAt(double x) const
{
    const Frame& frame = m_canvas.layout().panels.at(panelAt(m_pressed).value_or(0)).frame;
    return frame.x.valueAt(std::clamp((x - frame.rect.left()) / frame.rect.width(), 0.0, 1.0));
}

void PlotView::moveView(double left, double right, double bottom, double top)
{
    PlotCanvas::Scene& scene = editScene();
    if (!scene.plot || isKind("diagram")) {
        return;
    }
    const std::vector<Frame> whole = wholeViews(*scene.plot);
    const bool isTimeline = isKind("timeline");
    for (std::size_t index = 0; index < scene.views.size(); ++index) {
        const Panel& panel = scene.plot->panels[index];
        moveScale(scene.views[index].x, isTimeline ? wholeTime(*scene.plot) : whole[index].x, left, right,
                  isTimeline || !panel.x.categories.empty());
        moveScale(scene.views[index].y, whole[index].y, bottom, top,
                  !panel.y.categories.empty() || isKind("bar") || isKind("stacked"));
    }
    m_isZoomed = true;
    m_outline = {};
}

void PlotView::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    m_outline = {};
    update();
}

void PlotView::mousePressEvent(QMouseEvent* event)
{
    m_pressed = event->position();
    m_pointer = m_pressed;
    m_hasMoved = false;
    if (event->button() == Qt::RightButton || !panelAt(m_pressed)) {
        m_drag = Drag::None;
    } else if (isKind("timeline")) {
        m_drag = event->modifiers().testFlag(Qt::ShiftModifier) ? Drag::Measure : Drag::Pan;
    } else {
        m_drag = event->button() == Qt::MiddleButton ? Drag::Pan : Drag::Select;
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF last = std::exchange(m_pointer, event->position()).value_or(event->position());
    m_hasMoved = m_hasMoved || (event->position() - m_pressed).manhattanLength() > 4;
    if (m_drag == Drag::Pan) {
        const QSizeF size = m_canvas.layout().panels.front().frame.rect.size();
        const double across = (last.x() - event->position().x()) / size.width();
        const double up = (event->position().y() - last.y()) / size.height();
        moveView(across, 1 + across, up, 1 + up);
        return;
    }
    if (m_drag == Drag::Measure) {
        m_measured = std::minmax({timeAt(m_pressed.x()), timeAt(event->position().x())});
        emit reported(toQt(readableQuantity(m_measured->second - m_measured->first, "ns", 5) + " from " +
                           readableQuantity(m_measured->first, "ns", 7)));
    }
    const std::optional<Hit> hit = m_drag == Drag::None ? hitAt(event->position()) : std::nullopt;
    m_outline = hit ? hit->outline : QRectF();
    QToolTip::showText(event->globalPosition().toPoint(),
                       hit ? "<p style='white-space:pre'>" + tooltipText(hit->text) : QString(), this);
    update();
}

void PlotView::mouseReleaseEvent(QMouseEvent* event)
{
    const Drag drag = std::exchange(m_drag, Drag::None);
    if (drag != Drag::None && !m_hasMoved) {
        click(*event);
    } else if (const std::optional<std::size_t> panel = panelAt(m_pressed); drag == Drag::Select && panel) {
        emit runsPicked(runsWithin(m_canvas.view(*panel), QRectF(m_pressed, event->position()).normalized()),
                        event->modifiers().testFlag(Qt::ControlModifier));
    }
    update();
}

void PlotView::click(const QMouseEvent& event)
{
    const std::optional<Hit> hit = hitAt(event.position());
    if (isKind("timeline")) {
        m_measured.reset();
        emit reported(hit ? toQt(hit->text).replace('\n', ". ") : QString());
    } else if (isKind("diagram") && hit && !hit->edits.empty()) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const DiagramEdit& edit : hit->edits) {
            menu->addAction(buttonText(edit.label), this, [this, edit, run = hit->run] { emit editChosen(edit, run); });
        }
        menu->popup(event.globalPosition().toPoint());
    } else if (!isKind("diagram")) {
        const bool isRun = hit && hit->run != noRun;
        const bool adds = event.modifiers().testFlag(Qt::ControlModifier);
        emit runsPicked(isRun ? std::vector{hit->run} : std::vector<std::size_t>(), adds);
        if (isRun && !adds && (isKind("scatter") || isKind("heatmap"))) {
            emit runOpened(hit->run);
        }
    }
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
    const bool withControl = event->modifiers().testFlag(Qt::ControlModifier);
    const std::optional<std::size_t> panel = panelAt(event->position());
    if (!panel || (!isKind("timeline") && !withControl)) {
        event->ignore(); // the page scrolls
        return;
    }
    const QRectF& rect = m_canvas.layout().panels[*panel].frame.rect;
    const double x = (event->position().x() - rect.left()) / rect.width();
    const double y = (rect.bottom() - event->position().y()) / rect.height();
    const double zoom = std::pow(0.8, event->angleDelta().y() / 120.0);
    const double across = isKind("timeline") && withControl ? 1 : zoom;
    const double up = withControl && !isKind("bar") && !isKind("stacked") ? zoom : 1;
    const double slide = -event->angleDelta().x() / 1200.0;
    moveView(slide + x - x * across, slide + x + (1 - x) * across, y - y * up, y + (1 - y) * up);
}

void PlotView::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return moveView(0.15, 0.85, 0, 1);
    case Qt::Key_Minus:
        return moveView(-0.2, 1.2, 0, 1);
    case Qt::Key_Left:
        return moveView(-0.15, 0.85, 0, 1);
    case Qt::Key_Right:
        return moveView(0.15, 1.15, 0, 1);
    case Qt::Key_Home:
    case Qt::Key_0:
        return resetView();
    default:
        event->ignore();
    }
}

void PlotView::paintFeedback(QPainter& painter) const
{
    const Theme& theme = m_canvas.scene().theme;
    QColor tint = palette().color(QPalette::Highlight);
    tint.setAlphaF(0.2F);
    painter.setPen(plainPen(theme.ink, 1));
    painter.setBrush(Qt::NoBrush);
    const bool isPoint =
        qFuzzyCompare(m_outline.width(), m_outline.height()) && !isKind("diagram") && !isKind("heatmap");
    painter.drawRoundedRect(m_outline, isPoint ? 100 : 0, isPoint ? 100 : 0, Qt::RelativeSize);
    if (m_drag == Drag::Select && m_hasMoved && m_pointer && !isKind("diagram")) {
        painter.fillRect(QRectF(m_pressed, *m_pointer), tint);
    }
    if (!isKind("timeline")) {
        return;
    }
    for (const PlacedPanel& panel : m_canvas.layout().panels) {
        const Frame& frame = panel.frame;
        if (m_measured) {
            const QRectF band(QPointF(frame.across(m_measured->first), frame.rect.top()),
                              QPointF(frame.across(m_measured->second), frame.rect.bottom()));
            painter.fillRect(band & frame.rect, tint);
            painter.drawRect(band & frame.rect);
        }
        if (m_pointer && panelAt(*m_pointer)) {
            painter.drawLine(QLineF(m_pointer->x(), frame.rect.top(), m_pointer->x(), frame.rect.bottom()));
        }
    }
    if (m_pointer && panelAt(*m_pointer)) {
        const QString time = toQt(readableQuantity(timeAt(m_pointer->x()), "ns", 6));
        QRectF label(0, m_canvas.layout().panels.back().frame.rect.bottom() + 2, theme.widthOf(time) + 8,
                     theme.lineHeight + 4);
        label.moveLeft(std::min(m_pointer->x() - label.width() / 2, width() - label.width()));
        painter.fillRect(label, theme.ink);
        painter.setPen(theme.background);
        painter.setFont(theme.font);
        painter.drawText(label, Qt::AlignCenter, time);
    }
}

} // namespace accelscope
