#include "views/plot/plot_canvas.h"

#include "views/plot/arrow_painter.h"
#include "views/plot/primitives.h"

#include <QScopedValueRollback>
#include <qcustomplot.h>

#include <utility>

namespace accelscope {
namespace {

/// Lets a function draw on one of the plot's layers.
class Drawing final : public QCPLayerable {
public:
    Drawing(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> draw)
        : QCPLayerable(plot, layer), m_draw(std::move(draw))
    {
    }

private:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override
    {
        painter->setRenderHint(QPainter::Antialiasing);
    }
    void draw(QCPPainter* painter) override { m_draw(*painter); }

    std::function<void(QPainter&)> m_draw;
};

/// Leaves each panel where PlotLayout put it.
class FixedLayout final : public QCPLayoutInset {
    void updateLayout() override {}
};

void configure(QCPAxis& axis, const Scale& scale, const Ticks& ticks, bool showsLabels, const Theme& theme)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [value, label] : ticks.marks) {
        ticker->addTick(value, label);
    }
    axis.setTicker(ticker);
    axis.setScaleType(QCPAxis::stLinear);
    axis.setRange(std::min(scale.low, scale.high), std::max(scale.low, scale.high));
    axis.setScaleType(scale.isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setRangeReversed(scale.low > scale.high);
    axis.setNumberFormat("g"); // or a label such as "conv1e2" would be set as a power of ten
    axis.setSubTicks(false);
    axis.setTickLabels(showsLabels);
    axis.setTickLabelRotation(ticks.rotation);
    axis.setTickLabelFont(theme.font);
    axis.setTickLabelColor(theme.isPaper ? theme.ink : theme.faded(theme.ink, 0.25));
    axis.setTickLength(0, qRound(2 * theme.unit));
    axis.setTickLabelPadding(qRound(1.6 * theme.unit));
    const QPen pen(theme.isPaper ? theme.ink : theme.faded(theme.ink, 0.75), theme.isPaper ? 0.5 * theme.unit : 1);
    axis.setBasePen(pen);
    axis.setTickPen(pen);
    axis.grid()->setPen(plainPen(theme.grid, theme.isPaper ? 0.4 * theme.unit : 1));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

QColor inkOf(const PlacedText& text, const Theme& theme)
{
    if (text.style) {
        return between(theme.colour(*text.style), theme.ink, 0.25); // A pale hue makes poor letters.
    }
    const bool isTitle =
        text.role == TextRole::XTitle || text.role == TextRole::YTitle || text.role == TextRole::ColourTitle;
    return text.role == TextRole::Footnote || (isTitle && !theme.isPaper) ? theme.quiet : theme.ink;
}

void write(QPainter& painter, const PlacedText& text, const Theme& theme)
{
    painter.save();
    painter.setFont(text.role == TextRole::Footnote ? theme.smallFont : theme.font);
    painter.setPen(inkOf(text, theme));
    QRectF rect = text.rect;
    if (text.isTurned) {
        painter.translate(rect.bottomLeft());
        painter.rotate(-90);
        rect = {{}, rect.size().transposed()};
    }
    painter.drawText(rect, static_cast<int>(text.alignment) | Qt::TextDontClip, text.text);
    painter.restore();
}

void paintColourBar(QPainter& painter, const Plot& plot, const PlotLayout& layout, const Theme& theme)
{
    constexpr int slices = 48;
    const QRectF& bar = layout.colourBar;
    for (int slice = 0; slice < slices; ++slice) {
        // Each reaches to the top, so that no viewer shows seams between them.
        painter.fillRect(bar.adjusted(0, 0, 0, -bar.height() * slice / slices),
                         heatColour(plot, (slice + 0.5) / slices));
    }
    painter.setFont(theme.font);
    painter.setPen(plainPen(theme.ink, 0.5 * theme.unit));
    for (const auto& [value, label] : layout.colourTicks.marks) {
        const double y = bar.bottom() - Scale::of(*plot.colour, 0, 0).fraction(value) * bar.height();
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 2 * theme.unit, y));
        painter.drawText(QRectF(bar.right() + 3.5 * theme.unit, y - theme.lineHeight / 2, layout.colourTicks.depth,
                                theme.lineHeight),
                         Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, label);
    }
}

} // namespace

class PlotCanvas::Engine final : public QCustomPlot {
public:
    explicit Engine(const PlotCanvas& canvas) : m_canvas(canvas), m_panels(new FixedLayout)
    {
        plotLayout()->clear();
        plotLayout()->addElement(0, 0, m_panels);
        setPlottingHint(QCP::phCacheLabels, false);
        new Drawing(this, "main", [this](QPainter& painter) {
            if (m_isAsked) { // a new QCustomPlot also paints itself once, into its own buffer
                paintScene(painter);
            }
        });
    }

    void paint(QCPPainter& painter)
    {
        arrange();
        const QScopedValueRollback asked(m_isAsked, true);
        const QSize size = m_canvas.layout().size.toSize();
        toPainter(&painter, size.width(), size.height());
    }

private:
    void arrange()
    {
        const Scene& scene = m_canvas.m_scene;
        const std::vector<PlacedPanel>& panels = m_canvas.layout().panels;
        const PanelRenderer::Features features = scene.plot ? scene.renderer->features() : PanelRenderer::Features();
        const int count = features.hasAxes ? static_cast<int>(panels.size()) : 0;
        setBackground(scene.theme.background);
        while (m_panels->elementCount() > count) {
            m_panels->removeAt(count);
        }
        while (m_panels->elementCount() < count) {
            m_panels->addElement(new QCPAxisRect(this), QRectF());
        }
        for (int index = 0; index < count; ++index) {
            const PlacedPanel& placed = panels[static_cast<std::size_t>(index)];
            const Panel& panel = scene.plot->panels[static_cast<std::size_t>(index)];
            auto& rect = *static_cast<QCPAxisRect*>(m_panels->elementAt(index));
            rect.setAutoMargins(QCP::msNone);
            rect.setMargins({});
            rect.setOuterRect(placed.frame.rect.toRect());
            // Not rect.axes(), which come in hash order: the order of drawing decides an export's bytes.
            for (QCPAxis* axis : {rect.axis(QCPAxis::atBottom), rect.axis(QCPAxis::atLeft)}) {
                axis->setLayer("axes");
                axis->grid()->setLayer("grid");
            }
            const Frame& frame = placed.frame;
            configure(*rect.axis(QCPAxis::atBottom), frame.bottomScale(), placed.bottom, placed.showsBottom,
                      scene.theme);
            configure(*rect.axis(QCPAxis::atLeft), frame.leftScale(), placed.left, placed.showsLeft, scene.theme);
            rect.axis(frame.isSideways ? QCPAxis::atLeft : QCPAxis::atBottom)
                ->grid()
                ->setVisible(panel.x.categories.empty() && features.hasXGrid);
            rect.axis(frame.isSideways ? QCPAxis::atBottom : QCPAxis::atLeft)
                ->grid()
                ->setVisible(panel.y.categories.empty());
        }
    }

    void paintScene(QPainter& painter)
    {
        const Scene& scene = m_canvas.m_scene;
        const PlotLayout& layout = m_canvas.layout();
        for (std::size_t index = 0; index < layout.panels.size(); ++index) {
            scene.renderer->paint(painter, m_canvas.view(index));
            paintArrows(painter, m_canvas.view(index), index);
        }
        if (!layout.colourBar.isEmpty()) {
            paintColourBar(painter, *scene.plot, layout, scene.theme);
        }
        for (const PlacedLegendEntry& entry : layout.legend) {
            drawLegendIcon(painter, scene.theme, entry.icon, scene.plot->legend[entry.entry]);
        }
        for (const PlacedText& text : layout.texts) {
            write(painter, text, scene.theme);
        }
    }

    const PlotCanvas& m_canvas;
    FixedLayout* m_panels;
    bool m_isAsked = false;
};

PlotCanvas::PlotCanvas() : m_engine(std::make_unique<Engine>(*this)) {}

PlotCanvas::~PlotCanvas() = default;

PlotCanvas::Scene& PlotCanvas::editScene()
{
    m_layout.reset();
    m_isPictureCurrent = false;
    return m_scene;
}

void PlotCanvas::setSelected(std::vector<bool> selected)
{
    m_scene.selected = std::move(selected);
    m_isPictureCurrent = false;
}

void PlotCanvas::setMoment(std::optional<double> ns)
{
    m_isPictureCurrent = m_isPictureCurrent && ns.has_value() == m_scene.momentNs.has_value();
    m_scene.momentNs = ns;
}

const PlotLayout& PlotCanvas::layout() const
{
    if (!m_layout) {
        m_layout = m_scene.plot && !m_scene.size.isEmpty()
                       ? layOut(*m_scene.plot, m_scene.views, m_scene.size, m_scene.theme)
                       : PlotLayout{.size = m_scene.size};
    }
    return *m_layout;
}

PanelView PlotCanvas::view(std::size_t panel) const
{
    const std::optional<double> moment = m_scene.momentNs ? m_scene.momentNs : m_scene.plot->focus.momentNs;
    return {*m_scene.plot,
            m_scene.plot->panels[panel],
            layout().panels[panel].frame,
            m_scene.theme,
            m_scene.selected,
            m_scene.search,
            m_scene.plot->durationNs > 0 ? moment : std::nullopt};
}

const QImage& PlotCanvas::picture(double pixelRatio)
{
    if (m_picture.size() != m_scene.size * pixelRatio || m_picture.devicePixelRatio() != pixelRatio) {
        m_picture = QImage(m_scene.size * pixelRatio, QImage::Format_RGB32);
        m_picture.setDevicePixelRatio(pixelRatio);
        m_isPictureCurrent = false;
    }
    if (!std::exchange(m_isPictureCurrent, true) && !m_picture.isNull()) {
        QCPPainter painter(&m_picture);
        m_engine->paint(painter);
    }
    return m_picture;
}

void PlotCanvas::paintMoment(QPainter& painter) const
{
    for (std::size_t index = 0; index < layout().panels.size(); ++index) {
        if (const PanelView panel = view(index); panel.momentNs) {
            painter.save();
            painter.setRenderHint(QPainter::Antialiasing);
            m_scene.renderer->paintMoment(painter, panel, *panel.momentNs);
            painter.restore();
        }
    }
}

void PlotCanvas::paintOn(QPaintDevice& device, const std::vector<PlacedPlot>& plots, const Theme& theme, double scale)
{
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching);
    painter.scale(scale, scale);
    for (const PlacedPlot& placed : plots) {
        PlotCanvas canvas;
        canvas.m_scene = {.plot = placed.plot, .renderer = makeRenderer(placed.plot->figure.kind), .theme = theme};
        canvas.m_layout = placed.layout;
        canvas.m_engine->setAntialiasedElements(QCP::aeAll);
        painter.translate(placed.corner);
        canvas.m_engine->paint(painter);
        canvas.paintMoment(painter);
        painter.translate(-placed.corner);
    }
}

} // namespace accelscope
