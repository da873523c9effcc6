#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/model/declarations.h"
#include "simulators/serving/analysis/calibration.h"
#include "simulators/serving/policies/policies.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::serving {
namespace {

// The fit simulates every run many times.
constexpr std::size_t mostMeasuredRuns = 5000;
constexpr std::size_t mostMeasuredRequests = 5'000'000;

using ColumnNames = std::initializer_list<std::string_view>;

class MeasuredRow {
public:
    MeasuredRow(const TextTable& table, std::size_t row) : m_table(table), m_row(row) {}

    /// The first of these columns in which the row has a value.
    [[nodiscard]] std::optional<std::size_t> find(ColumnNames names) const
    {
        for (const std::string_view name : names) {
            if (const auto column = m_table.findColumn(name); column && !m_table.isMissing(m_row, *column)) {
                return m_table.column(name);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::string word(std::string_view name, std::string_view fallback = {}) const
    {
        const auto column = find({name});
        return lowerCase(column ? m_table.cell(m_row, *column) : fallback);
    }

    /// A fallback of 0 makes it required.
    [[nodiscard]] std::int64_t count(ColumnNames names, std::int64_t fallback, std::int64_t most = maxLength) const
    {
        const auto column = find(names);
        if (!column && fallback == 0) {
            throw m_table.error(m_row, fmt::format("a run with clients or a batch needs {}", *names.begin()));
        }
        const std::int64_t value = column ? m_table.integer(m_row, *column) : fallback;
        if (column && (value < 1 || value > most)) {
            throw m_table.error(m_row, *column, fmt::format("is not from 1 to {}", most));
        }
        return value;
    }

    [[nodiscard]] double positive(std::string_view name, double fallback, double most = 1e9) const
    {
        const auto column = find({name});
        const double value = column ? m_table.number(m_row, *column) : fallback;
        if (column && !(value >= 1e-6 && value <= most)) {
            throw m_table.error(m_row, *column, fmt::format("is not above 0 and at most {}", readableNumber(most)));
        }
        return value;
    }

    /// From a number, or a format's name such as fp8.
    [[nodiscard]] int bits(std::string_view countName, std::string_view formatName) const
    {
        const std::string format = word(formatName, "bf16");
        const std::int64_t named = parseInteger(format.substr(format.find_last_not_of("0123456789") + 1)).value_or(0);
        if (named < 1 || named > 32) {
            throw m_table.error(m_row, m_table.column(formatName), "is not a format such as bf16, fp8 or mxfp4");
        }
        return static_cast<int>(count({countName}, named, 32));
    }

    /// Leaves out what the column `doubt` names, or everything if it holds other words.
    [[nodiscard]] MeanTimes times() const
    {
        const std::string doubt = word("doubt");
        const bool doubtsFirst = doubt.find("ttft") != std::string::npos;
        const bool doubtsLater = doubt.find("tpot") != std::string::npos;
        if (!doubt.empty() && !doubtsFirst && !doubtsLater) {
            return {};
        }
        return {doubtsFirst ? 0 : positive("ttft_ms", 0), doubtsLater ? 0 : positive("tpot_ms", 0),
                positive("latency_ms", 1e3 * positive("latency_s", 0))};
    }

    [[nodiscard]] std::shared_ptr<const Model> model(const Placement& own, RunContext& context) const
    {
        const std::string name = word("model");
        const std::string ownName = lowerCase(own.model->network.name);
        if (name.empty() || name == ownName || name + ".json" == ownName) {
            return own.model;
        }
        if (const std::vector<std::string> known = declaredNames(builtInModels()); !contains(known, name)) {
            throw m_table.error(m_row, unknownWord("model", name, known) + ". Leave it blank for this run's workload");
        }
        return builtInModel(name, context);
    }

private:
    const TextTable& m_table;
    std::size_t m_row;
};

Policy usualVllm()
{
    const PolicyKind kind = continuousPolicy();
    RunSpec defaults;
    for (const Parameter& parameter : kind.parameters) {
        defaults.parameters.set(parameter.name, parameter.fallback);
    }
    return kind.make(defaults);
}

Measurement runOfItsOwn(const MeasuredRow& row, const Placement& own, RunContext& context)
{
    const std::int64_t atOnce = row.count({"clients", "concurrency", "batch"}, 0, 100'000);
    const bool isClosed = row.find({"clients", "concurrency"}).has_value();
    const Load load{.arrivals = {.process = ArrivalProcess::Saturated,
                                 .requests = isClosed ? row.count({"requests"}, 10 * atOnce) : atOnce,
                                 .seed = 1},
                    .clients = isClosed ? atOnce : 0,
                    .inputTokens = row.count({"input_tokens", "tokens"}, 0),
                    .outputTokens = row.count({"output_tokens", "tokens"}, 0),
                    .shortestShare = row.positive("shortest_share", 1, 1)};
    const Placement placement{.model = row.model(own, context),
                              .weightBits = row.bits("weight_bits", "weights"),
                              .cacheBits = row.bits("kv_bits", "kv"),
                              .tensorChips = row.count({"gpus"}, 1, 1024)};
    Limits limits;
    limits.tokenBudget = row.count({"token_budget"}, limits.tokenBudget, anyTokens);
    limits.maxSequences = row.count({"max_sequences"}, std::max(limits.maxSequences, atOnce));
    const Cluster cluster{.limits = limits, .policy = usualVllm(), .isSteady = true, .window = placement.model->window};
    // Deployment is named, or GCC 12 would destroy it twice when requestsOf throws.
    return {.deployment = Deployment{placement, cluster}, .requests = requestsOf(load, context)};
}

} // namespace

Measurements readMeasurements(const RunSpec& spec, const Deployment& deployment, const Requests& requests,
                              RunContext& context)
{
    const InputFile& file = *spec.file("calibration");
    const TextTable table =
        readTable(file.name, file.content, {.expectedColumns = {"ttft_ms", "tpot_ms", "latency_ms", "latency_s"}});
    const std::string engine = lowerCase(spec.text("calibration_engine"));
    const double chipBytes = gpuSheetOf(spec).memoryBytes;
    Measurements all;
    std::vector<std::string> tooLarge;
    std::size_t requestCount = 0;
    for (std::size_t index = 0; index < table.rowCount(); ++index) {
        const MeasuredRow row(table, index);
        if (row.word("device", spec.text("device")) != spec.text("device") || row.word("engine", engine) != engine ||
            row.times() == MeanTimes{}) {
            continue;
        }
        const bool hasLoad = row.find({"clients", "concurrency", "batch", "input_tokens", "tokens"}).has_value();
        Measurement run = hasLoad ? runOfItsOwn(row, deployment.placement, context)
                                  : Measurement{.deployment = deployment, .requests = requests, .isThisRun = true};
        requestCount += run.requests.size();
        if (all.runs.size() + tooLarge.size() == mostMeasuredRuns || requestCount > mostMeasuredRequests) {
            throw table.error(index,
                              fmt::format("a calibration takes at most {} runs, with {} requests in all",
                                          readableNumber(mostMeasuredRuns), readableNumber(mostMeasuredRequests)));
        }
        run.line = table.line(index);
        run.measured = row.times();
        if (hasLoad && fitIntoMemory(run.deployment, chipBytes, run.requests)) {
            tooLarge.push_back(std::to_string(run.line));
        } else {
            all.runs.push_back(std::move(run));
        }
    }
    if (!tooLarge.empty()) {
        all.warnings.push_back(fmt::format("{} measured runs do not fit the memory, and were left out; the first is on "
                                           "line {}",
                                           tooLarge.size(), tooLarge.front()));
    }
    if (all.runs.empty()) {
        throw InputError::inFile(file.name, 0,
                                 fmt::format("no row has ttft_ms, tpot_ms, latency_ms or latency_s for a run that fits "
                                             "the device {} under the engine {}",
                                             spec.text("device"), inQuotes(engine)));
    }
    return all;
}

} // namespace accelscope::serving
