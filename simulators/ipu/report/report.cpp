#include "simulators/ipu/report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace accelscope::ipu {
namespace {

double msOf(std::int64_t ns)
{
    return static_cast<double>(ns) / 1e6;
}

double mibOf(std::int64_t bytes)
{
    return static_cast<double>(bytes) / bytesPerMib;
}

/// Milliseconds of a step, as the mean over a replica's IPUs.
struct PipelineCauses {
    double useful = 0; ///< forward and backward passes on the chip
    double recomputation = 0;
    double links = 0;
    double imbalance = 0;
    double bubbles = 0;
};

PipelineCauses causesOf(const StageModel& model, const Split& split, const PipelineRun& run)
{
    const Design& design = model.design();
    const auto ipus = static_cast<double>(design.stages);
    PipelineCauses causes;
    for (std::size_t stage = 0; stage + 1 < split.size(); ++stage) {
        const BlockRange range = model.range(split[stage], split[stage + 1]);
        const PassTimes links = model.linkTimes(range, stage);
        const std::int64_t onChipNs = design.accumulation * (range.onChip.forwardNs + range.onChip.backwardNs);
        const std::int64_t redoneNs = design.recomputes ? design.accumulation * range.onChip.forwardNs : 0;
        const std::int64_t linkNs = design.accumulation * (links.forwardNs + links.backwardNs);
        causes.useful += msOf(onChipNs - redoneNs) / ipus;
        causes.recomputation += msOf(redoneNs) / ipus;
        causes.links += msOf(linkNs) / ipus;
        causes.imbalance += msOf(run.occupiedNs[stage] - onChipNs - linkNs) / ipus;
        causes.bubbles += msOf(run.totalNs - run.occupiedNs[stage]) / ipus;
    }
    return causes;
}

Table timeTable(const System& system, const Design& design, const PipelineCauses& causes, const StepTime& step)
{
    PhaseCycles cycles;
    for (const Block& block : system.network.blocks) {
        cycles += block.forward;
        cycles += design.isTraining ? block.backward : PhaseCycles{};
    }
    Table table("time", {"cause", "time_ms", "time_share"});
    const auto add = [&](const char* cause, double ms) {
        if (ms > 0) {
            table.addRow({cause, ms, ms / msOf(step.totalNs())});
        }
    };
    cycles.compute = cycles.total() > 0 ? cycles.compute : 1;
    const double msPerCycle = causes.useful / static_cast<double>(cycles.total());
    add("Compute", msPerCycle * static_cast<double>(cycles.compute));
    add("Exchange", msPerCycle * static_cast<double>(cycles.exchange));
    add("Sync", msPerCycle * static_cast<double>(cycles.sync));
    add("Recomputation", causes.recomputation);
    add("Links", causes.links);
    add("Imbalance", causes.imbalance);
    add("Bubbles", causes.bubbles);
    add("All-reduce", msOf(step.allReduceNs));
    add("Optimiser streaming", msOf(step.streamingNs));
    add("Update", msOf(step.updateNs));
    add("Waiting for input", msOf(step.inputWaitNs));
    return table;
}

Table stagesTable(const System& system, const StageModel& model, const Split& split, const PipelineRun& run)
{
    const std::vector<Block>& blocks = system.network.blocks;
    Table table("stages", {"ipu", "first_layer", "last_layer", "layers", "parameters", "forward_ms", "backward_ms",
                           "stash_depth", "memory_mib"});
    for (std::size_t stage = 0; stage + 1 < split.size(); ++stage) {
        const BlockRange range = model.range(split[stage], split[stage + 1]);
        const PassTimes times = model.times(range, stage);
        std::int64_t layers = 0;
        for (std::size_t block = range.begin; block < range.end; ++block) {
            layers += blocks[block].layers;
        }
        table.addRow({stage, blocks[range.begin].firstLayer, blocks[range.end - 1].lastLayer, layers, range.parameters,
                      msOf(times.forwardNs), msOf(times.backwardNs), run.stashDepths[stage],
                      mibOf(model.memory(range, stage).total())});
    }
    return table;
}

void warnOfRules(const Design& design, std::vector<std::string>& warnings)
{
    if (!std::has_single_bit(static_cast<std::uint64_t>(design.ipus))) {
        warnings.push_back(fmt::format("A real device has a power-of-two number of IPUs, so ipus={} would leave some "
                                       "of {} unused",
                                       design.ipus, std::bit_ceil(static_cast<std::uint64_t>(design.ipus))));
    }
    if (design.stages == 1 || design.schedule == Schedule::Sharded) {
        return;
    }
    const std::int64_t multiple = design.stages * (design.schedule == Schedule::Grouped ? 2 : 1);
    if (design.isTraining && design.accumulation % multiple != 0) {
        warnings.push_back(fmt::format("Keras needs an accumulation that is a multiple of {} for this pipeline, and {} "
                                       "is not. Other frameworks allow it",
                                       multiple, design.accumulation));
    }
    if (design.accumulation < pipelineDepth(design)) {
        warnings.push_back(fmt::format("The pipeline never fills: raise accumulation, the micro-batches of a step, to "
                                       "at least {}",
                                       pipelineDepth(design)));
    }
}

} // namespace

StepTime reportStep(const System& system, const Plan& plan, Result& result)
{
    const Design& design = plan.design;
    const StageModel model(system, design);
    const PipelineRun run = simulatePipeline(design, model.times(plan.split));
    const StepTime step = stepTime(system, design, run.totalNs);
    const PipelineCauses causes = causesOf(model, plan.split, run);
    const double samplesPerS = samplesPerSecond(design, step);

    Record& metrics = result.metrics;
    metrics.set("samples_per_s", samplesPerS);
    metrics.set("parallel_efficiency", (causes.useful + causes.recomputation) / msOf(step.totalNs()));
    metrics.set("peak_share", shareOfPeak(system, design, samplesPerS));
    metrics.set("pipeline_utilization", run.utilization());
    metrics.set("step_ms", msOf(step.totalNs()));
    metrics.set("samples_per_step", design.samplesPerStep());
    metrics.set("ipus_per_replica", design.stages);
    metrics.set("replicas", design.replicas());
    metrics.set("micro_batches", design.accumulation);
    if (design.isTraining) {
        metrics.set("recomputes", design.recomputes ? 1 : 0);
        metrics.set("streams_optimizer", design.placement == Placement::Streamed ? 1 : 0);
    } else {
        metrics.set("latency_ms", msOf(run.firstResultNs));
    }
    result.tables.push_back(stagesTable(system, model, plan.split, run));
    result.tables.push_back(timeTable(system, design, causes, step));
    warnOfRules(design, result.warnings);
    return step;
}

void reportMemory(const System& system, const Plan& plan, Result& result)
{
    const StageModel model(system, plan.design);
    Table table("memory", {"ipu", "part", "size_mib"});
    const std::vector<StageMemory> stages = model.memory(plan.split);
    for (std::size_t ipu = 0; ipu < stages.size(); ++ipu) {
        const StageMemory& memory = stages[ipu];
        const auto add = [&](const char* part, std::int64_t bytes) {
            if (bytes > 0) {
                table.addRow({ipu, part, mibOf(bytes)});
            }
        };
        add("Code and buffers", memory.reserved);
        add("Weights", memory.weights);
        add("Gradients", memory.gradients);
        add("Optimiser state", memory.optimizer);
        add(plan.design.isTraining ? "Stashed activations" : "Key-value cache",
            memory.stashedInputs + memory.stashedOther);
        add("Live activations", memory.live);
    }
    result.metrics.set("memory_peak_mib", mibOf(model.peakBytes(plan.split)));
    result.tables.push_back(std::move(table));
}

void reportMeasured(const std::vector<Comparison>& rows, Result& result)
{
    Table table("measured", {"measured_series", "measured_ipus", "measured_samples_per_s", "measured_peak_share",
                             "predicted_samples_per_s", "error", "left_out_error"});
    for (const Comparison& row : rows) {
        const auto errorOf = [&](const std::optional<double>& perS) {
            return perS ? Value(*perS / row.run.samplesPerS - 1) : Value();
        };
        table.addRow({row.run.series, row.run.design.ipus, row.run.samplesPerS, row.peakShare,
                      row.predictedPerS ? Value(*row.predictedPerS) : Value(), errorOf(row.predictedPerS),
                      errorOf(row.leftOutPerS)});
    }
    if (!rows.empty()) {
        result.tables.push_back(std::move(table));
    }
}

} // namespace accelscope::ipu
