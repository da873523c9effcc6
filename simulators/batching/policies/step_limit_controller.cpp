#include "simulators/batching/policies/step_limit_controller.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

// These shape the controller, not the hardware. They were chosen on trial runs, and results are flat around them.
constexpr double memory = 2048;      ///< arrivals that the moving means cover
constexpr double warmUp = 50;        ///< arrivals before the model is believed in full
constexpr double tailDeviations = 3; ///< a long request, in standard deviations above the mean
constexpr double passesLost = 1.6;   ///< to waiting for a pass to end, and to finishing early in one's last
constexpr double guard = 0.9;        ///< the share of the target that is aimed at
constexpr double lateShare = 0.01;   ///< of requests that may pass the aim
constexpr double gain = 0.004;       ///< the loss of trust for each late request
constexpr double minTrust = 0.7;
constexpr double maxTrust = 1.5;
constexpr double doubt = 2.5; ///< standard errors taken off the measured occupancy
constexpr double maxOccupancy = 0.97;
constexpr double queueShare = 0.25; ///< a pass this short beside the queue's own delay adds little to it
constexpr double negligible = 0.01; ///< a share of time or energy that is not worth more latency
constexpr double highestLimit = 8192;

} // namespace

StepLimitController::StepLimitController(const CostModel& costs, double targetNs)
    : m_lanes(costs.lanes), m_stepNs(static_cast<double>(costs.passPhases(1, 0).computeNs)), m_targetNs(targetNs)
{
    const LayerPhases overhead = costs.passPhases(0, std::int64_t{2} * costs.lanes);
    m_loadSteps = static_cast<double>(overhead.stallNs + overhead.stateNs) / m_stepNs;
    const EventEnergies& each = costs.energies;
    const double stepPj = each.stepSramPj + each.stepDramPj + each.laneComputePj + costs.staticW * m_stepNs * 1000;
    m_ampleSteps = std::max(m_loadSteps, stepPj > 0 ? each.loadPj / stepPj : 0) / negligible;
}

void StepLimitController::observeArrival(std::int64_t arrivalNs, std::int32_t length)
{
    if (m_arrivals > 0) {
        m_meanGapNs += (static_cast<double>(arrivalNs - m_lastArrivalNs) - m_meanGapNs) / m_arrivals;
    }
    m_lastArrivalNs = arrivalNs;
    m_arrivals = std::min(m_arrivals + 1, memory);
    const double steps = length;
    m_meanLength += (steps - m_meanLength) / m_arrivals;
    m_meanSquareLength += (steps * steps - m_meanSquareLength) / m_arrivals;
}

void StepLimitController::observeLatency(std::int64_t latencyNs)
{
    const bool isLate = static_cast<double>(latencyNs) > guard * m_targetNs;
    m_trust = std::clamp(m_trust * (1 + gain * (lateShare - (isLate ? 1 : 0))), minTrust, maxTrust);
}

double StepLimitController::limitWithinTarget(double queueSteps) const
{
    // In steps, a long request takes tail (1 + w / N) + passesLost (w + N), where w is m_loadSteps. That is least at
    // `fastest`; the highest N at which it meets the aim is the larger root of a quadratic.
    const double deviation = std::sqrt(std::max(0.0, m_meanSquareLength - m_meanLength * m_meanLength));
    const double tail = m_meanLength + tailDeviations * deviation + queueSteps;
    const double fastest = std::sqrt(tail * m_loadSteps / passesLost);
    const double aim = m_trust * guard * m_targetNs / m_stepNs;
    const double middle = (aim - tail - passesLost * m_loadSteps) / (2 * passesLost);
    if (middle <= fastest) {
        return fastest;
    }
    const double root = middle + std::sqrt(middle * middle - fastest * fastest);
    const double wanted = std::min(root, std::max(m_ampleSteps, m_meanLength));
    return fastest + (wanted - fastest) * std::min(1.0, m_arrivals / warmUp);
}

double StepLimitController::limitThatKeepsUp() const
{
    // Occupancy is the share of the lanes' time that the steps alone take; it must stay below 1 / (1 + w / N). An
    // overestimate would force long passes for nothing, while an underestimate shows as a queue, so it errs low.
    const double measured = m_meanGapNs > 0 ? m_meanLength * m_stepNs / (m_lanes * m_meanGapNs) : 0;
    const double occupancy = std::clamp(measured * (1 - doubt / std::sqrt(m_arrivals)), 0.0, maxOccupancy);
    return m_loadSteps * occupancy / (1 - occupancy);
}

std::int64_t StepLimitController::stepLimit(std::size_t waiting) const
{
    const double queueSteps = std::max(0.0, static_cast<double>(waiting) / m_lanes - 1) * m_meanLength;
    const double limit = std::max({limitWithinTarget(queueSteps), limitThatKeepsUp(), queueShare * queueSteps, 1.0});
    return static_cast<std::int64_t>(std::min(limit, highestLimit));
}

} // namespace accelscope::batching
