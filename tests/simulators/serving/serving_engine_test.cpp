// The scheduler against vLLM's recorded answers, and the contract that every policy keeps.

#include "core/base/random.h"
#include "core/io/files.h"
#include "core/run/local_context.h"
#include "simulators/serving/engine/cluster.h"
#include "simulators/serving/policies/policies.h"
#include "simulators/serving/serving_simulator.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <QTest>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <sstream>

using namespace accelscope;
using namespace accelscope::serving;
using namespace accelscope::testing;
using nlohmann::json;

namespace {

constexpr std::int64_t stepNs = 1'000'000;

/// A step takes 1 ms, and so much more for each position that it reads.
struct ToyCosts final : StepCosts {
    double positionNs = 0;

    double stepNs(const StepWork& work) override
    {
        return ::stepNs + positionNs * (work.attended[0].decodePositions + work.attended[1].decodePositions);
    }
    void count(const StepWork& /*work*/, double /*steps*/) override {}
};

const Simulator& simulator()
{
    static const std::unique_ptr<Simulator> made = makeSimulator();
    return *made;
}

std::vector<json> recordedCases()
{
    std::vector<json> cases;
    std::istringstream lines(readFile(referencePath("serving/schedules.jsonl")));
    for (std::string line; std::getline(lines, line);) {
        cases.push_back(json::parse(line));
    }
    return cases;
}

Arguments argumentsOf(const json& recorded)
{
    Arguments arguments{"trace=case.csv", "arrivals=trace", "step_ms=1", "kv_blocks=" + recorded["blocks"].dump()};
    for (const std::string name : {"token_budget", "max_sequences", "block_size", "chunked_prefill", "chunk_limit",
                                   "admit_whole_prompt", "prefix_caching"}) {
        arguments.push_back(name + "=" + recorded[name].dump());
    }
    return arguments;
}

InputFile traceOf(const json& recorded)
{
    std::string text = "arrival_ms,prompt,output,prefix_group,prefix_tokens\n";
    for (const json& request : recorded["requests"]) {
        text += fmt::format("{},{},{},{},{}\n", request["arrival_step"].dump(), request["prompt"].dump(),
                            request["output"].dump(), request.value("prefix_group", json()).dump(),
                            request.value("prefix_tokens", 0));
    }
    return InputFile::fromBytes("case.csv", text);
}

/// Each step in the form of the record, by its number.
std::map<std::int64_t, json> stepsOf(const json& recorded)
{
    Requests requests;
    Prefixes prefixes{.pieceTokens = 1'000'000};
    for (const json& request : recorded["requests"]) {
        requests.rows.push_back(static_cast<std::int32_t>(requests.size()));
        requests.arrivalNs.push_back(request["arrival_step"].get<std::int64_t>() * stepNs);
        requests.prompts.push_back(request["prompt"]);
        requests.outputs.push_back(request["output"]);
        prefixes.byRow.push_back({prefixes.pieces.size(), request.value("prefix_tokens", 0)});
        prefixes.pieces.push_back(request.value("prefix_group", 0));
    }
    requests.prefixes = std::make_shared<const Prefixes>(prefixes);
    const Cluster cluster{
        .limits = {recorded["token_budget"], recorded["max_sequences"], recorded["block_size"], recorded["blocks"],
                   recorded["prefix_caching"]},
        .policy = continuousPolicy().make(makeSpec(simulator(), argumentsOf(recorded), {traceOf(recorded)}))};
    std::map<std::int64_t, json> steps;
    const auto record = [&](const Stretch& stretch, const Scheduler& state) {
        json& step = steps[stretch.startNs / stepNs];
        step["free"] = state.freeBlocks();
        for (const std::int32_t request : state.preempted()) {
            step["preempted"].push_back(request);
        }
        for (const Sequence& one : state.running()) {
            if (one.granted > 0) {
                step["run"].push_back({one.request, one.granted, one.done});
            }
            if (one.done + one.granted + 1 == one.prompt + requests.outputs[one.request]) {
                step["finished"].push_back(one.request);
            }
        }
    };
    ToyCosts costs;
    static_cast<void>(serve(cluster, requests, costs, LocalContext(), {.observer = record}));
    return steps;
}

struct Scene {
    Cluster cluster;
    Requests requests;
};

/// Small and crowded, so that blocks run short, prefixes are evicted and prompts pass the budget.
Scene sceneOf(const PolicyKind& kind, std::uint64_t seed)
{
    Random random(seed);
    Scene scene;
    Requests& requests = scene.requests;
    Prefixes prefixes{.pieceTokens = 1000};
    for (std::int32_t request = 0; request < 40; ++request) {
        requests.rows.push_back(request);
        requests.arrivalNs.push_back(request == 0 ? 0 : requests.arrivalNs.back() + random.between(0, 8 * stepNs));
        requests.prompts.push_back(static_cast<std::int32_t>(random.between(1, 60)));
        requests.outputs.push_back(static_cast<std::int32_t>(random.between(1, 40)));
        prefixes.byRow.push_back(
            {prefixes.pieces.size(), static_cast<std::int32_t>(random.between(0, requests.prompts.back()))});
        prefixes.pieces.push_back(static_cast<std::int32_t>(random.below(3)));
    }
    requests.prefixes = std::make_shared<const Prefixes>(prefixes);
    RunSpec spec;
    spec.parameters.set("chunked_prefill", random.chance(0.7));
    spec.parameters.set("admit_whole_prompt", random.chance(0.5));
    spec.parameters.set("chunk_limit", 7 * random.below(2));
    Cluster& cluster = scene.cluster;
    cluster.limits.tokenBudget = random.between(4, 100);
    cluster.limits.maxSequences = random.between(1, 12);
    cluster.limits.blockSize = random.between(1, 8);
    cluster.limits.blocks = random.between(108, 400) / cluster.limits.blockSize;
    cluster.limits.cachesPrefixes = random.chance(0.7);
    cluster.policy = kind.make(spec);
    cluster.isSteady = kind.isSteady;
    cluster.servers = 1 + random.below(2);
    cluster.prefillServers = kind.splitsPhases ? 1 + random.below(2) : 0;
    cluster.router = static_cast<Router>(random.below(3));
    cluster.window = random.between(0, 50);
    cluster.cacheBytesPerToken = 1e4;
    return scene;
}

Outcome outcomeOf(const Scene& scene, const Observer& observer = {})
{
    ToyCosts costs;
    costs.positionNs = 500;
    return serve(scene.cluster, scene.requests, costs, LocalContext(), {.observer = observer});
}

/// The first rule that the step breaks.
std::string faultInStep(const Stretch& stretch, const Scheduler& state)
{
    const Limits& limits = state.limits();
    std::int64_t tokens = 0;
    std::int64_t sequences = 0;
    std::int64_t held = 0;
    std::set<std::int32_t> shared;
    for (const Sequence& one : state.running()) {
        tokens += one.granted;
        sequences += one.granted > 0 ? 1 : 0;
        held += one.holding.blocks - std::ssize(one.holding.shared);
        shared.insert(one.holding.shared.begin(), one.holding.shared.end());
        if (one.done + one.granted * stretch.steps > one.holding.blocks * limits.blockSize) {
            return "tokens without blocks";
        }
    }
    if (state.freeBlocks() < 0 || held + std::ssize(shared) + state.freeBlocks() != limits.blocks) {
        return "blocks are overdrawn or lost";
    }
    const bool isOver =
        (tokens > limits.tokenBudget && sequences > 1) || std::ssize(state.running()) > limits.maxSequences;
    return isOver ? "a limit is passed" : "";
}

constexpr std::uint64_t scenes = 150;

} // namespace

class ServingEngineTest : public QObject {
    Q_OBJECT

private slots:
    void everyStepIsVllms()
    {
        REQUIRE_REFERENCE_DATA();
        std::size_t compared = 0;
        for (const json& recorded : recordedCases()) {
            std::map<std::int64_t, json> steps = stepsOf(recorded);
            QCOMPARE(steps.rbegin()->first + 1, recorded["step_count"].get<std::int64_t>());
            const json expected = recorded.value("steps", json::array());
            for (std::size_t step = 0; step < expected.size(); ++step, ++compared) {
                const json idle{{"run", json::array()}, {"free", recorded["blocks"]}};
                const json& ours = steps.try_emplace(static_cast<std::int64_t>(step), idle).first->second;
                QVERIFY2(ours == expected[step], fmt::format("{}, step {}: {} for {}", recorded["name"].dump(), step,
                                                             ours.dump(), expected[step].dump())
                                                     .c_str());
            }
        }
        QVERIFY(compared > 1000);
    }

    void everyCaseEndsAsInVllmThroughTheParameters()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<json> cases = recordedCases();
        QCOMPARE(cases.size(), 48U);
        for (const json& recorded : cases) {
            const Result result = simulate(simulator(), argumentsOf(recorded), {traceOf(recorded)});
            const Table& table = *result.findTable("requests");
            json ours;
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                ours.push_back({{"first_token_step", table.at(row, "first_token_ms").number() - 1},
                                {"finish_step", table.at(row, "finish_ms").number() - 1},
                                {"preemptions", table.at(row, "preemptions").integer()}});
            }
            QVERIFY2(ours == recorded["results"], recorded["name"].dump().c_str());
            QCOMPARE(result.metrics["scheduled_tokens"].integer(), recorded["scheduled_tokens"].get<std::int64_t>());
        }
    }

    void everyTokenIsMadeOnceAndMemoryIsNeverOverdrawn()
    {
        for (const PolicyKind& kind : builtInPolicies()) {
            std::int64_t preemptions = 0;
            for (std::uint64_t seed = 0; seed < scenes; ++seed) {
                const Scene scene = sceneOf(kind, seed);
                std::vector<std::int32_t> made(scene.requests.size());
                std::string faults;
                static_cast<void>(outcomeOf(scene, [&](const Stretch& stretch, const Scheduler& state) {
                    faults += faultInStep(stretch, state);
                    preemptions += std::ssize(state.preempted());
                    for (const Sequence& one : state.running()) {
                        faults += one.length == one.prompt + made[one.request] ? "" : "a token is lost or repeated";
                        made[one.request] += one.done + one.granted == one.length ? static_cast<int>(stretch.steps) : 0;
                    }
                }));
                QVERIFY2(faults.empty() && made == scene.requests.outputs,
                         fmt::format("{}, scene {}: {}", kind.name, seed, faults).c_str());
            }
            QVERIFY(preemptions > 100);
        }
    }

    void noPolicyLearnsAnOutputsLengthEarly()
    {
        for (const PolicyKind& kind : builtInPolicies()) {
            for (std::uint64_t seed = 0; seed < scenes / 5; ++seed) {
                Scene scene = sceneOf(kind, seed);
                scene.cluster.isSteady = false;
                scene.requests.outputs[20] = 10;
                const std::int64_t endNs = outcomeOf(scene).requests[20].finishNs;
                const auto stepsUntilThen = [&] {
                    std::string steps;
                    static_cast<void>(outcomeOf(scene, [&](const Stretch& stretch, const Scheduler& state) {
                        for (const Sequence& one : state.running()) {
                            steps += stretch.startNs < endNs ? fmt::format("{} {},", one.request, one.granted) : "";
                        }
                    }));
                    return steps;
                };
                const std::string withShort = stepsUntilThen();
                scene.requests.outputs[20] = 40;
                // Steps of other servers that are under way then may end in another order.
                QVERIFY(scene.cluster.allServers() > 1 ? withShort.size() == stepsUntilThen().size()
                                                       : withShort == stepsUntilThen());
            }
        }
    }

    void costingStepsAtOnceChangesNothing()
    {
        for (const PolicyKind& kind : builtInPolicies()) {
            for (std::uint64_t seed = 0; seed < scenes; ++seed) {
                Scene scene = sceneOf(kind, seed);
                const Outcome fast = outcomeOf(scene);
                scene.cluster.isSteady = false;
                const Outcome slow = outcomeOf(scene);
                QCOMPARE(fast.steps, slow.steps);
                QCOMPARE(fast.hitTokens, slow.hitTokens);
                for (std::size_t request = 0; request < scene.requests.size(); ++request) {
                    QCOMPARE(fast.requests[request].firstTokenNs, slow.requests[request].firstTokenNs);
                    QCOMPARE(fast.requests[request].finishNs, slow.requests[request].finishNs);
                }
            }
        }
    }

    void aPolicyThatGrantsNothingIsAnError()
    {
        Scene scene = sceneOf(continuousPolicy(), 0);
        scene.cluster.policy = [](Scheduler&) {};
        QVERIFY_THROWS_EXCEPTION(std::logic_error, static_cast<void>(outcomeOf(scene)));
    }
};

QTEST_APPLESS_MAIN(ServingEngineTest)
#include "serving_engine_test.moc"
