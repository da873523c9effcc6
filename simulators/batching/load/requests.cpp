#include "simulators/batching/load/requests.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "simulators/batching/hardware/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace accelscope::batching {
namespace {

constexpr std::uint64_t lengthStream = 0;
constexpr std::uint64_t arrivalStream = 1;

Requests playedRequests(const RunSpec& spec, const Trace& trace)
{
    const std::int64_t rows = std::ssize(trace.lengths);
    const std::int64_t count = spec.has("requests") ? std::min(spec.integer("requests"), rows) : rows;
    if (count > maxRequests) {
        throw InputError::inParameter("requests",
                                      fmt::format("the trace has {} rows; play at most {}", rows, maxRequests));
    }
    std::vector<std::uint32_t> order(static_cast<std::size_t>(count));
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&trace](std::uint32_t row) { return trace.arrivalNs[row]; });
    Requests requests;
    for (const std::uint32_t row : order) {
        requests.arrivalNs.push_back(trace.arrivalNs[row] - trace.arrivalNs[order.front()]);
        requests.lengths.push_back(trace.lengths[row]);
    }
    return stretched(std::move(requests), 1 / spec.number("trace_speedup"));
}

Requests drawnRequests(const RunSpec& spec, const Trace& trace, const RunContext& context)
{
    constexpr std::size_t drawsBetweenChecks = 1 << 16;
    const auto seed = static_cast<std::uint64_t>(spec.integer("seed"));
    Requests requests = saturatedRequests(trace, static_cast<std::size_t>(spec.integer("requests")), seed);
    if (spec.is("arrivals", "saturated")) {
        return requests;
    }
    // Bursty gaps follow a gamma distribution, whose shape is 1 over their coefficient of variation squared.
    const bool isBursty = spec.is("arrivals", "bursty");
    const double variance = isBursty ? spec.number("burstiness") * spec.number("burstiness") : 1;
    const double meanGapNs = nsPerSecond / spec.number("load_rps");
    Random random(seed, arrivalStream);
    double gaps = 0;
    for (std::size_t index = 1; index < requests.size(); ++index) {
        if (index % drawsBetweenChecks == 0) {
            context.throwIfCancelled();
        }
        gaps += isBursty ? random.gamma(1 / variance, variance) : random.exponential();
        requests.arrivalNs[index] = roundedNs(gaps * meanGapNs);
    }
    return requests;
}

} // namespace

std::int64_t Requests::totalSteps() const
{
    return std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
}

double Requests::ratePerSecond() const
{
    return arrivalNs.back() == 0
               ? std::numeric_limits<double>::infinity()
               : static_cast<double>(size() - 1) * nsPerSecond / static_cast<double>(arrivalNs.back());
}

Requests makeRequests(const RunSpec& spec, const Trace& trace, const RunContext& context)
{
    Requests requests =
        spec.is("arrivals", "trace") ? playedRequests(spec, trace) : drawnRequests(spec, trace, context);
    if (const std::int64_t steps = requests.totalSteps(); steps > maxTotalSteps) {
        throw InputError::inParameter("requests",
                                      fmt::format("{} requests have {} steps, and the limit is {}. Give fewer",
                                                  requests.size(), steps, maxTotalSteps));
    }
    return requests;
}

Requests saturatedRequests(const Trace& trace, std::size_t count, std::uint64_t seed)
{
    Requests requests{.arrivalNs = std::vector<std::int64_t>(count), .lengths = std::vector<std::int32_t>(count)};
    Random random(seed, lengthStream);
    for (std::int32_t& length : requests.lengths) {
        length = trace.lengths[random.below(trace.lengths.size())];
    }
    return requests;
}

Requests stretched(Requests requests, double factor)
{
    for (std::int64_t& time : requests.arrivalNs) {
        time = roundedNs(static_cast<double>(time) * factor);
    }
    return requests;
}

} // namespace accelscope::batching
