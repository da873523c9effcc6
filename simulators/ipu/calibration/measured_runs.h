#pragma once

#include "simulators/ipu/model/design.h"
#include "simulators/ipu/model/network_source.h"

namespace accelscope::ipu {

/// The most rows that one fit takes.
constexpr std::size_t maxFittedRuns = 500;

/// A row of a calibration file.
struct MeasuredRun {
    std::size_t line = 0;
    std::string series;
    std::string model;               ///< as written
    std::string workload;            ///< the built-in network that `model` names; empty for the run's own workload
    std::int64_t sequenceLength = 0; ///< 0 if neither the row nor its network gives one
    int bits = 16;
    std::string chip; ///< a preset's name; empty for the run's own
    Design design;
    double samplesPerS = 0;
};

struct MeasuredRuns {
    std::string fileName;
    std::vector<MeasuredRun> runs;
    std::vector<std::string> warnings;
};

/// Leaves out rows without a throughput. Throws InputError, naming the line and the column.
[[nodiscard]] MeasuredRuns readMeasuredRuns(std::string_view fileName, std::string_view bytes);

/// The MLPerf results that the presets are fitted to.
[[nodiscard]] const MeasuredRuns& mlperfRuns();

/// What a calibration is for. A row that names no network or chip is taken to have these.
struct Target {
    NetworkSource network;
    std::string chip;
};

/// Tells whether the row has the target's network, sequence length and chip.
[[nodiscard]] bool matches(const MeasuredRun& run, const Target& target);

/// Returns the rows of `series` or, for `auto`, those most like the target. Throws InputError if there is none.
[[nodiscard]] MeasuredRuns selectRuns(const MeasuredRuns& all, const std::string& series, const Target& target);

} // namespace accelscope::ipu
