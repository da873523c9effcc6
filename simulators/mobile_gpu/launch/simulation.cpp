#include "simulators/mobile_gpu/launch/simulation.h"

#include "core/model/timeline_builder.h"

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

/// These are in the order of the timeline's categories.
enum class Activity { Kernel, Enqueue, Flush, BatchStart, Copy, Fixed, Wait };

/// The host or the GPU: it does one thing at a time, and keeps its own clock.
class Processor {
public:
    Processor() = default;
    Processor(TimelineBuilder& timeline, std::size_t track, std::size_t maxSpans)
        : m_timeline(&timeline), m_track(track), m_maxSpans(maxSpans)
    {
    }

    [[nodiscard]] std::int64_t nowNs() const { return m_nowNs; }
    void idleUntil(std::int64_t timeNs) { m_nowNs = std::max(m_nowNs, timeNs); }

    void work(Activity activity, std::int64_t durationNs, std::int32_t item = -1)
    {
        if (m_timeline != nullptr && durationNs > 0) {
            record({m_nowNs, m_nowNs + durationNs, static_cast<std::int32_t>(activity), item});
        }
        m_nowNs += durationNs;
    }

private:
    void record(const Span& span)
    {
        if (m_timeline->spans(m_track).size() >= m_maxSpans) {
            m_timeline->cut(m_track);
        }
        m_timeline->add(m_track, span);
    }

    TimelineBuilder* m_timeline = nullptr;
    std::size_t m_track = 0;
    std::size_t m_maxSpans = 0;
    std::int64_t m_nowNs = 0;
};

/// A batch depends only on the host's past and on earlier batches, so events are handled in causal order without a
/// calendar: each flush is followed at once by the GPU's side of it, which may lie in the host's future.
class Pipeline {
public:
    Pipeline(const Inference& inference, Processor& host, Processor& gpu, std::vector<Wait>* waits = nullptr)
        : m_inference(inference), m_costs(inference.costs()), m_host(host), m_gpu(gpu), m_waits(waits)
    {
    }

    Latency run(const FlushSchedule& schedule)
    {
        m_host.work(Activity::Fixed, m_costs.fixedNs);
        m_host.work(Activity::Copy, m_costs.inputCopyNs);
        std::size_t first = 0;
        for (const std::size_t end : schedule.points) {
            launchBatch(first, end);
            if (schedule.blocks || end == m_inference.kernelCount()) {
                waitForGpu();
            }
            first = end;
        }
        m_host.work(Activity::Copy, m_costs.outputCopyNs);

        m_latency.totalNs = m_host.nowNs();
        m_latency.kernelNs = m_inference.profiledNs();
        const std::int64_t usefulNs = std::min(m_inference.profiledNs(), m_inference.elapsedNs().back());
        m_latency.overheadNs = m_latency.totalNs - usefulNs;
        m_latency.slowdownNs = m_inference.elapsedNs().back() - usefulNs;
        m_latency.fixedNs = m_costs.fixedNs;
        m_latency.copyNs = m_costs.inputCopyNs + m_costs.outputCopyNs;
        return m_latency;
    }

private:
    void launchBatch(std::size_t first, std::size_t end)
    {
        const std::int64_t firstQueuedNs = m_host.nowNs() + m_costs.enqueueNs;
        for (std::size_t kernel = first; kernel < end; ++kernel) {
            m_host.work(Activity::Enqueue, m_costs.enqueueNs, static_cast<std::int32_t>(kernel));
        }
        const auto size = static_cast<std::int64_t>(end - first);
        const std::int64_t flushNs = m_costs.flushNs + size * m_costs.flushPerKernelNs;
        m_host.work(Activity::Flush, flushNs);

        const std::int64_t visibleNs = m_host.nowNs() + m_costs.submitNs;
        chargeIdleTime(visibleNs - m_gpu.nowNs(), size * m_costs.enqueueNs, flushNs);
        m_gpu.idleUntil(visibleNs);
        m_gpu.work(Activity::BatchStart, m_costs.batchNs);
        m_latency.batchNs += m_costs.batchNs;
        for (std::size_t kernel = first; kernel < end; ++kernel) {
            if (m_waits != nullptr && m_waits->size() < mostWaits) {
                const std::int64_t queuedNs =
                    firstQueuedNs + static_cast<std::int64_t>(kernel - first) * m_costs.enqueueNs;
                m_waits->push_back({queuedNs, m_host.nowNs() - queuedNs, m_gpu.nowNs() - queuedNs,
                                    static_cast<int>(kernel), m_inference.kernelNs(kernel)});
            }
            m_gpu.work(Activity::Kernel, m_inference.kernelNs(kernel), static_cast<std::int32_t>(kernel));
        }
        const std::int64_t lastStartNs = m_gpu.nowNs() - m_inference.kernelNs(end - 1);
        m_latency.queuedNs += lastStartNs - std::max(firstQueuedNs, m_lastStartNs);
        m_lastStartNs = lastStartNs;
    }

    /// An empty pipeline exposes all that it takes to launch a batch. A running one has paid the submit latency
    /// already, and its gap is shared between queueing and flushing as the host's time was.
    void chargeIdleTime(std::int64_t gapNs, std::int64_t enqueueNs, std::int64_t flushNs)
    {
        if (m_isDrained) {
            m_latency.enqueueNs += enqueueNs;
            m_latency.flushNs += flushNs;
            m_latency.submitNs += m_costs.submitNs;
            m_isDrained = false;
        } else if (gapNs > 0) {
            const auto queueingNs =
                static_cast<std::int64_t>(static_cast<__int128_t>(gapNs) * enqueueNs / (enqueueNs + flushNs));
            m_latency.enqueueNs += queueingNs;
            m_latency.flushNs += gapNs - queueingNs;
        }
    }

    void waitForGpu()
    {
        m_host.work(Activity::Wait, m_gpu.nowNs() + m_costs.waitNs - m_host.nowNs());
        m_latency.waitNs += m_costs.waitNs;
        m_isDrained = true;
    }

    const Inference& m_inference;
    const LaunchCosts m_costs;
    Processor& m_host;
    Processor& m_gpu;
    std::vector<Wait>* m_waits;
    Latency m_latency;
    std::int64_t m_lastStartNs = 0; ///< of the last kernel so far
    bool m_isDrained = true;
};

} // namespace

Latency simulateInference(const Inference& inference, const FlushSchedule& schedule)
{
    Processor host;
    Processor gpu;
    return Pipeline(inference, host, gpu).run(schedule);
}

std::vector<Wait> queueWaits(const Inference& inference, const FlushSchedule& schedule)
{
    Processor host;
    Processor gpu;
    std::vector<Wait> waits;
    Pipeline(inference, host, gpu, &waits).run(schedule);
    return waits;
}

Timeline traceInference(const Inference& inference, const FlushSchedule& schedule, std::size_t maxSpans)
{
    TimelineBuilder timeline(
        {.name = "inference",
         .categories =
             {{"Kernel"}, {"Enqueue"}, {"Flush"}, {"Batch start"}, {"Copy"}, {"Fixed cost", true}, {"Wait", true}},
         .tracks = {{"Host"}, {"GPU"}},
         .itemNoun = "kernel"},
        static_cast<std::int64_t>(maxSpans));
    Processor host(timeline, 0, maxSpans / 2);
    Processor gpu(timeline, 1, maxSpans / 2);
    Pipeline(inference, host, gpu).run(schedule);
    return timeline.take();
}

} // namespace accelscope::mobile_gpu
