#include "simulators/batching/load/requests.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/io/table_reader.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::batching {

Trace::Trace(RequestTrace rows) : RequestTrace(std::move(rows))
{
    meanLength = static_cast<double>(sumOf<std::int64_t>(lengths.front())) / static_cast<double>(rowCount());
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

Requests makeRequests(const Arrivals& arrivals, const Trace& trace, const RunContext& context)
{
    RequestStream stream = makeStream(arrivals, trace, context);
    Requests requests{std::move(stream.arrivalNs), std::move(stream.rows)};
    for (std::int32_t& length : requests.lengths) { // in place, since there may be millions
        length = trace.lengths.front()[static_cast<std::size_t>(length)];
        requests.totalSteps += length;
    }
    if (requests.totalSteps > maxTotalSteps) {
        throw InputError::inParameter("requests",
                                      fmt::format("{} requests have {} steps, and the limit is {}. Give fewer",
                                                  requests.size(), requests.totalSteps, maxTotalSteps));
    }
    return requests;
}

} // namespace accelscope::batching
