// Does each policy make the schedule that it should? The conformance tests cover every listed policy.

#include "core/base/random.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/batching/policies/arrival_queue.h"
#include "simulators/batching/policies/policies.h"
#include "tests/simulators/batching/lane_picture.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/reference.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::batching;
using namespace accelscope::testing;

namespace {

// The C++ example of docs/new-policy.md.
class ShortestFirst final : public Policy {
public:
    explicit ShortestFirst(const PolicySetup& setup)
        : m_requests(setup.requests), m_slice(static_cast<std::int32_t>(setup.spec.integer("slice_steps")))
    {
    }

    void enqueue(RequestId request) override { m_waiting.emplace(m_requests.remaining(request), request); }

    void requeue(std::span<const RequestId> requests) override
    {
        for (const RequestId request : requests) {
            enqueue(request);
        }
    }

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        for (std::int32_t lane = 0; lane < batch.lanes() && !m_waiting.empty(); ++lane) {
            const auto [remaining, request] = m_waiting.extract(m_waiting.begin()).value();
            batch.add(lane, request, std::min(remaining, m_slice));
        }
    }

private:
    const RequestBook& m_requests;
    std::int32_t m_slice;
    std::set<std::pair<std::int32_t, RequestId>> m_waiting;
};

class RunsRequestsTwice final : public QueuePolicy {
public:
    using QueuePolicy::QueuePolicy;

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        batch.add(0, queue().oldest(), 1);
        batch.add(1, queue().oldest(), 1);
    }
};

/// Cellular batching that does not tell the engine so.
class PlainSlices final : public QueuePolicy {
public:
    explicit PlainSlices(const PolicySetup& setup)
        : QueuePolicy(setup), m_steps(static_cast<std::int32_t>(setup.spec.integer("cell_steps")))
    {
    }

    void form(Batch& batch, std::int64_t /*nowNs*/) override { fillLanes(batch, queue(), requests(), m_steps); }

private:
    std::int32_t m_steps;
};

std::unique_ptr<Simulator> simulatorWith(const PolicyKind& extra)
{
    std::vector<PolicyKind> policies = builtInPolicies();
    policies.push_back(extra);
    return makeSimulator(policies);
}

const Simulator& simulator()
{
    static const auto instance =
        simulatorWith({.name = "example",
                       .parameters = {{.name = "slice_steps", .fallback = 16, .minimum = 1, .maximum = maxLength}},
                       .make = makePolicy<ShortestFirst>});
    return *instance;
}

Arguments wordsOf(const QString& text)
{
    Arguments words;
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
        const std::string text = word.toStdString();
        words.push_back(word.startsWith("script=") ? "script=" + sourcePath("docs/examples/" + text.substr(7)) : text);
    }
    return words;
}

Result play(const std::string& rows, const QString& arguments)
{
    return playOnToyMachine(simulator(), rows, wordsOf(arguments));
}

/// Bursts, ties, gaps, and lengths from 1 to several hundred.
struct RandomTrace {
    explicit RandomTrace(std::uint64_t seed, int count)
    {
        Random random(seed);
        std::int64_t now = 0;
        for (int index = 0; index < count; ++index) {
            arrivalsMs.push_back(now);
            lengths.push_back(random.between(1, random.chance(0.1) ? 700 : 20));
            rows += std::to_string(now) + "," + std::to_string(lengths.back()) + "\n";
            now += random.chance(0.5) ? 0 : random.between(1, random.chance(0.05) ? 3000 : 60);
        }
    }

    std::vector<std::int64_t> arrivalsMs;
    std::vector<std::int64_t> lengths;
    std::string rows;
};

/// Checks a run's figures against its timeline, and its timeline against the trace.
void checkSchedule(const RandomTrace& trace, const Result& result)
{
    const Timeline& timeline = result.details.timelines.at(0);
    QVERIFY(!timeline.isCut);
    std::vector<std::vector<std::pair<std::int64_t, std::int64_t>>> work(trace.lengths.size());
    for (const Track& track : timeline.tracks) {
        std::int64_t free = 0;
        for (const Span& span : track.spans) {
            QVERIFY(span.startNs >= free);
            free = span.endNs;
            if (span.item >= 0) {
                work.at(static_cast<std::size_t>(span.item)).emplace_back(span.startNs, span.endNs);
            }
        }
    }
    std::int64_t steps = 0;
    double leastLatencyMs = 0;
    for (std::size_t request = 0; request < work.size(); ++request) {
        std::ranges::sort(work[request]);
        std::int64_t free = trace.arrivalsMs[request] * ms;
        std::int64_t busy = 0;
        for (const auto& [start, end] : work[request]) {
            QVERIFY2(start >= free, "a request ran before it arrived, or in two lanes at once");
            free = end;
            busy += end - start;
        }
        QCOMPARE(busy, 2 * trace.lengths[request] * ms);
        steps += trace.lengths[request];
        leastLatencyMs +=
            static_cast<double>(free - trace.arrivalsMs[request] * ms) / ms / static_cast<double>(work.size());
    }
    QCOMPARE(result.metrics["completed"].integer(), std::ssize(work));
    QCOMPARE(result.metrics["useful_steps"].integer(), steps);
    QVERIFY(result.metrics["latency_mean_ms"].number() > leastLatencyMs - 1e-6);
}

/// When each piece of work that starts before a time starts, and whose it is.
std::vector<std::pair<std::int64_t, std::int32_t>> workBefore(const Result& result, std::int64_t timeNs)
{
    std::vector<std::pair<std::int64_t, std::int32_t>> work;
    for (const Track& track : result.details.timelines.at(0).tracks) {
        for (const Span& span : track.spans) {
            if (span.item >= 0 && span.startNs < timeNs) {
                work.emplace_back(span.startNs, span.item);
            }
        }
    }
    return work;
}

void addEveryPolicy()
{
    QTest::addColumn<QString>("policy");
    QStringList rows{"policy=example", "max_steps=0", "max_steps=7", "max_steps=auto latency_target_ms=900"};
    for (const PolicyKind& policy : builtInPolicies()) {
        rows.append(QString::fromStdString("policy=" + policy.name));
    }
    for (const char* script : {"padding.lua", "ebatch.lua", "ebatch.lua max_steps=7", "ebatch.lua max_steps=auto"}) {
        rows.append(QString("policy=script script=") + script);
    }
    for (const QString& row : rows) {
        QTest::newRow(qPrintable(row)) << row + " timeline_spans=1000000";
    }
}

} // namespace

class BatchingPoliciesTest : public QObject {
    Q_OBJECT

private slots:
    void handWorkedSchedulesAreExact_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("picture");
        QTest::addColumn<double>("latencySumMs");
        QTest::addColumn<double>("utilization");
        QTest::newRow("none") << "policy=none"
                              << "==AAAAAA==AAAAAA==BB==BB==CCC==CCC==D==D|" << 16.0 + 24 + 34 + 35 << 12.0 / 24;
        QTest::newRow("padding") << "policy=padding"
                                 << "==AAAAAA==AAAAAA==CCC==CCC|==BB----==BB----==D--==D--" << 16.0 + 16 + 26 + 21
                                 << 12.0 / 18;
        QTest::newRow("bucketing") << "policy=bucketing bucket_width=2"
                                   << "==AAAAAA==AAAAAA==BB==BB==CCC==CCC|................==D-==D-"
                                   << 16.0 + 24 + 34 + 19 << 12.0 / 22;
        QTest::newRow("cellular") << "policy=cellular cell_steps=2"
                                  << "==AA==AA==AA==AA==AA==AA==D==D|==BB==BB==CC==CC==C.==C" << 24.0 + 8 + 24 + 25
                                  << 12.0 / 14;
        QTest::newRow("ebatch chains longest first, and refills")
            << "max_steps=6" << "==AAAAAA==AAAAAA|==CCCBBD==CCCBBD" << 16.0 + 16 + 16 + 11 << 1.0;
        QTest::newRow("ebatch takes the longest as its limit")
            << "max_steps=0" << "==AAAAAA==AAAAAA|==CCCBBD==CCCBBD" << 16.0 + 16 + 16 + 11 << 1.0;
        QTest::newRow("ebatch without refills")
            << "max_steps=6 refills=false" << "==AAAAAA==AAAAAA==D==D|==CCCBB.==CCCBB" << 16.0 + 16 + 16 + 17
            << 12.0 / 14;
        QTest::newRow("ebatch without chaining or refills")
            << "max_steps=6 chaining=false refills=false" << "==AAAAAA==AAAAAA==CCC==CCC|==BB....==BB....==D..==D"
            << 16.0 + 16 + 26 + 21 << 12.0 / 18;
        QTest::newRow("ebatch without splitting")
            << "max_steps=4 splitting=false" << "==AAAAAA==AAAAAA|==CCCBBD==CCCBBD" << 16.0 + 16 + 16 + 11 << 1.0;
        QTest::newRow("ebatch splits") << "max_steps=4"
                                       << "==AAAA==AAAA==AA==AA|==BBCC==BBCC==CD==CD" << 20.0 + 12 + 20 + 15 << 1.0;
    }
    void handWorkedSchedulesAreExact()
    {
        QFETCH(QString, arguments);
        QFETCH(double, latencySumMs);
        const Result result = play("0,6\n0,2\n0,3\n5,1\n", arguments);
        QTEST(pictureOf(result), "picture");
        QCOMPARE(result.metrics["latency_mean_ms"].number(), latencySumMs / 4);
        QTEST(result.metrics["lane_utilization"].number(), "utilization");
    }

    void automaticBucketsWidenUntilTheLanesAreFullShorterFirst()
    {
        QCOMPARE(pictureOf(play("0,3\n0,4\n0,1\n", "policy=bucketing")), "==AAA==AAA==BBBB==BBBB|==C--==C--");
        QCOMPARE(pictureOf(play("0,1\n0,4\n0,2\n", "policy=bucketing")), "==A-==A-==BBBB==BBBB|==CC==CC");
    }

    void ebatchWaitsUntilTheLanesFillOrTHasPassed()
    {
        QCOMPARE(pictureOf(play("0,1\n", "wait_ms=4")), "....==A==A|");
        QCOMPARE(pictureOf(play("0,1\n3,1\n", "wait_ms=9")), "...==A==A|...==B==B");
        QCOMPARE(pictureOf(play("0,1\n", "policy=padding queue_delay_ms=2")), "..==A==A|");
    }

    void anIdleLaneTakesANewcomerOnlyInTheFirstLayer()
    {
        QCOMPARE(pictureOf(play("0,4\n3.5,3\n", "wait_ms=0")), "==AAAA.==AAAA|==..BBB==..BBB");
        QCOMPARE(pictureOf(play("0,4\n6.5,1\n", "wait_ms=0")), "==AAAA==AAAA==B==B|");
    }

    void aSplitRequestPaysToSaveAndRestoreItsState()
    {
        // 1,250 values of 8 bytes at 10 MB/s take 1 ms a layer, each way. The weights stay on chip.
        const Result result = play("0,3\n", "max_steps=2 wait_ms=0 state_bits=64 dram_gb_per_s=0.01 width=1250 "
                                            "dot_width=2500 clock_mhz=1.25 keep_weights=true");
        QCOMPARE(pictureOf(result), "AAsAAsAsAs|");
        QCOMPARE(result.metrics["splits"].integer(), 1);
        QCOMPARE(result.findTable("energy")->at(6, "energy_pj").number(), 4 * 10'000 * 64.0);
    }

    void everyPolicyRunsEachStepOnce_data() { addEveryPolicy(); }
    void everyPolicyRunsEachStepOnce()
    {
        QFETCH(QString, policy);
        for (const int lanes : {1, 2, 5, 64}) {
            const RandomTrace trace(static_cast<std::uint64_t>(lanes), 150);
            const QString machine = QString(" state_bits=8 lanes=%1 overlap_loads=%2").arg(lanes).arg(lanes % 2);
            checkSchedule(trace, play(trace.rows, policy + machine));
        }
    }

    void noPolicySeesTheFuture_data() { addEveryPolicy(); }
    void noPolicySeesTheFuture()
    {
        QFETCH(QString, policy);
        // The same trace, but for requests from the 100th on. Their lengths keep the mean that a policy may know.
        const RandomTrace trace(7, 200);
        std::string changed = RandomTrace(7, 100).rows;
        for (std::size_t index = 199; index >= 100; --index) {
            changed += std::to_string(trace.arrivalsMs[100] + 1) + "," + std::to_string(trace.lengths[index]) + "\n";
        }
        const auto before = workBefore(play(trace.rows, policy + " lanes=3"), trace.arrivalsMs[100] * ms);
        QVERIFY(before.size() > 20);
        QVERIFY(before == workBefore(play(changed, policy + " lanes=3"), trace.arrivalsMs[100] * ms));
    }

    void everyPolicyMeetsTheSameRequestsAndRepeats_data() { addEveryPolicy(); }
    void everyPolicyMeetsTheSameRequestsAndRepeats()
    {
        QFETCH(QString, policy);
        for (const char* arrivals : {"arrivals=poisson", "arrivals=bursty", "arrivals=saturated"}) {
            const Arguments load{"network=gnmt", "requests=3000", arrivals, "timeline_spans=0"};
            const Record metrics = simulate(simulator(), overridden(wordsOf(policy), load)).metrics;
            const Record plain = simulate(simulator(), overridden(load, {"policy=none"})).metrics;
            QCOMPARE(metrics["completed"].integer(), 3000);
            QCOMPARE(metrics["useful_steps"].integer(), plain["useful_steps"].integer());
            QVERIFY(metrics["offered_rps"] == plain["offered_rps"]);
            QVERIFY(metrics == simulate(simulator(), overridden(wordsOf(policy), load)).metrics);
        }
    }

    void theShortCutForSlicesChangesNothing()
    {
        const auto plain =
            simulatorWith({.name = "plain", .parameters = {{.name = "cell_steps"}}, .make = makePolicy<PlainSlices>});
        for (const char* load : {"load_rps=3", "load_rps=300", "arrivals=bursty", "arrivals=saturated"}) {
            for (const char* design : {"lanes=1", "cell_steps=1", "cell_steps=5", "cell_steps=400"}) {
                const Result fast = simulate(*plain, {"policy=cellular", "requests=400", load, design});
                const Result slow = simulate(*plain, {"policy=plain", "requests=400", load, design});
                QVERIFY(fast.metrics == slow.metrics);
                const Table& history = *slow.findTable("history");
                QCOMPARE(fast.findTable("history")->rowCount(), history.rowCount());
                for (std::size_t row = 0; row < history.rowCount(); ++row) {
                    QVERIFY(fast.findTable("history")->at(row, "pass_steps") == history.at(row, "pass_steps"));
                }
                QVERIFY(workBefore(fast, 10'000 * ms) == workBefore(slow, 10'000 * ms));
            }
        }
    }

    void aPolicysParametersApplyToItAlone()
    {
        QVERIFY(makeSpec(simulator(), {"policy=example"}).has("slice_steps"));
        QVERIFY(!makeSpec(simulator(), {"policy=padding"}).has("slice_steps"));
        QVERIFY(!makeSpec(simulator(), {"policy=padding"}).has("max_steps"));
    }

    void anyPolicysNumbersCanBeTuned()
    {
        const auto tailAt = [](const std::string& slice) {
            return simulate(simulator(), {"network=gnmt", "policy=example", "requests=2000", "slice_steps=" + slice})
                .metrics["latency_p99_ms"]
                .number();
        };
        QVERIFY(tailAt("best") < std::min(tailAt("2"), tailAt("128")));
    }

    void aBreachOfTheContractIsCaught()
    {
        const auto faulty = simulatorWith({.name = "twice", .make = makePolicy<RunsRequestsTwice>});
        QVERIFY_THROWS_EXCEPTION(std::logic_error, (void)simulate(*faulty, {"policy=twice"}));
    }

    void aTimelineIsCutAtItsCap()
    {
        const Result result = simulate(simulator(), {"requests=500", "timeline_spans=300"});
        std::size_t spans = 0;
        for (const Track& track : result.details.timelines.at(0).tracks) {
            spans += track.spans.size();
        }
        QVERIFY(result.details.timelines[0].isCut);
        QVERIFY(spans > 200 && spans <= 300);
    }
};

QTEST_APPLESS_MAIN(BatchingPoliciesTest)
#include "batching_policies_test.moc"
