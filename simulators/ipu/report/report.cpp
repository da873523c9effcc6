#include "simulators/ipu/report/report.h"

#include "core/base/collections.h"
#include "core/base/units.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "simulators/shared/machine/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

namespace accelscope::ipu {
namespace {

double msOf(std::int64_t ns)
{
    return static_cast<double>(ns) / nsPerMs;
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

struct TimeRow {
    const char* cause;
    double ms;
    double share;
};

const TableOf<TimeRow>& timeRows()
{
    static const TableOf<TimeRow> declared{
        "time",
        "Time by cause",
        "Where a step's time goes, as the mean over the IPUs.",
        {{{"cause", "Cause", "", "Bubbles are slots without a pass; imbalance is the rest of a slot after a pass."},
          [](auto& row) { return row.cause; }},
         {{"time_ms", "Time a step", "ms", "The causes add up to the step time."}, [](auto& row) { return row.ms; }},
         {{"time_share", "Share of time", "share", "Of the step time."}, [](auto& row) { return row.share; }}}};
    return declared;
}

Table timeTable(const System& system, const Design& design, const PipelineCauses& causes, const StepTime& step)
{
    PhaseCycles cycles;
    for (const Block& block : system.network.blocks) {
        cycles += block.forward;
        cycles += design.isTraining ? block.backward : PhaseCycles{};
    }
    Table table = timeRows().empty();
    const auto add = [&](const char* cause, double ms) {
        if (ms > 0) {
            timeRows().addRow(table, {cause, ms, ms / msOf(step.totalNs())});
        }
    };
    if (cycles.total() == 0) {
        cycles.compute = 1;
    }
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

struct StageRow {
    std::size_t ipu;
    std::span<const Block> blocks;
    std::int64_t parameters;
    PassTimes times;
    std::int64_t stashDepth;
    std::int64_t bytes;
};

constexpr auto ipuColumn = [] { return Metric{"ipu", "IPU", "", "Its place in a replica, from 0."}; };

const TableOf<StageRow>& stageRows()
{
    static const TableOf<StageRow> declared{
        "stages",
        "Stages",
        "The split: what each IPU of a replica runs.",
        {{ipuColumn(), [](auto& row) { return row.ipu; }},
         {{"first_layer", "First layer", "", "Its first compute layer."},
          [](auto& row) { return row.blocks.front().firstLayer; }},
         {{"last_layer", "Last layer", "", "Its last compute layer."},
          [](auto& row) { return row.blocks.back().lastLayer; }},
         {{"layers", "Layers", "", "Its compute layers, as the parameter split counts them."},
          [](auto& row) { return sumOf<std::int64_t>(row.blocks, &Block::layers); }},
         {{"parameters", "Parameters", "", "Its trained values."}, [](auto& row) { return row.parameters; }},
         {{"forward_ms", "Forward pass", "ms", "Of one micro-batch, with the sending of its result."},
          [](auto& row) { return msOf(row.times.forwardNs); }},
         {{"backward_ms", "Backward pass", "ms",
           "Of one micro-batch, with recomputation and the sending of its result."},
          [](auto& row) { return msOf(row.times.backwardNs); }},
         {{"stash_depth", "Stash depth", "", "The most micro-batches that await their backward pass."},
          [](auto& row) { return row.stashDepth; }},
         {{"memory_mib", "Memory", "MiB", "All that it holds."}, [](auto& row) { return mibOf(row.bytes); }}}};
    return declared;
}

Table stagesTable(const System& system, const StageModel& model, const Split& split, const PipelineRun& run)
{
    Table table = stageRows().empty();
    for (std::size_t stage = 0; stage + 1 < split.size(); ++stage) {
        const BlockRange range = model.range(split[stage], split[stage + 1]);
        stageRows().addRow(table,
                           {stage, std::span(system.network.blocks).subspan(range.begin, range.end - range.begin),
                            range.parameters, model.times(range, stage), run.stashDepths[stage],
                            model.memory(range, stage).total()});
    }
    return table;
}

struct MemoryRow {
    std::size_t ipu;
    const char* part;
    std::int64_t bytes;
};

const TableOf<MemoryRow>& memoryRows()
{
    static const TableOf<MemoryRow> declared{
        "memory",
        "Memory",
        "What each IPU of a replica holds; in a design that does not fit, under the leanest split.",
        {{ipuColumn(), [](auto& row) { return row.ipu; }},
         {{"part", "Part", "", "What the memory holds."}, [](auto& row) { return row.part; }},
         {{"size_mib", "Memory", "MiB", "Its size."}, [](auto& row) { return mibOf(row.bytes); }}},
        2};
    return declared;
}

Value errorOf(const CalibrationRow& row, const std::optional<double>& perS)
{
    return perS ? Value(*perS / row.run.samplesPerS - 1) : Value();
}

const TableOf<CalibrationRow>& measuredRows()
{
    static const TableOf<CalibrationRow> declared{
        "measured",
        "Measured runs",
        "The calibration's rows, or MLPerf's for this workload and chip. Each has its own set-up.",
        {{{"measured_series", "Series", "", "As in the calibration."}, [](auto& row) { return row.run.series; }},
         {{"measured_ipus", "IPUs", "", "Of the measured run."}, [](auto& row) { return row.run.design.ipus; }},
         {{"measured_samples_per_s", "Measured throughput", "samples/s", "As in the calibration."},
          [](auto& row) { return row.run.samplesPerS; }},
         {{"measured_peak_share", "Measured share of peak", "share", "Useful MACs over the 16-bit peak."},
          [](auto& row) { return row.peakShare; }},
         {{"predicted_samples_per_s", "Fitted throughput", "samples/s",
           "The calibrated model's, for that row's set-up."},
          [](auto& row) { return row.predictedPerS; }},
         {{"error", "Error", "share", "Fitted over measured throughput, less 1."},
          [](auto& row) { return errorOf(row, row.predictedPerS); }},
         {{"left_out_error", "Left-out error", "share", "The error of a fit to the other rows."},
          [](auto& row) { return errorOf(row, row.leftOutPerS); }}},
        2};
    return declared;
}

struct SimulatedStep {
    const System& system;
    const Design& design;
    const PipelineRun& run;
    const PipelineCauses& causes;
    double ms;
    double samplesPerS;

    [[nodiscard]] Value trainingFlag(bool isSet) const { return design.isTraining ? Value(isSet ? 1 : 0) : Value(); }
};

const Columns<SimulatedStep>& stepMetrics()
{
    static const Columns<SimulatedStep> declared{
        {{"samples_per_s", "Throughput", "samples/s", "Of all replicas together.", Better::Higher, true},
         [](auto& step) { return step.samplesPerS; }},
        {{"parallel_efficiency", "Parallel efficiency", "share",
          "The part of their time in which the IPUs run passes: throughput over that of as many IPUs that never "
          "communicate, wait or update.",
          Better::Higher, true},
         [](auto& step) { return (step.causes.useful + step.causes.recomputation) / step.ms; }},
        {{"peak_share", "Share of peak", "share",
          "Useful MACs over the 16-bit peak. Training counts three for each forward one.", Better::Higher},
         [](auto& step) { return shareOfPeak(step.system, step.design, step.samplesPerS); }},
        {{"pipeline_utilization", "Pipeline utilisation", "share",
          "The part of the schedule's slots that hold a pass. The others are bubbles.", Better::Higher, true},
         [](auto& step) { return step.run.utilization(); }},
        {{"step_ms", "Step time", "ms", "Of all accumulated micro-batches and the update.", Better::Lower},
         [](auto& step) { return step.ms; }},
        {{"samples_per_step", "Global batch", "samples", "Micro-batch x accumulation x replicas x packing."},
         [](auto& step) { return step.design.samplesPerStep(); }},
        {{"ipus_per_replica", "IPUs a replica", "", "As given or chosen.", Better::Neither, true},
         [](auto& step) { return step.design.stages; }},
        {{"replicas", "Replicas", "", "Copies of the network."}, [](auto& step) { return step.design.replicas(); }},
        {{"micro_batches", "Micro-batches a step", "", "The accumulation, as given or chosen."},
         [](auto& step) { return step.design.accumulation; }},
        {{"recomputes", "Recomputes", "", "1 if forward passes are run again, or else 0."},
         [](auto& step) { return step.trainingFlag(step.design.recomputes); }},
        {{"streams_optimizer", "Streams optimiser state", "", "1 if the state is in streaming memory, or else 0."},
         [](auto& step) { return step.trainingFlag(step.design.placement == Placement::Streamed); }},
        {{"latency_ms", "Latency", "ms", "In inference, of one micro-batch through a replica.", Better::Lower},
         [](auto& step) { return step.design.isTraining ? Value() : msOf(step.run.firstResultNs); }}};
    return declared;
}

const Columns<std::int64_t>& memoryMetrics()
{
    static const Columns<std::int64_t> declared{
        {{"memory_peak_mib", "Peak memory", "MiB", "Of the fullest IPU, with its code and buffers.", Better::Lower,
          true},
         [](std::int64_t bytes) { return mibOf(bytes); }}};
    return declared;
}

const Columns<FittedCosts>& fittedMetrics()
{
    static const Columns<FittedCosts> declared{
        {{"fitted_efficiency", "Fitted tile efficiency", "share", "From the calibration."},
         [](auto& costs) { return costs.efficiency; }},
        {{"fitted_update_ms_per_mparam", "Fitted update cost", "ms",
          "From the calibration, for each million parameters."},
         [](auto& costs) { return costs.updateMsPerMparam; }}};
    return declared;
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

std::vector<Metric> declareMetrics()
{
    // Tables list the peak memory before the step's time, and the latency after it.
    std::vector<Metric> metrics = declaredMetrics(stepMetrics());
    const auto stepMs = std::ranges::find(metrics, "step_ms", &Metric::name);
    std::rotate(stepMs + 1, metrics.end() - 1, metrics.end());
    metrics.insert(stepMs, memoryMetrics().front().metric);
    return concatenated({metrics, declaredMetrics(fittedMetrics())});
}

std::vector<TableDeclaration> declareTables()
{
    return concatenated<TableDeclaration>({{stageRows().declaration(), memoryRows().declaration(),
                                            timeRows().declaration(), measuredRows().declaration()},
                                           Ledger::declaredTables()});
}

StepTime reportStep(const System& system, const PipelinePlan& plan, Result& result)
{
    const Design& design = plan.design;
    const StageModel model(system, design);
    const PipelineRun run = simulatePipeline(design, model.times(plan.split));
    const StepTime step = stepTime(system, design, run.totalNs);
    const PipelineCauses causes = causesOf(model, plan.split, run);
    setMetrics(result.metrics, stepMetrics(),
               {system, design, run, causes, msOf(step.totalNs()), samplesPerSecond(design, step)}, IfMissing::Omit);
    result.tables.push_back(stagesTable(system, model, plan.split, run));
    result.tables.push_back(timeTable(system, design, causes, step));
    warnOfRules(design, result.warnings);
    return step;
}

void reportMemory(const System& system, const PipelinePlan& plan, Result& result)
{
    const StageModel model(system, plan.design);
    Table table = memoryRows().empty();
    const std::vector<StageMemory> stages = model.memory(plan.split);
    for (std::size_t ipu = 0; ipu < stages.size(); ++ipu) {
        const StageMemory& memory = stages[ipu];
        const auto add = [&](const char* part, std::int64_t bytes) {
            if (bytes > 0) {
                memoryRows().addRow(table, {ipu, part, bytes});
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
    setMetrics(result.metrics, memoryMetrics(), model.peakBytes(plan.split));
    result.tables.push_back(std::move(table));
}

void reportMeasured(const std::vector<CalibrationRow>& rows, Result& result)
{
    if (!rows.empty()) {
        result.tables.push_back(measuredRows().of(rows));
    }
}

void reportCalibration(const Calibration& calibration, Result& result)
{
    reportMeasured(calibration.rows, result);
    setMetrics(result.metrics, fittedMetrics(), calibration.costs);
    result.warnings.insert(result.warnings.end(), calibration.warnings.begin(), calibration.warnings.end());
}

} // namespace accelscope::ipu
