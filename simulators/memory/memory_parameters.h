#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "simulators/shared/dram/playback.h"
#include "simulators/shared/technology/sram.h"

namespace accelscope::memory {

[[nodiscard]] std::vector<Parameter> declareParameters();

struct DramConfig {
    dram::Device device;
    std::shared_ptr<const std::vector<dram::Request>> requests; ///< at least one
    std::int64_t outstanding = 0;
};

[[nodiscard]] Sram sramOf(const RunSpec& spec);
/// Throws InputError for a bad trace, or for a pattern whose sizes contradict each other.
[[nodiscard]] DramConfig dramOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::memory
