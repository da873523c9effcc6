#include "simulators/serving/report/timeline_recorder.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::serving {
namespace {

enum Activity : std::int32_t { Prefill, Decode, Waiting, Stalled, Cached };

void extend(std::vector<Span>& spans, const Span& span)
{
    if (!spans.empty() && spans.back().endNs == span.startNs && spans.back().category == span.category) {
        spans.back().endNs = span.endNs;
    } else {
        spans.push_back(span);
    }
}

} // namespace

TimelineRecorder::TimelineRecorder(const Cluster& cluster, const Requests& requests, std::int64_t first,
                                   std::int64_t count)
    : m_cluster(cluster), m_requests(requests), m_first(std::min(static_cast<std::size_t>(first), requests.size() - 1)),
      m_activities(std::min(static_cast<std::size_t>(count), requests.size() - m_first))
{
}

void TimelineRecorder::add(const Stretch& stretch, const Scheduler& scheduler)
{
    if (m_ended == m_activities.size() || stretch.endNs < m_requests.arrivalNs[m_first]) {
        return;
    }
    bool hasPrefill = false;
    for (const Sequence& sequence : scheduler.running()) {
        if (sequence.granted == 0) {
            continue;
        }
        hasPrefill = hasPrefill || !sequence.isDecoding();
        if (const std::size_t row = static_cast<std::size_t>(sequence.request) - m_first; row < m_activities.size()) {
            extend(m_activities[row], {stretch.startNs, stretch.endNs, sequence.isDecoding() ? Decode : Prefill});
            const std::int64_t cached = sequence.done + sequence.granted * stretch.steps;
            m_ended += cached + 1 == sequence.prompt + m_requests.outputs[sequence.request] ? 1 : 0;
        }
    }
    const std::int64_t blocks = scheduler.limits().blocks - scheduler.freeBlocks();
    m_fills.push_back({stretch.startNs, blocks});
    m_fills.push_back({stretch.endNs, -blocks});
    if (m_cluster.allServers() == 1) {
        extend(m_phases, {stretch.startNs, stretch.endNs, hasPrefill ? Prefill : Decode});
    }
}

void TimelineRecorder::finish(const Outcome& outcome, Details& details, MachineDetails& machine) const
{
    TimelineBuilder timeline(
        {.name = "slots",
         .categories = {{"Prefill"}, {"Decode"}, {"Waiting", true}, {"Stalled or preempted", true}, {"Cache in use"}},
         .itemNoun = "Request"},
        anyTokens);
    timeline.addTracks("Request", static_cast<std::int64_t>(m_first), requestRows());
    timeline.addTracks("Cache", 0, fillRows);
    const std::int64_t originNs = outcome.requests[m_first].sentNs;
    std::int64_t endNs = originNs;
    for (std::size_t row = 0; row < m_activities.size(); ++row) {
        addRequest(timeline, row, outcome.requests[m_first + row], originNs, machine.waits);
        endNs = std::max(endNs, outcome.requests[m_first + row].finishNs);
    }
    std::ranges::stable_sort(machine.waits, {}, &Wait::startNs);
    addFill(timeline, originNs, endNs);
    Timeline& taken = details.timelines.emplace_back(timeline.take());
    taken.isCut = m_activities.size() < m_requests.size();
    for (int row = 0; row < fillRows; ++row) {
        taken.tracks[m_activities.size() + row].name = fmt::format("Cache {}/{}", fillRows - row, fillRows);
    }
    if (!m_phases.empty()) {
        machine.phases = {.categories = {{"Prefill"}, {"Decode"}}, .tracks = {{}}};
        for (const Span& phase : m_phases) {
            if (phase.endNs > originNs) {
                machine.phases.tracks.front().spans.push_back(
                    {std::max<std::int64_t>(phase.startNs - originNs, 0), phase.endNs - originNs, phase.category});
            }
        }
    }
}

void TimelineRecorder::addRequest(TimelineBuilder& timeline, std::size_t row, const Served& served,
                                  std::int64_t originNs, std::vector<Wait>& waits) const
{
    const auto request = static_cast<std::int32_t>(m_first + row);
    std::int64_t ns = served.sentNs;
    for (const Span& span : m_activities[row]) {
        timeline.add(row,
                     {ns - originNs, span.startNs - originNs, ns < served.firstTokenNs ? Waiting : Stalled, request});
        timeline.add(row, {span.startNs - originNs, span.endNs - originNs, span.category, request});
        if (span.startNs > ns && (ns == served.sentNs || span.category == Prefill) && waits.size() < mostWaits) {
            waits.push_back({.startNs = ns - originNs,
                             .lengthNs = span.startNs - ns,
                             .item = request,
                             .size = m_requests.prompts[request]});
        }
        ns = span.endNs;
    }
}

void TimelineRecorder::addFill(TimelineBuilder& timeline, std::int64_t originNs, std::int64_t endNs) const
{
    std::vector<Fill> fills = m_fills;
    std::ranges::stable_sort(fills, {}, &Fill::ns);
    const std::int64_t allBlocks = m_cluster.limits.blocks * static_cast<std::int64_t>(m_cluster.allServers());
    std::vector<std::vector<Span>> rows(fillRows);
    std::int64_t blocks = 0;
    for (std::size_t index = 0; index + 1 < fills.size(); ++index) {
        blocks += fills[index].blocks;
        const Span span{std::max(fills[index].ns, originNs) - originNs, std::min(fills[index + 1].ns, endNs) - originNs,
                        Cached};
        for (int level = 0; span.endNs > span.startNs && blocks * fillRows > level * allBlocks; ++level) {
            extend(rows[fillRows - 1 - level], span);
        }
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const Span& span : rows[row]) {
            timeline.add(m_activities.size() + row, span);
        }
    }
}

} // namespace accelscope::serving
