#pragma once

#include "core/workload/import/workload_file.h"

namespace accelscope::batching {

constexpr std::int64_t maxDepth = 1024;
constexpr std::int64_t maxWidth = 65'536;

struct Cell {
    std::string name;
    std::string label;
    std::int64_t gates = 1;
    std::int64_t stateVectors = 1; ///< what a step hands to the next
};

[[nodiscard]] const std::vector<Cell>& cells();
/// Letter case is ignored. Gives null for an unknown name.
[[nodiscard]] const Cell* findCell(std::string_view name);

struct RecurrentLayer {
    std::int64_t gates = 1;
    std::int64_t stateVectors = 1;
    std::int64_t inputs = 1;
    std::int64_t width = 1;

    friend bool operator==(const RecurrentLayer&, const RecurrentLayer&) = default;
};

/// A one-way stack of at least one layer.
struct Network {
    std::vector<RecurrentLayer> layers;
    std::vector<std::string> warnings;
};

[[nodiscard]] Network uniformStack(const Cell& cell, std::int64_t depth, std::int64_t width);

/// The file is YAML with `cell`, `depth` and `width`, or any workload file, of which the recurrent layers are taken.
[[nodiscard]] Network readNetwork(const InputFile& file, const ImportOptions& options);

} // namespace accelscope::batching
