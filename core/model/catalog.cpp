#include "core/model/catalog.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace accelscope {

Catalog::Catalog(std::vector<std::shared_ptr<const Simulator>> simulators) : m_simulators(std::move(simulators)) {}

std::vector<std::string> Catalog::ids() const
{
    return mapped<std::string>(m_simulators, [](const auto& simulator) { return simulator->descriptor().id; });
}

const Simulator* Catalog::find(std::string_view id) const
{
    for (const auto& simulator : m_simulators) {
        if (equalIgnoringCase(simulator->descriptor().id, id)) {
            return simulator.get();
        }
    }
    return nullptr;
}

const Simulator& Catalog::at(std::string_view id) const
{
    if (const Simulator* simulator = find(id)) {
        return *simulator;
    }
    throw InputError(unknownWord("simulator", id, ids()));
}

} // namespace accelscope
