#include "simulators/batching/hardware/cost_model.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "simulators/batching/hardware/nanoseconds.h"
#include "simulators/shared/array/array_timing.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

constexpr double bytesPerMib = 1 << 20;

/// How a datapath runs one step of a layer, which is a product of the lanes' vectors with all of its weights.
struct StepWork {
    std::int64_t cycles = 0;
    std::int64_t weights = 0;  ///< with any zeros that fill its tiles
    std::int64_t operands = 0; ///< values delivered for each lane
    double bufferShare = 1;    ///< of the weight buffer, that this layer can use
};

StepWork stepWork(const RunSpec& spec, const RecurrentLayer& layer)
{
    const systolic::Gemm gemm{
        .m = spec.integer("lanes"), .n = layer.gates * layer.width, .k = layer.inputs + layer.width};
    if (spec.is("datapath", "dot-product")) {
        // Each gate has a unit, with its own part of the buffer, which works through that gate's rows one at a time.
        const std::int64_t units = spec.integer("gate_units");
        return {.cycles = ceilDiv(layer.gates, units) * layer.width * ceilDiv(gemm.k, spec.integer("dot_width")),
                .weights = gemm.n * gemm.k,
                .operands = gemm.n * gemm.k,
                .bufferShare = static_cast<double>(std::min(layer.gates, units)) / static_cast<double>(units)};
    }
    const std::int64_t columns = spec.integer("array_columns");
    const std::int64_t folds = ceilDiv(gemm.n, columns);
    if (spec.is("datapath", "output-stationary")) {
        return {.cycles = systolic::outputStationaryCycles(gemm, {.rows = gemm.m, .columns = columns}),
                .weights = gemm.n * gemm.k,
                .operands = folds * gemm.k};
    }
    // A tile shifts in, a row a cycle, while the one before it meets the lanes (Jouppi et al., ISCA 2017, section 2).
    const std::int64_t rows = spec.integer("array_rows");
    const std::int64_t tiles = folds * ceilDiv(gemm.k, rows);
    return {.cycles = tiles * std::max(rows, gemm.m), .weights = tiles * rows * columns, .operands = tiles * rows};
}

/// Adds `count` such layers to the model, and returns the bytes that each streams at every step.
double addLayers(CostModel& model, const RunSpec& spec, const RecurrentLayer& layer, std::int64_t count)
{
    const auto bytesOf = [&spec](std::int64_t values, std::string_view bits) {
        return static_cast<double>(values) * spec.number(bits) / 8;
    };
    const StepWork work = stepWork(spec, layer);
    const double weightBytes = bytesOf(work.weights, "weight_bits");
    const double heldBytes = std::min(weightBytes, spec.number("weight_buffer_mib") * bytesPerMib * work.bufferShare);
    const double streamedBytes = weightBytes - heldBytes;
    const bool usesDram = spec.is("activations", "dram");
    const double stateBytes = bytesOf(layer.stateVectors * layer.width, "state_bits");
    const double bytesPerNs = spec.number("dram_gb_per_s");
    const double computeNs = static_cast<double>(work.cycles) * 1000 / spec.number("clock_mhz");
    model.layers.push_back({.count = count,
                            .loadNs = roundedNs(heldBytes / bytesPerNs),
                            .stepNs = roundedNs(std::max({computeNs, streamedBytes / bytesPerNs, 1.0})),
                            .stateNs = usesDram ? stateBytes / bytesPerNs : 0});

    const auto times = static_cast<double>(count);
    const double dramPj = spec.number("dram_pj_per_byte");
    const double readPj = spec.number("sram_read_pj_per_byte");
    const std::int64_t k = layer.inputs + layer.width;
    EventEnergies& energies = model.energies;
    energies.loadPj += times * heldBytes * (dramPj + spec.number("sram_write_pj_per_byte"));
    energies.stepSramPj += times * heldBytes * readPj;
    energies.stepDramPj += times * streamedBytes * dramPj;
    energies.laneComputePj += times * static_cast<double>(layer.gates * layer.width * k) * spec.number("mac_pj");
    energies.laneOperandPj += times * bytesOf(work.operands, "activation_bits") * spec.number("operand_pj_per_byte");
    energies.laneDramPj += usesDram ? times * bytesOf(k, "activation_bits") * dramPj : 0;
    energies.statePj += times * stateBytes * (usesDram ? dramPj : readPj);
    return streamedBytes;
}

/// With `keep_weights`, a network that fits the buffer whole is never loaded again.
void keepWeights(CostModel& model, const RunSpec& spec, const Network& network)
{
    double neededMib = 0;
    for (const RecurrentLayer& layer : network.layers) {
        const StepWork work = stepWork(spec, layer);
        neededMib +=
            static_cast<double>(work.weights) * spec.number("weight_bits") / 8 / work.bufferShare / bytesPerMib;
    }
    if (neededMib > spec.number("weight_buffer_mib")) {
        model.warnings.push_back(fmt::format("keep_weights has no effect: it needs weight_buffer_mib of at least {}",
                                             readableNumber(neededMib)));
        return;
    }
    model.energies.loadPj = 0;
    for (LayerTiming& layer : model.layers) {
        layer.loadNs = 0;
    }
}

} // namespace

LayerPhases CostModel::phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves) const
{
    const std::int64_t computeNs = checkedMultiply(steps, layer.stepNs);
    return {.stallNs = overlapsLoads ? std::max<std::int64_t>(0, layer.loadNs - computeNs) : layer.loadNs,
            .computeNs = computeNs,
            .stateNs = roundedNs(static_cast<double>(stateMoves) * layer.stateNs)};
}

LayerPhases CostModel::passPhases(std::int64_t steps, std::int64_t stateMoves) const
{
    LayerPhases sum;
    for (const LayerTiming& layer : layers) {
        const LayerPhases one = phases(layer, steps, stateMoves);
        sum.stallNs = checkedAdd(sum.stallNs, checkedMultiply(layer.count, one.stallNs));
        sum.computeNs = checkedAdd(sum.computeNs, checkedMultiply(layer.count, one.computeNs));
        sum.stateNs = checkedAdd(sum.stateNs, checkedMultiply(layer.count, one.stateNs));
    }
    return sum;
}

CostModel makeCostModel(const RunSpec& spec, const Network& network)
{
    CostModel model{.lanes = static_cast<std::int32_t>(spec.integer("lanes")),
                    .overlapsLoads = spec.boolean("overlap_loads"),
                    .staticW = spec.number("static_w"),
                    .gatesIdleLanes = spec.boolean("gate_idle_lanes"),
                    .gatesPadding = spec.boolean("gate_padding"),
                    .warnings = network.warnings};
    double mostStreamed = 0;
    for (auto first = network.layers.begin(); first != network.layers.end();) {
        const auto last = std::find_if(first, network.layers.end(), [&](const auto& layer) { return layer != *first; });
        mostStreamed = std::max(mostStreamed, addLayers(model, spec, *first, last - first));
        first = last;
    }
    if (mostStreamed > 0 && spec.number("weight_buffer_mib") > 0) {
        model.warnings.push_back(fmt::format("a layer does not fit the weight buffer, so {} MiB of it is streamed from "
                                             "DRAM at every step",
                                             readableNumber(mostStreamed / bytesPerMib)));
    }
    if (spec.boolean("keep_weights")) {
        keepWeights(model, spec, network);
    }
    return model;
}

} // namespace accelscope::batching
