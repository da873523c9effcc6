#include "core/run/run.h"

#include "core/base/error.h"
#include "core/formats/result_codec.h"

#include <algorithm>
#include <set>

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
    throw InputError("the stored copy of " + path + " is missing");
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
    std::map<std::pair<std::string, bool>, std::set<std::string>> seen; // by simulator, of metrics and of parameters
    std::vector<Run> few;
    const Run* previous = nullptr;
    for (const Run& run : runs) {
        bool isNew = previous == nullptr;
        const auto note = [&](Record Run::* fields) {
            const Record& record = run.*fields;
            if (previous != nullptr && previous->simulator == run.simulator &&
                record.names() == (previous->*fields).names()) {
                return;
            }
            std::set<std::string>& names = seen[{run.simulator, fields == &Run::metrics}];
            for (std::size_t index = 0; index < record.size(); ++index) {
                isNew = names.insert(record.nameAt(index)).second || isNew;
            }
        };
        note(&Run::parameters);
        note(&Run::metrics);
        if (isNew) {
            few.push_back(run);
        }
        previous = &run;
    }
    return few;
}

} // namespace accelscope
