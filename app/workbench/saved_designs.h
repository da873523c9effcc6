#pragma once

#include "core/study/study.h"

// Designs that are kept for other studies: one file for each, in the folder `designs` beside the database.
namespace accelscope {

[[nodiscard]] std::string savedDesignPath(const std::string& databasePath, const std::string& name);
/// Sorted.
[[nodiscard]] std::vector<std::string> savedDesignNames(const std::string& databasePath);

/// Copies into the study each saved design that it names and does not hold. Throws InputError if one cannot be read.
[[nodiscard]] Study withSavedDesigns(Study study, const Catalog& catalog, const std::string& databasePath);

} // namespace accelscope
