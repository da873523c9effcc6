// Are the simulation, the analytical model and the planner exact?

#include "core/base/random.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"
#include "simulators/mobile_gpu/launch/sensitivity.h"
#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/presets.h"

#include <QTest>

#include <limits>
#include <numeric>

using namespace accelscope;
using namespace accelscope::mobile_gpu;

namespace {

using Points = std::vector<std::size_t>;

constexpr LaunchCosts paperCosts{.enqueueNs = 4,
                                 .flushNs = 6,
                                 .flushPerKernelNs = 1,
                                 .submitNs = 3,
                                 .batchNs = 2,
                                 .waitNs = 5,
                                 .fixedNs = 7,
                                 .inputCopyNs = 8,
                                 .outputCopyNs = 9};

std::vector<Kernel> kernelsOf(const std::vector<std::int64_t>& times)
{
    std::vector<Kernel> kernels;
    for (const std::int64_t ns : times) {
        kernels.push_back({.timeNs = ns});
    }
    return kernels;
}

/// Small whole numbers, many of them 0, so that ties and every regime are common.
Inference randomInference(Random& random, std::int64_t mostKernels)
{
    const auto upTo = [&](std::int64_t most) { return random.chance(0.2) ? 0 : random.between(0, most); };
    std::vector<std::int64_t> times(static_cast<std::size_t>(random.between(1, mostKernels)));
    const std::int64_t longest = random.chance(0.5) ? 8 : 60;
    for (std::int64_t& ns : times) {
        ns = upTo(longest);
    }
    // The items of a braced list are evaluated in order.
    return {
        kernelsOf(times),
        {upTo(12), upTo(20), upTo(4), upTo(30), upTo(12), upTo(9), upTo(9), upTo(9), upTo(9), random.uniform(0.5, 2)}};
}

std::string spansOf(const Timeline& timeline, std::size_t track)
{
    std::string text;
    for (const Span& span : timeline.tracks[track].spans) {
        text += (text.empty() ? "" : ", ") + timeline.categories[static_cast<std::size_t>(span.category)].name + " " +
                std::to_string(span.startNs) + "-" + std::to_string(span.endNs);
    }
    return text;
}

std::vector<std::int64_t> partsOf(const Latency& latency)
{
    return {latency.kernelNs, latency.slowdownNs, latency.fixedNs, latency.copyNs, latency.enqueueNs,
            latency.flushNs,  latency.submitNs,   latency.batchNs, latency.waitNs};
}

FlushSchedule scheduleOfBits(std::size_t kernelCount, std::uint64_t bits)
{
    FlushSchedule schedule;
    for (std::size_t point = 1; point <= kernelCount; ++point) {
        if (point == kernelCount || ((bits >> (point - 1)) & 1) != 0) {
            schedule.points.push_back(point);
        }
    }
    return schedule;
}

Points pointsOfRule(const std::string& name, GpuFamily family, const std::vector<Kernel>& kernels)
{
    return scheduleOf(*std::ranges::find(flushRules(family), name, &FlushRule::name), kernels).value().points;
}

} // namespace

class MobileGpuLaunchTest : public QObject {
    Q_OBJECT

private slots:
    void aBusyGpuHidesTheHostsSecondBatch()
    {
        const Inference inference(kernelsOf({10, 30, 5, 20}), paperCosts);
        const Timeline timeline = traceInference(inference, periodicSchedule(4, 2), 100);
        QCOMPARE(spansOf(timeline, 0), "Fixed cost 0-7, Copy 7-15, Enqueue 15-19, Enqueue 19-23, Flush 23-31, "
                                       "Enqueue 31-35, Enqueue 35-39, Flush 39-47, Wait 47-108, Copy 108-117");
        QCOMPARE(spansOf(timeline, 1),
                 "Batch start 34-36, Kernel 36-46, Kernel 46-76, Batch start 76-78, Kernel 78-83, Kernel 83-103");
        QVERIFY(!timeline.isCut);

        const Latency latency = simulateInference(inference, periodicSchedule(4, 2));
        QCOMPARE(latency.totalNs, 117);
        QCOMPARE(partsOf(latency), (std::vector<std::int64_t>{65, 0, 7, 17, 8, 8, 3, 4, 5}));
    }

    void shortKernelsLeaveTheGpuWaitingForTheHost()
    {
        const Inference inference(kernelsOf({1, 1, 1, 1}), paperCosts);
        QCOMPARE(spansOf(traceInference(inference, periodicSchedule(4, 2), 100), 1),
                 "Batch start 34-36, Kernel 36-37, Kernel 37-38, Batch start 50-52, Kernel 52-53, Kernel 53-54");

        // The gap of 12 is shared equally, as the host spent 8 on queueing and 8 on flushing.
        const Latency latency = simulateInference(inference, periodicSchedule(4, 2));
        QCOMPARE(latency.totalNs, 68);
        QCOMPARE(partsOf(latency), (std::vector<std::int64_t>{4, 0, 7, 17, 14, 14, 3, 4, 5}));
    }

    void oneFlushAtTheEndOverlapsNothing()
    {
        // 7 + 8 before, 4 x 4 + 6 + 4 on the host, 3 + 2 + 2 x 65 on the way and on the GPU, 5 + 9 after.
        LaunchCosts costs = paperCosts;
        costs.kernelFactor = 2;
        const Latency latency = simulateInference({kernelsOf({10, 30, 5, 20}), costs}, periodicSchedule(4, 99));
        QCOMPARE(latency.totalNs, 190);
        QCOMPARE(latency.kernelNs, 65);
        QCOMPARE(latency.slowdownNs, 65);
    }

    void aBlockingRulePaysTheRoundTripForEveryBatch()
    {
        const Inference inference(kernelsOf({10, 30, 5, 20}), paperCosts);
        const FlushSchedule schedule{{2, 4}, true};
        QCOMPARE(spansOf(traceInference(inference, schedule, 100), 0),
                 "Fixed cost 0-7, Copy 7-15, Enqueue 15-19, Enqueue 19-23, Flush 23-31, Wait 31-81, "
                 "Enqueue 81-85, Enqueue 85-89, Flush 89-97, Wait 97-132, Copy 132-141");
        QCOMPARE(partsOf(simulateInference(inference, schedule)),
                 (std::vector<std::int64_t>{65, 0, 7, 17, 16, 16, 6, 4, 10}));
    }

    void aLongTimelineIsCutAndSaysSo()
    {
        const Timeline timeline = traceInference({kernelsOf({10, 30, 5, 20}), paperCosts}, periodicSchedule(4, 1), 6);
        QVERIFY(timeline.isCut);
        QCOMPARE(timeline.tracks[0].spans.size() + timeline.tracks[1].spans.size(), 6U);
    }

    void thePartsAlwaysAddUpToTheLatency()
    {
        Random random(1);
        for (int trial = 0; trial < 3000; ++trial) {
            const Inference inference = randomInference(random, 30);
            FlushSchedule schedule = scheduleOfBits(inference.kernelCount(), random.next());
            schedule.blocks = random.chance(0.3);
            const Latency latency = simulateInference(inference, schedule);
            const std::vector<std::int64_t> parts = partsOf(latency);
            QCOMPARE(std::accumulate(parts.begin(), parts.end(), std::int64_t{0}),
                     latency.kernelNs + latency.overheadNs);
            QCOMPARE(latency.totalNs - latency.overheadNs, std::min(latency.kernelNs, inference.elapsedNs().back()));
            QVERIFY(latency.enqueueNs >= 0 && latency.flushNs >= 0);
        }
    }

    void theAnalyticalModelAgreesWithTheSimulationAtEveryPeriod()
    {
        Random random(2);
        for (int trial = 0; trial < 1000; ++trial) {
            const Inference inference = randomInference(random, 40);
            const PeriodCurve curve(inference);
            for (std::size_t period = 1; period <= inference.kernelCount() + 1; ++period) {
                const Latency latency = simulateInference(inference, periodicSchedule(inference.kernelCount(), period));
                QCOMPARE(curve.latencyNs(period), latency.totalNs);
                QVERIFY(curve.latencyNs(curve.bestPeriod()) <= latency.totalNs);
            }
        }
    }

    void equalKernelsGiveTheSquareRootRule()
    {
        // While the GPU is the limit, a period p costs 10 p + 10 ceil(400 / p) beyond 40,000: least at 20. One per
        // cent more, 404, is reached from 6 (60 + 670) to 74 (740 + 60).
        const PeriodCurve curve({kernelsOf(std::vector<std::int64_t>(400, 100)), {.enqueueNs = 10, .batchNs = 10}});
        QCOMPARE(curve.bestPeriod(), 20U);
        QCOMPARE(curve.latencyNs(20), 40'400);
        QCOMPARE(curve.goodPeriods(), (std::pair<std::size_t, std::size_t>{6, 74}));
    }

    void theBestPeriodMovesWithTheSquareRootOfTheCosts()
    {
        const LaunchCosts costs{.enqueueNs = 16, .batchNs = 16};
        const Sensitivity sensitivity =
            studySensitivity(kernelsOf(std::vector<std::int64_t>(400, 1000)), costs, scaledScenarios(costs, 4));
        QCOMPARE(sensitivity.lowestBestPeriod, 10U);
        QCOMPARE(sensitivity.highestBestPeriod, 40U);
        QCOMPARE(sensitivity.safestPeriod, 20U);
    }

    void anUnevenPlanBeatsEveryPeriod()
    {
        // Two early flushes start the GPU at 29, and the long second kernel hides the rest.
        const Inference inference(kernelsOf({10, 30, 5, 20}), paperCosts);
        QCOMPARE(planFlushes(inference).points, (Points{1, 2, 4}));
        QCOMPARE(simulateInference(inference, planFlushes(inference)).totalNs, 114);
        QCOMPARE(PeriodCurve(inference).bestPeriod(), 1U);
        QCOMPARE(PeriodCurve(inference).latencyNs(1), 116);
    }

    void thePlanEqualsBruteForce()
    {
        Random random(3);
        for (int trial = 0; trial < 3000; ++trial) {
            const Inference inference = randomInference(random, 11);
            std::pair<std::int64_t, std::size_t> best{std::numeric_limits<std::int64_t>::max(), 0};
            for (std::uint64_t bits = 0; bits < std::uint64_t{1} << (inference.kernelCount() - 1); ++bits) {
                const FlushSchedule schedule = scheduleOfBits(inference.kernelCount(), bits);
                best = std::min(best, {simulateInference(inference, schedule).totalNs, schedule.points.size()});
            }
            const FlushSchedule plan = planFlushes(inference);
            QCOMPARE(simulateInference(inference, plan).totalNs, best.first);
            QCOMPARE(plan.points.size(), best.second);
        }
    }

    void enginesFlushByTheirOwnCounts()
    {
        // 25 layers of two kernels, each with 10,000 work groups.
        std::vector<Kernel> kernels(50, {.timeNs = 1, .workGroups = 10'000});
        for (std::size_t index = 0; index < kernels.size(); index += 2) {
            kernels[index].endsLayer = false;
        }
        QCOMPARE(pointsOfRule("tflite", GpuFamily::Mali, kernels), (Points{24, 48, 50}));
        QCOMPARE(pointsOfRule("tflite", GpuFamily::Adreno, kernels), (Points{50}));
        QCOMPARE(pointsOfRule("acl", GpuFamily::Mali, kernels), periodicSchedule(50, 16).points);
        QCOMPARE(pointsOfRule("acl-2024", GpuFamily::Adreno, kernels), periodicSchedule(50, 16).points);
        QCOMPARE(pointsOfRule("acl-2022", GpuFamily::Mali, kernels), periodicSchedule(50, 1).points);
        QCOMPARE(pointsOfRule("mnn", GpuFamily::Adreno, kernels), periodicSchedule(50, 10).points);
        QCOMPARE(pointsOfRule("mnn", GpuFamily::Mali, kernels), periodicSchedule(50, 2).points);
        QCOMPARE(pointsOfRule("tnn", GpuFamily::Mali, kernels), (Points{20, 40, 50}));
        QCOMPARE(pointsOfRule("paddle", GpuFamily::Adreno, kernels), (Points{20, 40, 50}));
        QCOMPARE(pointsOfRule("mace", GpuFamily::Mali, kernels), (Points{16, 32, 48, 50}));
        QCOMPARE(pointsOfRule("ncnn", GpuFamily::Mali, kernels), periodicSchedule(50, 4).points);
        for (const FlushRule& rule : flushRules(GpuFamily::Mali)) {
            QCOMPARE(rule.blocks, rule.name == "mace" || rule.name == "ncnn");
        }
    }
};

QTEST_APPLESS_MAIN(MobileGpuLaunchTest)
#include "mobile_gpu_launch_test.moc"
