#include "simulators/systolic/systolic_config.h"

#include "core/base/units.h"
#include "core/workload/workload_parameters.h"
#include "simulators/systolic/scalesim/config_file.h"

namespace accelscope::systolic {
namespace {

Accelerator acceleratorOf(const RunSpec& spec)
{
    const auto isOn = [&spec](std::string_view name) { return spec.has(name) && spec.boolean(name); };
    Accelerator accelerator{
        .design = {.shape = {.rows = spec.integer("rows"), .columns = spec.integer("cols")},
                   .ifmapBytes = spec.integer("ifmap_kib") * bytesPerKib,
                   .filterBytes = spec.integer("filter_kib") * bytesPerKib,
                   .ofmapBytes = spec.integer("ofmap_kib") * bytesPerKib,
                   .accumulatorBits =
                       spec.has("accumulator_bits") ? static_cast<int>(spec.integer("accumulator_bits")) : 0,
                   .overlapsLoading = isOn("overlap_weights"),
                   .maxStream =
                       spec.has("max_stream") && !spec.is("max_stream", "unlimited") ? spec.integer("max_stream") : 0,
                   .convention = spec.is("convention", "scalesim") ? Convention::ScaleSim : Convention::Physical},
        .clockMhz = spec.number("clock_mhz"),
        .vectorLanes = spec.integer(spec.has("vector_lanes") ? "vector_lanes" : "cols"),
        .technology = {.macPj = spec.number("mac_pj"),
                       .sramPjPerByte = spec.number("sram_pj_per_byte"),
                       .dramPjPerByte = spec.number("dram_pj_per_byte"),
                       .vectorPj = spec.number("vector_pj"),
                       .leakageMwPerMm2 = spec.number("leakage_mw_per_mm2"),
                       .cellUm2 = spec.number("cell_um2"),
                       .sramMm2PerMib = spec.number("sram_mm2_per_mib"),
                       .laneUm2 = spec.number("lane_um2")}};
    for (const Dataflow dataflow :
         {Dataflow::WeightStationary, Dataflow::OutputStationary, Dataflow::InputStationary}) {
        if (spec.is("dataflow", dataflowName(dataflow))) {
            accelerator.dataflow = dataflow;
        }
    }
    if (!spec.is("bandwidth", "unlimited")) {
        accelerator.bytesPerCycle = spec.number("bandwidth");
        accelerator.design.channel = DramChannel(*accelerator.bytesPerCycle);
    }
    if (isOn("keep_activations")) {
        accelerator.activationRoomBits = accelerator.design.ifmapBytes / 2 * 8;
    }
    return accelerator;
}

} // namespace

Config configOf(const RunSpec& spec, RunContext& context)
{
    Config config{acceleratorOf(spec), loadWorkload(spec, context)};
    context.throwIfCancelled();
    config.plan = context.shared<NetworkPlan>(spec.text("convention") + workloadKey(spec), [&] {
        return planNetwork(*config.workload, config.accelerator.design.convention);
    });
    config.warnings = config.workload->warnings;
    if (const InputFile* file = spec.file("config")) {
        const auto read = context.shared<ConfigFile>(file->digest, [file] { return readConfigFile(*file); });
        config.warnings.insert(config.warnings.end(), read->warnings.begin(), read->warnings.end());
    }
    return config;
}

} // namespace accelscope::systolic
