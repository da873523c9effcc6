#pragma once

#include "core/model/parameter_builder.h"
#include "core/model/run_spec.h"
#include "simulators/shared/dram/device.h"
#include "simulators/shared/technology/logic.h"

// The parameters, and the warnings, that simulators of chips have in common.
namespace accelscope {

/// `node_nm`, whose default is 45.
[[nodiscard]] declare::Builder nodeParameter();
/// `number_format`.
[[nodiscard]] declare::Builder numberFormatParameter();
[[nodiscard]] NumberFormat numberFormatOf(const RunSpec& spec);

/// Each sets `dram_channels`.
[[nodiscard]] std::vector<Choice> dramDeviceChoices();
/// `dram`, `dram_channels` and `dram_gib`. A preset or a file that sets one of them is declared before.
[[nodiscard]] std::vector<Parameter> dramParameters();

struct Dram {
    std::optional<dram::Device> device; ///< empty under `dram=ideal`, whose flat rate the simulator gives
    double pjPerByte = 0;
    std::int64_t capacityBytes = 0;
};

/// A run's `dram_pj_per_byte`, if it has one, wins over the device's.
[[nodiscard]] Dram dramOf(const RunSpec& spec);

/// Adds a warning if the run keeps more in DRAM than it holds.
void warnOfCapacity(std::vector<std::string>& warnings, const Dram& memory, double neededBytes);
/// Adds a warning if an access takes more cycles than a pipelined buffer can hide.
void warnOfSlowBuffer(std::vector<std::string>& warnings, std::string_view buffer, const SramCost& cost,
                      double clockMhz);

} // namespace accelscope
