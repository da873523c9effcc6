// Do bidirectional layers, projections and decoders cost what they should, and is a decoder's length kept secret?

#include "core/base/random.h"
#include "core/model/machine_details.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/batching/policies/arrival_queue.h"
#include "simulators/batching/policies/policies.h"
#include "simulators/systolic/systolic_simulator.h"
#include "tests/simulators/batching/lane_picture.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"

#include <QTest>

#include <cmath>

using namespace accelscope;
using namespace accelscope::batching;
using namespace accelscope::testing;

namespace {

std::vector<std::int64_t>& spyNotes()
{
    static std::vector<std::int64_t> notes;
    return notes;
}

/// Notes all that a policy can read, at every call until the first result, of every request that there is.
class Spy final : public QueuePolicy {
public:
    explicit Spy(const PolicySetup& setup) : QueuePolicy(setup)
    {
        spyNotes().push_back(std::llround(setup.meanLength * 1e6));
    }

    void form(Batch& batch, std::int64_t nowNs) override
    {
        note(nowNs);
        for (std::int32_t lane = 0; lane < batch.lanes() && !queue().empty(); ++lane) {
            const RequestId request = queue().pop();
            batch.add(lane, request, std::min(requests().remaining(request), 2));
            spyNotes().push_back(m_hasResult ? -1 : batch.laneSteps(lane));
        }
        note(batch.steps());
    }
    void observe(RequestId /*request*/, std::int64_t /*latencyNs*/) override
    {
        m_hasResult = true;
        spyNotes().push_back(-1);
    }

private:
    void note(std::int64_t number)
    {
        spyNotes().push_back(number);
        for (RequestId request = 0; request < 3; ++request) {
            spyNotes().insert(spyNotes().end(), {requests().length(request), requests().remaining(request),
                                                 requests().arrivalNs(request), requests().isWaiting(request) ? 1 : 0});
        }
    }

    bool m_hasResult = false;
};

const Simulator& simulator()
{
    static const auto instance = [] {
        std::vector<PolicyKind> policies = builtInPolicies();
        policies.push_back({.name = "spy", .make = makePolicy<Spy>});
        return makeSimulator(policies);
    }();
    return *instance;
}

/// Plays rows of "arrival in ms,input,output". The encoder is one layer of the toy machine, and loads in 2 ms. The
/// decoder, with its scores, loads in 3 ms and takes 2 ms a step.
Result translate(const std::string& rows, const Arguments& changes)
{
    const Arguments network{"depth=1",         "decoder=plain",     "decoder_depth=1",
                            "vocabulary=1000", "output_column=out", "timeline_spans=1000000"};
    return simulate(simulator(), overridden(overridden(toyMachine(), network), changes),
                    {InputFile::fromBytes("t.csv", "time,length,out\n" + rows)});
}

/// Each piece of work that starts before a time: its lane, its start and its request.
std::vector<std::array<std::int64_t, 3>> workBefore(const Result& result, std::int64_t timeNs)
{
    std::vector<std::array<std::int64_t, 3>> work;
    std::int64_t lane = 0;
    for (const Track& track : result.details.timelines.at(0).tracks) {
        for (const Span& span : track.spans) {
            if (span.item >= 0 && span.startNs < timeNs) {
                work.push_back({lane, span.startNs, span.item});
            }
        }
        ++lane;
    }
    return work;
}

std::int64_t lastStepNs(const Result& result, int request)
{
    std::int64_t endNs = 0;
    for (const Track& track : result.details.timelines.at(0).tracks) {
        for (const Span& span : track.spans) {
            endNs = span.item == request ? std::max(endNs, span.endNs) : endNs;
        }
    }
    return endNs;
}

double macsOf(const Result& result)
{
    return result.metrics["useful_tops"].number() * result.metrics["duration_s"].number() * 1e12 / 2;
}

void addPolicies()
{
    QTest::addColumn<Arguments>("policy");
    for (const char* limit : {"max_steps=0", "max_steps=7", "max_steps=auto"}) {
        QTest::newRow(limit) << Arguments{limit};
    }
    for (const char* name : {"none", "padding", "bucketing", "cellular", "ebatch"}) {
        QTest::newRow(name) << Arguments{std::string("policy=") + name};
    }
    QTest::newRow("script") << Arguments{"policy=script"};
    for (const std::string name : {"padding.lua", "ebatch.lua"}) {
        QTest::newRow(name.c_str()) << Arguments{"policy=script", "script=" + sourcePath("docs/examples/" + name)};
    }
}

} // namespace

class BatchingNetworksTest : public QObject {
    Q_OBJECT

private slots:
    void aBidirectionalLayerRunsTwiceAndWhole()
    {
        const Arguments twoWay{"depth=1", "bidirectional=all", "policy=cellular", "cell_steps=2"};
        QCOMPARE(pictureOf(playOnToyMachine(simulator(), "0,5\n0,2\n", twoWay)), "==AAAAA==AAAAA|==BB...==BB");
        // C does not fit behind B, so it waits for the next pass.
        QCOMPARE(pictureOf(playOnToyMachine(simulator(), "0,4\n0,3\n0,2\n",
                                            {"depth=1", "bidirectional=all", "max_steps=4", "wait_ms=0"})),
                 "==AAAA==AAAA==CC==CC|==BBB.==BBB");
    }

    void noPolicySplitsABidirectionalNetwork_data() { addPolicies(); }
    void noPolicySplitsABidirectionalNetwork()
    {
        QFETCH(Arguments, policy);
        const Arguments load = overridden(policy, {"requests=500", "load_rps=100"});
        const Record twoWay = simulate(simulator(), overridden(load, {"network=deepspeech2-bidirectional"})).metrics;
        QCOMPARE(twoWay["splits"].integer(), 0);
        QCOMPARE(twoWay["useful_steps"].integer(), simulate(simulator(), load).metrics["useful_steps"].integer());
    }

    void anImportedNetworkKeepsItsDirections()
    {
        const auto ofFile = [](const std::string& content) {
            return simulate(simulator(), {"network=n.yaml", "requests=300"}, {InputFile::fromBytes("n.yaml", content)});
        };
        const Result imported = ofFile("input: [20, 800]\nlayers:\n- {type: gru, hidden: 800, bidirectional: true}\n"
                                       "- {type: gru, hidden: 800}\n");
        QCOMPARE(imported.metrics["splits"].integer(), 0);
        QVERIFY(imported.metrics == simulate(simulator(), {"depth=2", "bidirectional=first", "requests=300"}).metrics);
        QVERIFY(imported.metrics == ofFile("{cell: gru, depth: 2, width: 800, bidirectional: First}").metrics);
        VERIFY_REFUSED(ofFile("{cell: gru, depth: 2, width: 8, bidirectional: true}"), "first");
        VERIFY_REFUSED(ofFile("{cell: gru, depth: 2, width: 8, vocabulary: 9}"), "needs decoder");
    }

    void aProjectionNarrowsWhatComesBackAndGoesOn()
    {
        const Result result = playOnToyMachine(simulator(), "0,1\n", {"cell=lstm", "projection=100", "input_size=40"});
        QCOMPARE(macsOf(result), 4 * 1000 * (40 + 100) + 4 * 1000 * (100 + 100) + 2 * 100 * 1000.0);
    }

    void gnmtHasTheMacsOfItsWorkload()
    {
        const Result ours =
            simulate(simulator(), {"network=gnmt-mlperf", "requests=1", "lengths=l.csv", "output_column=2"},
                     {InputFile::fromBytes("l.csv", "length,out\n25,25\n")});
        const Result whole = simulate(*systolic::makeSimulator(), {"workload=gnmt", "sequence_length=25"});
        QCOMPARE(macsOf(ours), whole.metrics["macs"].number());
        const std::vector<NetworkNode>& nodes = ours.details.machine->network.nodes;
        QCOMPARE(nodes.size(), 7U);
        QCOMPARE(nodes[1].name, "Layer 1, backward");
        QCOMPARE(nodes.back().limit, "DRAM");
        double energyPj = 0;
        for (const NetworkNode& node : nodes) {
            energyPj += node.energyPj;
        }
        QVERIFY(std::abs(energyPj / ours.metrics["energy_pj"].number() - 1) < 0.01);
    }

    void handWorkedTranslationsAreExact_data()
    {
        QTest::addColumn<Arguments>("policy");
        QTest::addColumn<QString>("picture");
        QTest::addColumn<double>("latencySumMs");
        QTest::newRow("padding waits for the longest output")
            << Arguments{"policy=padding"} << "==AA===AAAAAA==C===CC|==B-===BB----" << 13.0 + 13 + 21;
        QTest::newRow("ebatch refills the lane whose output has ended")
            << Arguments{"wait_ms=0"} << "==AA===AAAAAA|==BC===BBCC" << 13.0 + 9 + 11;
        QTest::newRow("cellular lets the encoder in between")
            << Arguments{"policy=cellular", "cell_steps=2"} << "==AA===AAAA==C===AA|==B.===BB.....===CC"
            << 19.0 + 9 + 19;
    }
    void handWorkedTranslationsAreExact()
    {
        QFETCH(Arguments, policy);
        QFETCH(double, latencySumMs);
        const Result result = translate("0,2,3\n0,1,1\n0,1,1\n", policy);
        QTEST(pictureOf(result), "picture");
        QCOMPARE(result.metrics["latency_mean_ms"].number(), latencySumMs / 3);
        QCOMPARE(result.metrics["useful_steps"].integer(), 4 + 5);
    }

    void nothingThatAPolicyCanReadTellsOfAnOutputsLength()
    {
        const auto notesUntilAResult = [](const std::string& rows) {
            spyNotes().clear();
            (void)translate(rows, {"policy=spy", "lanes=3"});
            return std::vector(spyNotes().begin(), std::ranges::find(spyNotes(), -1));
        };
        const std::vector<std::int64_t> notes = notesUntilAResult("0,4,9\n0,5,12\n0,6,20\n");
        QVERIFY(notes.size() > 200);
        QVERIFY(notes == notesUntilAResult("0,4,10\n0,5,19\n0,6,11\n"));
    }

    void noPolicyActsOnAnOutputsLengthBeforeItEnds_data() { addPolicies(); }
    void noPolicyActsOnAnOutputsLengthBeforeItEnds()
    {
        QFETCH(Arguments, policy);
        for (int longer = 10; longer < 60; longer += 7) {
            const auto play = [&](int moreSteps) {
                Random random(5);
                std::string rows;
                for (int request = 0; request < 60; ++request) {
                    const std::int64_t input = random.between(3, 20);
                    const std::int64_t output = random.between(1, input) + (request == longer ? moreSteps : 0);
                    rows += std::to_string(request / 4 * 30) + "," + std::to_string(input) + "," +
                            std::to_string(output) + "\n";
                }
                return translate(rows, overridden(policy, {"lanes=3"}));
            };
            const Result first = play(0);
            const Result second = play(11);
            const std::int64_t endNs = lastStepNs(first, longer);
            QVERIFY(lastStepNs(second, longer) >= endNs + 22 * ms);
            QVERIFY(workBefore(first, endNs) == workBefore(second, endNs));
            QCOMPARE(second.metrics["useful_steps"].integer(), first.metrics["useful_steps"].integer() + 11);
        }
    }

    void drawnOutputsAreAsLongAsWmtsOwn()
    {
        REQUIRE_REFERENCE_DATA();
        const Arguments drawn{"network=gnmt-mlperf", "policy=padding", "arrivals=saturated", "length_column=src_tokens",
                              "lengths=" + referencePath("batching/traces/wmt_newstest2019_en_de.csv")};
        const Record ours = simulate(simulator(), drawn).metrics;
        const Record real = simulate(simulator(), overridden(drawn, {"output_column=tgt_tokens"})).metrics;
        for (const char* name : {"useful_steps", "throughput_rps"}) {
            QVERIFY2(std::abs(ours[name].number() / real[name].number() - 1) < 0.03, name);
        }
    }
};

QTEST_APPLESS_MAIN(BatchingNetworksTest)
#include "batching_networks_test.moc"
