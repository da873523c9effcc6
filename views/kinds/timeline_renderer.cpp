#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/kinds/timeline.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QImage>

#include <algorithm>
#include <array>
#include <utility>

namespace accelscope {
namespace {

using SpanIterator = std::vector<Span>::const_iterator;

/// The first span from `from` on that ends after `time`. The search spreads out from `guess` spans further on.
SpanIterator firstEndingAfter(SpanIterator from, SpanIterator end, std::int64_t time, std::ptrdiff_t guess = 0)
{
    const auto isOver = [time](const Span& span) { return span.endNs <= time; };
    if (constexpr std::ptrdiff_t near = 6; guess < near && end - from >= near) {
        // Counting has no branch to mispredict.
        if (const std::ptrdiff_t over = std::count_if(from, from + near, isOver); over < near) {
            return from + over;
        }
    }
    auto low = from + std::min(guess, end - from);
    auto high = low;
    for (std::ptrdiff_t stride = 1; low != from && !isOver(low[-1]); stride *= 2) {
        high = low - 1;
        low -= std::min(stride, low - from);
    }
    for (std::ptrdiff_t stride = 1; high != end && isOver(*high); stride *= 2) {
        low = high + 1;
        high += std::min(stride, end - high);
    }
    return std::partition_point(low, high, isOver);
}

/// Matches a category's name, an item's name or an item's number.
class SpanSearch {
public:
    SpanSearch(const Timeline& timeline, const QString& search) : m_isOn(!search.trimmed().isEmpty())
    {
        const QString wanted = search.trimmed();
        for (std::size_t index = 0; m_isOn && index < timeline.categories.size(); ++index) {
            m_categories.push_back(toQt(timeline.categories[index].name).contains(wanted, Qt::CaseInsensitive));
        }
        for (std::size_t index = 0; m_isOn && index < timeline.itemNames.size(); ++index) {
            m_items.push_back(toQt(timeline.itemNames[index]).contains(wanted, Qt::CaseInsensitive));
        }
        m_number = parseInteger(QString(wanted).remove(toQt(timeline.itemNoun), Qt::CaseInsensitive).toStdString());
    }

    [[nodiscard]] bool matches(const Span& span) const
    {
        const auto item = static_cast<std::size_t>(span.item);
        return !m_isOn || m_categories[static_cast<std::size_t>(span.category)] ||
               (item < m_items.size() ? m_items[item] : m_number == span.item);
    }

private:
    bool m_isOn;
    std::vector<bool> m_categories;
    std::vector<bool> m_items;
    std::optional<std::int64_t> m_number;
};

/// Cuts a stretch of time into columns. A column shows the span at its middle, so a crowd of short spans appears in its
/// true proportions.
class Columns {
public:
    Columns(const Scale& scale, int count)
    {
        const double nsPerColumn = (scale.high - scale.low) / count;
        for (int column = 0; column < count; ++column) {
            m_middles.push_back(
                static_cast<std::int64_t>(std::clamp(scale.low + (column + 0.5) * nsPerColumn, -1.0, 9e18)));
        }
    }

    /// Calls visit(first, end, span) for each stretch of columns that one span covers.
    template <typename Visit>
    void sample(const Track& track, const Visit& visit) const
    {
        constexpr std::ptrdiff_t fetchedAhead = 16; // columns
        const auto end = track.spans.end();
        auto span = track.spans.begin();
        std::ptrdiff_t stride = 0;
        for (auto column = m_middles.begin(); column != m_middles.end();) {
            const auto found = firstEndingAfter(span, end, *column, stride);
            if (found == end) {
                return;
            }
            stride = found - std::exchange(span, found);
            __builtin_prefetch(&span[std::min(fetchedAhead * stride, end - span - 1)]);
            const bool isCovered = span->startNs <= *column;
            const std::int64_t change = isCovered ? span->endNs : span->startNs;
            auto next = column + 1;
            if (next != m_middles.end() && *next < change) {
                next = std::lower_bound(next, m_middles.end(), change);
            }
            if (isCovered) {
                visit(static_cast<int>(column - m_middles.begin()), static_cast<int>(next - m_middles.begin()), *span);
            }
            column = next;
        }
    }

private:
    std::vector<std::int64_t> m_middles;
};

QRectF trackRect(const Frame& frame, std::size_t track)
{
    const auto place = static_cast<double>(track);
    const QRectF whole(QPointF(frame.rect.left(), frame.up(place - 0.5)),
                       QPointF(frame.rect.right(), frame.up(place + 0.5)));
    return whole & frame.rect;
}

/// The cost of painting grows with the pixels, and hardly with the spans. Spans that do not match the search fade.
class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const PanelView& view)
        : m_painter(painter), m_view(view), m_timeline(*view.panel.as<TimelinePanel>().timeline),
          m_search(m_timeline, view.search)
    {
        for (std::size_t index = 0; index < m_timeline.categories.size(); ++index) {
            const QColor colour = categoryColour(view.theme, view.panel.as<TimelinePanel>().categoryStyles[index],
                                                 m_timeline.categories[index].isWaste);
            m_colours.push_back({colour.rgb(), view.theme.faded(colour, 0.88).rgb()});
        }
    }

    /// Writes straight into the painter's RGB32 image, which is far faster than a call to the painter for each span.
    void paintOnScreen()
    {
        auto& image = dynamic_cast<QImage&>(*m_painter.device());
        const double ratio = image.devicePixelRatio();
        const QRectF& rect = m_view.frame.rect;
        const QRect whole((rect.topLeft() * ratio).toPoint(), (rect.size() * ratio).toSize());
        const QRect shown = whole & image.rect();
        if (shown.isEmpty()) {
            return;
        }
        const Columns columns(m_view.frame.x, whole.width());
        std::vector<QRgb> row;
        for (std::size_t track = 0; track < m_timeline.tracks.size(); ++track) {
            const QRectF band = trackRect(m_view.frame, track);
            const int top = std::max(shown.top(), whole.top() + qRound((band.top() - rect.top()) * ratio));
            int bottom = std::min(shown.bottom() + 1, whole.top() + qRound((band.bottom() - rect.top()) * ratio));
            bottom -= bottom - top >= 4 ? 1 + (bottom - top) / 8 : 0;
            if (band.isEmpty() || bottom <= top) {
                continue;
            }
            row.assign(static_cast<std::size_t>(whole.width()), m_view.theme.background.rgb());
            columns.sample(m_timeline.tracks[track], [&](int first, int end, const Span& span) {
                const bool standsApart = end - first > 5 && span.item >= 0;
                std::fill(row.begin() + first, row.begin() + end - (standsApart ? 1 : 0), colourOf(span));
                if (standsApart) {
                    remember(span,
                             {rect.left() + first / ratio, band.top(), (end - first) / ratio, (bottom - top) / ratio});
                }
            });
            for (int line = top; line < bottom; ++line) {
                std::copy_n(row.begin() + shown.left() - whole.left(), shown.width(),
                            reinterpret_cast<QRgb*>(image.scanLine(line)) + shown.left());
            }
        }
    }

    void paintOnPaper()
    {
        const double step = m_view.theme.unit / 4;
        const Columns columns(m_view.frame.x, std::max(1, static_cast<int>(m_view.frame.rect.width() / step)));
        for (std::size_t track = 0; track < m_timeline.tracks.size(); ++track) {
            QRectF band = trackRect(m_view.frame, track);
            // Thin tracks overlap a little, so that no viewer shows seams between them.
            const bool isThin = band.height() < 2.5 * m_view.theme.unit;
            band = band.adjusted(0, 0, 0, band.height() * (isThin ? 0.3 : -0.14)) & m_view.frame.rect;
            QRectF pending;
            QRgb pendingColour = 0;
            columns.sample(m_timeline.tracks[track], [&](int first, int end, const Span& span) {
                const QRectF rect(band.left() + first * step, band.top(),
                                  (end - first - (end - first > 8 && span.item >= 0 ? 1 : 0)) * step, band.height());
                if (colourOf(span) != pendingColour || rect.left() - pending.right() > step / 2) {
                    fill(std::exchange(pending, {}), std::exchange(pendingColour, colourOf(span)));
                }
                pending |= rect;
                remember(span, rect);
            });
            fill(pending, pendingColour);
        }
    }

    void writeNames()
    {
        for (const auto& [span, rect] : m_roomy) {
            LabelPlacer placer(m_painter, m_view.theme, rect);
            const QColor ink = inkOn(QColor::fromRgb(colourOf(*span)));
            if (!placer.write(toQt(itemName(m_timeline, *span)), {rect.center()}, ink) &&
                m_timeline.itemNames.empty()) {
                placer.write(QString::number(span->item), {rect.center()}, ink);
            }
        }
    }

private:
    void fill(const QRectF& rect, QRgb colour)
    {
        if (!rect.isEmpty()) {
            m_painter.fillRect(rect, QColor::fromRgb(colour));
        }
    }

    [[nodiscard]] QRgb colourOf(const Span& span) const
    {
        return m_colours[static_cast<std::size_t>(span.category)][m_search.matches(span) ? 0 : 1];
    }

    void remember(const Span& span, const QRectF& rect)
    {
        if (span.item >= 0 && rect.width() > 0.6 * m_view.theme.lineHeight &&
            rect.height() >= 0.8 * m_view.theme.lineHeight) {
            m_roomy.emplace_back(&span, rect);
        }
    }

    QPainter& m_painter;
    const PanelView& m_view;
    const Timeline& m_timeline;
    SpanSearch m_search;
    std::vector<std::array<QRgb, 2>> m_colours; ///< by category: plain, and faded
    std::vector<std::pair<const Span*, QRectF>> m_roomy;
};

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
        const auto tracks = static_cast<double>(plot.panels.front().y.categories.size());
        return std::clamp(tracks * 1.3, 2.6, rows > 2 ? 6.0 : 10.0) * theme.em();
    }

    /// A timeline of many tracks can be squeezed. One of few needs a line for each track's name.
    [[nodiscard]] int leastHeight(const Plot& plot, int suitable) const override
    {
        return plot.panels.front().y.categories.size() <= 4 ? suitable : suitable * 7 / 10;
    }

    [[nodiscard]] bool isWide(const Plot& /*plot*/) const override { return true; }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        TimelinePainter timeline(painter, view);
        if (view.theme.isPaper) {
            timeline.paintOnPaper();
        } else {
            timeline.paintOnScreen();
        }
        timeline.writeNames();
    }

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
