#include "app/workbench/saved_designs.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "core/study/design_editor.h"

#include <algorithm>
#include <filesystem>

namespace accelscope {
namespace {

std::filesystem::path designsFolder(const std::string& databasePath)
{
    return std::filesystem::path(databasePath).parent_path() / "designs";
}

} // namespace

std::string savedDesignPath(const std::string& databasePath, const std::string& name)
{
    return (designsFolder(databasePath) / (name + ".yaml")).string();
}

std::vector<std::string> savedDesignNames(const std::string& databasePath)
{
    std::vector<std::string> names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(designsFolder(databasePath), missing)) {
        if (std::string name = entry.path().stem().string();
            entry.path().extension() == ".yaml" && isDesignName(name)) {
            names.push_back(std::move(name));
        }
    }
    std::ranges::sort(names);
    return names;
}

Study withSavedDesigns(Study study, const Catalog& catalog, const std::string& databasePath)
{
    const std::vector<std::string> saved = savedDesignNames(databasePath);
    if (saved.empty()) {
        return study;
    }
    Study visited = study;
    rewritePaths(visited, catalog, [&](const std::string& name) {
        if (contains(saved, name)) {
            assign(study.designs, {name, readFile(savedDesignPath(databasePath, name), maxYamlBytes)});
        }
        return name;
    });
    return study;
}

} // namespace accelscope
