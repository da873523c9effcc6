#include "views/kinds/bar_values.h"
#include "views/kinds/chart_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

constexpr std::size_t mostMarkersOnLine = 40;
constexpr std::size_t mostFullMarkers = 1500;

QPolygonF pathOf(const Frame& frame, const Series& series, double PlotPoint::* height)
{
    QPolygonF path;
    for (const PlotPoint& point : series.points) {
        const QPointF at = frame.at({.x = point.x, .y = std::isnan(point.*height) ? point.y : point.*height});
        if (series.shape == Shape::Steps && !path.empty()) {
            path << QPointF(at.x(), path.back().y());
        }
        if (path.empty() || (at - path.back()).manhattanLength() > 0.5) {
            path << at;
        }
    }
    return path;
}

class ChartPainter {
public:
    ChartPainter(QPainter& painter, const PanelView& view)
        : m_painter(painter), m_view(view), m_chart(view.panel.as<Chart>()), m_frame(view.frame), m_theme(view.theme),
          m_reach(view.frame.rect.adjusted(-1, -1, 1, 1)), m_labels(painter, view.theme, m_reach)
    {
        for (const Series& series : m_chart.series) {
            m_points += series.shape == Shape::Points ? series.points.size() : 0;
        }
    }

    void paint()
    {
        for (const Series& series : m_chart.series) {
            if (m_view.plot.figure.errors == ErrorStyle::Band || series.shape == Shape::Steps) {
                paintBand(series);
            }
        }
        for (const Series& series : m_chart.series) {
            if (series.shape == Shape::Bars) {
                paintBars(series);
            }
        }
        for (const Guide& guide : m_chart.guides) {
            paintGuide(guide);
        }
        for (const Series& series : m_chart.series) {
            if (series.shape != Shape::Bars) {
                paintLine(series);
                paintMarkers(series);
            }
        }
        writeLabels();
    }

private:
    void paintBand(const Series& series)
    {
        if (series.shape == Shape::Bars || series.shape == Shape::Points ||
            std::ranges::all_of(series.points, [](const PlotPoint& point) { return std::isnan(point.low); })) {
            return;
        }
        QPolygonF band = pathOf(m_frame, series, &PlotPoint::low);
        std::ranges::reverse(band);
        band += pathOf(m_frame, series, &PlotPoint::high);
        for (QPointF& corner : band) {
            corner = {std::clamp(corner.x(), m_reach.left(), m_reach.right()),
                      std::clamp(corner.y(), m_reach.top(), m_reach.bottom())};
        }
        QColor tint = m_theme.colour(series.style);
        tint.setAlphaF(0.16F);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(tint);
        m_painter.drawPolygon(band);
    }

    [[nodiscard]] bool standsUpright(const Guide& guide) const { return guide.isVertical != m_frame.isSideways; }

    [[nodiscard]] QLineF lineOf(const Guide& guide) const
    {
        const QRectF& rect = m_frame.rect;
        return standsUpright(guide)
                   ? QLineF(m_frame.across(guide.value), rect.top(), m_frame.across(guide.value), rect.bottom())
                   : QLineF(rect.left(), m_frame.up(guide.value), rect.right(), m_frame.up(guide.value));
    }

    void paintGuide(const Guide& guide)
    {
        QPen pen = plainPen(m_theme.quiet, 0.55 * m_theme.unit);
        pen.setDashPattern({4, 3});
        m_painter.setPen(pen);
        drawClipped(m_painter, QList{lineOf(guide).p1(), lineOf(guide).p2()}, m_reach);
    }

    /// `through` is any place on the whisker's line.
    void paintInterval(const PlotPoint& point, QPointF through, const QColor& colour)
    {
        const auto endAt = [&](double value) {
            return m_frame.isSideways ? QPointF(m_frame.across(value), through.y())
                                      : QPointF(through.x(), m_frame.up(value));
        };
        const QPointF low = endAt(point.low);
        const QPointF high = endAt(point.high);
        const QPointF cap = (m_frame.isSideways ? QPointF(0, 1.3) : QPointF(1.3, 0)) * m_theme.unit;
        if (!std::isnan(point.low) && QLineF(low, high).length() > 2 * m_theme.unit) {
            m_painter.setPen(plainPen(colour, 0.55 * m_theme.unit));
            for (const QLineF& line : {QLineF(low, high), {low - cap, low + cap}, {high - cap, high + cap}}) {
                drawClipped(m_painter, QList{line.p1(), line.p2()}, m_reach);
            }
        }
    }

    void paintBars(const Series& series)
    {
        for (const PlotPoint& point : series.points) {
            const QRectF rect = barRect(m_frame, series, point);
            if (rect.isEmpty()) {
                continue;
            }
            drawBar(m_painter, m_theme, rect, series.style, point.isHollow);
            paintInterval(point, rect.center(), m_theme.ink);
            m_labels.reserve(rect);
            if (m_view.isSelected(point.run)) {
                m_painter.setPen(
                    plainPen(m_theme.ink,
                             std::min(1.3 * m_theme.unit, (m_frame.isSideways ? rect.height() : rect.width()) / 4)));
                m_painter.setBrush(Qt::NoBrush);
                m_painter.drawRect(rect);
            }
        }
    }

    /// Whether the whole series is one selected run, as the rows of its table are.
    [[nodiscard]] bool isOneSelectedRun(const Series& series) const
    {
        return series.points.size() > 1 && series.points.front().run == series.points.back().run &&
               m_view.isSelected(series.points.front().run);
    }

    void paintLine(const Series& series)
    {
        if (series.shape == Shape::Points) {
            return;
        }
        QPen pen = linePen(m_theme, series.style, series.shape);
        pen.setWidthF(pen.widthF() * (isOneSelectedRun(series) && series.style.hue >= 0 ? 2 : 1));
        m_painter.setPen(pen);
        const QPolygonF path = pathOf(m_frame, series, &PlotPoint::y);
        drawClipped(m_painter, path, m_reach);
        for (qsizetype index = 1; index < path.size() && path.size() < 300; ++index) {
            constexpr int probes = 8;
            for (int probe = 0; probe < probes; ++probe) {
                const QPointF at = QLineF(path[index - 1], path[index]).pointAt(static_cast<double>(probe) / probes);
                m_labels.reserve({at, QSizeF(1, 1)});
            }
        }
    }

    /// A crowd is drawn as dots, and only one to a spot.
    void paintCrowd(const Series& series)
    {
        const double size = 1.6 * m_theme.unit;
        const double spot = size * 0.6;
        const auto columns = static_cast<std::size_t>(m_reach.width() / spot) + 1;
        std::vector<bool> isTaken(columns * (static_cast<std::size_t>(m_reach.height() / spot) + 1));
        const QColor colour = m_theme.colour(series.style);
        m_painter.setRenderHint(QPainter::Antialiasing, m_theme.isPaper);
        for (const bool selectedOnes : {false, true}) {
            for (const PlotPoint& point : series.points) {
                if (m_view.isSelected(point.run) != selectedOnes || !m_reach.contains(m_frame.at(point))) {
                    continue;
                }
                const QPointF at = m_frame.at(point);
                const std::size_t place = static_cast<std::size_t>((at.y() - m_reach.top()) / spot) * columns +
                                          static_cast<std::size_t>((at.x() - m_reach.left()) / spot);
                if (!isTaken[place]) {
                    isTaken[place] = true;
                    m_painter.fillRect(QRectF(at.x() - size / 2, at.y() - size / 2, size, size),
                                       selectedOnes ? m_theme.ink : colour);
                }
            }
            isTaken.assign(isTaken.size(), false);
        }
        m_painter.setRenderHint(QPainter::Antialiasing);
    }

    void paintMarkers(const Series& series)
    {
        if (series.shape == Shape::Points && m_points > mostFullMarkers) {
            paintCrowd(series);
            return;
        }
        const bool isLone = series.points.size() == 1 && series.style.hue >= 0;
        if (series.shape != Shape::Points && series.shape != Shape::Line && !isLone) {
            return;
        }
        const std::size_t stride =
            series.shape == Shape::Line && series.points.size() > mostMarkersOnLine ? series.points.size() / 10 : 1;
        const double ring = 3.6 * m_theme.unit;
        for (std::size_t index = 0; index < series.points.size(); ++index) {
            const PlotPoint& point = series.points[index];
            const QPointF at = m_frame.at(point);
            const bool isRinged = m_view.isSelected(point.run) && !isOneSelectedRun(series);
            if (!m_reach.contains(at) || (index % stride != 0 && !isRinged)) {
                continue;
            }
            if (m_view.plot.figure.errors != ErrorStyle::Band) {
                paintInterval(point, at, m_theme.colour(series.style));
            }
            drawMarker(m_painter, m_theme, at, series.style, point.isHollow, m_points > 150 ? 0.7 : 1);
            m_labels.reserve(QRectF(at.x() - ring / 2, at.y() - ring / 2, ring, ring));
            if (isRinged) {
                m_painter.setPen(plainPen(m_theme.ink, 0.8 * m_theme.unit));
                m_painter.setBrush(Qt::NoBrush);
                m_painter.drawEllipse(at, ring, ring);
            }
        }
    }

    void writeGuideLabel(const Guide& guide)
    {
        const QString text = toQt(guide.label);
        const QSizeF half = m_labels.sizeOf(text) / 2 + QSizeF(m_theme.unit, m_theme.unit / 2);
        const QRectF room = m_frame.rect.adjusted(half.width(), half.height(), -half.width(), -half.height());
        const QPointF on = lineOf(guide).p1();
        std::vector<QPointF> centres;
        for (const double along : {0.0, 1.0, 0.25, 0.75, 0.5}) {
            for (const double side : {1.0, -1.0}) {
                centres.push_back(standsUpright(guide)
                                      ? QPointF(on.x() + side * half.width(), room.top() + along * room.height())
                                      : QPointF(room.right() - along * room.width(), on.y() - side * half.height()));
            }
        }
        m_labels.write(text, centres, m_theme.quiet);
    }

    [[nodiscard]] QRectF placeOf(const BarValue& value) const
    {
        const QRectF bar = barRect(m_frame, *value.series, *value.point);
        const double high = value.point->high;
        QRectF label({}, m_labels.sizeOf(value.text));
        label.moveCenter(bar.center());
        if (m_frame.isSideways) {
            label.moveLeft(
                std::min(std::fmax(bar.right(), std::isnan(high) ? high : m_frame.across(high)), m_frame.rect.right()) +
                m_theme.unit);
        } else {
            label.moveBottom(std::max(std::fmin(bar.top(), std::isnan(high) ? high : m_frame.up(high)),
                                      m_frame.rect.top() + label.height() * 0.6) -
                             m_theme.unit / 3);
        }
        return label;
    }

    /// Either every bar of every panel gets its value or none does, since a few stray numbers look like a fault.
    void writeValues()
    {
        const int bars = barsPerCategory(m_view.plot);
        const double thickness =
            (m_frame.at({.x = 1}) - m_frame.at({})).manhattanLength() * (bars > 1 ? barGroupWidth / bars : 1);
        const double needed = m_frame.isSideways ? m_labels.sizeOf({}).height() : widestValue(m_view.plot, m_theme);
        if (thickness < needed * 0.88) {
            return;
        }
        m_painter.setFont(m_theme.smallFont);
        m_painter.setPen(m_theme.ink);
        for (const BarValue& value : barValues(m_view.plot, m_view.panel)) {
            const QRectF label = placeOf(value);
            if (const double place = m_frame.x.fraction(value.point->x); place > 0 && place < 1) {
                if (!m_chart.guides.empty()) { // A line must not strike it through.
                    m_painter.fillRect(
                        label.adjusted(m_theme.unit / 2, m_theme.unit / 2, -m_theme.unit / 2, -m_theme.unit / 2),
                        m_theme.background);
                }
                m_painter.drawText(label, Qt::AlignCenter | Qt::TextDontClip, value.text);
                m_labels.reserve(label);
            }
        }
    }

    void writeLabels()
    {
        constexpr std::size_t mostLabelled = 200;
        std::size_t tried = 0;
        if (m_view.plot.figure.values) {
            writeValues();
        }
        for (const Guide& guide : m_chart.guides) {
            if (!guide.label.empty()) {
                writeGuideLabel(guide);
            }
        }
        for (const Series& series : m_chart.series) {
            for (std::size_t index = 0; index < series.pointLabels.size() && tried < mostLabelled; ++index) {
                const QString text = toQt(series.pointLabels[index]);
                if (text.isEmpty()) {
                    continue;
                }
                ++tried;
                const QSizeF away = m_labels.sizeOf(text) / 2 + QSizeF(2, 2) * m_theme.unit;
                std::vector<QPointF> centres;
                for (const QPointF& side :
                     {QPointF(1, 0), {0, -1}, {0, 1}, {-1, 0}, {1, -0.8}, {1, 0.8}, {-1, -0.8}, {-1, 0.8}}) {
                    centres.push_back(m_frame.at(series.points[index]) +
                                      QPointF(side.x() * away.width(), side.y() * away.height()));
                }
                if (m_reach.contains(m_frame.at(series.points[index]))) {
                    m_labels.write(text, centres, m_theme.ink);
                }
            }
        }
    }

    QPainter& m_painter;
    const PanelView& m_view;
    const Chart& m_chart;
    const Frame& m_frame;
    const Theme& m_theme;
    QRectF m_reach;
    LabelPlacer m_labels;
    std::size_t m_points = 0;
};

} // namespace

void ChartRenderer::paint(QPainter& painter, const PanelView& view) const
{
    ChartPainter(painter, view).paint();
}

} // namespace accelscope
