// Do the schedules and the split search agree with the closed forms, and with trying every split?

#include "core/base/random.h"
#include "core/run/local_context.h"
#include "core/workload/network_builder.h"
#include "simulators/ipu/search/planner.h"
#include "simulators/ipu/search/split_search.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::ipu;

namespace {

constexpr std::int64_t never = noLimit;
constexpr std::array schedules{Schedule::Sharded, Schedule::Grouped, Schedule::Interleaved};

/// A cycle takes a nanosecond, and a link sends a byte in one.
Hardware plainHardware(std::int64_t memoryBytes)
{
    return {.clockMhz = 1000, .memoryBytes = memoryBytes, .linkGbPerS = 2, .podIpus = 4, .hostGbPerS = 1e6};
}

std::int64_t between(Random& random, std::int64_t least, std::int64_t most)
{
    return least + static_cast<std::int64_t>(random.below(most - least + 1));
}

/// Forward and backward times are unrelated, so that the two slots pull the split apart.
NetworkProfile randomNetwork(Random& random, std::int64_t blocks)
{
    NetworkProfile network{.layers = blocks};
    for (std::int64_t index = 0; index < blocks; ++index) {
        const ipu::Block block{.forward = {between(random, 1, 100)},
                               .backward = {between(random, 1, 100)},
                               .parameters = between(random, 0, 10),
                               .weightBytes = between(random, 0, 40),
                               .inputBytes = between(random, 1, 40),
                               .savedBytes = between(random, 0, 40),
                               .workingBytes = between(random, 0, 40),
                               .isCheckpoint = between(random, 0, 1) == 0};
        network.blocks.push_back(block);
        network.parameters += block.parameters;
        network.weightBytes += block.weightBytes;
    }
    return network;
}

std::vector<Split> allSplits(std::size_t blocks, std::int64_t stages)
{
    std::vector<Split> splits;
    for (std::size_t cuts = 0; cuts < std::size_t{1} << (blocks - 1); ++cuts) {
        Split split{0};
        for (std::size_t block = 1; block <= blocks; ++block) {
            if (block == blocks || (cuts >> (block - 1) & 1) != 0) {
                split.push_back(block);
            }
        }
        if (std::ssize(split) == stages + 1) {
            splits.push_back(split);
        }
    }
    return splits;
}

struct BruteForce {
    std::int64_t leastNs = never; ///< of the splits that fit, by simulation
    std::int64_t leastBytes = never;
    bool memoryDecides = false;
};

BruteForce tryEverySplit(const StageModel& model)
{
    BruteForce found;
    std::int64_t leastOfAllNs = never;
    for (const Split& split : allSplits(model.blockCount(), model.design().stages)) {
        const std::int64_t bytes = model.peakBytes(split);
        const std::int64_t ns = simulatePipeline(model.design(), model.times(split)).totalNs;
        found.leastBytes = std::min(found.leastBytes, bytes);
        found.leastNs = std::min(found.leastNs, bytes <= model.capacityBytes() ? ns : never);
        leastOfAllNs = std::min(leastOfAllNs, ns);
    }
    found.memoryDecides = found.leastNs != never && found.leastNs > leastOfAllNs;
    return found;
}

double highestThroughput(const System& system, Design design)
{
    double highest = 0;
    for (const std::int64_t stages : {1, 2, 3, 4, 6}) {
        for (int variant = 0; variant < 4; ++variant) {
            design.stages = stages;
            design.recomputes = variant % 2 == 0;
            design.placement = variant < 2 ? Placement::Divided : Placement::Streamed;
            const std::int64_t ns = tryEverySplit(StageModel(system, design)).leastNs;
            highest = std::max(highest, ns == never ? 0 : samplesPerSecond(design, stepTime(system, design, ns)));
        }
    }
    return highest;
}

PipelineRun playEven(const Design& design)
{
    return simulatePipeline(design, std::vector<PassTimes>(design.stages, {10, design.isTraining ? 30 : 0}));
}

double share(std::int64_t part, std::int64_t whole)
{
    return static_cast<double>(part) / static_cast<double>(whole);
}

} // namespace

class IpuPipelineTest : public QObject {
    Q_OBJECT

private slots:
    void schedulesEqualTheirClosedForms()
    {
        for (std::int64_t s = 1; s <= 16; ++s) {
            for (const std::int64_t g : {2 * s - 1, 2 * s, 5 * s + 3, std::int64_t{192}}) {
                const PipelineRun grouped = playEven({.schedule = Schedule::Grouped, .stages = s, .accumulation = g});
                QCOMPARE(grouped.utilization(), share(g, g + 2 * s - 2));
                QCOMPARE(grouped.totalNs, (g + 2 * s - 2) * (10 + 30));

                const PipelineRun mixed = playEven({.schedule = Schedule::Interleaved, .stages = s, .accumulation = g});
                QCOMPARE(mixed.utilization(), share(g, g + s - 1));
                QCOMPARE(mixed.totalNs, (g + s - 1) * (s == 1 ? 10 + 30 : 2 * 30));

                const PipelineRun sharded = playEven({.schedule = Schedule::Sharded, .stages = s, .accumulation = g});
                QCOMPARE(sharded.utilization(), share(1, s));
                QCOMPARE(sharded.totalNs, g * s * (10 + 30));

                const PipelineRun inference = playEven({.isTraining = false, .stages = s, .accumulation = g});
                QCOMPARE(inference.utilization(), share(g, g + s - 1));
                QCOMPARE(inference.firstResultNs, s * 10);

                for (std::int64_t i = 0; i < s; ++i) {
                    QCOMPARE(grouped.stashDepths[i], 2 * (s - 1 - i) + 1);
                    QCOMPARE(mixed.stashDepths[i], s - i);
                    QCOMPARE(sharded.stashDepths[i], 1);
                    QCOMPARE(inference.stashDepths[i], 0);
                }
            }
        }
    }

    void theSearchsFormulasEqualTheSimulation()
    {
        Random random(1);
        for (int trial = 0; trial < 600; ++trial) {
            const Design design{.isTraining = trial % 4 != 0,
                                .schedule = schedules[trial % 3],
                                .stages = between(random, 1, 9),
                                .accumulation = between(random, 1, 30)};
            std::vector<PassTimes> stages(design.stages);
            for (PassTimes& stage : stages) {
                stage = {between(random, 1, 99), design.isTraining ? between(random, 1, 99) : 0};
            }
            const PipelineRun run = simulatePipeline(design, stages);
            QCOMPARE(pipelineNs(design, cycleNs(design, stages)), run.totalNs);
            for (std::size_t stage = 0; stage < stages.size(); ++stage) {
                QCOMPARE(stashDepth(design, stage), run.stashDepths[stage]);
            }
        }
    }

    void theSplitEqualsBruteForce()
    {
        Random random(2);
        int unfit = 0;
        int decidedByMemory = 0;
        for (int trial = 0; trial < 3000; ++trial) {
            const NetworkProfile network = randomNetwork(random, between(random, 1, 10));
            const System system{network, plainHardware(between(random, 200, 800)), {}};
            const std::int64_t stages = between(random, 1, network.layers);
            const Design design{.isTraining = trial % 5 != 0,
                                .schedule = schedules[trial % 3],
                                .recomputes = trial % 2 == 0,
                                .ipus = 2 * stages,
                                .stages = stages,
                                .accumulation = 20};
            const StageModel model(system, design);
            const BruteForce expected = tryEverySplit(model);
            const std::optional<Split> split = bestSplit(model);
            QCOMPARE(model.peakBytes(leanestSplit(model)), expected.leastBytes);
            QCOMPARE(split.has_value(), expected.leastNs != never);
            if (!split) {
                ++unfit;
            } else if (design.schedule == Schedule::Sharded) {
                QCOMPARE(model.peakBytes(*split), expected.leastBytes);
            } else {
                QVERIFY(model.peakBytes(*split) <= model.capacityBytes());
                QCOMPARE(simulatePipeline(design, model.times(*split)).totalNs, expected.leastNs);
                decidedByMemory += expected.memoryDecides ? 1 : 0;
            }
        }
        QVERIFY(unfit > 100 && unfit < 1500);
        QVERIFY(decidedByMemory > 50);
    }

    void theAutomaticPlanEqualsBruteForce()
    {
        Random random(3);
        const LocalContext context;
        for (int trial = 0; trial < 200; ++trial) {
            const NetworkProfile network = randomNetwork(random, 8);
            const System system{network, plainHardware(between(random, 200, 900)), {0.5, 3}};
            const PlanRequest request{.design = {.schedule = schedules[1 + trial % 2], .ipus = 12, .accumulation = 12},
                                      .choosesStages = true,
                                      .choosesRecomputation = true};
            const std::optional<PipelinePlan> plan = bestPlan(system, request, context);
            QCOMPARE(plan ? samplesPerSecond(plan->design, stepTime(system, plan->design, plan->split)) : 0,
                     highestThroughput(system, request.design));
        }
    }

    void memoryCanBeWorkedOutByHand()
    {
        NetworkProfile network;
        network.blocks.assign(
            5, {.parameters = 100, .weightBytes = 200, .inputBytes = 10, .savedBytes = 1000, .workingBytes = 30});
        network.blocks[2].isCheckpoint = true;
        const System system{network, plainHardware(never), {}};
        Design design{.recomputes = false, .ipus = 8, .stages = 2, .accumulation = 4};

        // Four blocks on the first IPU: it holds 3 micro-batches, and a quarter of 400 x 8 bytes of state.
        QCOMPARE(StageModel(system, design).peakBytes({0, 4, 5}), 800 + 800 + 800 + 3 * (10 + 4000) + 30);
        design.recomputes = true; // inputs, one checkpoint, and a segment of two blocks
        QCOMPARE(StageModel(system, design).peakBytes({0, 4, 5}), 800 + 800 + 800 + 3 * 10 + 10 + 2000 + 30);
        design.placement = Placement::Replicated;
        QCOMPARE(StageModel(system, design).memory({0, 4, 5})[0].optimizer, 3200);
        design.isTraining = false;
        QCOMPARE(StageModel(system, design).peakBytes({0, 4, 5}), 800 + 30);
    }

    void allReduceCrossesGatewaysOnlyPastAPod()
    {
        const Hardware hardware{.linkGbPerS = 10, .gatewayGbPerS = 2, .hopNs = 7, .podIpus = 8};
        QCOMPARE(allReduceNs(hardware, {.ipus = 2, .stages = 2}, 4000), 0);
        QCOMPARE(allReduceNs(hardware, {.ipus = 8, .stages = 2}, 4000), 6 * (100 + 7));
        QCOMPARE(allReduceNs(hardware, {.ipus = 16, .stages = 2}, 4000), 6 * (100 + 7) + 2 * (1000 + 7));
    }

    void aProductCostsItsComputeExchangeAndSync()
    {
        Layer layer = matMulLayer({.shape = {64, 64}}, NetworkBuilder::constant({64, 64}));
        layer.weightBits = layer.activationBits = 16;
        const LayerCycles cycles = layerCycles(layer, {8, 64, 5, 90});

        // Each of 8 tiles takes a cube of side 32, whose three faces hold 6144 bytes.
        QCOMPARE(cycles.forward.compute, 32 * 32 * 32 / 64);
        QCOMPARE(cycles.forward.exchange, 1229);
        QCOMPARE(cycles.forward.sync, 180);
        QCOMPARE(cycles.backward.total(), 2 * cycles.forward.total());
    }

    void aSkipConnectionCrossesTheCutsThatItPasses()
    {
        NetworkBuilder net("skip", 1);
        const Operand first = net.dense("first", net.input({5}), 100);
        net.dense("last", net.add("sum", net.dense("wide", net.dense("narrow", first, 10), 100), first), 1);
        Workload workload = net.finish();
        for (Layer& layer : workload.layers) {
            layer.weightBits = layer.activationBits = 8;
        }
        const NetworkProfile profile = profileNetwork(workload, {});
        std::vector<std::int64_t> crossing;
        for (const ipu::Block& block : profile.blocks) {
            crossing.push_back(block.inputBytes);
        }
        QCOMPARE(crossing, (std::vector<std::int64_t>{5, 100, 110, 100}));
        QCOMPARE(profile.hostBytes, 5);
    }
};

QTEST_APPLESS_MAIN(IpuPipelineTest)
#include "ipu_pipeline_test.moc"
