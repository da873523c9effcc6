#include "core/base/readable_units.h"
#include "views/kinds/timeline_painter.h"
#include "views/text.h"

#include <QPainter>

#include <algorithm>
#include <utility>

namespace accelscope {
namespace {

double timeAt(const Frame& frame, QPointF at)
{
    return frame.x.valueAt(std::clamp(frame.fractionsAt(at).x(), 0.0, 1.0));
}

class TimelineRenderer final : public PanelRenderer {
public:
    [[nodiscard]] Features features() const override
    {
        return {.hasAxes = true,
                .hasXGrid = false,
                .keepsXZoom = true,
                .searchPrompt = "Find spans",
                .hint = "Scroll to zoom, drag to pan, Shift+drag to measure, double-click to see all."};
    }

    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& /*theme*/) const override
    {
        return std::nullopt;
    }

    [[nodiscard]] double height(const Plot& plot, double /*width*/, std::size_t rows, const Theme& theme) const override
    {
        const auto tracks = static_cast<double>(plot.panels.front().y.categories.size());
        return std::clamp(tracks * 1.3, 2.6, rows > 2 ? 6.0 : 10.0) * theme.em();
    }

    /// A timeline of many tracks can be squeezed. One of few needs a line for each track's name.
    [[nodiscard]] int leastHeight(const Plot& plot, int suitable) const override
    {
        return plot.panels.front().y.categories.size() <= 4 ? suitable : suitable * 7 / 10;
    }

    [[nodiscard]] bool isWide(const Plot& /*plot*/) const override { return true; }
    void paint(QPainter& painter, const PanelView& view) const override { paintTimeline(painter, view); }
    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        return hitTimeline(view, at);
    }

    Response click(const PanelView& view, const Pointer& pointer) override
    {
        m_measured.reset();
        const std::optional<Hit> found = hit(view, pointer.at);
        return {.report = found ? toQt(found->text).replace('\n', ". ") : QString()};
    }

    Response drag(const PanelView& view, const Pointer& pointer) override
    {
        if (!pointer.keys.testFlag(Qt::ShiftModifier)) {
            return {.move = panned(view.frame, pointer)};
        }
        m_measured = std::minmax({timeAt(view.frame, pointer.pressed), timeAt(view.frame, pointer.at)});
        return {.report = toQt(readableQuantity(m_measured->second - m_measured->first, "ns", 5) + " from " +
                               readableQuantity(m_measured->first, "ns", 7))};
    }

    /// The wheel zooms time, and with Ctrl the tracks.
    [[nodiscard]] std::optional<ViewMove> wheel(const PanelView& view, const Pointer& pointer,
                                                double zoom) const override
    {
        const bool zoomsTracks = pointer.keys.testFlag(Qt::ControlModifier);
        return zoomedAt(view.frame, pointer.at, zoomsTracks ? 1 : zoom, zoomsTracks ? zoom : 1);
    }

    void paintFeedback(QPainter& painter, const PlotLayout& layout, const Theme& theme,
                       const std::optional<Pointer>& pointer) const override
    {
        const std::optional<std::size_t> hovered = pointer ? layout.panelAt(pointer->at) : std::nullopt;
        for (const PlacedPanel& panel : layout.panels) {
            const Frame& frame = panel.frame;
            if (m_measured) {
                painter.drawRect(frame.rect & QRectF(QPointF(frame.across(m_measured->first), frame.rect.top()),
                                                     QPointF(frame.across(m_measured->second), frame.rect.bottom())));
            }
            if (hovered) {
                painter.drawLine(QLineF(pointer->at.x(), frame.rect.top(), pointer->at.x(), frame.rect.bottom()));
            }
        }
        if (hovered) {
            const QString time = toQt(readableQuantity(timeAt(layout.panels[*hovered].frame, pointer->at), "ns", 6));
            QRectF label(0, layout.panels.back().frame.rect.bottom() + 2, theme.widthOf(time) + 8,
                         theme.lineHeight + 4);
            label.moveLeft(std::min(pointer->at.x() - label.width() / 2, layout.size.width() - label.width()));
            painter.fillRect(label, theme.ink);
            painter.setPen(theme.background);
            painter.setFont(theme.font);
            painter.drawText(label, Qt::AlignCenter, time);
        }
    }

    /// A timeline may go on past the part that its figure shows at first.
    [[nodiscard]] std::optional<Scale> xLimits(const Plot& plot) const override
    {
        Scale whole{0, plot.panels.front().x.high};
        for (const Panel& panel : plot.panels) {
            whole.high = std::max(whole.high, endOf(*panel.as<TimelinePanel>().timeline));
        }
        return whole;
    }

    /// After the last match, the search starts over.
    std::optional<Scale> nextMatch(const PanelView& view) override
    {
        if (std::exchange(m_search, view.search) != view.search) {
            m_lastMatch = -1;
        }
        const std::optional<Span> next = findSpan(view.plot, view.search, m_lastMatch);
        if (!next) {
            return std::exchange(m_lastMatch, -1) >= 0 ? nextMatch(view) : std::nullopt;
        }
        m_lastMatch = static_cast<double>(next->startNs);
        const double length = std::max(static_cast<double>(next->endNs - next->startNs), 1.0);
        const double span = std::clamp(view.frame.x.high - view.frame.x.low, 2 * length, 100 * length);
        const double low = std::max(0.0, m_lastMatch + (length - span) / 2);
        return Scale{low, low + span};
    }

private:
    std::optional<std::pair<double, double>> m_measured;
    QString m_search;
    double m_lastMatch = -1;
};

} // namespace

std::unique_ptr<PanelRenderer> timelineRenderer()
{
    return std::make_unique<TimelineRenderer>();
}

} // namespace accelscope
