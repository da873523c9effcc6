#pragma once

#include "core/study/study.h"

namespace accelscope {

/// With a catalog, each parameter is checked too, so that an error can name its line. Stored studies are read without
/// one: they must open even if their simulator has changed.
[[nodiscard]] Study parseStudy(std::string_view fileName, std::string_view bytes, const Catalog* catalog = nullptr);
[[nodiscard]] std::string writeStudy(const Study& study);

/// Paths in the file are relative to it; in the Study they are relative to the working directory.
[[nodiscard]] Study loadStudyFile(const std::string& path, const Catalog& catalog);
void saveStudyFile(const std::string& path, Study study, const Catalog& catalog);

struct BundledStudy {
    std::string name;
    Study study;
};

/// Those of resources/studies whose simulators are in the catalog, in the catalog's order.
[[nodiscard]] std::vector<BundledStudy> bundledStudies(const Catalog& catalog);

/// From a simulator's name, a bundled study's name or a file's path.
[[nodiscard]] Study findStudy(const std::string& nameOrPath, const Catalog& catalog);

} // namespace accelscope
