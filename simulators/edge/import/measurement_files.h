#pragma once

#include "simulators/edge/import/measurement_set.h"

namespace accelscope::edge {

/// Reads a table, a log, or a folder of both. `models` is an ONNX file or a folder of them, or null; ONNX files among
/// the measurements serve as well. The set has at least one measurement. Throws InputError for a file that cannot be
/// used; a folder's files that hold no measurements are passed over with a warning.
[[nodiscard]] MeasurementSet importMeasurements(const InputFile& measurements, const InputFile* models,
                                                const ImportSettings& settings);

/// Drops the weights of an ONNX file, and the content of other engines' model files.
[[nodiscard]] std::string reduceMeasurementFile(const InputFile& file);

} // namespace accelscope::edge
