#pragma once

#include "core/workload/import/workload_file.h"

namespace accelscope::batching {

constexpr std::int64_t maxDepth = 1024;
constexpr std::int64_t maxWidth = 65'536;
constexpr std::int64_t maxVocabulary = 1'000'000;

struct Cell {
    std::string name;
    std::string label;
    std::int64_t gates = 1;
    bool hasCellState = false;   ///< a step hands it to the next, beside its output
    std::int64_t operations = 1; ///< functions, products and sums for each unit, as `systolic` counts them
};

[[nodiscard]] const std::vector<Cell>& cells();
/// Letter case is ignored. Gives null for an unknown name.
[[nodiscard]] const Cell* findCell(std::string_view name);

struct RecurrentLayer {
    const Cell* cell = nullptr; ///< one of cells()
    std::int64_t inputs = 1;
    std::int64_t width = 1;
    std::int64_t projection = 0; ///< the values that the units' outputs are projected to; 0 for no projection
    std::int64_t directions = 1;

    /// Of one direction. The next step takes them back in.
    [[nodiscard]] std::int64_t outputs() const { return projection > 0 ? projection : width; }
};

/// One-way layers that make the output a token at a time, each from the one before.
struct Decoder {
    std::vector<RecurrentLayer> layers;
    std::int64_t vocabulary = 1;
    /// Values in each of the encoder's outputs, which the first layer attends to; 0 for no attention.
    std::int64_t attendedWidth = 0;
};

/// A stack of at least one layer, which is the encoder if there is a decoder.
struct Network {
    std::vector<RecurrentLayer> layers;
    std::optional<Decoder> decoder;
    std::vector<std::string> warnings;
};

/// A network of equal layers. Each field is the parameter, and the key of a network file, of a like name.
struct NetworkSizes {
    const Cell* cell = nullptr;
    std::int64_t depth = 1;
    std::int64_t width = 1;
    std::optional<std::int64_t> inputSize;
    std::int64_t projection = 0;
    std::string bidirectional = "none";
    std::string merge = "concat";
    std::string decoder = "none";
    std::int64_t decoderDepth = 4;
    std::int64_t vocabulary = 32'000;
};

[[nodiscard]] Network networkOf(const NetworkSizes& sizes);

/// The file is YAML with `cell`, `depth` and `width`, or any workload file, of which the recurrent layers are taken.
[[nodiscard]] Network readNetwork(const InputFile& file, const ImportOptions& options);

} // namespace accelscope::batching
