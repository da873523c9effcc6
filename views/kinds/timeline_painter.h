#pragma once

#include "core/plot/kinds/timeline.h"
#include "views/plot/panel_renderer.h"

namespace accelscope {

using SpanIterator = std::vector<Span>::const_iterator;

/// The first span from `from` on that ends after `time`. The search spreads out from `guess` spans further on.
[[nodiscard]] SpanIterator firstEndingAfter(SpanIterator from, SpanIterator end, std::int64_t time,
                                            std::ptrdiff_t guess = 0);

/// Matches a category's name, an item's name or an item's number.
class SpanSearch {
public:
    SpanSearch(const Timeline& timeline, const QString& search);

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

[[nodiscard]] QRectF trackRect(const Frame& frame, std::size_t track);

/// The cost of painting grows with the pixels, and hardly with the spans. Spans that do not match the search fade.
void paintTimeline(QPainter& painter, const PanelView& view);

} // namespace accelscope
