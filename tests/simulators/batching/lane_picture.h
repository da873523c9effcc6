#pragma once

#include "core/model/result.h"

#include <QStringList>

namespace accelscope::testing {

constexpr std::int64_t ms = 1'000'000;

/// Lanes apart by "|", one character a millisecond: a request's letter, or "=" for a weight load, "-" for padding, "s"
/// for state and "." for idle.
[[nodiscard]] inline QString pictureOf(const Result& result)
{
    QStringList lanes;
    for (const Track& track : result.details.timelines.at(0).tracks) {
        std::string lane;
        for (const Span& span : track.spans) {
            lane.resize(static_cast<std::size_t>(span.startNs / ms), '.');
            const char letter = span.item >= 0 ? static_cast<char>('A' + span.item) : " -=s"[span.category];
            lane.resize(static_cast<std::size_t>(span.endNs / ms), letter);
        }
        lanes.append(QString::fromStdString(lane));
    }
    return lanes.join('|');
}

} // namespace accelscope::testing
