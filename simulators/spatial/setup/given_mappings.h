#pragma once

#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/timeloop/mapping_reader.h"

#include <map>
#include <memory>

namespace accelscope::spatial {

/// The mappings of a folder, by their paths.
using MappingFolder = std::map<std::string, Mapping>;

[[nodiscard]] MappingFolder readMappingFolder(const InputFile& folder);

/// The user gives these schedules in place of a search. The first member that has one for a layer wins.
struct GivenMappings {
    std::map<std::string, Mapping> ofLayers;
    std::shared_ptr<const Mapping> ofAll;
    std::shared_ptr<const MappingFolder> folder;

    /// Returns null if the layer is left to the scheduler. Throws InputError if the folder has nothing that suits it.
    [[nodiscard]] const Mapping* find(const NetworkLayer& layer, const Architecture& architecture,
                                      std::vector<std::string>& warnings) const;
};

} // namespace accelscope::spatial
