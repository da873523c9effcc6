#include "core/base/readable_units.h"
#include "views/kinds/timeline_painter.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QPainter>

#include <algorithm>
#include <utility>

namespace accelscope {
namespace {

/// Finds the first span that matches and starts after that time.
std::optional<Span> findSpan(const Plot& plot, const QString& search, double afterNs)
{
    std::optional<Span> first;
    for (const Panel& panel : plot.panels) {
        const Timeline& timeline = *panel.as<TimelinePanel>().timeline;
        const SpanSearch wanted(timeline, search);
        for (const Track& track : timeline.tracks) {
            const auto found = std::ranges::find_if(track.spans, [&](const Span& span) {
                return static_cast<double>(span.startNs) > afterNs && wanted.matches(span);
            });
            if (found != track.spans.end() && (!first || found->startNs < first->startNs)) {
                first = *found;
            }
        }
    }
    return first;
}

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
        const std::size_t tracks = plot.panels.front().y.categories.size();
        if (tracks <= mostLabelledTracks) {
            return std::max(static_cast<double>(tracks) * 1.05, 2.3) * theme.lineHeight;
        }
        return (rows > 2 ? 6 : 10) * theme.em();
    }

    /// A timeline of many tracks can be squeezed. One of few needs a line for each track's name.
    [[nodiscard]] int leastHeight(const Plot& plot, int suitable) const override
    {
        return plot.panels.front().y.categories.size() <= mostLabelledTracks ? suitable : suitable * 7 / 10;
    }

    [[nodiscard]] bool isWide(const Plot& /*plot*/) const override { return true; }

    void paint(QPainter& painter, const PanelView& view) const override { paintTimeline(painter, view); }

    void paintMoment(QPainter& painter, const PanelView& view, double ns) const override
    {
        if (const double share = view.frame.x.fraction(ns); share >= 0 && share <= 1) {
            const double x = view.frame.across(ns);
            const double reach = 1.5 * view.theme.unit;
            painter.setPen(
                plainPen(view.theme.isPaper ? view.theme.ink : colourOf(Role::Accent), 1.2 * view.theme.unit));
            painter.drawLine(QLineF(x, view.frame.rect.top() - reach, x, view.frame.rect.bottom() + reach));
        }
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const Timeline& timeline = *view.panel.as<TimelinePanel>().timeline;
        const Frame& frame = view.frame;
        const double place = std::round(frame.y.valueAt(frame.fractionsAt(at).y()));
        const double time = frame.x.valueAt(frame.fractionsAt(at).x());
        if (place < 0 || place >= static_cast<double>(timeline.tracks.size()) || time < 0 || time > 9e18) {
            return std::nullopt;
        }
        const Track& track = timeline.tracks[static_cast<std::size_t>(place)];
        const auto span = firstEndingAfter(track.spans.begin(), track.spans.end(), static_cast<std::int64_t>(time));
        if (span == track.spans.end() || static_cast<double>(span->startNs) > time) {
            return std::nullopt;
        }
        const auto start = static_cast<double>(span->startNs);
        const auto end = static_cast<double>(span->endNs);
        QRectF outline = trackRect(frame, static_cast<std::size_t>(place));
        outline.setLeft(std::max(frame.across(start), frame.rect.left()));
        outline.setRight(std::min(frame.across(end), frame.rect.right()));
        const std::string item = itemName(timeline, *span);
        return Hit{track.name + ": " + timeline.categories[static_cast<std::size_t>(span->category)].name +
                       (item.empty() ? "" : ", " + item) + "\nFrom " + readableQuantity(start, "ns", 8) + " for " +
                       readableQuantity(end - start, "ns", 6),
                   view.panel.run, outline};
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
