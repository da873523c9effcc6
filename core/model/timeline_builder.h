#pragma once

#include "core/model/details.h"

namespace accelscope {

/// Fills a timeline's tracks, and counts the spans against a cap. The simulator decides where to cut, since only it
/// knows a place at which the picture is still true, such as the end of a layer.
class TimelineBuilder {
public:
    /// `timeline` has its name, categories and any tracks, but no spans.
    TimelineBuilder(Timeline timeline, std::int64_t maxSpans)
        : m_timeline(std::move(timeline)), m_isOpen(m_timeline.tracks.size(), true), m_spansLeft(maxSpans)
    {
    }

    /// Adds tracks named as in "Lane 1".
    void addTracks(const std::string& noun, std::int64_t firstNumber, std::int64_t count)
    {
        for (std::int64_t number = firstNumber; number < firstNumber + count; ++number) {
            m_timeline.tracks.push_back({.name = noun + ' ' + std::to_string(number)});
            m_isOpen.push_back(true);
        }
    }

    /// The span must not start before endNs(track). It is dropped if it has no length, or if the track was cut.
    void add(std::size_t track, const Span& span)
    {
        if (span.endNs > span.startNs && m_isOpen[track]) {
            m_timeline.tracks[track].spans.push_back(span);
            --m_spansLeft;
        }
    }

    void cut(std::size_t track)
    {
        m_isOpen[track] = false;
        m_timeline.isCut = true;
    }
    void cutAll()
    {
        m_isOpen.assign(m_isOpen.size(), false);
        m_timeline.isCut = true;
    }

    [[nodiscard]] bool isCut() const { return m_timeline.isCut; }
    [[nodiscard]] std::int64_t spansLeft() const { return m_spansLeft; }
    [[nodiscard]] const std::vector<Span>& spans(std::size_t track) const { return m_timeline.tracks[track].spans; }
    /// The end of the track's last span, or 0.
    [[nodiscard]] std::int64_t endNs(std::size_t track) const
    {
        return spans(track).empty() ? 0 : spans(track).back().endNs;
    }
    [[nodiscard]] Timeline take() { return std::move(m_timeline); }

private:
    Timeline m_timeline;
    std::vector<bool> m_isOpen;
    std::int64_t m_spansLeft;
};

} // namespace accelscope
