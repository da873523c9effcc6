#pragma once

#include "core/model/details.h"
#include "core/model/parameter_builder.h"
#include "core/model/run_spec.h"
#include "simulators/shared/dram/streams.h"
#include "simulators/shared/technology/logic.h"

// The parameters, and the warnings, that simulators of chips have in common.
namespace accelscope {

/// `node_nm`, whose default is 45.
[[nodiscard]] declare::Builder nodeParameter();
/// `number_format`.
[[nodiscard]] declare::Builder numberFormatParameter();
[[nodiscard]] NumberFormat numberFormatOf(const RunSpec& spec);
/// `logic_energy_factor` and its like. Each is 1 unless it is given.
[[nodiscard]] std::vector<Parameter> costFactorParameters();
[[nodiscard]] CostFactors costFactorsOf(const RunSpec& spec);

/// Each sets `dram_channels`.
[[nodiscard]] std::vector<Choice> dramDeviceChoices();
/// `dram`; for a device, `dram_channels`, `trace_layer` and `trace_requests`; for an ideal one, `dram_kind` and
/// `dram_gib`. A preset or a file that sets one of them is declared before.
[[nodiscard]] std::vector<Parameter> dramParameters();

struct Dram {
    std::optional<dram::Device> device; ///< empty under `dram=ideal`, whose flat rate the simulator gives
    double pjPerByte = 0;
    std::int64_t capacityBytes = 0;
    std::size_t tracedLayer = 0; ///< counted from 0
    std::size_t mostTracedRequests = 0;
};

/// A run's `dram_pj_per_byte`, if it has one, wins over the device's.
[[nodiscard]] Dram dramOf(const RunSpec& spec);

/// The address trace of the traced layer, whose streams these are. Its name says so if it is cut. It needs a device.
[[nodiscard]] OutputFile traceFile(const Dram& memory, std::span<const dram::Stream> streams);
/// Throws InputError if there is a device, and the traced layer is not among that many.
void checkTracedLayer(const Dram& memory, std::size_t layers);

/// Adds a warning if the run keeps more in DRAM than it holds.
void warnOfCapacity(std::vector<std::string>& warnings, const Dram& memory, double neededBytes);
/// Adds a warning if an access takes more cycles than a pipelined buffer can hide.
void warnOfSlowBuffer(std::vector<std::string>& warnings, std::string_view buffer, const SramCost& cost,
                      double clockMhz);

} // namespace accelscope
