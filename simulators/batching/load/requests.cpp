#include "simulators/batching/load/requests.h"

#include "core/base/collections.h"
#include "core/base/random.h"
#include "core/base/resources.h"
#include "core/io/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

/// Without a column for them, outputs are drawn about their inputs' lengths. The ratio and the spread are fitted to the
/// 1,997 pairs of English and German sentences in WMT newstest2019.
std::vector<std::int32_t> outputLengths(const std::vector<std::int32_t>& rows, const Trace& trace, std::uint64_t seed)
{
    constexpr double ratio = 1.015;
    constexpr double deviationOfOneStep = 0.76;
    constexpr std::uint64_t ownStream = ~std::uint64_t{0}; // far from those that policies draw from
    Random random(seed, ownStream);
    return mapped<std::int32_t>(rows, [&](std::int32_t row) {
        const std::int32_t given = trace.lengths.back()[static_cast<std::size_t>(row)];
        if (trace.lengths.size() > 1) {
            return given;
        }
        const double drawn = std::round(random.normal(ratio * given, deviationOfOneStep * std::sqrt(given)));
        return static_cast<std::int32_t>(std::clamp<double>(drawn, 1, trace.outputLimit(given)));
    });
}

} // namespace

Trace::Trace(RequestTrace rows) : RequestTrace(std::move(rows))
{
    meanLength = static_cast<double>(sumOf<std::int64_t>(lengths.front())) / static_cast<double>(rowCount());
    for (std::size_t row = 0; lengths.size() > 1 && row < rowCount(); ++row) {
        outputSlack = std::max<std::int64_t>(outputSlack, lengths.back()[row] - 2 * lengths.front()[row]);
    }
}

Trace builtInTrace(const std::string& name)
{
    constexpr int count = 8192;
    const std::string path = "presets/batching/" + name + "_lengths.csv";
    const TextTable table = readTable(path, resource(path));
    std::vector<std::int32_t> lengths;
    int index = 0;
    for (std::size_t row = 1; row < table.rowCount(); ++row) {
        const double from = table.number(row - 1, 0);
        const double to = table.number(row, 0);
        const double first = table.number(row - 1, 1);
        const double slope = (table.number(row, 1) - first) / (to - from);
        for (; index + 0.5 < to * count; ++index) {
            lengths.push_back(static_cast<std::int32_t>(std::round(first + slope * ((index + 0.5) / count - from))));
        }
    }
    return Trace({.lengths = {lengths}});
}

Requests makeRequests(const Arrivals& arrivals, const Trace& trace, bool hasOutputs, const RunContext& context)
{
    RequestStream stream = makeStream(arrivals, trace, context);
    Requests requests{std::move(stream.arrivalNs), std::move(stream.rows)};
    if (hasOutputs) {
        requests.outputs = outputLengths(requests.lengths, trace, arrivals.seed);
    }
    for (std::int32_t& length : requests.lengths) { // in place, since there may be millions
        length = trace.lengths.front()[static_cast<std::size_t>(length)];
        requests.totalSteps += length;
    }
    const std::int64_t steps = requests.totalSteps + sumOf<std::int64_t>(requests.outputs);
    if (steps > maxTotalSteps) {
        throw InputError::inParameter("requests",
                                      fmt::format("{} requests have {} steps, and the limit is {}. Give fewer",
                                                  requests.size(), steps, maxTotalSteps));
    }
    return requests;
}

} // namespace accelscope::batching
