#include "app/measure/model/timing.h"

#include "core/base/statistics.h"

#include <algorithm>
#include <thread>

namespace accelscope::measure {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t fewestRuns = 5;
constexpr std::size_t mostRuns = 10'000'000;

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace

Timing timeSession(Session& session, const TimingOptions& options, PowerMeter* meter)
{
    const Clock::time_point warmUpStart = Clock::now();
    do {
        session.run();
    } while (secondsSince(warmUpStart) < options.warmUpSeconds);

    if (meter != nullptr) {
        meter->start();
    }
    std::vector<double> timesMs;
    const Clock::time_point start = Clock::now();
    const auto wantsMore = [&] {
        const bool hasTime = secondsSince(start) < options.seconds && timesMs.size() < mostRuns;
        return options.runs > 0 ? timesMs.size() < options.runs : hasTime || timesMs.size() < fewestRuns;
    };
    while (wantsMore()) {
        const Clock::time_point runStart = Clock::now();
        session.run();
        timesMs.push_back(secondsSince(runStart) * 1000);
        if (meter != nullptr) {
            meter->poll();
        }
    }
    const std::optional<double> powerW = meter != nullptr ? meter->stopW() : std::nullopt;

    return {.runs = timesMs.size(),
            .minMs = std::ranges::min(timesMs),
            .medianMs = nearestQuantile(timesMs, 0.5),
            .meanMs = mean(timesMs),
            .maxMs = std::ranges::max(timesMs),
            .powerW = powerW};
}

std::optional<double> measureIdleW(PowerMeter& meter, double seconds)
{
    meter.start();
    for (const Clock::time_point start = Clock::now(); secondsSince(start) < seconds;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        meter.poll();
    }
    return meter.stopW();
}

} // namespace accelscope::measure
