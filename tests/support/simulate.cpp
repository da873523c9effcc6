#include "tests/support/simulate.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/run/local_context.h"
#include "core/study/resolver.h"
#include "tests/support/conformance.h"

namespace accelscope::testing {

RunSpec makeSpec(const Simulator& simulator, const Arguments& arguments, const std::vector<InputFile>& files)
{
    InputFiles known;
    for (const InputFile& file : files) {
        known[file.name] = std::make_shared<const InputFile>(file);
    }
    const Record given = parseValues(simulator.descriptor(), mapped<Assignment>(arguments, parseAssignment));
    InputLibrary inputs(std::move(known));
    return Resolver(simulator.descriptor(), inputs).resolve(given);
}

Result simulate(const Simulator& simulator, const Arguments& arguments, const std::vector<InputFile>& files)
{
    LocalContext context({.details = true});
    Result result = simulator.run(makeSpec(simulator, arguments, files), context);
    if (const std::string fault = faultIn(result, simulator.descriptor()); !fault.empty()) {
        throw std::logic_error(fault);
    }
    return result;
}

std::string inputErrorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

} // namespace accelscope::testing
