#pragma once

#include "core/model/descriptor.h"
#include "core/workload/import/import_options.h"
#include "core/workload/workload.h"

namespace accelscope {

/// Reads ONNX, a config.json, a SCALE-Sim topology or our YAML. Layers' precisions stay 0 unless the file gives them.
/// Throws InputError, naming the line or node, for a file that cannot be read in full.
[[nodiscard]] Workload importWorkload(const InputFile& file, const ImportOptions& options = {});

/// For Parameter::reduce: an ONNX file without its weights, and any other file as it is.
[[nodiscard]] std::string reduceWorkloadFile(const InputFile& file);

/// For Parameter::fileSettings: the batch that the file was saved with, if that is not 1.
[[nodiscard]] std::vector<Setting> workloadFileSettings(const InputFile& file);

} // namespace accelscope
