#include "simulators/serving/report/report.h"

#include "core/base/statistics.h"
#include "core/base/units.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"

#include <algorithm>
#include <numeric>

namespace accelscope::serving {
namespace {

struct Summary : Findings {
    Latencies latencies;
    double energyPj = 0;
    double areaMm2 = 0;

    [[nodiscard]] double perSecond(std::int64_t count) const
    {
        return static_cast<double>(count) * nsPerSecond / outcome.durationNs();
    }

    [[nodiscard]] double serverNs() const
    {
        return outcome.durationNs() * static_cast<double>(deployment.cluster.allServers());
    }

    [[nodiscard]] double blocks() const { return static_cast<double>(deployment.cluster.limits.blocks); }
};

double inMs(std::int64_t ns)
{
    return static_cast<double>(ns) / nsPerMs;
}

double ratio(std::int64_t part, std::int64_t whole)
{
    return static_cast<double>(part) / static_cast<double>(whole);
}

Value ifPositive(double number)
{
    return number > 0 ? Value(number) : Value();
}

Value wholeIfItIs(double bytes)
{
    const auto whole = static_cast<std::int64_t>(std::min(bytes, 1e18));
    return static_cast<double>(whole) == bytes ? Value(whole) : Value(bytes);
}

const Columns<Summary>& latencyMetrics()
{
    using enum Better;
    static const Columns<Summary> metrics{
        {{"ttft_mean_ms", "Mean time to first token", "ms", "From a request's sending.", Lower},
         [](auto& run) { return meanMs(run.latencies.firstTokenNs); }},
        {{"ttft_p50_ms", "Median time to first token", "ms", "From a request's sending.", Lower},
         [](auto& run) { return percentileMs(run.latencies.firstTokenNs, 500); }},
        {{"ttft_p99_ms", "P99 time to first token", "ms", "99% of requests wait no longer.", Lower, true},
         [](auto& run) { return percentileMs(run.latencies.firstTokenNs, 990); }},
        {{"tpot_mean_ms", "Mean time per token", "ms", "After the first; the mean of each request's mean.", Lower,
          true},
         [](auto& run) { return meanMs(run.latencies.laterTokenNs); }},
        {{"tpot_p99_ms", "P99 time per token", "ms", "Of the requests' means.", Lower},
         [](auto& run) { return percentileMs(run.latencies.laterTokenNs, 990); }},
        {{"itl_p99_ms", "P99 gap between tokens", "ms", "Of all single gaps, to 1%. It shows stalls.", Lower},
         [](auto& run) {
             return run.outcome.tokenGaps.empty() ? Value() : Value(inMs(run.outcome.tokenGaps.quantileNs(0.99)));
         }},
        {{"latency_mean_ms", "Mean latency", "ms", "From a request's sending to its last token.", Lower},
         [](auto& run) { return meanMs(run.latencies.wholeNs); }},
        {{"latency_p99_ms", "Tail latency", "ms", "The 99th percentile of the same.", Lower},
         [](auto& run) { return percentileMs(run.latencies.wholeNs, 990); }},
        {{"meets_targets", "Meets the targets", "", "Both, at the 99th percentile."},
         [](auto& run) { return run.targets.areMetBy(run.latencies); }}};
    return metrics;
}

const Columns<Summary>& rateMetrics()
{
    using enum Better;
    static const Columns<Summary> metrics{
        {{"chips_needed", "Chips needed", "", "With replicas=fewest: those of all replicas.", Lower, true},
         [](auto& run) { return run.isSized ? Value(run.deployment.chips()) : Value(); }},
        {{"replicas_needed", "Replicas needed", "", "With replicas=fewest: the fewest that meet both targets.", Lower},
         [](auto& run) {
             const auto servers = static_cast<std::int64_t>(run.deployment.cluster.allServers());
             return run.isSized ? Value(servers / run.deployment.placement.stages) : Value();
         }},
        {{"tokens_per_s", "Output rate", "tokens/s", "Of all chips, over the whole run.", Higher, true},
         [](auto& run) { return run.perSecond(run.outcome.madeTokens); }},
        {{"tokens_per_joule", "Energy efficiency", "tokens/J", "Output tokens over all energy, idling included.",
          Higher, true},
         [](auto& run) {
             return run.energyPj > 0 ? Value(1e12 * static_cast<double>(run.outcome.madeTokens) / run.energyPj)
                                     : Value();
         }},
        {{"throughput_rps", "Throughput", "requests/s", "Over the whole run.", Higher},
         [](auto& run) { return run.perSecond(std::ssize(run.outcome.requests)); }},
        {{"max_load_rps", "Load within targets", "requests/s", "The highest that meets both, to 1%; or 0.", Higher,
          true},
         [](auto& run) { return run.highest ? Value(run.highest->requestsPerS) : Value(); }},
        {{"max_users", "Users at once", "", "The mean number of requests in progress at the highest load.", Higher},
         [](auto& run) { return run.highest ? Value(run.highest->users) : Value(); }},
        {{"energy_pj", "Energy", "pJ", "Of the whole run. A GPU's is an estimate from its power limit.", Lower},
         [](auto& run) { return ifPositive(run.energyPj); }},
        {{"area_mm2", "Area", "mm²", "Of all the array's chips.", Lower},
         [](auto& run) { return ifPositive(run.areaMm2); }},
        {{"chips", "Chips", "", "Of all servers."}, [](auto& run) { return run.deployment.chips(); }}};
    return metrics;
}

const Columns<Summary>& countMetrics()
{
    using enum Better;
    static const Columns<Summary> metrics{
        {{"completed", "Completed", "", "Requests."}, [](auto& run) { return run.requests.size(); }},
        {{"duration_ms", "Duration", "ms", "From the first request's sending to the last token.", Lower},
         [](auto& run) { return run.outcome.durationNs() / nsPerMs; }},
        {{"steps", "Steps", "", "Of all servers."}, [](auto& run) { return run.outcome.steps; }},
        {{"made_tokens", "Tokens made", "tokens", "The outputs' lengths, summed."},
         [](auto& run) { return run.outcome.madeTokens; }},
        {{"scheduled_tokens", "Tokens computed", "tokens", "With recomputation, and without cache hits.", Lower},
         [](auto& run) { return run.outcome.scheduledTokens; }},
        {{"batch_mean", "Mean batch", "", "Sequences in a step, as a mean over the steps' time."},
         [](auto& run) { return run.outcome.sequenceNs / run.outcome.busyNs; }},
        {{"preemptions", "Preemptions", "", "Times that a request lost its blocks.", Lower},
         [](auto& run) { return sumOf<std::int64_t>(run.outcome.requests, &Served::preemptions); }},
        {{"cache_hit_rate", "Cache hits", "share", "Of the tokens of admitted prompts, those found cached.", Higher},
         [](auto& run) { return ratio(run.outcome.hitTokens, run.outcome.soughtTokens); }},
        {{"cache_fill", "Mean cache fill", "share", "Blocks that running requests hold, over the run's time."},
         [](auto& run) { return run.outcome.blockNs / run.serverNs() / run.blocks(); }},
        {{"cache_peak", "Peak cache fill", "share", "Of the fullest server."},
         [](auto& run) { return static_cast<double>(run.outcome.peakBlocks) / run.blocks(); }},
        {{"cache_blocks", "Cache blocks", "", "Of one server."},
         [](auto& run) { return run.deployment.cluster.limits.blocks; }},
        {{"kv_bytes_per_token", "Cache for a token", "B", "In all layers."},
         [](auto& run) { return wholeIfItIs(run.deployment.placement.cacheBytesPerToken()); }},
        {{"weight_bytes", "Weights", "B", "Of one replica."},
         [](auto& run) { return wholeIfItIs(run.deployment.placement.weightBytes()); }},
        {{"total_params", "Parameters", "", "Of the model; of a multimodal one, its text part."},
         [](auto& run) { return wholeIfItIs(run.deployment.placement.model->parameters); }}};
    return metrics;
}

struct RequestRow {
    std::size_t number = 0;
    std::int32_t prompt = 0;
    std::int32_t output = 0;
    Served served;
};

const TableOf<RequestRow>& requestTable()
{
    static const TableOf<RequestRow> table{
        "requests",
        "Requests",
        "Each request, in the trace's order. Times count from 0.",
        {{{"request", "Request", "", "Its place in order of arrival, from 0."}, [](auto& row) { return row.number; }},
         {{"arrival_ms", "Sent", "ms", "By its client."}, [](auto& row) { return inMs(row.served.sentNs); }},
         {{"prompt", "Prompt", "tokens", "Its length."}, [](auto& row) { return row.prompt; }},
         {{"output", "Output", "tokens", "Its length."}, [](auto& row) { return row.output; }},
         {{"first_token_ms", "First token", "ms", "When it was made."},
          [](auto& row) { return inMs(row.served.firstTokenNs); }},
         {{"finish_ms", "Last token", "ms", "When it was made."}, [](auto& row) { return inMs(row.served.finishNs); }},
         {{"preemptions", "Preemptions", "", "Times that it lost its blocks."},
          [](auto& row) { return row.served.preemptions; }}}};
    return table;
}

struct QuantileRow {
    double share = 0;
    Value firstMs;
    Value laterMs;
};

const TableOf<QuantileRow>& quantileTable()
{
    static const TableOf<QuantileRow> table{
        "latency",
        "Latency distribution",
        "Quantiles over the requests.",
        {{{"quantile", "Share of requests", "share", "That take no longer."}, [](auto& row) { return row.share; }},
         {{"ttft_ms", "Time to first token", "ms", "At this quantile.", Better::Lower},
          [](auto& row) { return row.firstMs; }},
         {{"tpot_ms", "Time per token", "ms", "At this quantile.", Better::Lower},
          [](auto& row) { return row.laterMs; }}}};
    return table;
}

const TableOf<TimeCause>& timeTable()
{
    static const TableOf<TimeCause> table{
        "time",
        "Where the time goes",
        "Shares of the servers' time. Each part of a step counts for what limits it.",
        {{{"activity", "Activity", "", "What a server does."}, [](auto& cause) { return cause.name; }},
         {{"time_share", "Share of the time", "share", "They add up to 1."}, [](auto& cause) { return cause.ns; }}}};
    return table;
}

struct FitRow {
    std::size_t line = 0;
    const char* quantity = "";
    double measuredMs = 0;
    double predictedMs = 0;
};

const TableOf<FitRow>& fitTable()
{
    static const TableOf<FitRow> table{
        "calibration",
        "Measured runs",
        "Each measured mean beside the fitted model's.",
        {{{"line", "Line", "", "Of the file."}, [](auto& row) { return row.line; }},
         {{"quantity", "Quantity", "", "ttft, tpot or latency."}, [](auto& row) { return row.quantity; }},
         {{"measured_ms", "Measured", "ms", "As in the file."}, [](auto& row) { return row.measuredMs; }},
         {{"predicted_ms", "Predicted", "ms", "With the fitted constants."}, [](auto& row) { return row.predictedMs; }},
         {{"error", "Error", "share", "Predicted over measured, less 1."},
          [](auto& row) { return row.predictedMs / row.measuredMs - 1; }}},
        2};
    return table;
}

using ConstantRow = std::pair<const char*, double>;

const TableOf<ConstantRow>& constantTable()
{
    static const TableOf<ConstantRow> table{
        "fitted",
        "Fitted constants",
        "Give them as parameters to run without the measurements.",
        {{{"parameter", "Parameter", "", "Its name."}, [](auto& row) { return row.first; }},
         {{"value", "Value", "", "In the parameter's unit."}, [](auto& row) { return row.second; }}}};
    return table;
}

Table requestRowsOf(const Findings& findings)
{
    const Requests& requests = findings.requests;
    std::vector<std::uint32_t> order(requests.size());
    std::iota(order.begin(), order.end(), 0U);
    if (findings.playsTrace) {
        for (std::uint32_t request = 0; request < order.size(); ++request) {
            order[requests.rows[request]] = request;
        }
    }
    Table table = requestTable().empty();
    table.reserveRows(order.size());
    for (const std::uint32_t request : order) {
        requestTable().addRow(
            table, {request, requests.prompts[request], requests.outputs[request], findings.outcome.requests[request]});
    }
    return table;
}

Table quantilesOf(const Latencies& latencies)
{
    std::vector<int> thousandths;
    for (int share = 20; share <= 980; share += 20) {
        thousandths.push_back(share);
    }
    thousandths.insert(thousandths.end(), {990, 995, 999, 1000});
    const std::vector<std::int64_t> first = percentiles(latencies.firstTokenNs, thousandths);
    const std::vector<std::int64_t> later =
        latencies.laterTokenNs.empty() ? std::vector<std::int64_t>() : percentiles(latencies.laterTokenNs, thousandths);
    Table table = quantileTable().empty();
    for (std::size_t index = 0; index < thousandths.size(); ++index) {
        quantileTable().addRow(
            table, {thousandths[index] / 1e3, inMs(first[index]), later.empty() ? Value() : Value(inMs(later[index]))});
    }
    return table;
}

} // namespace

Descriptor withResults(Descriptor descriptor)
{
    descriptor.metrics = declaredMetrics(concatenated({rateMetrics(), latencyMetrics(), countMetrics()}));
    descriptor.additive = {
        {"tokens_per_s", CostKind::Time}, {"duration_ms", CostKind::Time}, {"tokens_per_joule", CostKind::Energy}};
    descriptor.tables = concatenated<TableDeclaration>(
        {{requestTable().declaration(), quantileTable().declaration(), timeTable().declaration(),
          fitTable().declaration(), constantTable().declaration()},
         Ledger::declaredTables()});
    return descriptor;
}

Result report(const Findings& findings, Device& device)
{
    const Ledger ledger = ledgerOf(findings, device);
    const Summary summary{findings, latenciesOf(findings.requests, findings.outcome),
                          findings.usesDevice ? ledger.energyPj() : 0, findings.usesDevice ? ledger.areaMm2() : 0};
    Result result;
    for (const Columns<Summary>* metrics : {&rateMetrics(), &latencyMetrics(), &countMetrics()}) {
        setMetrics(result.metrics, *metrics, summary, IfMissing::Omit);
    }
    result.tables.push_back(requestRowsOf(findings));
    result.tables.push_back(quantilesOf(summary.latencies));
    std::vector<TimeCause> causes = timeCauses(findings, device);
    for (TimeCause& cause : causes) {
        cause.ns /= findings.outcome.durationNs();
    }
    result.tables.push_back(timeTable().of(causes));
    if (findings.usesDevice) {
        ledger.addTablesTo(result);
    } else {
        ledger.addIdleTablesTo(result);
    }
    return result;
}

void addCalibration(const Calibration& calibration, Result& result)
{
    constexpr std::array quantities{"ttft", "tpot", "latency"};
    Table& runs = result.tables.emplace_back(fitTable().empty());
    for (const auto& [line, measured, predicted] : calibration.rows) {
        for (std::size_t kind = 0; kind < quantities.size(); ++kind) {
            if (measured[kind] > 0) {
                fitTable().addRow(runs, {line, quantities[kind], measured[kind], predicted[kind]});
            }
        }
    }
    Table& constants = result.tables.emplace_back(constantTable().empty());
    for (std::size_t index = 0; index < gpuConstants.size(); ++index) {
        constantTable().addRow(constants, {gpuConstants[index].name, calibration.tuning[index]});
    }
}

} // namespace accelscope::serving
