// Fits mobile-gpu's presets to the reference data again, and prints their errors with each family of networks left out.
// With --write it replaces resources/presets/mobile_gpu/fitted.yaml. KEY=VALUE tries another estimated cost.

#include "core/base/resources.h"
#include "core/io/files.h"
#include "tests/simulators/mobile_gpu/preset_fit.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

#include <algorithm>

namespace {

using namespace accelscope;
using namespace accelscope::testing;

void printErrors(std::string_view what, const ErrorSummary& errors)
{
    fmt::print("  {:<32} median {:4.1f}%   90th percentile {:4.1f}%   worst {:4.1f}%\n", what, 100 * errors.median,
               100 * errors.ninetieth, 100 * errors.worst);
}

void refitAll(const Arguments& changes, bool writes)
{
    std::vector<Refit> refits;
    for (const std::string gpu : {"adreno640", "malig76"}) {
        const Refit& one = refits.emplace_back(refit(gpu, changes));
        fmt::print("{}: {} networks in {} families; kernel_factor {}, fixed_us {}\n", gpu, one.networks, one.families,
                   one.fitted.kernelFactor, one.fitted.fixedUs);
        printErrors("latency, from measured kernels", one.fromProfile);
        printErrors("latency, from layer shapes", one.fromShapes);
        printErrors("kernel time, from layer shapes", one.kernelSum);
    }
    const std::string yaml = fittedYaml(refits);
    if (writes) {
        writeFile(sourcePath("resources/" + std::string(mobile_gpu::fittedResource)), yaml);
        fmt::print("Wrote the presets. Build again to use them.\n");
    } else {
        fmt::print("The presets in this build {} this fit.\n",
                   yaml == resource(mobile_gpu::fittedResource) ? "equal" : "differ from");
    }
}

} // namespace

int main(int argc, char** argv)
{
    Arguments arguments(argv + 1, argv + argc);
    const bool writes = std::erase(arguments, "--write") > 0;
    std::erase_if(arguments, [](const std::string& argument) { return argument.starts_with("--benchmark"); });
    if (!hasReferenceData()) {
        fmt::print(stderr, "The reference data (../shared/reference) is not beside this checkout.\n");
        return 1;
    }
    try {
        refitAll(arguments, writes);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
