#include "simulators/ipu/calibration/cost_fit.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/least_squares.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "simulators/ipu/model/network_source.h"
#include "simulators/ipu/search/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace accelscope::ipu {
namespace {

NetworkSource measuredNetwork(const MeasuredRun& run, const Target& target)
{
    RunSpec own = run.workload.empty() ? target.network.parameters : RunSpec{};
    if (!run.workload.empty()) {
        own.parameters.set("workload", run.workload);
        const auto network = std::ranges::find(builtInNetworks(), run.workload, &BuiltInNetwork::name);
        if (network != builtInNetworks().end() && network->kvLength > 0) {
            own.parameters.set("kv_length", network->kvLength);
        }
    }
    if (run.sequenceLength > 0) {
        own.parameters.set("sequence_length", run.sequenceLength);
    }
    own.parameters.set("weight_bits", run.bits);
    own.parameters.set("activation_bits", run.bits);
    return networkSourceOf(std::move(own));
}

/// A row's step time over the measured one is near `work / efficiency + update x updateMsPerMparam + rest`.
struct Equation {
    double work = 0;
    double update = 0;
    double rest = 0;

    [[nodiscard]] double ratio(const FittedCosts& costs) const
    {
        return work / costs.efficiency + update * costs.updateMsPerMparam + rest;
    }
};

class Row {
public:
    Row(const MeasuredRun& run, const std::string& fileName, const Target& target, RunContext& context)
        : m_run(run), m_hardware(hardwareOf(presetOf(run.chip.empty() ? target.chip : run.chip))),
          m_request{.design = run.design}
    {
        const Design& design = run.design;
        m_hardware.hostGbPerS = std::numeric_limits<double>::infinity(); // a row says nothing of its hosts
        m_network =
            loadProfile(measuredNetwork(run, target), design.isTraining, design.microBatch, m_hardware.array, context);
        if (const std::string fault = infeasibleReason(*m_network, m_request); !fault.empty()) {
            throw InputError::inFile(fileName, run.line, fault);
        }
        if (peakShare() > 1) {
            throw InputError::inFile(fileName, run.line,
                                     fmt::format("a samples_per_s of {} is {} times the peak of {} IPUs on {}. Check "
                                                 "it, and the row's model",
                                                 run.samplesPerS, readableNumber(peakShare(), 2), design.ipus,
                                                 m_network->name));
        }
    }

    [[nodiscard]] double peakShare() const
    {
        return shareOfPeak({*m_network, m_hardware, {}}, m_run.design, m_run.samplesPerS);
    }
    [[nodiscard]] bool overflows() const { return m_overflows; }

    /// The equation is exact at `costs`, under the best split there.
    Equation linearize(const FittedCosts& costs, const RunContext& context)
    {
        std::optional<PipelinePlan> plan = bestPlan({*m_network, m_hardware, costs}, m_request, context);
        if (!plan) {
            m_overflows = true; // but it did run
            m_hardware.memoryBytes = std::numeric_limits<std::int64_t>::max();
            plan = bestPlan({*m_network, m_hardware, costs}, m_request, context);
        }
        const double measuredNs = m_run.design.samplesPerStep() * nsPerSecond / m_run.samplesPerS;
        const auto ratioAt = [&](const FittedCosts& at) {
            const StepTime step = stepTime({*m_network, m_hardware, at}, plan.value().design, plan.value().split);
            return static_cast<double>(step.totalNs()) / measuredNs;
        };
        constexpr double nudge = 0.05;
        const double here = ratioAt(costs);
        const double slower = ratioAt({costs.efficiency / (1 + nudge), costs.updateMsPerMparam});
        Equation equation{.work = (slower - here) / nudge * costs.efficiency,
                          .update =
                              m_run.design.isTraining ? static_cast<double>(m_network->parameters) / measuredNs : 0};
        equation.rest = here - equation.ratio(costs);
        return equation;
    }

private:
    MeasuredRun m_run;
    Hardware m_hardware;
    PlanRequest m_request;
    std::shared_ptr<const NetworkProfile> m_network;
    bool m_overflows = false;
};

/// The two costs can be told apart only if the rows differ in their work for each update. Below this factor between
/// the extremes, the noise of measurement would decide.
bool separatesCosts(const std::vector<Equation>& equations)
{
    constexpr double leastSpread = 1.25;
    const auto updateOverWork = [](const Equation& equation) {
        return equation.work > 0 ? equation.update / equation.work : 0;
    };
    const auto extremes = std::ranges::minmax(equations, {}, updateOverWork);
    return updateOverWork(extremes.max) > leastSpread * updateOverWork(extremes.min);
}

/// The efficiency is positive, and the update cost is not negative. Empty if the rest alone takes too long.
std::optional<FittedCosts> solve(const std::vector<Equation>& equations, double presetUpdate)
{
    NormalEquations<2> sums;
    for (const Equation& equation : equations) {
        sums.addRow({equation.work, equation.update}, 1 - equation.rest);
    }
    const auto [workWork, workUpdate] = sums.gram[0];
    const double updateUpdate = sums.gram[1][1];
    const auto [workTarget, updateTarget] = sums.moment;
    const double fitted = separatesCosts(equations) ? (workWork * updateTarget - workUpdate * workTarget) /
                                                          (workWork * updateUpdate - workUpdate * workUpdate)
                                                    : presetUpdate;
    for (const double update : {std::max(fitted, 0.0), presetUpdate, 0.0}) {
        if (const double left = workTarget - workUpdate * update; left > 0) {
            return FittedCosts{workWork / left, update};
        }
    }
    return std::nullopt;
}

std::optional<double> leftOutRatio(std::vector<Equation> equations, std::size_t index, double presetUpdate)
{
    const Equation own = equations[index];
    equations.erase(equations.begin() + static_cast<std::ptrdiff_t>(index));
    const std::optional<FittedCosts> costs = equations.empty() ? std::nullopt : solve(equations, presetUpdate);
    return costs ? std::optional(own.ratio(*costs)) : std::nullopt;
}

} // namespace

Calibration fitCosts(const MeasuredRuns& measured, const Target& target, RunContext& context)
{
    const double presetUpdate = costsOf(presetOf(target.chip)).updateMsPerMparam;
    auto rows = mapped<Row>(measured.runs,
                            [&](const MeasuredRun& run) { return Row(run, measured.fileName, target, context); });
    // Only the links' share of a slot, and the split with it, make the problem not linear, so two rounds settle it.
    Calibration calibration{.costs = {0.5, 0}, .warnings = measured.warnings};
    std::vector<Equation> equations(rows.size());
    const auto linearize = [&] {
        for (std::size_t index = 0; index < rows.size(); ++index) {
            equations[index] = rows[index].linearize(calibration.costs, context);
        }
    };
    linearize();
    for (int round = 0; round < 2; ++round) {
        const std::optional<FittedCosts> costs = solve(equations, presetUpdate);
        if (!costs) {
            throw InputError::inFile(measured.fileName, 0,
                                     "the rows are faster than their traffic over the links allows, so no efficiency "
                                     "explains them. Check their samples_per_s, accumulation and model");
        }
        calibration.costs = *costs;
        linearize();
    }

    for (std::size_t index = 0; index < rows.size(); ++index) {
        const MeasuredRun& run = measured.runs[index];
        const std::optional<double> leftOut = leftOutRatio(equations, index, presetUpdate);
        calibration.rows.push_back({run, rows[index].peakShare(),
                                    run.samplesPerS / equations[index].ratio(calibration.costs),
                                    leftOut ? std::optional(run.samplesPerS / *leftOut) : std::nullopt});
        if (rows[index].overflows()) {
            calibration.warnings.push_back(
                fmt::format("The calibration's run on {} IPUs at micro_batch={} does not fit "
                            "the model's memory, and is fitted without that limit",
                            run.design.ipus, run.design.microBatch));
        }
    }
    if (!separatesCosts(equations)) {
        calibration.warnings.emplace_back("The calibration cannot tell the update cost from the efficiency, so only "
                                          "the efficiency is fitted. Add a row with another accumulation");
    }
    if (calibration.costs.efficiency > 1) {
        calibration.warnings.push_back(
            fmt::format("The fitted efficiency is {}: the rows beat the model's ideal cycles",
                        readableNumber(calibration.costs.efficiency, 3)));
    }
    return calibration;
}

} // namespace accelscope::ipu
