#include "core/study/input_library.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/yaml_includes.h"
#include "core/model/declarations.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t maxReducibleBytes = std::uint64_t{2} << 30;
constexpr std::size_t maxFolderMembers = 20'000;

InputFile readOne(const Parameter& parameter, const std::string& path, std::string name)
{
    InputFile file{.name = std::move(name),
                   .content = readFile(path, parameter.reduce ? maxReducibleBytes : maxInputBytes)};
    if (parameter.reduce) {
        file.content = parameter.reduce(file);
    }
    if (file.content.size() > maxInputBytes) {
        throw InputError::inFile(path, 0, fmt::format("is larger than the limit of {} MiB", maxInputBytes >> 20));
    }
    return InputFile::fromBytes(std::move(file.name), std::move(file.content));
}

/// Adds the files that the members include, and those that they include in turn. The simulator reports one that is
/// missing, or a loop, at its line.
void addIncluded(const Parameter& parameter, const fs::path& folder, std::vector<InputFile>& members)
{
    std::set<std::string> known;
    std::vector<fs::path> places;
    for (const InputFile& member : members) {
        known.insert(member.name);
        places.push_back(folder / member.name);
    }
    const std::size_t given = members.size();
    std::uint64_t bytes = 0;
    for (std::size_t at = 0; at < members.size(); ++at) {
        for (const std::string& path : parameter.includedPaths(members[at])) {
            std::string name = includedName(members[at].name, path);
            const fs::path place = fs::canonical(places[at]).parent_path() / path;
            std::error_code unreachable;
            if (!fs::is_regular_file(place, unreachable) || !known.insert(name).second) {
                continue;
            }
            bytes += fs::file_size(place);
            if (bytes > maxYamlBytes || members.size() - given >= maxIncludes) {
                throw InputError::inFile(
                    members[at].name, 0,
                    fmt::format("its includes pass the limit of {} files or {} MiB", maxIncludes, maxYamlBytes >> 20));
            }
            members.push_back(InputFile::fromBytes(std::move(name), readFile(place.string(), maxYamlBytes)));
            places.push_back(place);
        }
    }
}

InputFile readWithIncluded(const Parameter& parameter, const std::string& path)
{
    InputFile file = readOne(parameter, path, inputName(path));
    if (!parameter.includedPaths || parameter.includedPaths(file).empty()) {
        return file;
    }
    std::vector<InputFile> members{std::move(file)};
    addIncluded(parameter, fs::path(path).parent_path(), members);
    members.front().name.clear();
    return InputFile::fromMembers(inputName(path), std::move(members));
}

InputFile readFolder(const Parameter& parameter, const std::string& path)
{
    std::vector<InputFile> members;
    std::uint64_t bytes = 0;
    for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file()) {
            members.push_back(
                readOne(parameter, entry->path().string(), entry->path().lexically_relative(path).generic_string()));
            bytes += members.back().content.size();
        }
        if (members.size() > maxFolderMembers || bytes > maxInputBytes) {
            throw InputError::inFile(
                path, 0,
                fmt::format("holds more than the limit of {} files or {} MiB", maxFolderMembers, maxInputBytes >> 20));
        }
    }
    if (parameter.includedPaths) {
        addIncluded(parameter, path, members);
    }
    return InputFile::fromMembers(inputName(path), std::move(members));
}

InputFile read(const Parameter& parameter, const std::string& path)
{
    if (!fs::exists(path)) {
        throw InputError(fmt::format("there is no file {}.{} Give {}", inQuotes(path),
                                     didYouMean(inputName(path), declaredNames(parameter.choices)),
                                     allowedValues(parameter)));
    }
    if (!fs::is_directory(path)) {
        return readWithIncluded(parameter, path);
    }
    if (!parameter.allowsFolder) {
        throw InputError(fmt::format("{} is a folder. Give {}", inQuotes(path), allowedValues(parameter)));
    }
    return readFolder(parameter, path);
}

} // namespace

std::shared_ptr<const InputFile> InputLibrary::load(const Parameter& parameter, const std::string& path)
{
    if (const auto found = m_files.find(path); found != m_files.end()) {
        return found->second;
    }
    try {
        auto file = std::make_shared<const InputFile>(read(parameter, path));
        m_files.emplace(path, file);
        return file;
    } catch (const InputError& error) {
        throw InputError::inParameter(parameter.name, error.what());
    } catch (const fs::filesystem_error& error) {
        throw InputError::inParameter(parameter.name,
                                      fmt::format("{} cannot be read: {}", inQuotes(path), error.code().message()));
    }
}

void InputLibrary::hold(const std::string& name, const std::string& content)
{
    std::shared_ptr<const InputFile>& file = m_files[name];
    if (!file || file->content != content) {
        file = std::make_shared<const InputFile>(InputFile::fromBytes(name, content));
    }
}

std::string inputName(const std::string& path)
{
    const fs::path whole(path);
    return (whole.has_filename() ? whole.filename() : whole.parent_path().filename()).string();
}

} // namespace accelscope
