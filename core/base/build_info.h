#pragma once

#include <string_view>

namespace accelscope {

struct BuildInfo {
    std::string_view version;
    std::string_view commit;
    std::string_view sourceHash; ///< of core, the simulators and the presets; runs are reused only under the same one
};

[[nodiscard]] BuildInfo buildInfo();

} // namespace accelscope
