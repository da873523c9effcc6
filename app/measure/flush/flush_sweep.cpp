#include "app/measure/flush/flush_sweep.h"

#include "core/base/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <random>
#include <stdexcept>

namespace accelscope::measure {
namespace {

constexpr int profiledKernels = 15;

std::vector<int> periodsOf(const SweepOptions& options)
{
    std::vector<int> periods = options.periods;
    if (periods.empty()) {
        for (int power = 1; power < 2 * options.kernels; power *= 2) {
            periods.insert(periods.end(), {power, power + power / 2});
        }
    }
    for (int& period : periods) {
        period = std::min(period, options.kernels);
    }
    std::sort(periods.begin(), periods.end());
    periods.erase(std::unique(periods.begin(), periods.end()), periods.end());
    return periods;
}

/// The rounds of arithmetic that make a kernel last about so long; 1 if even that is longer.
int roundsFor(ComputeDevice& device, double targetUs)
{
    constexpr double mostRounds = 1e8;
    double rounds = 1;
    for (int step = 0; step < 16; ++step) {
        const double us = device.profileKernelUs(static_cast<int>(rounds), profiledKernels);
        if (us <= 0 && rounds > 1e4) {
            throw std::runtime_error("the driver gives no profiling times, so the kernels' length is unknown");
        }
        const double growth = us > 0 ? std::min(targetUs / us, 8.0) : 8.0;
        if (std::abs(growth - 1) < 0.05 || (growth < 1 && rounds == 1)) {
            break;
        }
        rounds = std::clamp(growth > 1 ? std::ceil(rounds * growth) : std::floor(rounds * growth), 1.0, mostRounds);
    }
    return static_cast<int>(rounds);
}

void sweepOneLength(ComputeDevice& device, const SweepOptions& options, double targetUs, std::ostream& csv)
{
    const std::vector<int> periods = periodsOf(options);
    const int rounds = roundsFor(device, targetUs);
    std::vector<std::vector<double>> latencies(periods.size());
    std::vector<double> kernelTimes;

    // Every pass takes the periods in a new order, so that a drift in clock or temperature favours none of them.
    std::vector<std::size_t> order(periods.size());
    std::iota(order.begin(), order.end(), 0);
    std::minstd_rand random(1);
    constexpr int warmUpPasses = 2;
    for (int pass = -warmUpPasses; pass < options.repeats; ++pass) {
        std::shuffle(order.begin(), order.end(), random);
        for (const std::size_t index : order) {
            const double ms = device.runKernelsMs(rounds, options.kernels, periods[index]);
            if (pass >= 0) {
                latencies[index].push_back(ms);
            }
        }
        if (pass >= 0) {
            kernelTimes.push_back(device.profileKernelUs(rounds, profiledKernels));
        }
    }

    const double kernelUs = nearestQuantile(kernelTimes, 0.5);
    for (std::size_t index = 0; index < periods.size(); ++index) {
        const std::vector<double>& samples = latencies[index];
        csv << periods[index] << ',' << nearestQuantile(samples, 0.5) << ',' << options.kernels << ',' << kernelUs
            << ',' << nearestQuantile(samples, 0.75) - nearestQuantile(samples, 0.25) << '\n';
    }
}

} // namespace

void writeFlushSweep(ComputeDevice& device, const SweepOptions& options, std::ostream& csv)
{
    csv << "period,latency_ms,kernels,kernel_us,interquartile_ms\n" << std::fixed;
    csv.precision(6);
    for (const double targetUs : options.kernelUs) {
        sweepOneLength(device, options, targetUs, csv);
    }
}

} // namespace accelscope::measure
