#include "core/base/random.h"
#include "core/workload/layer_rules.h"
#include "simulators/shared/array/accelerator.h"
#include "tests/simulators/systolic/slow_accelerator.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::systolic;
using namespace accelscope::testing;

namespace {

constexpr std::array dataflows{Dataflow::WeightStationary, Dataflow::OutputStationary, Dataflow::InputStationary};
constexpr std::int64_t ample = std::int64_t{1} << 50;

int randomBits(Random& random)
{
    return 4 << random.between(0, 2);
}

ArrayJob jobOf(Gemm gemm, std::int64_t groups = 1)
{
    return {.gemm = gemm, .groups = groups, .inputWords = gemm.m * gemm.k, .outputWords = gemm.m * gemm.n};
}

ArrayJob randomJob(Random& random, std::int64_t largest)
{
    const Gemm gemm{random.between(1, largest), random.between(1, largest), random.between(1, largest)};
    ArrayJob job = jobOf(gemm, random.chance(0.3) ? random.between(2, 5) : 1);
    job.inputBits = randomBits(random);
    job.filterBits = randomBits(random);
    job.outputBits = randomBits(random);
    return job;
}

ArrayDesign randomDesign(Random& random, std::int64_t largestSide, std::int64_t largestSram)
{
    return {.shape = {random.between(1, largestSide), random.between(1, largestSide)},
            .ifmapBytes = random.between(1, largestSram),
            .filterBytes = random.between(1, largestSram),
            .ofmapBytes = random.between(1, largestSram),
            .accumulatorBits = random.chance(0.5) ? 32 : 0};
}

ArrayDesign withAmpleSram(ArrayDesign design)
{
    design.ifmapBytes = design.filterBytes = design.ofmapBytes = ample;
    return design;
}

Layer randomConvolution(Random& random)
{
    const std::int64_t groups = random.between(1, 2);
    const Window window{.kernel = {random.between(1, 3), random.between(1, 3)},
                        .stride = {random.between(1, 4), random.between(1, 2)},
                        .padding = {random.between(0, 2), random.between(0, 1)},
                        .dilation = {random.between(1, 2), 1}};
    const TensorShape input{random.between(1, 2), groups * random.between(1, 2), random.between(5, 7),
                            random.between(3, 5)};
    Layer layer = convLayer({.shape = input}, groups * random.between(1, 5), window, groups);
    layer.weightBits = layer.activationBits = 8;
    return layer;
}

/// Products over random values.
struct Problem {
    std::vector<AddressedProduct> products;
    std::vector<std::int64_t> dram;

    Matrix allocate(Random& random, std::int64_t rows, std::int64_t columns)
    {
        Matrix addresses(static_cast<std::size_t>(rows));
        for (std::vector<std::int64_t>& row : addresses) {
            while (std::ssize(row) < columns) {
                row.push_back(std::ssize(dram));
                dram.push_back(random.between(-99, 99));
            }
        }
        return addresses;
    }

    [[nodiscard]] std::int64_t valueAt(std::int64_t address) const
    {
        return address == AddressedProduct::padding ? 0 : dram[static_cast<std::size_t>(address)];
    }

    [[nodiscard]] std::vector<Matrix> answers() const
    {
        std::vector<Matrix> results;
        for (const AddressedProduct& product : products) {
            Matrix& result =
                results.emplace_back(product.input.size(), std::vector<std::int64_t>(product.filter[0].size()));
            for (std::size_t m = 0; m < result.size(); ++m) {
                for (std::size_t n = 0; n < result[m].size(); ++n) {
                    for (std::size_t k = 0; k < product.filter.size(); ++k) {
                        result[m][n] += valueAt(product.input[m][k]) * valueAt(product.filter[k][n]);
                    }
                }
            }
        }
        return results;
    }
};

Problem problemOf(Random& random, const ArrayJob& job)
{
    Problem problem;
    for (std::int64_t group = 0; group < job.groups; ++group) {
        problem.products.push_back(
            {problem.allocate(random, job.gemm.m, job.gemm.k), problem.allocate(random, job.gemm.k, job.gemm.n)});
    }
    return problem;
}

/// One row for each window, of the addresses under its taps.
Matrix windowsOf(const Convolution& conv, const Matrix& planes)
{
    const WindowAxis& down = conv.height();
    const WindowAxis& across = conv.width();
    const std::int64_t channels = conv.channels / conv.groups;
    Matrix windows;
    for (std::int64_t window = 0; window < conv.batch * conv.outputPixels(); ++window) {
        windows.emplace_back();
        for (std::int64_t tap = 0; tap < channels * conv.kernelSize(); ++tap) {
            const std::int64_t y = window / across.output % down.output * down.stride +
                                   tap / across.kernel % down.kernel * down.dilation - down.padBefore;
            const std::int64_t x = window % across.output * across.stride + tap % across.kernel - across.padBefore;
            const auto plane =
                static_cast<std::size_t>(window / conv.outputPixels() * channels + tap / conv.kernelSize());
            const bool isInside = y >= 0 && y < down.input && x >= 0 && x < across.input;
            windows.back().push_back(isInside ? planes[plane][static_cast<std::size_t>(y * across.input + x)]
                                              : AddressedProduct::padding);
        }
    }
    return windows;
}

Problem problemOf(Random& random, const Layer& layer)
{
    const Convolution& conv = layer.conv;
    Problem problem;
    for (std::int64_t group = 0; group < conv.groups; ++group) {
        const Matrix planes = problem.allocate(random, conv.batch * conv.channels / conv.groups, conv.inputPixels());
        problem.products.push_back(
            {windowsOf(conv, planes), problem.allocate(random, layer.product.k, layer.product.n)});
    }
    return problem;
}

template <typename Cost>
QList<std::int64_t> countsOf(const Cost& cost)
{
    return {cost.computeCycles,    cost.stallCycles,     cost.sram.ifmapReads, cost.sram.filterReads,
            cost.sram.ofmapWrites, cost.sram.ofmapReads, cost.dram.ifmapReads, cost.dram.filterReads,
            cost.dram.ofmapWrites, cost.dram.ofmapReads, cost.dram.bits};
}

bool costsNoMore(const ArrayCost& better, const ArrayCost& worse)
{
    return std::ranges::equal(countsOf(better), countsOf(worse), std::less_equal());
}

/// A product, a convolution with shared inputs, or a recurrent layer, on a design with limited bandwidth.
struct Case {
    ArrayJob job;
    ArrayDesign design;
    Dataflow dataflow = Dataflow::WeightStationary;
    std::int64_t bitsPerCycle = 0;

    explicit Case(Random& random)
        : job(randomJob(random, 300)), design(randomDesign(random, 40, 40'000)),
          dataflow(dataflows.at(random.below(3))), bitsPerCycle(random.between(1, 400))
    {
        job.steps = random.chance(0.2) ? random.between(2, 9) : 1;
        job.inputWords = random.chance(0.5) ? random.between(1, job.inputWords) : job.inputWords;
        design.overlapsLoading = random.chance(0.5);
        design.maxStream = random.chance(0.3) ? random.between(1, 200) : 0;
        design.channel = DramChannel(static_cast<double>(bitsPerCycle) / 8);
    }

    [[nodiscard]] ArrayCost cost(const ArrayDesign& on) const { return costJob(job, on, dataflow); }
};

} // namespace

class SystolicModelTest : public QObject {
    Q_OBJECT

private slots:
    void theSlowArrayAgreesOnProductsWithStallsAndSpills()
    {
        Random random(1);
        int stalling = 0;
        int refetching = 0;
        int spilling = 0;
        for (std::size_t trial = 0; trial < 3000; ++trial) {
            const ArrayJob job = randomJob(random, 13);
            SlowSetup setup{randomDesign(random, 5, 200), dataflows.at(trial % 3), job, random.between(0, 80)};
            if (setup.bitsPerCycle > 0) {
                setup.design.channel = DramChannel(static_cast<double>(setup.bitsPerCycle) / 8);
            }
            const Problem problem = problemOf(random, job);
            const SlowOutcome slow = runSlowly(problem.products, problem.dram, setup);
            QVERIFY(slow.results == problem.answers());
            QCOMPARE(countsOf(costJob(job, setup.design, setup.dataflow)), countsOf(slow));
            stalling += slow.stallCycles > slow.computeCycles / 2 ? 1 : 0;
            refetching += slow.dram.ifmapReads + slow.dram.filterReads > std::ssize(problem.dram) ? 1 : 0;
            spilling += slow.dram.ofmapReads > 0 ? 1 : 0;
        }
        QVERIFY(std::min({stalling, refetching, spilling}) > 300);
    }

    void theSlowArrayAgreesOnOverlappedLoading()
    {
        Random random(2);
        for (std::size_t trial = 0; trial < 900; ++trial) {
            const ArrayJob job = randomJob(random, 13);
            SlowSetup setup{randomDesign(random, 7, 200), dataflows.at(trial % 3), job};
            setup.design.overlapsLoading = true;
            const Problem problem = problemOf(random, job);
            const SlowOutcome slow = runSlowly(problem.products, problem.dram, setup);
            QVERIFY(slow.results == problem.answers());
            QCOMPARE(countsOf(costJob(job, setup.design, setup.dataflow)), countsOf(slow));
        }
    }

    void theSlowArrayAgreesOnStreamsCutIntoPieces()
    {
        Random random(9);
        for (std::size_t trial = 0; trial < 400; ++trial) {
            const bool holdsWeights = trial % 2 == 0;
            ArrayJob job = jobOf({.m = random.between(1, 9), .n = random.between(1, 9), .k = random.between(1, 9)});
            SlowSetup setup{randomDesign(random, 5, 99), dataflows.at(holdsWeights ? 0 : 2), job,
                            random.between(1, 80)};
            setup.design.channel = DramChannel(static_cast<double>(setup.bitsPerCycle) / 8);
            (holdsWeights ? setup.design.filterBytes : setup.design.ifmapBytes) = 1;
            std::int64_t& stream = holdsWeights ? job.gemm.m : job.gemm.n;
            Problem problem;
            for (const std::int64_t piece : {4, 4, 4, 2}) {
                stream = piece;
                problem.products.push_back({problem.allocate(random, job.gemm.m, job.gemm.k),
                                            problem.allocate(random, job.gemm.k, job.gemm.n)});
            }
            stream = 14;
            setup.design.maxStream = 4;
            QCOMPARE(countsOf(costJob(jobOf(job.gemm), setup.design, setup.dataflow)),
                     countsOf(runSlowly(problem.products, problem.dram, setup)));
        }
    }

    void theSlowArrayAgreesOnConvolutionsThatFit()
    {
        Random random(3);
        for (std::size_t trial = 0; trial < 450; ++trial) {
            const Layer layer = randomConvolution(random);
            const ArrayJob job = lowerLayer(layer, Convention::Physical);
            const SlowSetup setup{withAmpleSram(randomDesign(random, 6, 1)), dataflows.at(trial % 3), job};
            const Problem problem = problemOf(random, layer);
            const SlowOutcome slow = runSlowly(problem.products, problem.dram, setup);
            QVERIFY(slow.results == problem.answers());
            QCOMPARE(countsOf(costJob(job, setup.design, setup.dataflow)), countsOf(slow));
        }
    }

    void coveredPositionsEqualThoseMarkedOneByOne()
    {
        Random random(4);
        for (int trial = 0; trial < 5000; ++trial) {
            WindowAxis axis{.kernel = random.between(1, 7),
                            .stride = random.between(1, 7),
                            .dilation = random.between(1, 6),
                            .padBefore = random.between(0, 5),
                            .padAfter = random.between(0, 5)};
            axis.input =
                std::max<std::int64_t>(axis.span() - axis.padBefore - axis.padAfter, 1) + random.between(0, 25);
            axis.output = axis.windowCount(random.chance(0.5));
            std::set<std::int64_t> marked;
            for (std::int64_t index = 0; index < axis.output * axis.kernel; ++index) {
                marked.insert(index / axis.kernel * axis.stride + index % axis.kernel * axis.dilation - axis.padBefore);
            }
            QCOMPARE(coveredPositions(axis), std::distance(marked.lower_bound(0), marked.lower_bound(axis.input)));
        }
    }

    void aSequencesStallsEqualThoseOfItsTilesOneByOne()
    {
        Random random(5);
        const DramChannel channel(1);
        for (int trial = 0; trial < 1000; ++trial) {
            std::vector<Tile> tiles;
            TileSequence whole(channel);
            for (std::int64_t part = random.between(1, 3); part > 0; --part) {
                std::vector<Tile> pattern;
                TileSequence unit(channel);
                for (std::int64_t length = random.between(1, 3); length > 0; --length) {
                    pattern.push_back(
                        {random.between(1, 20), random.between(0, 99), {.bits = random.between(99, 200)}});
                    unit.append(TileSequence(channel, pattern.back()));
                }
                const std::int64_t drain = random.between(0, 9);
                unit.extendLastTile(drain);
                pattern.back().cycles += drain;
                const std::int64_t times = random.between(1, 6);
                whole.append(unit, times);
                for (std::int64_t copy = 0; copy < times; ++copy) {
                    tiles.insert(tiles.end(), pattern.begin(), pattern.end());
                }
            }
            tiles.insert(tiles.begin(), 2, Tile());
            tiles.insert(tiles.end(), 2, Tile());
            std::int64_t elapsed = 0;
            for (std::size_t index = 1; index + 1 < tiles.size(); ++index) {
                const std::int64_t bits =
                    tiles[index - 1].traffic.bits - tiles[index - 1].fetchBits + tiles[index + 1].fetchBits;
                elapsed += std::max(tiles[index].cycles, ceilDiv(bits, 8));
            }
            QCOMPARE(whole.computeCycles() + whole.stallCycles(), elapsed);
        }
    }

    void moreBandwidthOrSramNeverCostsCyclesOrTraffic()
    {
        Random random(6);
        for (int trial = 0; trial < 10'000; ++trial) {
            const Case given(random);
            const ArrayCost before = given.cost(given.design);
            for (std::int64_t ArrayDesign::* sram :
                 {&ArrayDesign::ifmapBytes, &ArrayDesign::filterBytes, &ArrayDesign::ofmapBytes}) {
                ArrayDesign larger = given.design;
                larger.*sram += random.between(1, larger.*sram);
                QVERIFY(costsNoMore(given.cost(larger), before));
            }
            ArrayDesign faster = given.design;
            faster.channel = DramChannel(static_cast<double>(given.bitsPerCycle) / 8 + random.uniform(0, 9));
            QVERIFY(costsNoMore(given.cost(faster), before));
            QVERIFY(costsNoMore(costJob(given.job, given.design, given.dataflow,
                                        {random.chance(0.5), random.chance(0.5), random.chance(0.5)}),
                                before));
        }
    }

    void trafficIsAtLeastTheWordsTouchedAndExactlyThoseWhenTheyFit()
    {
        Random random(7);
        for (int trial = 0; trial < 10'000; ++trial) {
            const Case given(random);
            const ArrayJob& job = given.job;
            ArrayDesign snug = given.design;
            snug.ifmapBytes = ceilDiv(job.inputWords * job.inputBits, 4);
            snug.filterBytes = ceilDiv(job.gemm.k * job.gemm.n * job.filterBits, 4);
            snug.ofmapBytes = ceilDiv(job.outputWords * partialSumBits(job, snug), 4);
            const ArrayCost least = given.cost(snug);
            QCOMPARE(least.dram.ifmapReads, job.products() * job.inputWords);
            QCOMPARE(least.dram.filterReads, job.groups * job.gemm.k * job.gemm.n);
            QCOMPARE(least.dram.ofmapWrites, job.products() * job.outputWords);
            QCOMPARE(least.dram.ofmapReads, 0);
            QVERIFY(costsNoMore(least, given.cost(given.design)));
        }
    }

    void cyclesLieBetweenTheSlowerOfComputeAndTransferAndTheirSum()
    {
        Random random(8);
        for (int trial = 0; trial < 10'000; ++trial) {
            const Case given(random);
            const ArrayCost cost = given.cost(given.design);
            QVERIFY(cost.totalCycles() * given.bitsPerCycle >= cost.dram.bits);
            QVERIFY(cost.stallCycles >= 0 && cost.stallCycles <= cost.dram.bits / given.bitsPerCycle + 2);
            QVERIFY(cost.computeCycles * given.design.shape.rows * given.design.shape.columns >= cost.macs);
            QVERIFY(Accelerator{.design = given.design}.cost(given.job, {}).totalCycles() <= cost.totalCycles());
        }
    }

    void aStallCanBeFollowedOnPaper()
    {
        // Two tiles of 2 x 4 + 4 + 4 - 2 = 14 cycles at a byte a cycle. The first needs 16 inputs and 16 weights, and
        // the second 16 weights more; each makes 16 outputs. So 32 + max(14, 16) + max(14, 16) + 16.
        ArrayDesign design = withAmpleSram({.shape = {4, 4}});
        design.channel = DramChannel(1);
        const ArrayCost cost = costJob(jobOf({.m = 4, .n = 8, .k = 4}), design, Dataflow::WeightStationary);
        QCOMPARE(cost.computeCycles, 28);
        QCOMPARE(cost.totalCycles(), 80);
    }

    void aRecurrentLayerDrainsEachStepAndKeepsWeightsThatFit()
    {
        Layer layer =
            recurrentLayer({.shape = {1, 10, 4}}, LayerKind::Lstm, {.steps = 10, .inputSize = 4, .hiddenSize = 4});
        layer.weightBits = layer.activationBits = 8;
        const ArrayJob job = lowerLayer(layer, Convention::Physical);
        ArrayDesign design = withAmpleSram({.shape = {4, 4}, .overlapsLoading = true});
        // 8 x 16 weights make 8 tiles: seven at 4 cycles, and the last with its 11.
        QCOMPARE(costJob(job, design, Dataflow::WeightStationary).computeCycles, 10 * (7 * 4 + 11));
        design.filterBytes = 256;
        QCOMPARE(costJob(job, design, Dataflow::WeightStationary).dram.filterReads, 128);
        design.filterBytes = 255;
        QCOMPARE(costJob(job, design, Dataflow::WeightStationary).dram.filterReads, 1280);
    }

    void aLayerOfATrillionTilesIsCostedExactly()
    {
        constexpr std::int64_t side = 4'000'000;
        ArrayDesign design = withAmpleSram({.shape = {4, 4}});
        design.channel = DramChannel(0.5);
        const ArrayCost cost = costJob(jobOf({.m = 1, .n = side, .k = side}), design, Dataflow::WeightStationary);
        QCOMPARE(cost.computeCycles, 11'000'000'000'000);
        // Every tile waits for 16 weights, but the last, which has nothing to fetch and hides nothing either.
        QCOMPARE(cost.totalCycles(), 2 * (side * side + 2 * side) + 11);
    }
};

QTEST_APPLESS_MAIN(SystolicModelTest)
#include "systolic_model_test.moc"
