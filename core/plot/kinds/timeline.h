#pragma once

#include "core/model/details.h"
#include "core/plot/plot.h"

namespace accelscope {

constexpr std::size_t mostLabelledTracks = 10; ///< a timeline of so few gets room for a label on each

/// Its x axis stays in nanoseconds, and the painter picks the unit as the user zooms.
struct TimelinePanel {
    std::shared_ptr<const Timeline> timeline;
    std::vector<Style> categoryStyles;
};

/// Says what a span is of, as in "request 12". The name is empty if it is of nothing.
[[nodiscard]] std::string itemName(const Timeline& timeline, const Span& span);

/// Gives the span that holds the moment, or null. A span holds its start, and not its end.
[[nodiscard]] const Span* spanAt(const Track& track, double ns);

/// Gives half the length of a typical span, in nanoseconds.
[[nodiscard]] double stepOf(const Timeline& timeline);

/// Gives what is written on a span. It has one form throughout a timeline: the item's number, or its name if items have
/// names.
[[nodiscard]] std::string spanLabel(const Timeline& timeline, const Span& span);

/// Gives the time at which the last span ends, in nanoseconds.
[[nodiscard]] double endOf(const Timeline& timeline);

} // namespace accelscope
