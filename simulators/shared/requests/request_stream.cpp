#include "simulators/shared/requests/request_stream.h"

#include "core/base/random.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace accelscope {
namespace {

RequestStream playedStream(const Arrivals& arrivals, const RequestTrace& trace)
{
    const std::int64_t rows = std::ssize(trace.arrivalNs);
    const std::int64_t count = std::min(arrivals.requests.value_or(rows), rows);
    if (count > maxRequests) {
        throw InputError::inParameter("requests",
                                      fmt::format("the trace has {} rows; play at most {}", rows, maxRequests));
    }
    const auto timeOf = [&trace](std::int32_t row) { return trace.arrivalNs[static_cast<std::size_t>(row)]; };
    RequestStream stream{.rows = std::vector<std::int32_t>(static_cast<std::size_t>(count))};
    std::iota(stream.rows.begin(), stream.rows.end(), 0);
    std::ranges::stable_sort(stream.rows, {}, timeOf);
    for (const std::int32_t row : stream.rows) {
        stream.arrivalNs.push_back(timeOf(row) - timeOf(stream.rows.front()));
    }
    stretch(stream.arrivalNs, 1 / arrivals.traceSpeedup);
    return stream;
}

RequestStream drawnStream(const Arrivals& arrivals, std::size_t rowCount, const RunContext& context)
{
    constexpr std::size_t drawsBetweenChecks = 1 << 16;
    const auto count = static_cast<std::size_t>(arrivals.requests.value());
    RequestStream stream{std::vector<std::int64_t>(count), std::vector<std::int32_t>(count)};
    Random rowRandom(arrivals.seed, 0);
    for (std::int32_t& row : stream.rows) {
        row = static_cast<std::int32_t>(rowRandom.below(rowCount));
    }
    if (arrivals.process == ArrivalProcess::Saturated) {
        return stream;
    }
    // Bursty gaps follow a gamma distribution, whose shape is 1 over their coefficient of variation squared.
    const bool isBursty = arrivals.process == ArrivalProcess::Bursty;
    const double variance = arrivals.burstiness * arrivals.burstiness;
    const double meanGapNs = nsPerSecond / arrivals.loadRps;
    Random gapRandom(arrivals.seed, 1);
    double gaps = 0;
    for (std::size_t index = 1; index < count; ++index) {
        if (index % drawsBetweenChecks == 0) {
            context.throwIfCancelled();
        }
        gaps += isBursty ? gapRandom.gamma(1 / variance, variance) : gapRandom.exponential();
        stream.arrivalNs[index] = roundedNs(gaps * meanGapNs);
    }
    return stream;
}

} // namespace

RequestStream makeStream(const Arrivals& arrivals, const RequestTrace& trace, const RunContext& context)
{
    return arrivals.process == ArrivalProcess::Trace ? playedStream(arrivals, trace)
                                                     : drawnStream(arrivals, trace.rowCount(), context);
}

double ratePerSecond(const std::vector<std::int64_t>& arrivalNs)
{
    return arrivalNs.back() == 0
               ? std::numeric_limits<double>::infinity()
               : static_cast<double>(arrivalNs.size() - 1) * nsPerSecond / static_cast<double>(arrivalNs.back());
}

void stretch(std::vector<std::int64_t>& arrivalNs, double factor)
{
    for (std::int64_t& time : arrivalNs) {
        time = roundedNs(static_cast<double>(time) * factor);
    }
}

double highestLoadRps(double capacityRps, const std::function<bool(double)>& meetsTarget)
{
    // The answer usually lies near capacity, and a load that misses is given up early, so the gap below capacity
    // doubles until a load meets the target.
    double missed = capacityRps;
    double met = capacityRps - capacityRps / 128;
    for (double gap = capacityRps / 64; met > 0 && !meetsTarget(met); gap *= 2) {
        missed = met;
        met = capacityRps - gap;
    }
    while (missed - met > 0.01 * missed && missed > capacityRps / 1000) {
        const double load = (met + missed) / 2;
        (meetsTarget(load) ? met : missed) = load;
    }
    return met;
}

} // namespace accelscope
