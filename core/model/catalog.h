#pragma once

#include "core/model/simulator.h"

#include <mutex>

namespace accelscope {

/// The simulators that a study may name.
class Catalog {
public:
    /// A simulator reads its presets when it is made, so a command makes only those that it needs.
    struct Maker {
        std::string likelyId;
        std::unique_ptr<Simulator> (*make)() = nullptr;
    };

    explicit Catalog(std::vector<std::shared_ptr<const Simulator>> simulators);
    [[nodiscard]] static Catalog onDemand(std::vector<Maker> makers);

    [[nodiscard]] const std::vector<std::shared_ptr<const Simulator>>& simulators() const;
    [[nodiscard]] std::vector<std::string> ids() const;
    /// Letter case is ignored.
    [[nodiscard]] const Simulator* find(std::string_view id) const;
    /// Throws InputError, with a suggestion, if there is none.
    [[nodiscard]] const Simulator& at(std::string_view id) const;

private:
    [[nodiscard]] const Simulator& made(std::size_t index) const;

    mutable std::vector<std::shared_ptr<const Simulator>> m_simulators;
    std::vector<Maker> m_makers;
    std::shared_ptr<std::mutex> m_mutex = std::make_shared<std::mutex>();
};

} // namespace accelscope
