#pragma once

#include "core/model/simulator.h"

namespace accelscope {

/// The simulators that a study may name.
class Catalog {
public:
    explicit Catalog(std::vector<std::shared_ptr<const Simulator>> simulators);

    [[nodiscard]] const std::vector<std::shared_ptr<const Simulator>>& simulators() const { return m_simulators; }
    [[nodiscard]] std::vector<std::string> ids() const;
    /// Letter case is ignored.
    [[nodiscard]] const Simulator* find(std::string_view id) const;
    /// Throws InputError, with a suggestion, if there is none.
    [[nodiscard]] const Simulator& at(std::string_view id) const;

private:
    std::vector<std::shared_ptr<const Simulator>> m_simulators;
};

} // namespace accelscope
