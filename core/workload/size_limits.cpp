#include "core/workload/size_limits.h"

#include "core/base/error.h"
#include "core/workload/workload.h"

#include <fmt/core.h>

namespace accelscope {

void checkAxisCount(std::size_t axes)
{
    if (constexpr std::size_t most = 32; axes > most) {
        throw InputError(fmt::format("a tensor may have at most {} axes", most));
    }
}

void checkLayerCount(std::size_t layers)
{
    if (layers > maxWorkloadLayers) {
        throw InputError("a workload may have at most " + std::to_string(maxWorkloadLayers) + " layers");
    }
}

} // namespace accelscope
