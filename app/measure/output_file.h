#pragma once

#include <filesystem>
#include <string>

namespace accelscope::measure {

/// Says why the output must not be written without --force, or is empty. Pipes, devices and empty files lose nothing.
[[nodiscard]] inline std::string overwriteComplaint(const std::string& path, bool isForced)
{
    std::error_code error;
    if (isForced || !std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) {
        return {};
    }
    return "'" + path + "' exists. Give another name, or --force to replace it";
}

} // namespace accelscope::measure
