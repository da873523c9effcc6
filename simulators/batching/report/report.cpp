#include "simulators/batching/report/report.h"

#include "simulators/batching/analysis/percentiles.h"
#include "simulators/batching/hardware/nanoseconds.h"

#include <algorithm>
#include <numeric>

namespace accelscope::batching {
namespace {

double real(std::int64_t count)
{
    return static_cast<double>(count);
}

void addLatencies(Result& result, const std::vector<std::int64_t>& latenciesNs)
{
    static const std::vector<int> shares{0,   10,  25,  50,  100, 150, 200, 250, 300, 350, 400, 450, 500, 550, 600,
                                         650, 700, 750, 800, 850, 900, 925, 950, 970, 980, 990, 995, 999, 1000};
    const std::vector<std::int64_t> values = percentiles(latenciesNs, shares);
    const auto msAt = [&](int share) {
        return real(values[static_cast<std::size_t>(std::ranges::find(shares, share) - shares.begin())]) / nsPerMs;
    };
    const __int128_t sum = std::accumulate(latenciesNs.begin(), latenciesNs.end(), __int128_t{0});
    result.metrics.set("latency_mean_ms", static_cast<double>(sum) / real(std::ssize(latenciesNs)) / nsPerMs);
    result.metrics.set("latency_p50_ms", msAt(500));
    result.metrics.set("latency_p99_ms", msAt(990));
    result.metrics.set("latency_max_ms", msAt(1000));
    Table& table = result.tables.emplace_back(Table("latency", {"quantile", "latency_ms"}));
    for (const int share : shares) {
        table.addRow({share / 1000.0, msAt(share)});
    }
}

void addEnergy(Result& result, const CostModel& costs, const Outcome& outcome)
{
    const EventEnergies& each = costs.energies;
    const double steps = real(outcome.steps);
    const double idleSteps = steps * costs.lanes - real(outcome.usefulSteps + outcome.paddingSteps);
    const double powered = real(outcome.usefulSteps) + (costs.gatesPadding ? 0 : real(outcome.paddingSteps)) +
                           (costs.gatesIdleLanes ? 0 : idleSteps);
    const std::initializer_list<std::pair<const char*, double>> parts{
        {"static", costs.staticPj(real(outcome.endNs))},
        {"compute", powered * each.laneComputePj},
        {"lanes", powered * each.laneOperandPj},
        {"sram", steps * each.stepSramPj},
        {"dram", steps * each.stepDramPj + powered * each.laneDramPj},
        {"weight_loads", real(outcome.passes) * each.loadPj},
        {"state", 2 * real(outcome.splits) * each.statePj}};

    const double completed = real(std::ssize(outcome.latenciesNs));
    Table& table = result.tables.emplace_back(Table("energy", {"component", "energy_pj", "energy_per_request_mj"}));
    double totalPj = 0;
    for (const auto& [component, energyPj] : parts) {
        table.addRow({component, energyPj, energyPj / 1e9 / completed});
        totalPj += energyPj;
    }
    result.metrics.set("requests_per_joule", completed * 1e12 / totalPj);
    result.metrics.set("energy_per_request_mj", totalPj / 1e9 / completed);
    result.metrics.set("energy_pj", totalPj);
    result.metrics.set("power_w", totalPj / pjPerWattNs / real(outcome.endNs));
}

void addLaneTime(Result& result, const CostModel& costs, const Outcome& outcome)
{
    const std::int64_t laneSteps = outcome.steps * costs.lanes;
    const double endNs = real(outcome.endNs);
    const double shareOfStep = real(outcome.busy.computeNs) / endNs / real(laneSteps);
    result.metrics.set("lane_utilization", real(outcome.usefulSteps) / real(laneSteps));
    Table& table = result.tables.emplace_back(Table("lane_time", {"activity", "time_share"}));
    table.addRow({"useful", real(outcome.usefulSteps) * shareOfStep});
    table.addRow({"padding", real(outcome.paddingSteps) * shareOfStep});
    table.addRow({"idle_lanes", real(laneSteps - outcome.usefulSteps - outcome.paddingSteps) * shareOfStep});
    table.addRow({"weight_loads", real(outcome.busy.stallNs) / endNs});
    table.addRow({"state", real(outcome.busy.stateNs) / endNs});
    table.addRow({"no_batch", real(outcome.idleNs()) / endNs});
}

} // namespace

Result report(const CostModel& costs, const Outcome& outcome)
{
    Result result;
    const double seconds = real(outcome.endNs) / nsPerSecond;
    result.metrics.set("completed", outcome.latenciesNs.size());
    result.metrics.set("useful_steps", outcome.usefulSteps);
    result.metrics.set("throughput_rps", real(std::ssize(outcome.latenciesNs)) / seconds);
    addEnergy(result, costs, outcome);
    addLatencies(result, outcome.latenciesNs);
    addLaneTime(result, costs, outcome);
    result.metrics.set("duration_s", seconds);
    result.metrics.set("passes", outcome.passes);
    result.metrics.set("steps_per_pass", real(outcome.steps) / real(outcome.passes));
    result.metrics.set("padding_steps", outcome.paddingSteps);
    result.metrics.set("splits", outcome.splits);
    Table& history = result.tables.emplace_back(Table("history", {"time_s", "waiting", "pass_steps"}));
    for (const Period& period : outcome.periods) {
        history.addRow({real(period.endNs) / nsPerSecond, period.waiting, period.stepsPerPass});
    }
    return result;
}

} // namespace accelscope::batching
