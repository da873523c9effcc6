#include "simulators/simulators.h"

#include <algorithm>

// One line a simulator, in the order of the gallery: its folder and namespace, which defines makeSimulator().
// clang-format off
#define SIMULATORS(ENTRY) \
    ENTRY(batching) \
    ENTRY(serving) \
    ENTRY(systolic) \
    ENTRY(spatial) \
    ENTRY(mobile_gpu) \
    ENTRY(edge) \
    ENTRY(ipu) \
    ENTRY(memory) \
    /* end of the list */
// clang-format on

#define DECLARE(folder)                                                                                                \
    namespace folder {                                                                                                 \
    std::unique_ptr<Simulator> makeSimulator();                                                                        \
    }
#define MAKER(folder) {likelyId(#folder), folder::makeSimulator},

namespace accelscope {

SIMULATORS(DECLARE)

namespace {

std::string likelyId(std::string folder)
{
    std::ranges::replace(folder, '_', '-');
    return folder;
}

} // namespace

const Catalog& builtInCatalog()
{
    static const Catalog catalog = Catalog::onDemand({SIMULATORS(MAKER)});
    return catalog;
}

} // namespace accelscope
