#include "tests/fuzz/targets.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "tests/support/reference.h"

#include <filesystem>
#include <set>

namespace accelscope::fuzz {
namespace {

std::vector<std::string> filesIn(const std::string& folder)
{
    std::error_code isAbsent;
    const std::set<std::filesystem::path> paths(
        std::filesystem::directory_iterator(testing::sourcePath("tests/fuzz/" + folder), isAbsent), {});
    std::vector<std::string> contents;
    for (const std::filesystem::path& path : paths) {
        contents.push_back(readFile(path.string()));
    }
    return contents;
}

} // namespace

std::vector<std::string> Target::seeds() const
{
    return makeSeeds ? makeSeeds() : filesIn("seeds/" + name);
}

std::vector<std::string> Target::findings() const
{
    return filesIn("findings/" + name);
}

const std::vector<Target>& allTargets()
{
    static const std::vector<Target> all = [] {
        std::vector<Target> targets;
        for (const auto group :
             {textTargets, studyTargets, workloadTargets, simulatorTargets, spatialTargets, storageTargets}) {
            const std::vector<Target> more = group();
            targets.insert(targets.end(), more.begin(), more.end());
        }
        return targets;
    }();
    return all;
}

const Target& targetNamed(std::string_view name)
{
    std::vector<std::string> names;
    for (const Target& target : allTargets()) {
        if (target.name == name) {
            return target;
        }
        names.push_back(target.name);
    }
    throw InputError(unknownWord("target", name, names));
}

void expect(bool holds, std::string_view promise)
{
    if (!holds) {
        throw std::logic_error("it does not hold that " + std::string(promise));
    }
}

std::string orRefused(const std::function<std::string()>& part)
{
    try {
        return part();
    } catch (const InputError&) {
        return "refused";
    }
}

} // namespace accelscope::fuzz
