#include "simulators/batching/report/report.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "simulators/batching/analysis/energy.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

double real(std::int64_t count)
{
    return static_cast<double>(count);
}

struct LatencyQuantile {
    int thousandths = 0;
    double ms = 0;
};

struct LaneActivity {
    const char* name = "";
    double share = 0;
};

std::vector<LatencyQuantile> latencyQuantiles(const Outcome& outcome)
{
    static const std::vector<int> shares{0,   10,  25,  50,  100, 150, 200, 250, 300, 350, 400, 450, 500, 550, 600,
                                         650, 700, 750, 800, 850, 900, 925, 950, 970, 980, 990, 995, 999, 1000};
    std::vector<LatencyQuantile> quantiles;
    for (const std::int64_t ns : percentiles(outcome.latenciesNs, shares)) {
        quantiles.push_back({shares[quantiles.size()], real(ns) / nsPerMs});
    }
    return quantiles;
}

std::vector<LaneActivity> laneActivities(const CostModel& costs, const Outcome& outcome)
{
    std::vector<LaneActivity> all{{"useful"}, {"padding"}, {"idle_lanes"}, {"weight_loads"}, {"state"}};
    const double endNs = real(outcome.endNs);
    for (const Passes& passes : {outcome.stack, outcome.decoder}) {
        const std::int64_t laneSteps = passes.steps * costs.lanes;
        const double shareOfStep = laneSteps > 0 ? real(passes.busy.computeNs) / endNs / real(laneSteps) : 0;
        all[0].share += real(passes.usefulSteps) * shareOfStep;
        all[1].share += real(passes.paddingSteps) * shareOfStep;
        all[2].share += real(laneSteps - passes.usefulSteps - passes.paddingSteps) * shareOfStep;
        all[3].share += real(passes.busy.stallNs) / endNs;
        all[4].share += real(passes.busy.stateNs) / endNs;
    }
    all.push_back({"no_batch", real(outcome.idleNs()) / endNs});
    return all;
}

/// The findings, with what several metrics derive from them.
struct Summary : Findings {
    std::vector<EnergyPart> energy = energyParts(config.costs, outcome);
    double energyPj = sumOf<double>(energy, &EnergyPart::pj);
    Ledger ledger = ledgerOf(config.costs, outcome);
    std::vector<LatencyQuantile> latencies = latencyQuantiles(outcome);
    double completed = real(std::ssize(outcome.latenciesNs));
    double seconds = real(outcome.endNs) / nsPerSecond;
    bool isOverloaded = config.arrivals.process == ArrivalProcess::Saturated || exceededCapacityRps;

    [[nodiscard]] double latencyMs(int thousandths) const
    {
        return findBy(latencies, thousandths, &LatencyQuantile::thousandths)->ms;
    }
    /// Sums what each of some steps does, over the stack and the decoder.
    [[nodiscard]] double summed(double Actions::* action, std::int64_t Passes::* steps) const
    {
        const CostModel& costs = config.costs;
        return costs.actions.*action * real(outcome.stack.*steps) +
               (costs.decoder ? costs.decoder->actions.*action * real(outcome.decoder.*steps) : 0);
    }
    [[nodiscard]] std::optional<double> stalledShare() const
    {
        return config.costs.datapath == Datapath::DotProduct
                   ? std::optional(summed(&Actions::stalledCycles, &Passes::steps) /
                                   summed(&Actions::cycles, &Passes::steps))
                   : std::nullopt;
    }
    [[nodiscard]] bool meetsTarget() const { return !isOverloaded && latencyMs(990) <= config.latencyTargetMs; }
};

/// The metrics and tables, each with how to read it.
struct Reported {
    using enum Better;

    Columns<Summary> metrics{
        {{"throughput_rps", "Throughput", "requests/s",
          "Requests over the time from the first arrival to the last result.", Higher, true},
         [](auto& run) { return run.completed / run.seconds; }},
        {{"requests_per_joule", "Energy efficiency", "requests/J",
          "Static energy counts for the whole run, idle time included.", Higher, true},
         [](auto& run) { return run.completed * pjPerJoule / run.energyPj; }},
        {{"latency_mean_ms", "Mean latency", "ms", "From a request's arrival to its result.", Lower, true},
         [](auto& run) {
             return static_cast<double>(sumOf<__int128_t>(run.outcome.latenciesNs)) / run.completed / nsPerMs;
         }},
        {{"latency_p99_ms", "99th-percentile latency", "ms", "99% of requests take no longer.", Lower, true},
         [](auto& run) { return run.latencyMs(990); }},
        {{"lane_utilization", "Lane utilisation", "share", "Useful lane-steps over lanes times steps run.", Higher,
          true},
         [](auto& run) {
             return real(run.outcome.total(&Passes::usefulSteps)) /
                    real(run.outcome.total(&Passes::steps) * run.config.costs.lanes);
         }},
        {{"max_load_rps", "Highest load within target", "requests/s",
          "Found with find_max_load; 0 if no load meets the latency target.", Higher, true},
         [](auto& run) { return run.maxLoadRps; }},
        {{"overloaded", "Overloaded", "",
          "The load is above the policy's capacity, so latency depends only on the run's length."},
         [](auto& run) { return run.isOverloaded; }},
        {{"meets_target", "Meets target", "", "Not overloaded, and the 99th percentile is within the latency target."},
         [](auto& run) { return run.meetsTarget(); }},
        {{"latency_p50_ms", "Median latency", "ms", "Half of the requests take no longer.", Lower},
         [](auto& run) { return run.latencyMs(500); }},
        {{"latency_max_ms", "Longest latency", "ms", "Of any request.", Lower},
         [](auto& run) { return run.latencyMs(1000); }},
        {{"energy_per_request_mj", "Energy per request", "mJ", "Static energy included.", Lower},
         [](auto& run) { return run.energyPj / pjPerMj / run.completed; }},
        {{"energy_pj", "Energy", "pJ", "Of the whole run.", Lower}, [](auto& run) { return run.energyPj; }},
        {{"power_w", "Mean power", "W", "Energy over the run's duration.", Lower},
         [](auto& run) { return run.energyPj / pjPerWattNs / real(run.outcome.endNs); }},
        {{"area_mm2", "Area", "mm²", "Of the buffers and the datapath, without the interfaces.", Lower},
         [](auto& run) { return run.ledger.areaMm2(); }},
        {{"offered_rps", "Offered load", "requests/s", "The rate at which this run's requests arrived."},
         [](auto& run) { return ratePerSecond(run.requests.arrivalNs); }},
        {{"duration_s", "Duration", "s", "From the first arrival to the last result."},
         [](auto& run) { return run.seconds; }},
        {{"completed", "Requests completed", "", "Every request completes, once."},
         [](auto& run) { return run.outcome.latenciesNs.size(); }},
        {{"useful_steps", "Useful steps", "steps", "The requests' lengths, summed, with a decoder's outputs."},
         [](auto& run) { return run.outcome.total(&Passes::usefulSteps); }},
        {{"padding_steps", "Padding steps", "steps", "Filler computed by lanes that had finished.", Lower},
         [](auto& run) { return run.outcome.total(&Passes::paddingSteps); }},
        {{"passes", "Passes", "", "Batches run through the stack or the decoder. Each loads its weights.", Lower},
         [](auto& run) { return run.outcome.total(&Passes::count); }},
        {{"steps_per_pass", "Steps per pass", "steps", "The mean of the longest lane."},
         [](auto& run) { return real(run.outcome.total(&Passes::steps)) / real(run.outcome.total(&Passes::count)); }},
        {{"splits", "Splits", "", "How often a request's state was saved for a later pass.", Lower},
         [](auto& run) { return run.outcome.total(&Passes::splits); }},
        {{"useful_tops", "Useful rate", "TOPS", "Twice the MACs of the useful steps, over the run's duration.", Higher},
         [](auto& run) { return 2 * run.summed(&Actions::macs, &Passes::usefulSteps) / run.seconds / 1e12; }},
        {{"pipeline_stalls", "Pipeline stalls", "share",
          "Of E-PUR's steps: the dot-product units wait for the step before, or for the multifunctional unit.", Lower},
         [](auto& run) { return run.stalledShare(); }},
        {{"spilled_bytes", "Activations through DRAM", "B",
          "Layers' inputs, partial results and outputs, written and read.", Lower},
         [](auto& run) { return run.outcome.stack.busy.spilledBytes + run.outcome.decoder.busy.spilledBytes; }},
        {{"best_settings", "Best settings", "",
          "The values that were found for the policy's parameters given as best."},
         [](auto& run) { return run.bestSettings; }},
        {{"max_load_settings", "Settings at the highest load", "",
          "The same for max_load_rps, which has a search of its own."},
         [](auto& run) { return run.maxLoadSettings; }}};

    TableOf<EnergyPart> energy{
        "energy",
        "Energy",
        "Where the energy goes. The parts sum to the total.",
        {{{"component", "Component", "",
           "static (clock and leakage); compute (MACs and activation functions); lanes (their operands); sram (weights "
           "on their way to the "
           "MACs); dram (activations and streamed weights); weight_loads; state (of split requests)."},
          [](auto& part) { return part.component; }},
         {{"energy_pj", "Energy", "pJ", "Over the whole run.", Lower}, [](auto& part) { return part.pj; }},
         {{"energy_per_request_mj", "Energy per request", "mJ", "The mean over requests.", Lower},
          [](auto& part) { return part.pj / pjPerMj / part.requests; }}}};

    TableOf<LatencyQuantile> latency{
        "latency",
        "Latency distribution",
        "Exact quantiles, by nearest rank.",
        {{{"quantile", "Requests completed", "share", "The share of requests that take no longer."},
          [](auto& row) { return row.thousandths / 1000.0; }},
         {{"latency_ms", "Latency", "ms", "From arrival to result.", Lower}, [](auto& row) { return row.ms; }}}};

    TableOf<LaneActivity> laneTime{"lane_time",
                                   "Lane time",
                                   "What the lanes do. The shares sum to 1.",
                                   {{{"activity", "Activity", "",
                                      "useful; padding; idle_lanes (in a running batch); weight_loads; state (with "
                                      "activations that the steps do not hide); no_batch."},
                                     [](auto& activity) { return activity.name; }},
                                    {{"time_share", "Lane time", "share", "Of lanes times the run's duration."},
                                     [](auto& activity) { return activity.share; }}}};

    TableOf<Period> history{"history",
                            "History",
                            "The run in up to 32 periods, with about equal numbers of results.",
                            {{{"time_s", "Time", "s", "The end of the period."},
                              [](auto& period) { return real(period.endNs) / nsPerSecond; }},
                             {{"waiting", "Requests waiting", "", "Arrived and unfinished, at that time."},
                              [](auto& period) { return period.waiting; }},
                             {{"pass_steps", "Steps per pass", "steps", "The mean over the period."},
                              [](auto& period) { return period.stepsPerPass; }}}};
};

const Reported& reported()
{
    static const Reported all;
    return all;
}

/// All weights, and a layer's inputs and outputs in the fullest pass.
double dramBytesNeeded(const CostModel& costs, const Outcome& outcome)
{
    double mostKept = 0;
    for (const LayerTiming& layer : costs.layers) {
        mostKept = std::max(mostKept, layer.work.keptForStep);
    }
    return costs.actions.weights() + (costs.decoder ? costs.decoder->actions.weights() : 0) +
           (costs.activations != Placement::OnChip ? real(outcome.stack.fullest) * mostKept : 0);
}

std::vector<std::string> warningsOf(const Summary& run)
{
    const Config& config = run.config;
    std::vector<std::string> warnings;
    if (run.exceededCapacityRps) {
        warnings.push_back(fmt::format("overload: the load is above this policy's capacity of about {} requests/s, "
                                       "so latency only grows with the number of requests",
                                       readableNumber(*run.exceededCapacityRps, 3)));
    } else if (config.aimsAtTarget && !run.isOverloaded && !run.meetsTarget()) {
        warnings.push_back(fmt::format("max_steps=auto missed the target of {} ms: the 99th percentile is {} ms",
                                       readableNumber(config.latencyTargetMs), readableNumber(run.latencyMs(990))));
    }
    if (config.arrivals.requests > std::ssize(run.requests)) {
        warnings.push_back(fmt::format("the trace has only {} requests", run.requests.size()));
    }
    if (config.trace->lengths.size() > 1 && !config.costs.decoder) {
        warnings.emplace_back("output_column has no effect, since the network has no decoder");
    }
    warnings.insert(warnings.end(), config.costs.warnings.begin(), config.costs.warnings.end());
    warnOfCapacity(warnings, config.costs.memory, dramBytesNeeded(config.costs, run.outcome));
    warnings.insert(warnings.end(), config.trace->warnings.begin(), config.trace->warnings.end());
    return warnings;
}

} // namespace

Descriptor withResults(Descriptor descriptor)
{
    const Reported& all = reported();
    descriptor.metrics = declaredMetrics(all.metrics);
    descriptor.tables = concatenated<TableDeclaration>(
        {{all.energy.declaration(), all.latency.declaration(), all.laneTime.declaration(), all.history.declaration()},
         Ledger::declaredTables()});
    return descriptor;
}

Result report(const Findings& findings)
{
    const Reported& all = reported();
    const Summary run{findings};
    Result result{.warnings = warningsOf(run)};
    result.tables.reserve(6);
    result.tables.push_back(all.energy.of(run.energy));
    result.tables.push_back(all.latency.of(run.latencies));
    result.tables.push_back(all.laneTime.of(laneActivities(run.config.costs, run.outcome)));
    result.tables.push_back(all.history.of(run.outcome.periods));
    run.ledger.addTablesTo(result);
    // Every run has these metrics, in this order, which digests cover. Any other follows if it has a value.
    for (const char* name : {"completed",
                             "useful_steps",
                             "throughput_rps",
                             "requests_per_joule",
                             "energy_per_request_mj",
                             "energy_pj",
                             "power_w",
                             "latency_mean_ms",
                             "latency_p50_ms",
                             "latency_p99_ms",
                             "latency_max_ms",
                             "lane_utilization",
                             "duration_s",
                             "passes",
                             "steps_per_pass",
                             "padding_steps",
                             "splits",
                             "offered_rps",
                             "overloaded",
                             "meets_target"}) {
        result.metrics.set(name, {});
    }
    setMetrics(result.metrics, all.metrics, run, IfMissing::Omit);
    return result;
}

} // namespace accelscope::batching
