#include "core/model/input_file.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>

namespace accelscope {

InputFile InputFile::fromBytes(std::string name, std::string content)
{
    InputFile file{.name = std::move(name), .content = std::move(content)};
    file.digest = digestOf(file.content);
    return file;
}

InputFile InputFile::fromMembers(std::string name, std::vector<InputFile> members)
{
    std::sort(members.begin(), members.end(), [](const InputFile& a, const InputFile& b) { return a.name < b.name; });
    std::string listing = "folder";
    for (const InputFile& member : members) {
        listing += '\0' + member.name + '\0' + member.digest;
    }
    return {.name = std::move(name), .isFolder = true, .members = std::move(members), .digest = digestOf(listing)};
}

const InputFile* InputFile::member(const std::string& path) const
{
    const auto found = std::ranges::lower_bound(members, path, {}, &InputFile::name);
    return found != members.end() && found->name == path ? &*found : nullptr;
}

std::string InputFile::extension() const
{
    const std::size_t dot = name.find_last_of("./");
    return dot == std::string::npos || name[dot] != '.' ? "" : lowerCase(name.substr(dot));
}

} // namespace accelscope
