#include "simulators/batching/policies/step_limit_controller.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

// These shape the controller, not the hardware. They were chosen on other seeds than those that validate it.
constexpr double memory = 2048;      ///< arrivals that the moving means cover
constexpr double warmUp = 50;        ///< arrivals before the model is believed in full
constexpr double tailDeviations = 3; ///< a long request, in standard deviations above the mean
constexpr double passesLost = 1.6;   ///< to waiting for a pass to end, and to finishing early in one's last
constexpr double headroom = 1.75;    ///< over the fastest N: latency is flat there, and bursts drain sooner
constexpr double queueShare = 0.3;   ///< a pass this short beside the queue's own delay adds little to it
constexpr double negligible = 0.01;  ///< a share of time or energy that is not worth more latency
constexpr double highestLimit = 8192;

constexpr double guard = 0.9;      ///< the share of the target that is aimed at
constexpr double lateShare = 0.01; ///< of requests that may pass the aim
constexpr double gain = 0.004;     ///< the loss of trust for each that does
constexpr double minTrust = 0.7;
constexpr double maxTrust = 1.5;

} // namespace

StepLimitController::StepLimitController(const CostModel& costs, double targetNs)
    : m_lanes(costs.lanes), m_stepNs(static_cast<double>(costs.passPhases(1, 0).computeNs)), m_aimNs(guard * targetNs)
{
    const LayerPhases overhead = costs.passPhases(0, std::int64_t{2} * costs.lanes);
    m_loadSteps = static_cast<double>(overhead.stallNs + overhead.stateNs) / m_stepNs;
    const EventEnergies& each = costs.energies;
    const double stepPj = each.stepSramPj + each.stepDramPj + each.laneComputePj + costs.staticPj(m_stepNs);
    m_ampleSteps = std::max(m_loadSteps, stepPj > 0 ? each.loadPj / stepPj : 0) / negligible;
}

void StepLimitController::observeArrival(std::int32_t length)
{
    m_arrivals = std::min(m_arrivals + 1, memory);
    const double steps = length;
    m_meanLength += (steps - m_meanLength) / m_arrivals;
    m_meanSquareLength += (steps * steps - m_meanSquareLength) / m_arrivals;
}

void StepLimitController::observeLatency(std::int64_t latencyNs)
{
    const bool isLate = static_cast<double>(latencyNs) > m_aimNs;
    m_trust = std::clamp(m_trust * (1 + gain * (lateShare - (isLate ? 1 : 0))), minTrust, maxTrust);
}

double StepLimitController::limitWithinTarget(double queueSteps) const
{
    // In steps, a long request takes tail (1 + w / N) + passesLost (w + N), where w is m_loadSteps. That is least at
    // `fastest`; the highest N at which it meets the aim is the larger root of a quadratic.
    const double deviation = std::sqrt(std::max(0.0, m_meanSquareLength - m_meanLength * m_meanLength));
    const double tail = m_meanLength + tailDeviations * deviation + queueSteps;
    const double fastest = std::sqrt(tail * m_loadSteps / passesLost);
    const double lowest = headroom * fastest;
    const double middle = (m_trust * m_aimNs / m_stepNs - tail - passesLost * m_loadSteps) / (2 * passesLost);
    if (middle <= fastest) {
        return lowest;
    }
    const double root = middle + std::sqrt(middle * middle - fastest * fastest);
    const double wanted = std::min(root, std::max(m_ampleSteps, m_meanLength));
    return lowest + std::max(0.0, wanted - lowest) * std::min(1.0, m_arrivals / warmUp);
}

std::int64_t StepLimitController::stepLimit(std::size_t waiting) const
{
    // Shorter passes cannot save a request from a long queue; only throughput can, so N then grows with the queue.
    const double queueSteps = std::max(0.0, static_cast<double>(waiting) / m_lanes - 1) * m_meanLength;
    const double limit = std::max({limitWithinTarget(queueSteps), queueShare * queueSteps, 1.0});
    return static_cast<std::int64_t>(std::min(limit, highestLimit));
}

} // namespace accelscope::batching
