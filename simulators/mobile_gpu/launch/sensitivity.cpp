#include "simulators/mobile_gpu/launch/sensitivity.h"

#include "core/base/text.h"

#include <array>
#include <cmath>

namespace accelscope::mobile_gpu {

std::vector<CostScenario> scaledScenarios(const LaunchCosts& costs, double factor)
{
    using Cost = std::int64_t LaunchCosts::*;
    const std::array<std::pair<std::string, std::vector<Cost>>, 4> groups{
        {{"enqueue", {&LaunchCosts::enqueueNs, &LaunchCosts::flushPerKernelNs}},
         {"flush", {&LaunchCosts::flushNs}},
         {"batch", {&LaunchCosts::batchNs}},
         {"all",
          {&LaunchCosts::enqueueNs, &LaunchCosts::flushPerKernelNs, &LaunchCosts::flushNs, &LaunchCosts::batchNs}}}};

    std::vector<CostScenario> scenarios;
    for (const auto& [name, members] : groups) {
        for (const bool isCheaper : {true, false}) {
            CostScenario scenario{name + (isCheaper ? " / " : " x ") + readableNumber(factor), costs};
            for (const Cost member : members) {
                const auto ns = static_cast<double>(costs.*member);
                scenario.costs.*member = std::llround(isCheaper ? ns / factor : ns * factor);
            }
            scenarios.push_back(std::move(scenario));
        }
    }
    return scenarios;
}

Sensitivity studySensitivity(const std::vector<Kernel>& kernels, const LaunchCosts& costs,
                             const std::vector<CostScenario>& others)
{
    Sensitivity result{.lowestBestPeriod = kernels.size()};
    result.outcomes.push_back({"as set", PeriodCurve(Inference(kernels, costs))});
    for (const CostScenario& scenario : others) {
        result.outcomes.push_back({scenario.name, PeriodCurve(Inference(kernels, scenario.costs))});
    }
    for (const Sensitivity::Outcome& outcome : result.outcomes) {
        result.lowestBestPeriod = std::min(result.lowestBestPeriod, outcome.curve.bestPeriod());
        result.highestBestPeriod = std::max(result.highestBestPeriod, outcome.curve.bestPeriod());
    }
    for (std::size_t period = 1; period <= kernels.size(); ++period) {
        double loss = 0;
        for (const Sensitivity::Outcome& outcome : result.outcomes) {
            loss = std::max(loss, outcome.curve.loss(period));
        }
        if (period == 1 || loss <= result.safestLoss) {
            result.safestPeriod = period;
            result.safestLoss = loss;
        }
    }
    return result;
}

} // namespace accelscope::mobile_gpu
