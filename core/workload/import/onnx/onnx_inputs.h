#pragma once

#include "core/workload/import/import_options.h"
#include "core/workload/import/onnx/onnx_model.h"

namespace accelscope::onnx_import {

/// A graph's inputs with every size given a value.
struct BoundInputs {
    std::map<std::string, TensorShape> shapes;
    std::map<std::string, std::int64_t> symbols;
    std::int64_t batch = 1;         ///< that these shapes have
    std::int64_t copies = 1;        ///< what the resolved network is still to be multiplied by
    bool changesFixedSizes = false; ///< then the file's stored shapes are stale
    std::vector<std::string> warnings;
};

/// The batch that the graph was saved with: 1 unless its inputs agree on another fixed size.
[[nodiscard]] std::int64_t savedBatch(const Graph& graph);

/// Throws InputError, naming `fileName`, for a size that has no value.
[[nodiscard]] BoundInputs bindInputs(const Graph& graph, const ImportOptions& options, std::string_view fileName);

} // namespace accelscope::onnx_import
