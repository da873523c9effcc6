#pragma once

#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/timeloop/mapping_reader.h"

#include <map>

namespace accelscope::spatial {

/// The schedules that the user gives in place of a search: by `schedule.LAYER`, then `schedule`, then `mapping`.
class GivenMappings {
public:
    GivenMappings(const RunSpec& spec, RunContext& context, const Network& network, const Architecture& architecture);

    /// Null if the layer is left to the scheduler. Throws InputError if it is not, and nothing suits it.
    [[nodiscard]] const Mapping* find(const NetworkLayer& layer, std::vector<std::string>& warnings) const;

private:
    struct Member {
        std::string path;
        Mapping mapping;
    };

    [[nodiscard]] const Mapping& findInFolder(const NetworkLayer& layer, std::vector<std::string>& warnings) const;
    [[nodiscard]] bool suits(const Mapping& mapping, const NamedProblem& shape) const;

    const Architecture& m_architecture;
    std::map<std::string, Mapping> m_ofLayers;
    std::shared_ptr<const Mapping> m_ofAll;
    std::shared_ptr<const std::vector<Member>> m_folder;
};

} // namespace accelscope::spatial
