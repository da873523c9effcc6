#include "views/kinds/timeline_painter.h"

#include "core/base/text.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QImage>

#include <algorithm>
#include <array>
#include <utility>

namespace accelscope {
namespace {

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

class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const PanelView& view)
        : m_painter(painter), m_view(view), m_timeline(*view.panel.as<TimelinePanel>().timeline),
          m_search(m_timeline, view.search), m_withItems(m_timeline.categories.size())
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
                m_withItems[static_cast<std::size_t>(span.category)] += span.item >= 0 ? (end - first) / ratio : 0;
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
                m_withItems[static_cast<std::size_t>(span.category)] += span.item >= 0 ? rect.width() : 0;
                remember(span, rect);
            });
            fill(pending, pendingColour);
        }
    }

    /// A few stray labels look like a fault, so a category's spans are labelled only if that covers most of their
    /// width.
    void writeNames()
    {
        std::vector<double> fitting(m_timeline.categories.size());
        std::vector<QString> labels;
        const LabelPlacer ruler(m_painter, m_view.theme, {});
        for (const auto& [span, rect] : m_roomy) {
            const QString label = toQt(spanLabel(m_timeline, *span));
            labels.push_back(ruler.sizeOf(label).width() <= rect.width() ? label : QString());
            fitting[static_cast<std::size_t>(span->category)] += labels.back().isEmpty() ? 0 : rect.width();
        }
        // Named items, such as kernels, differ widely in time, so there each that has room is labelled.
        const double needed = m_timeline.itemNames.empty() ? 0.7 : 0;
        m_painter.setFont(m_view.theme.smallFont);
        for (std::size_t at = 0; at < labels.size(); ++at) {
            const auto category = static_cast<std::size_t>(m_roomy[at].first->category);
            if (!labels[at].isEmpty() && fitting[category] >= needed * m_withItems[category]) {
                m_painter.setPen(inkOn(QColor::fromRgb(colourOf(*m_roomy[at].first))));
                m_painter.drawText(m_roomy[at].second, Qt::AlignCenter | Qt::TextDontClip, labels[at]);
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

    /// Tracks differ by a pixel once they are rounded, so all are judged by their exact height, and labelled alike.
    void remember(const Span& span, const QRectF& rect)
    {
        const double height = std::abs(m_view.frame.up(1) - m_view.frame.up(0));
        if (span.item >= 0 && rect.width() > 0.5 * m_view.theme.lineHeight && height >= 0.9 * m_view.theme.lineHeight &&
            rect.height() > 0.7 * height) {
            m_roomy.emplace_back(&span, rect);
        }
    }

    QPainter& m_painter;
    const PanelView& m_view;
    const Timeline& m_timeline;
    SpanSearch m_search;
    std::vector<double> m_withItems;            ///< by category: the width of the painted spans that are of an item
    std::vector<std::array<QRgb, 2>> m_colours; ///< by category: plain, and faded
    std::vector<std::pair<const Span*, QRectF>> m_roomy;
};

} // namespace

SpanIterator firstEndingAfter(SpanIterator from, SpanIterator end, std::int64_t time, std::ptrdiff_t guess)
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

SpanSearch::SpanSearch(const Timeline& timeline, const QString& search) : m_isOn(!search.trimmed().isEmpty())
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

QRectF trackRect(const Frame& frame, std::size_t track)
{
    const auto place = static_cast<double>(track);
    const QRectF whole(QPointF(frame.rect.left(), frame.up(place - 0.5)),
                       QPointF(frame.rect.right(), frame.up(place + 0.5)));
    return whole & frame.rect;
}

void paintTimeline(QPainter& painter, const PanelView& view)
{
    TimelinePainter timeline(painter, view);
    if (view.theme.isPaper) {
        timeline.paintOnPaper();
    } else {
        timeline.paintOnScreen();
    }
    timeline.writeNames();
}

} // namespace accelscope
