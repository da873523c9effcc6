#pragma once

#include "core/model/run_context.h"
#include "core/model/run_spec.h"

namespace accelscope::batching {

constexpr std::int64_t maxDepth = 1024;
constexpr std::int64_t maxWidth = 65'536;

struct Cell {
    std::string_view name;
    std::string_view label;
    std::int64_t gates = 1;
    std::int64_t stateVectors = 1; ///< what a step hands to the next
};

[[nodiscard]] const std::vector<Cell>& cells();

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

/// From `cell`, `depth` and `width`, or from the `network` file: either those three keys in YAML, or any workload
/// file, of which the recurrent layers are taken.
[[nodiscard]] Network loadNetwork(const RunSpec& spec, RunContext& context);

} // namespace accelscope::batching
