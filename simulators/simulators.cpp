#include "simulators/simulators.h"

// One line a simulator, in the order of the gallery: its folder and namespace, which defines makeSimulator().
// clang-format off
#define SIMULATORS(ENTRY) \
    ENTRY(batching) \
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
#define MAKE(folder) folder::makeSimulator(),

namespace accelscope {

SIMULATORS(DECLARE)

const Catalog& builtInCatalog()
{
    static const Catalog catalog(std::vector<std::shared_ptr<const Simulator>>{SIMULATORS(MAKE)});
    return catalog;
}

} // namespace accelscope
