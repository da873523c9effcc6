#include "simulators/ipu/report/step_timeline.h"

#include <fmt/core.h>

namespace accelscope::ipu {
namespace {

enum Category { Forward, Recomputation, Backward, Link, AllReduce, Streaming, Update, Bubble, Imbalance, InputWait };

class TimelineBuilder {
public:
    TimelineBuilder(std::size_t ipus, std::int64_t maxSpans) : m_endsNs(ipus), m_spansLeft(maxSpans)
    {
        m_timeline = {.name = "pipeline",
                      .categories = {{"Forward"},
                                     {"Recomputation"},
                                     {"Backward"},
                                     {"Links"},
                                     {"All-reduce"},
                                     {"Optimiser streaming"},
                                     {"Update"},
                                     {"Bubbles", true},
                                     {"Imbalance", true},
                                     {"Waiting for input", true}},
                      .itemNoun = "micro-batch"};
        for (std::size_t ipu = 0; ipu < ipus; ++ipu) {
            m_timeline.tracks.push_back({fmt::format("IPU {}", ipu), {}});
        }
    }

    /// Whether to draw a pass that starts then.
    bool admits(std::int64_t startNs)
    {
        if (m_spansLeft <= 0 && startNs > m_lastStartNs && !m_timeline.isCut) {
            idleAllUntil(startNs);
            m_timeline.isCut = true;
        }
        m_lastStartNs = startNs;
        return !m_timeline.isCut;
    }

    void add(std::size_t ipu, Category category, std::int64_t lengthNs, std::int64_t item = -1)
    {
        if (lengthNs > 0 && !m_timeline.isCut) {
            m_timeline.tracks[ipu].spans.push_back(
                {m_endsNs[ipu], m_endsNs[ipu] + lengthNs, category, static_cast<std::int32_t>(item)});
            m_endsNs[ipu] += lengthNs;
            --m_spansLeft;
        }
    }

    void addToAll(Category category, std::int64_t lengthNs)
    {
        for (std::size_t ipu = 0; ipu < m_endsNs.size(); ++ipu) {
            add(ipu, category, lengthNs);
        }
    }

    void idleUntil(std::size_t ipu, Category category, std::int64_t timeNs)
    {
        add(ipu, category, timeNs - m_endsNs[ipu]);
    }

    void idleAllUntil(std::int64_t timeNs)
    {
        for (std::size_t ipu = 0; ipu < m_endsNs.size(); ++ipu) {
            idleUntil(ipu, Bubble, timeNs);
        }
    }

    Timeline finish() { return std::move(m_timeline); }

private:
    Timeline m_timeline;
    std::vector<std::int64_t> m_endsNs;
    std::int64_t m_spansLeft;
    std::int64_t m_lastStartNs = 0;
};

} // namespace

Timeline stepTimeline(const System& system, const Plan& plan, const StepTime& step, std::int64_t maxSpans)
{
    const StageModel model(system, plan.design);
    std::vector<PassTimes> onChip;
    std::vector<PassTimes> links;
    for (std::size_t stage = 0; stage + 1 < plan.split.size(); ++stage) {
        const BlockRange range = model.range(plan.split[stage], plan.split[stage + 1]);
        onChip.push_back(range.onChip);
        links.push_back(model.linkTimes(range, stage));
    }

    TimelineBuilder builder(onChip.size(), maxSpans);
    builder.addToAll(InputWait, step.inputWaitNs);
    const auto draw = [&](const Pass& pass) {
        const std::size_t ipu = pass.stage;
        const std::int64_t startNs = step.inputWaitNs + pass.startNs;
        if (!builder.admits(startNs)) {
            return;
        }
        builder.idleUntil(ipu, Bubble, startNs);
        if (pass.isBackward) {
            const std::int64_t redoneNs = plan.design.recomputes ? onChip[ipu].forwardNs : 0;
            builder.add(ipu, Recomputation, redoneNs, pass.microBatch);
            builder.add(ipu, Backward, onChip[ipu].backwardNs - redoneNs, pass.microBatch);
        } else {
            builder.add(ipu, Forward, onChip[ipu].forwardNs, pass.microBatch);
        }
        builder.add(ipu, Link, pass.isBackward ? links[ipu].backwardNs : links[ipu].forwardNs, pass.microBatch);
        builder.idleUntil(ipu, Imbalance, startNs + pass.slotNs);
    };
    builder.idleAllUntil(step.inputWaitNs + simulatePipeline(plan.design, model.times(plan.split), draw).totalNs);
    builder.addToAll(AllReduce, step.allReduceNs);
    builder.addToAll(Streaming, step.streamingNs);
    builder.addToAll(Update, step.updateNs);
    return builder.finish();
}

} // namespace accelscope::ipu
