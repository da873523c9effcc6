// Refits the IPU presets to the reference data, and prints their lines and the errors that docs/validation.md gives.

#include "tests/simulators/ipu/scaling_reference.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

#include <algorithm>

using namespace accelscope::testing;

int main()
{
    if (!hasReferenceData()) {
        fmt::print(stderr, "The refit needs {}\n", referencePath("ipu/scaling.csv"));
        return 1;
    }
    for (const char* chip : {"gc200", "bow"}) {
        fmt::print("{}:\n{}", chip, refittedPresetLines(chip));
    }
    fmt::print("\n| Series | IPUs | Measured samples/s | From the rest of its series | From the preset |\n"
               "| --- | --- | --- | --- | --- |\n");
    const std::vector<ScalingRow> rows = scalingRows();
    for (const ScalingRow& row : rows) {
        const bool hasOthers = std::ranges::count(rows, row.series, &ScalingRow::series) > 1;
        fmt::print("| {} | {} | {:.0f} | {} | {:+.1f}% |\n", row.series, row.ipus, row.samplesPerS,
                   hasOthers ? fmt::format("{:+.1f}%", 100 * leftOutError(row)) : "", 100 * presetError(row));
    }
    return 0;
}
