#include "simulators/ipu/ipu_config.h"

#include "core/base/checked.h"

namespace accelscope::ipu {
namespace {

constexpr std::int64_t ipusPerHost = 16;

Schedule scheduleOf(const RunSpec& spec)
{
    if (spec.is("schedule", "sharded")) {
        return Schedule::Sharded;
    }
    return spec.is("schedule", "interleaved") ? Schedule::Interleaved : Schedule::Grouped;
}

void readTraining(const RunSpec& spec, PlanRequest& request)
{
    Design& design = request.design;
    request.choosesRecomputation = spec.is("recompute", "auto");
    design.recomputes = !request.choosesRecomputation && spec.boolean("recompute");
    design.optimizerBytes = spec.is("optimizer", "adam") ? 8 : (spec.is("optimizer", "momentum") ? 4 : 0);
    request.choosesPlacement = !spec.has("optimizer_state") || spec.is("optimizer_state", "auto");
    if (spec.is("optimizer_state", "replicated")) {
        design.placement = Placement::Replicated;
    } else if (spec.is("optimizer_state", "streamed")) {
        design.placement = Placement::Streamed;
    }
}

PlanRequest requestOf(const RunSpec& spec)
{
    const auto integerOr = [&](std::string_view name, std::int64_t otherwise) {
        return spec.parameters[name].isInteger() ? spec.integer(name) : otherwise;
    };
    PlanRequest request{.globalBatch = integerOr("global_batch", 0)};
    if (!spec.is("split", "auto")) {
        request.stageLayers = spec.list("split");
    }
    request.choosesStages = spec.is("stages", "auto") && request.stageLayers.empty();
    const std::int64_t ipus = spec.integer("ipus");
    request.design = {.isTraining = spec.is("mode", "training"),
                      .schedule = scheduleOf(spec),
                      .recomputes = false,
                      .ipus = ipus,
                      .stages = integerOr("stages", std::max<std::int64_t>(1, std::ssize(request.stageLayers))),
                      .microBatch = spec.integer("micro_batch"),
                      .accumulation = integerOr("accumulation", 1),
                      .packing = spec.number("packing"),
                      .hosts = integerOr("hosts", ceilDiv(ipus, ipusPerHost)),
                      .hostSamplesPerS =
                          spec.is("host_samples_per_s", "unlimited") ? 0 : spec.number("host_samples_per_s")};
    if (request.design.isTraining) {
        readTraining(spec, request);
    }
    return request;
}

} // namespace

Config configOf(const RunSpec& spec)
{
    Config config{.target = {networkSourceOf(spec), spec.text("chip")},
                  .request = requestOf(spec),
                  .hardware = hardwareOf(spec.parameters),
                  .costs = spec.has("tile_efficiency") ? std::optional(costsOf(spec.parameters)) : std::nullopt,
                  .calibration = spec.file("calibration"),
                  .series = spec.text("series"),
                  .maxSpans = spec.integer("max_spans")};
    const NetworkSource& network = config.target.network;
    if (config.request.design.packing > 1 && !network.isFile && network.sequenceLength == 0) {
        config.request.design.packing = 1;
        config.warnings.push_back("packing is ignored, because the samples of " + network.name +
                                  " are not sequences that can share a pack. Raise micro_batch instead");
    }
    if (config.costs && config.costs->efficiency > 1) {
        config.warnings.emplace_back(
            "A tile_efficiency above 1 shortens only exchange and sync, since compute cannot pass the chip's peak. "
            "For a faster chip, raise clock_mhz or tile_macs");
    }
    return config;
}

} // namespace accelscope::ipu
