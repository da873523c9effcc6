#pragma once

#include "core/workload/import/import_options.h"
#include "core/workload/networks/transformer.h"

// Hugging Face's config.json.
namespace accelscope {

[[nodiscard]] bool isModelConfig(std::string_view text);

/// Of a multimodal model, it reads the text part. Throws InputError for a family that resources/presets/families.yaml
/// lacks, and for a size that is missing.
[[nodiscard]] networks::LanguageModel readModelConfig(const InputFile& file);

[[nodiscard]] Workload importModelConfig(const InputFile& file, const ImportOptions& options);

} // namespace accelscope
