#include "core/run/run.h"

#include "core/model/result_codec.h"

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

} // namespace accelscope
