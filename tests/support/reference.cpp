#include "tests/support/reference.h"

#include "core/io/files.h"

#include <cstdlib>
#include <filesystem>

namespace accelscope::testing {

std::string referencePath(std::string_view relative)
{
    return (std::filesystem::path(ACCELSCOPE_SOURCE_DIR).parent_path() / "shared/reference" / relative).string();
}

TextTable referenceTable(const std::string& relative)
{
    return readTable(relative, readFile(referencePath(relative)));
}

bool hasReferenceData()
{
    return std::filesystem::is_directory(referencePath(""));
}

bool isUnderCi()
{
    const char* flag = std::getenv("CI");
    return flag != nullptr && *flag != '\0' && std::string_view(flag) != "false";
}

std::string sourcePath(std::string_view relative)
{
    return (std::filesystem::path(ACCELSCOPE_SOURCE_DIR) / relative).string();
}

std::string builtPath(std::string_view relative)
{
    return (std::filesystem::path(ACCELSCOPE_BINARY_DIR) / relative).string();
}

} // namespace accelscope::testing
