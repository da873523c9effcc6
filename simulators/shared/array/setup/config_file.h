#pragma once

#include "core/model/descriptor.h"

namespace accelscope::systolic {

struct ConfigFile {
    std::vector<Setting> settings;
    std::vector<std::string> warnings; ///< for what the file asks and we do not model
};

/// A .cfg file of SCALE-Sim 1, 2 or 3. Throws InputError, naming the line, for an unknown key or a bad value.
[[nodiscard]] ConfigFile readConfigFile(const InputFile& file);

} // namespace accelscope::systolic
