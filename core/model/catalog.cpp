#include "core/model/catalog.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace accelscope {

Catalog::Catalog(std::vector<std::shared_ptr<const Simulator>> simulators) : m_simulators(std::move(simulators)) {}

Catalog Catalog::onDemand(std::vector<Maker> makers)
{
    Catalog catalog(std::vector<std::shared_ptr<const Simulator>>(makers.size()));
    catalog.m_makers = std::move(makers);
    return catalog;
}

const Simulator& Catalog::made(std::size_t index) const
{
    const std::lock_guard lock(*m_mutex);
    if (!m_simulators[index]) {
        m_simulators[index] = m_makers[index].make();
    }
    return *m_simulators[index];
}

const std::vector<std::shared_ptr<const Simulator>>& Catalog::simulators() const
{
    for (std::size_t index = 0; index < m_makers.size(); ++index) {
        static_cast<void>(made(index));
    }
    return m_simulators;
}

std::vector<std::string> Catalog::ids() const
{
    return mapped<std::string>(simulators(), [](const auto& simulator) { return simulator->descriptor().id; });
}

const Simulator* Catalog::find(std::string_view id) const
{
    for (std::size_t index = 0; index < m_makers.size(); ++index) {
        if (m_makers[index].likelyId == id && made(index).descriptor().id == id) {
            return &made(index);
        }
    }
    for (const auto& simulator : simulators()) {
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
