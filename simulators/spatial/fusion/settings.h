#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/fusion/search/tilings.h"
#include "simulators/spatial/model/architecture.h"

namespace accelscope::spatial::fusion {

/// An item of `fusion_groups`.
struct GroupRequest {
    std::string layers; ///< FIRST..LAST
    TilingWishes wishes;
    std::string item; ///< as YAML
};

struct Settings {
    int longestGroup = 0; ///< 0 unless the search may choose groups
    double slack = 0;
    std::vector<GroupRequest> requests;
    std::string level; ///< empty for the outermost that can hold a group
    bool isCausal = false;
    std::optional<Units> vectorUnit;

    [[nodiscard]] bool fuses() const { return longestGroup > 0 || !requests.empty(); }
};

[[nodiscard]] std::vector<Parameter> declareParameters();
[[nodiscard]] Settings settingsOf(const RunSpec& spec);

} // namespace accelscope::spatial::fusion
