#include "simulators/mobile_gpu/launch/flush_plan.h"

#include <algorithm>
#include <limits>

// In the formula of period_model.h, call
//
//     perKernel x i + flush x j - batch x (j - 1) - elapsed[k]
//
// the delay of batch j when it holds kernels k + 1 to i. A schedule of m batches then takes its largest delay, plus
// batch x m, plus terms that no schedule changes. The least largest delay for i kernels in j batches follows from those
// for j - 1 batches. A batch may be left empty at no delay: that is never better than a schedule with one batch fewer,
// and it makes the table rise with i, so that the best k only moves forward.
namespace accelscope::mobile_gpu {
namespace {

using Delays = std::vector<std::int64_t>; ///< by the number of kernels

/// A batch's delay, before the time of the kernels ahead of it is taken off.
std::int64_t arrivalNs(const LaunchCosts& costs, std::int64_t batch, std::size_t end)
{
    return costs.perKernelNs() * static_cast<std::int64_t>(end) + costs.flushNs * batch - costs.batchNs * (batch - 1);
}

void addBatch(const Inference& inference, std::int64_t batch, const Delays& before, Delays& after)
{
    const std::vector<std::int64_t>& elapsed = inference.elapsedNs();
    // With a later start the earlier batches' delay rises and this one's falls, so the best lies where they cross.
    std::size_t crossing = 1;
    for (std::size_t end = 1; end < elapsed.size(); ++end) {
        const std::int64_t arrival = arrivalNs(inference.costs(), batch, end);
        while (crossing < end && before[crossing] < arrival - elapsed[crossing]) {
            ++crossing;
        }
        after[end] = std::min(before[crossing], arrival - elapsed[crossing - 1]);
    }
}

/// No schedule of at least so many batches has a smaller sum of its largest delay and its batch costs.
class LowerBound {
public:
    explicit LowerBound(const Inference& inference) : m_inference(inference)
    {
        for (std::size_t end = 1; end <= inference.kernelCount(); ++end) {
            m_aloneNs = std::max(m_aloneNs, arrivalNs(inference.costs(), 1, end) - inference.elapsedNs()[end - 1]);
        }
    }

    [[nodiscard]] std::int64_t forBatches(std::int64_t batches) const
    {
        const LaunchCosts& costs = m_inference.costs();
        const std::size_t count = m_inference.kernelCount();
        const std::int64_t first = arrivalNs(costs, 1, 1);
        const std::int64_t last = arrivalNs(costs, batches, count) - m_inference.elapsedNs()[count - 1];
        const std::int64_t any = m_aloneNs + (batches - 1) * std::min<std::int64_t>(costs.flushNs - costs.batchNs, 0);
        return std::max({first, last, any}) + costs.batchNs * batches;
    }

private:
    const Inference& m_inference;
    std::int64_t m_aloneNs = 0; ///< the largest delay that a kernel would have alone in the first batch
};

/// Makes each batch as long as the delay allows, which never harms a later one.
FlushSchedule scheduleWithin(const Inference& inference, std::int64_t delayNs)
{
    FlushSchedule schedule;
    std::size_t end = 0;
    for (std::int64_t batch = 1; end < inference.kernelCount(); ++batch) {
        const std::size_t start = end;
        while (end < inference.kernelCount() &&
               arrivalNs(inference.costs(), batch, end + 1) - inference.elapsedNs()[start] <= delayNs) {
            ++end;
        }
        if (end > start) {
            schedule.points.push_back(end);
        }
    }
    return schedule;
}

} // namespace

FlushSchedule planFlushes(const Inference& inference, const std::function<void()>& checkpoint)
{
    constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
    const LaunchCosts& costs = inference.costs();
    const LowerBound bound(inference);
    Delays before(inference.kernelCount() + 1, never);
    Delays after = before;
    std::int64_t bestNs = never;
    std::int64_t bestDelayNs = never;
    const auto mostBatches = static_cast<std::int64_t>(inference.kernelCount());
    for (std::int64_t batches = 1; batches <= mostBatches && bound.forBatches(batches) < bestNs; ++batches) {
        if (checkpoint) {
            checkpoint();
        }
        addBatch(inference, batches, before, after);
        if (const std::int64_t totalNs = after.back() + costs.batchNs * batches; totalNs < bestNs) {
            bestNs = totalNs;
            bestDelayNs = after.back();
        }
        if (costs.flushNs >= costs.batchNs && after == before) {
            break; // later batches arrive later still, so they cannot help either
        }
        std::swap(before, after);
    }
    return scheduleWithin(inference, bestDelayNs);
}

std::optional<FlushSchedule> scheduleOf(const FlushRule& rule, const std::vector<Kernel>& kernels)
{
    FlushSchedule schedule{.blocks = rule.blocks};
    std::int64_t pending = 0;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const Kernel& kernel = kernels[index];
        if (rule.counts == FlushRule::Counts::WorkGroups) {
            if (kernel.workGroups <= 0) {
                return std::nullopt;
            }
            pending += std::min(kernel.workGroups, rule.period);
        } else if (rule.counts == FlushRule::Counts::Kernels || kernel.endsLayer) {
            ++pending;
        }
        if ((rule.period > 0 && pending >= rule.period) || index + 1 == kernels.size()) {
            schedule.points.push_back(index + 1);
            pending = 0;
        }
    }
    return schedule;
}

} // namespace accelscope::mobile_gpu
