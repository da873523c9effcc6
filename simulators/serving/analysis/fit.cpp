#include "core/base/least_squares.h"
#include "simulators/serving/analysis/calibration.h"
#include "simulators/serving/analysis/latencies.h"

#include <algorithm>
#include <cmath>

namespace accelscope::serving {
namespace {

constexpr std::size_t unknowns = gpuConstants.size();
constexpr int fitRounds = 5;
constexpr int roundsWithSlopes = 2; ///< later ones keep the slopes, which hardly change
constexpr double probe = 0.1;
constexpr double smallError = 0.03; ///< beyond it, an error counts linearly
constexpr double leaning = 1e-3;    ///< of each unknown to its start, as a share of one measurement's weight
/// The time to the first token is the noisiest, since it depends on which requests happen to meet.
constexpr MeanTimes weights{0.3, 1, 1};

bool isShare(std::size_t index)
{
    return *gpuConstants[index].unit == 0;
}

/// A step's time is nearly linear in these unknowns, and 0 is the least of each.
GpuTuning unknownsOf(GpuTuning tuning)
{
    for (std::size_t index = 0; index < unknowns; ++index) {
        tuning[index] = isShare(index) ? 1 / tuning[index] - 1 : tuning[index] / gpuConstants[index].usual;
    }
    return tuning;
}

GpuTuning tuningOf(GpuTuning x)
{
    for (std::size_t index = 0; index < unknowns; ++index) {
        x[index] =
            isShare(index) ? 1 / (1 + std::min(x[index], 999.0)) : std::min(x[index] * gpuConstants[index].usual, 1e6);
    }
    return x;
}

/// One run's predictions, and their slopes.
struct Linearised {
    MeanTimes at{};
    std::array<GpuTuning, MeanTimes().size()> slopes{};
};

Linearised linearise(const Measurement& run, GpuSheet sheet, const GpuTuning& x, const RunContext& context)
{
    sheet.tuning = tuningOf(x);
    Linearised line{predict(run, sheet, context)};
    for (std::size_t index = 0; index < unknowns; ++index) {
        if (const std::string_view name = gpuConstants[index].name;
            (name.starts_with("expert") && run.deployment.placement.model->expertWeights == 0) ||
            (name == "all_reduce_us" && run.deployment.chips() == 1)) {
            continue;
        }
        GpuTuning moved = x;
        const double step = probe * (1 + x[index]);
        moved[index] += step;
        sheet.tuning = tuningOf(moved);
        const MeanTimes times = predict(run, sheet, context);
        for (std::size_t kind = 0; kind < times.size(); ++kind) {
            line.slopes[kind][index] = (times[kind] - line.at[kind]) / step;
        }
    }
    return line;
}

double change(const GpuTuning& slopes, const GpuTuning& from, const GpuTuning& to)
{
    double sum = 0;
    for (std::size_t index = 0; index < unknowns; ++index) {
        sum += slopes[index] * (to[index] - from[index]);
    }
    return sum;
}

/// Solves the problem as linearised at `x`, with the weights that the errors at `guess` give.
GpuTuning solveReweighted(const std::vector<Measurement>& runs, const std::vector<Linearised>& lines,
                          const GpuTuning& start, const GpuTuning& x, const GpuTuning& guess)
{
    NormalEquations<unknowns> equations;
    for (std::size_t index = 0; index < unknowns; ++index) {
        GpuTuning row{};
        row[index] = 1;
        equations.addRow(row, start[index], leaning / ((1 + start[index]) * (1 + start[index])));
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::size_t kind = 0; kind < weights.size(); ++kind) {
            const double measured = runs[run].measured[kind];
            const double at = lines[run].at[kind];
            if (measured > 0 && at > 0) {
                // Errors are relative to the larger time, so that a run that is far off cannot take over.
                const GpuTuning& slopes = lines[run].slopes[kind];
                const double scale = std::max(measured, at);
                const double error = std::abs(at + change(slopes, x, guess) - measured) / scale;
                equations.addRow(slopes, measured - at + change(slopes, {}, x),
                                 weights[kind] * smallError / std::max(error, smallError) / (scale * scale));
            }
        }
    }
    return solveNonNegative(equations);
}

} // namespace

MeanTimes predict(const Measurement& run, const GpuSheet& sheet, const RunContext& context)
{
    const Deployment& deployment = run.deployment;
    const Latencies latencies = latenciesOf(
        run.requests, serve(deployment.cluster, run.requests, *makeGpu(sheet, deployment.placement), context));
    return {meanMs(latencies.firstTokenNs), meanMs(latencies.laterTokenNs), meanMs(latencies.wholeNs)};
}

GpuTuning fitGpu(const std::vector<Measurement>& runs, GpuSheet sheet, RunContext& context)
{
    constexpr int reweightings = 10;
    const GpuTuning start = unknownsOf(sheet.tuning);
    GpuTuning x = start;
    std::vector<Linearised> lines(runs.size());
    for (int round = 0; round < fitRounds; ++round) {
        context.parallelFor(runs.size(), [&](std::size_t run) {
            if (round < roundsWithSlopes) {
                lines[run] = linearise(runs[run], sheet, x, context);
            } else {
                lines[run].at = predict(runs[run], sheet, context);
            }
        });
        GpuTuning next = x;
        for (int pass = 0; pass < reweightings; ++pass) {
            next = solveReweighted(runs, lines, start, x, next);
        }
        x = next;
        sheet.tuning = tuningOf(x);
    }
    return sheet.tuning;
}

} // namespace accelscope::serving
