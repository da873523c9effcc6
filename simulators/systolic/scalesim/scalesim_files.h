#pragma once

#include "core/model/descriptor.h"
#include "simulators/systolic/network/network_cost.h"

namespace accelscope::systolic {

struct ConfigFile {
    std::vector<Setting> settings;
    std::vector<std::string> warnings; ///< for what the file asks and we do not model
};

/// A .cfg file of SCALE-Sim 1, 2 or 3. Throws InputError, naming the line, for an unknown key or a bad value.
[[nodiscard]] ConfigFile readConfigFile(const InputFile& file);

/// The compute, bandwidth and access reports with the columns of SCALE-Sim 3, for scripts written against them. The
/// cycles at which each operand starts and stops are not modelled, so those cells are empty.
[[nodiscard]] std::vector<OutputFile> scaleSimReports(const NetworkPlan& plan, const NetworkCost& cost,
                                                      const ArrayDesign& design);

} // namespace accelscope::systolic
