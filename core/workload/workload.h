#pragma once

#include "core/workload/layer.h"

namespace accelscope {

constexpr std::size_t maxWorkloadLayers = 200'000;
/// The warning that starts so is left out by a simulator that uses Layer::sparsity.
constexpr std::string_view sparsityWarning = "N:M sparsity";

/// A network as a graph of layers. Every simulator that takes a network takes this type.
struct Workload {
    std::string name;          ///< a built-in network's name, or the file's without its folder
    std::vector<Layer> layers; ///< producers come before their consumers
    std::int64_t batch = 1;    ///< samples in one pass; the layers' shapes include it
    int weightBits = 8;        ///< for the layers that have no precision of their own
    int activationBits = 8;
    std::vector<std::string> warnings; ///< a simulator passes them on in its result

    [[nodiscard]] std::int64_t macs() const;
    /// Values in the compute layers' constant operands, each tensor once, without biases.
    [[nodiscard]] std::int64_t weights() const;
    /// The weights and every other trained value.
    [[nodiscard]] std::int64_t parameters() const;
    [[nodiscard]] std::vector<const Layer*> computeLayers() const;
    /// For each layer, the layers that read its output, in order and each once.
    [[nodiscard]] std::vector<std::vector<int>> consumers() const;
};

/// Makes names unique, marks the layers that nothing reads as outputs, and refuses counts past 2^63.
void finishWorkload(Workload& workload);

/// The same network on `factor` times as many samples. Shapes grow on their first axis.
void multiplyBatch(Workload& workload, std::int64_t factor);

} // namespace accelscope
