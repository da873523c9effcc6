#include "views/figures/plot_view.h"

#include "core/compare/phrases.h"
#include "core/plot/wording.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QEvent>
#include <QPainter>

#include <utility>

namespace accelscope {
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

} // namespace accelscope
