#pragma once

#include "core/model/run_spec.h"
#include "simulators/ipu/model/design.h"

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

/// Whether the row has the run's network, sequence length and chip.
[[nodiscard]] bool isLikeRun(const MeasuredRun& run, const RunSpec& spec);

/// The rows of the run's `series`; if that is `auto`, those most like the run. Throws InputError if there is none.
[[nodiscard]] MeasuredRuns selectRuns(const MeasuredRuns& all, const RunSpec& spec);

} // namespace accelscope::ipu
