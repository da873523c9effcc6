#pragma once

#include <filesystem>
#include <string>

namespace accelscope::testing {

/// An empty folder that is removed with its content.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// The path of a file in it, which need not exist.
    [[nodiscard]] std::string at(const std::string& name) const { return (m_path / name).string(); }
    /// Writes the file and returns its path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path m_path;
};

} // namespace accelscope::testing
