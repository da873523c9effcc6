#include "simulators/batching/batching_config.h"

#include "core/base/error.h"
#include "simulators/shared/requests/request_parameters.h"

#include <map>

namespace accelscope::batching {
namespace {

Hardware hardwareOf(const RunSpec& spec)
{
    static const std::map<std::string, Datapath> datapaths{{"dot-product", Datapath::DotProduct},
                                                           {"output-stationary", Datapath::OutputStationary},
                                                           {"weight-stationary", Datapath::WeightStationary}};
    const auto sizeOrOne = [&spec](std::string_view name) { return spec.has(name) ? spec.integer(name) : 1; };
    return {.lanes = static_cast<std::int32_t>(spec.integer("lanes")),
            .datapath = datapaths.at(spec.text("datapath")),
            .gateUnits = sizeOrOne("gate_units"),
            .dotWidth = sizeOrOne("dot_width"),
            .arrayRows = sizeOrOne("array_rows"),
            .arrayColumns = sizeOrOne("array_columns"),
            .clockMhz = spec.number("clock_mhz"),
            .weightBufferMib = spec.number("weight_buffer_mib"),
            .dramBytesPerNs = spec.number("dram_gb_per_s"),
            .hasActivationsInDram = spec.is("activations", "dram"),
            .overlapsLoads = spec.boolean("overlap_loads"),
            .keepsWeights = spec.boolean("keep_weights"),
            .weightBits = spec.number("weight_bits"),
            .activationBits = spec.number("activation_bits"),
            .stateBits = spec.number("state_bits"),
            .macPj = spec.number("mac_pj"),
            .dramPjPerByte = spec.number("dram_pj_per_byte"),
            .sramReadPjPerByte = spec.number("sram_read_pj_per_byte"),
            .sramWritePjPerByte = spec.number("sram_write_pj_per_byte"),
            .operandPjPerByte = spec.number("operand_pj_per_byte"),
            .staticW = spec.number("static_w"),
            .gatesIdleLanes = spec.boolean("gate_idle_lanes"),
            .gatesPadding = spec.boolean("gate_padding")};
}

Network networkOf(const RunSpec& spec, RunContext& context)
{
    if (spec.file("network") == nullptr) {
        return uniformStack(*findCell(spec.text("cell")), spec.integer("depth"), spec.integer("width"));
    }
    return *context.shared<Network>(spec, {"network", "bind."}, [](const RunSpec& part, RunContext&) {
        ImportOptions options{.sequenceLength = 100}; // any will do, as each request brings its own
        const Record bindings = part.family("bind.");
        for (std::size_t index = 0; index < bindings.size(); ++index) {
            options.bindings[bindings.nameAt(index)] = bindings.valueAt(index).integer();
        }
        return readNetwork(*part.file("network"), options);
    });
}

Trace traceOf(const RunSpec& spec)
{
    TraceFormat format = traceFormatOf(spec);
    const InputFile* file = spec.file("lengths");
    if (file == nullptr && format.arrivals) {
        throw InputError::inParameter("arrivals", "'trace' plays a file's own timestamps, but lengths is '" +
                                                      spec.text("lengths") +
                                                      "'. Give lengths=FILE and its arrival_column");
    }
    if (file == nullptr) {
        return builtInTrace(spec.text("lengths"));
    }
    format.lengths = {traceColumnOf(spec, "length_column",
                                    {"length", "lengths", "steps", "tokens", "sequence_length", "seq_len", "len"})};
    format.lengthScale = spec.number("length_scale");
    format.skipsBadRows = spec.boolean("skip_bad_rows");
    return Trace(readTrace(*file, format));
}

} // namespace

Config configOf(const RunSpec& spec, RunContext& context)
{
    return {.costs = CostModel(hardwareOf(spec), networkOf(spec, context)),
            .trace = context.shared<Trace>(
                spec, {"lengths", "length_column", "length_scale", "skip_bad_rows", "arrival_column", "arrival_unit"},
                [](const RunSpec& part, RunContext&) { return traceOf(part); }),
            .arrivals = arrivalsOf(spec),
            .latencyTargetMs = spec.number("latency_target_ms"),
            .aimsAtTarget = spec.is("max_steps", "auto"),
            .findsMaxLoad = spec.boolean("find_max_load"),
            .timelineSpans = spec.integer("timeline_spans")};
}

} // namespace accelscope::batching
