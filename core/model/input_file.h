#pragma once

#include <string>
#include <vector>

namespace accelscope {

/// The content of a file or folder that a parameter names. Simulators never touch the file system.
struct InputFile {
    std::string name;    ///< without its folder; for a folder's member, its path inside that folder
    std::string content; ///< the bytes as they are on disk: read text through decodeText, parseYaml or readTable
    bool isFolder = false;
    std::vector<InputFile> members; ///< of a folder, at any depth, sorted by name, without hidden files
    std::string digest;             ///< of the content, or of the members' names and contents

    [[nodiscard]] static InputFile fromBytes(std::string name, std::string content);
    [[nodiscard]] static InputFile fromMembers(std::string name, std::vector<InputFile> members);

    /// Returns the member of that name, or null.
    [[nodiscard]] const InputFile* member(const std::string& path) const;
    /// Returns the file that the user named, or null if that was a folder. A file that includes others is held as a
    /// folder of them, in which it is itself the member with an empty name.
    [[nodiscard]] const InputFile* mainFile() const { return isFolder ? member("") : this; }

    /// In lower case, with its dot; empty if it has none.
    [[nodiscard]] std::string extension() const;
};

} // namespace accelscope
