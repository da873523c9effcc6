#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A sound bundle, and the means to alter it as a stranger might.
namespace accelscope::fuzz {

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

/// One experiment of the toy simulator, with an input folder, tables, a timeline, a diagram and a file for other tools.
[[nodiscard]] const std::string& soundBundle();

/// Runs SQL with none of the program's safeguards, with `bytes` for any parameter. Returns the first cell of each row.
std::vector<std::string> tamper(const std::string& path, const std::string& statements, std::string_view bytes = {});

} // namespace accelscope::fuzz
