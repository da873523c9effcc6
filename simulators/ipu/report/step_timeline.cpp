#include "core/model/timeline_builder.h"
#include "simulators/ipu/report/report.h"

namespace accelscope::ipu {
namespace {

enum Category { Forward, Recomputation, Backward, Link, AllReduce, Streaming, Update, Bubble, Imbalance, InputWait };

/// Each IPU's spans follow one another without gaps.
class StepRecorder : public TimelineBuilder {
public:
    StepRecorder(std::int64_t ipus, std::int64_t maxSpans)
        : TimelineBuilder({.name = "pipeline",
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
                           .itemNoun = "micro-batch"},
                          maxSpans),
          m_ipus(static_cast<std::size_t>(ipus))
    {
        addTracks("IPU", 0, ipus);
    }

    /// Tells whether to draw a pass that starts then. Past the cap, the next slot cuts the timeline.
    bool admits(std::int64_t startNs)
    {
        if (spansLeft() <= 0 && startNs > m_lastStartNs && !isCut()) {
            idleAllUntil(startNs);
            cutAll();
        }
        m_lastStartNs = startNs;
        return !isCut();
    }

    void append(std::size_t ipu, Category category, std::int64_t lengthNs, std::int64_t item = -1)
    {
        add(ipu, {endNs(ipu), endNs(ipu) + lengthNs, category, static_cast<std::int32_t>(item)});
    }

    void appendToAll(Category category, std::int64_t lengthNs)
    {
        for (std::size_t ipu = 0; ipu < m_ipus; ++ipu) {
            append(ipu, category, lengthNs);
        }
    }

    void idleUntil(std::size_t ipu, Category category, std::int64_t timeNs)
    {
        add(ipu, {endNs(ipu), timeNs, category});
    }

    void idleAllUntil(std::int64_t timeNs)
    {
        for (std::size_t ipu = 0; ipu < m_ipus; ++ipu) {
            idleUntil(ipu, Bubble, timeNs);
        }
    }

private:
    std::size_t m_ipus;
    std::int64_t m_lastStartNs = 0;
};

} // namespace

Timeline stepTimeline(const System& system, const PipelinePlan& plan, const StepTime& step, std::int64_t maxSpans)
{
    const StageModel model(system, plan.design);
    std::vector<PassTimes> onChip;
    std::vector<PassTimes> links;
    for (std::size_t stage = 0; stage + 1 < plan.split.size(); ++stage) {
        const BlockRange range = model.range(plan.split[stage], plan.split[stage + 1]);
        onChip.push_back(range.onChip);
        links.push_back(model.linkTimes(range, stage));
    }

    StepRecorder builder(std::ssize(onChip), maxSpans);
    builder.appendToAll(InputWait, step.inputWaitNs);
    const auto draw = [&](const Pass& pass) {
        const std::size_t ipu = pass.stage;
        const std::int64_t startNs = step.inputWaitNs + pass.startNs;
        if (!builder.admits(startNs)) {
            return;
        }
        builder.idleUntil(ipu, Bubble, startNs);
        if (pass.isBackward) {
            const std::int64_t redoneNs = plan.design.recomputes ? onChip[ipu].forwardNs : 0;
            builder.append(ipu, Recomputation, redoneNs, pass.microBatch);
            builder.append(ipu, Backward, onChip[ipu].backwardNs - redoneNs, pass.microBatch);
        } else {
            builder.append(ipu, Forward, onChip[ipu].forwardNs, pass.microBatch);
        }
        builder.append(ipu, Link, pass.isBackward ? links[ipu].backwardNs : links[ipu].forwardNs, pass.microBatch);
        builder.idleUntil(ipu, Imbalance, startNs + pass.slotNs);
    };
    builder.idleAllUntil(step.inputWaitNs + simulatePipeline(plan.design, model.times(plan.split), draw).totalNs);
    builder.appendToAll(AllReduce, step.allReduceNs);
    builder.appendToAll(Streaming, step.streamingNs);
    builder.appendToAll(Update, step.updateNs);
    return builder.take();
}

} // namespace accelscope::ipu
