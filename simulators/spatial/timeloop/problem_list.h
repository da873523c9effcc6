#pragma once

#include "core/model/input_file.h"
#include "simulators/spatial/timeloop/problem_reader.h"

// A network as CoSA and Ceiba keep it: a file for each layer's Timeloop problem, and a layers.yaml that lists their
// names in order.
namespace accelscope::spatial {

struct ListedProblem {
    std::string name; ///< unique
    NamedProblem shape;
};

/// The paths, relative to its folder, that a YAML list of names stands for. Any other file gives none.
[[nodiscard]] std::vector<std::string> listedProblemFiles(const InputFile& file);

/// Reads a folder that has a layers.yaml, or such a list with the files that it names. Any other input gives none.
[[nodiscard]] std::vector<ListedProblem> readProblemList(const InputFile& input);

} // namespace accelscope::spatial
