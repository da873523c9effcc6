#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "core/workload/workload.h"

#include <optional>

namespace accelscope {

struct ImportOptions {
    std::int64_t batch = 1;
    std::optional<std::int64_t> sequenceLength;
    std::optional<std::int64_t> kvLength;
    std::map<std::string, std::int64_t> bindings; ///< symbolic sizes by name
    bool skipsBadRows = false;
};

[[nodiscard]] ImportOptions importOptionsOf(const RunSpec& spec);

/// Reads ONNX, a SCALE-Sim topology or our YAML. Layers' precisions stay 0 unless the file gives them. Throws
/// InputError, naming the line or node, for a file that cannot be read in full.
[[nodiscard]] Workload importWorkload(const InputFile& file, const ImportOptions& options = {});

/// For Parameter::reduce: an ONNX file without its weights, and any other file as it is.
[[nodiscard]] std::string reduceWorkloadFile(const InputFile& file);

/// For Parameter::fileSettings: the batch that the file was saved with, if that is not 1.
[[nodiscard]] std::vector<Setting> workloadFileSettings(const InputFile& file);

} // namespace accelscope
