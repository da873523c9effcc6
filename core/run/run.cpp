#include "core/run/run.h"

#include "core/model/result_codec.h"

#include <algorithm>

namespace accelscope {

void Run::setResult(Result result)
{
    status = result.status;
    reason = result.reason;
    metrics = result.metrics;
    warnings = result.warnings;
    digest = resultDigest(identity(), result);
    whole = std::make_shared<const Result>(std::move(result));
}

std::string Run::identity() const
{
    return runIdentity(simulator, modelVersion, parameters, inputs);
}

std::shared_ptr<const InputFile> Run::input(const InputFiles& files, const std::string& parameter) const
{
    const std::string path = parameters[parameter].toString();
    const std::string wanted = inputs[parameter].toString();
    for (const std::string& key : {path, inputKey(path, wanted)}) {
        if (const auto found = files.find(key); found != files.end() && found->second->digest == wanted) {
            return found->second;
        }
    }
    throw std::runtime_error("the stored copy of " + path + " is missing");
}

std::string inputKey(const std::string& path, const std::string& digest)
{
    return path + '\0' + digest;
}

bool isInputKey(std::string_view pathOrKey)
{
    return pathOrKey.find('\0') != std::string_view::npos;
}

std::vector<Run> oneOfEachShape(const std::vector<Run>& runs)
{
    const auto haveSameNames = [](const Record& a, const Record& b) {
        return a.names() == b.names() || (a.names() && b.names() && *a.names() == *b.names());
    };
    std::vector<Run> few;
    for (const Run& run : runs) {
        if (std::none_of(few.begin(), few.end(), [&](const Run& known) {
                return haveSameNames(known.parameters, run.parameters) && haveSameNames(known.metrics, run.metrics);
            })) {
            few.push_back(run);
        }
    }
    return few;
}

} // namespace accelscope
