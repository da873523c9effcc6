// Does every scheduler keep the contract, is `exact` exact, and does `ppo` learn?

#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/run/local_context.h"
#include "core/run/worker_pool.h"
#include "simulators/spatial/schedulers/exact/exact.h"
#include "simulators/spatial/schedulers/ppo/episode.h"
#include "simulators/spatial/schedulers/ppo/policy.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/schedulers/cases.h"
#include "tests/simulators/spatial/spatial_enumeration.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/reference.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::spatial::ppo;
using namespace accelscope::testing;

namespace {

constexpr std::array objectives{Objective::Latency, Objective::Energy, Objective::Edp};

bool isClose(double a, double b)
{
    return std::abs(a - b) <= 1e-10 * b;
}

/// The proof alone, without the annealing that would find a small problem's optimum by itself.
SearchOutcome prove(const SearchSpace& space, Objective objective, const std::optional<Schedule>& start)
{
    LocalContext context;
    Budget budget(context, "proof", 100'000'000);
    Search search(space, budget, {.objective = objective});
    if (start) {
        search.evaluate(*start);
    }
    StepBudget stepBudget(search);
    proveOptimum(stepBudget);
    return search.finish();
}

void compareWithEnumeration(const SearchSpace& space, int& feasible)
{
    const std::array<Ranking, 3> rankings = enumerateSchedules(space);
    if (!space.obstacle().empty()) {
        QVERIFY2(!rankings[0].best, space.obstacle().c_str());
        return;
    }
    feasible += rankings[0].best ? 1 : 0;
    for (const Objective objective : objectives) {
        const Ranking& ranking = rankings.at(static_cast<std::size_t>(objective));
        for (const std::optional<Schedule>& start : {std::optional<Schedule>(), ranking.runnerUp}) {
            const SearchOutcome outcome = prove(space, objective, start);
            QVERIFY(outcome.isExhausted);
            QCOMPARE(outcome.best.has_value(), ranking.best.has_value());
            const Performance best = ranking.best.value_or(Performance());
            QVERIFY(isClose(valueOf(objective, outcome.performance), valueOf(objective, best)));
            QVERIFY(objective != Objective::Latency || isClose(outcome.performance.energyPj, best.energyPj));
            QVERIFY(std::ranges::all_of(outcome.milestones, [&](const Milestone& milestone) {
                return milestone.bound <= valueOf(objective, best) * (1 + 1e-10);
            }));
        }
    }
}

double countEpisodes(Episode episode)
{
    if (!episode.advance()) {
        return 1;
    }
    double count = 0;
    for (std::size_t action = 0; action < episode.actionCount(); ++action) {
        Episode next = episode;
        next.take(action);
        count += countEpisodes(next);
    }
    return count;
}

/// SPATIAL_TRIALS asks for a longer comparison.
int trialsOr(int usual)
{
    return std::max(usual, qEnvironmentVariableIntValue("SPATIAL_TRIALS"));
}

Arguments with(Arguments arguments, const Arguments& more)
{
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
}

Result runIn(LocalContext& context, const Arguments& arguments)
{
    const std::unique_ptr<Simulator> simulator = makeSimulator();
    return simulator->run(makeSpec(*simulator, arguments, {convolution}), context);
}

void addSchedulerRows()
{
    QTest::addColumn<QString>("scheduler");
    for (const Scheduler& scheduler : allSchedulers()) {
        QTest::newRow(scheduler.name.c_str()) << QString::fromStdString("scheduler=" + scheduler.name);
    }
}

std::string schedulerOfRow()
{
    QFETCH(QString, scheduler);
    return scheduler.toStdString();
}

/// Of the logarithm of EDP over seeds, at 2,000 steps.
std::pair<double, double> meanAndError(const Arguments& arguments)
{
    constexpr int seeds = 5;
    double sum = 0;
    double squares = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
        const Arguments common{"arch=eyeriss", "workload=layer.yaml", "objective=edp", "steps=2000",
                               "seed=" + std::to_string(seed)};
        const double value = std::log(runSpatial(with(common, arguments), {convolution}).metrics["edp"].number());
        sum += value;
        squares += value * value;
    }
    return {sum / seeds, std::sqrt(std::max(0.0, squares - sum * sum / seeds) / (seeds - 1) / seeds)};
}

} // namespace

class SpatialSchedulersTest : public QObject {
    Q_OBJECT

private slots:
    // The contract, for every scheduler in the list.

    void returnsABuildableScheduleWithinItsBudget_data() { addSchedulerRows(); }
    void returnsABuildableScheduleWithinItsBudget()
    {
        for (const Arguments& hardware : {Arguments{"arch=simba"}, {"arch=eyeriss", "constraints=row-stationary"}}) {
            for (const int steps : {1, 300}) {
                const Arguments common = with(hardware, {"workload=layer.yaml"});
                const Result found =
                    runSpatial(with(common, {schedulerOfRow(), "steps=" + std::to_string(steps)}), {convolution});
                QVERIFY(found.warnings.empty());
                QVERIFY(found.metrics["evaluations"].integer() <= steps);
                const Result again = runSpatial(
                    with(common, {"schedule=" + found.findTable("layers")->at(0, "loop_nest").text()}), {convolution});
                QVERIFY2(again.warnings.empty(), joined(again.warnings, "; ").c_str());
                QCOMPARE(again.metrics["edp"], found.metrics["edp"]);
            }
        }
    }

    void neverBeatsAProof_data() { addSchedulerRows(); }
    void neverBeatsAProof()
    {
        const RunSpec spec = makeSpec(*makeSimulator(), {schedulerOfRow()});
        Random random(2);
        for (int trial = 0; trial < 60; ++trial) {
            const Architecture architecture = smallArchitecture(random, 4);
            const Problem problem = smallProblem(random, 8);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, trial % 2 == 1));
            const Objective objective = objectives.at(static_cast<std::size_t>(trial % 3));
            if (!space.obstacle().empty()) {
                continue;
            }
            LocalContext context;
            Budget budget(context, "search", 600);
            Search search(space, budget, {.objective = objective});
            schedulerNamed(spec.text("scheduler")).run(search, spec);
            const SearchOutcome proof = prove(space, objective, std::nullopt);
            QVERIFY(search.outcome().best || trial % 2 == 1);
            QVERIFY(!search.outcome().best ||
                    (proof.best && valueOf(objective, search.outcome().performance) >= proof.bound * (1 - 1e-10)));
        }
    }

    void replaysToTheBitOnAnyNumberOfThreads_data() { addSchedulerRows(); }
    void replaysToTheBitOnAnyNumberOfThreads()
    {
        const Arguments arguments{schedulerOfRow(), "workload=alexnet", "objective=edp", "seconds=0.008"};
        WorkerPool pool(3);
        LocalContext timed({.pool = &pool});
        const Result first = runIn(timed, arguments);
        LocalContext replay({.replay = timed.steps()});
        QCOMPARE(resultDigest("", runIn(replay, arguments)), resultDigest("", first));
    }

    void cancellingKeepsTheBestSoFar_data() { addSchedulerRows(); }
    void cancellingKeepsTheBestSoFar()
    {
        const std::atomic<bool> cancel = true;
        LocalContext context({.cancel = &cancel});
        const Result result = runIn(context, {schedulerOfRow(), "workload=alexnet", "steps=1e12"});
        QCOMPARE(result.status, Status::Partial);
        QCOMPARE(result.findTable("layers")->rowCount(), 8U);
    }

    void impossibleConstraintsAreNamed_data() { addSchedulerRows(); }
    void impossibleConstraintsAreNamed()
    {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"[{target: GlobalBuffer, type: spatial, factors: K=5}]", "GlobalBuffer spatial: factors K=5 (c.yaml:1)"},
            {"[{target: GlobalBuffer, type: spatial, factors: K=32}]", "fan-out of 16 x 1"},
            {"[{target: Registers, type: temporal, factors: C=2}]", "Registers temporal: factors C=2"},
            {"[{target: InputBuffer, type: bypass, keep: [Weights]}]", "InputBuffer datatype: keep Weights"},
            {"[{target: DRAM, type: temporal, factors: R=1 S=1 P=1 Q=1 C<=2 K=1}]", "DRAM temporal"}};
        for (const auto& [constraints, named] : cases) {
            const Result result =
                runSpatial({schedulerOfRow(), "workload=layer.yaml", "constraints=c.yaml", "steps=200"},
                           {convolution, InputFile::fromBytes("c.yaml", constraints)});
            QCOMPARE(result.status, Status::Infeasible);
            QVERIFY2(result.reason.find(named) != std::string::npos, result.reason.c_str());
        }
    }

    void theBestSoFarStreamsToAWatcher()
    {
        std::atomic<bool> cancel = false;
        std::vector<Result> partials;
        LocalContext context({.cancel = &cancel, .onPartial = [&](double /*progress*/, Result result) {
                                  partials.push_back(std::move(result));
                                  cancel = true;
                              }});
        const Result last = runIn(context, {"scheduler=annealing", "workload=alexnet", "steps=1e12"});
        QCOMPARE(partials.front().status, Status::Partial);
        QVERIFY(last.metrics["cycles"].integer() <= partials.front().metrics["cycles"].integer());
    }

    // `exact`

    void theProofEqualsEnumeration()
    {
        Random random(5);
        const int trials = trialsOr(100);
        int feasible = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const Architecture architecture = smallArchitecture(random, 4);
            const Problem problem = smallProblem(random, architecture.levels.size() == 4 ? 5 : 6);
            compareWithEnumeration({architecture, problem, someConstraints(random, architecture, trial % 3 == 0)},
                                   feasible);
            QVERIFY2(!QTest::currentTestFailed(), std::to_string(trial).c_str());
        }
        QVERIFY(feasible > trials / 2);
    }

    void theProofEqualsEnumerationForPooling()
    {
        Random random(8);
        int feasible = 0;
        for (int trial = 0; trial < 40; ++trial) {
            const Architecture architecture = smallArchitecture(random, 3);
            Problem problem = smallProblem(random, 6);
            problem.sizes[K] = 1;
            problem.hasWeights = false;
            compareWithEnumeration({architecture, problem, someConstraints(random, architecture, false)}, feasible);
            QVERIFY2(!QTest::currentTestFailed(), std::to_string(trial).c_str());
        }
        QVERIFY(feasible > 20);
    }

    /// Tight buffers under one window make the best schedules depend on the rule's rarer matches of moves.
    void theProofEqualsEnumerationWhereWindowsSlide()
    {
        Random random(6);
        int feasible = 0;
        const int trials = trialsOr(300);
        for (int trial = 0; trial < trials; ++trial) {
            Architecture architecture = smallArchitecture(random, 4);
            Constraints constraints{.levels = std::vector<LevelConstraints>(architecture.levels.size())};
            for (std::size_t index = 0; index < architecture.top(); ++index) {
                Level& level = architecture.levels[index];
                level.instances = level.meshX = index == 0 ? 1 + trial % 2 : 1;
                level.entries = random.between(3, 6) * static_cast<std::int64_t>(index + 1);
                constraints.levels[index].mustKeep = bit(Inputs) | static_cast<Mask>(random.below(8));
                constraints.levels[index].mustBypass = everyTensor & ~constraints.levels[index].mustKeep;
            }
            constraints.levels.back().mustKeep = everyTensor;
            architecture.arithmetic.instances = architecture.arithmetic.meshX = architecture.levels[0].instances;
            Problem problem;
            problem.sizes[R] = random.between(2, 6);
            problem.sizes[P] = 2 * random.between(1, 6);
            problem.sizes[K] = random.between(1, 4);
            problem.pitch[P] = random.between(1, 2);
            problem.pitch[R] = random.chance(0.2) ? 2 : 1;
            compareWithEnumeration({architecture, problem, constraints}, feasible);
            QVERIFY2(!QTest::currentTestFailed(), std::to_string(trial).c_str());
        }
        QCOMPARE(feasible, trials);
    }

    void exactProvesAndMatchesEveryScheduleThatTheReferenceKnows()
    {
        REQUIRE_REFERENCE_DATA();
        int compared = 0;
        for (const TimeloopCase& example : timeloopCases()) {
            if (example.record.at("origin").text() != "annealed") {
                continue;
            }
            const Arguments files{"arch=" + example.file.name, "workload=" + example.file.name, "links=false"};
            const Result known = runSpatial(with(files, {"mapping=" + example.file.name}), {example.file});
            const Result found = runSpatial(with(files, {"objective=edp"}), {example.file});
            QCOMPARE(found.metrics["optimality_gap"].number(), 0.0);
            QVERIFY(found.metrics["edp"].number() <= known.metrics["edp"].number() * (1 + 1e-10));
            ++compared;
        }
        QVERIFY(compared >= 40);
    }

    void aShortBudgetLeavesAnHonestGap()
    {
        const Arguments common{"arch=eyeriss", "workload=layer.yaml", "objective=edp"};
        const Result full = runSpatial(common, {convolution});
        const Result cut = runSpatial(with(common, {"steps=50"}), {convolution});
        QCOMPARE(full.metrics["optimality_gap"].number(), 0.0);
        QVERIFY(cut.metrics["edp"].number() > full.metrics["edp"].number());
        QVERIFY(cut.metrics["edp"].number() / (1 + cut.metrics["optimality_gap"].number()) <=
                full.metrics["edp"].number());
    }

    // `ppo`

    void gradientsMatchFiniteDifferences()
    {
        Random random(3);
        Policy policy(2, random);
        for (double& weight : policy.weights()) {
            weight += random.uniform(-0.3, 0.3);
        }
        Decision decision{.question = 1, .tokens = {0, 4, 4, 9}, .isOfFactors = true};
        for (double& feature : decision.features) {
            feature = random.uniform(-1, 1);
        }
        policy.choose(decision, random);
        // Inside the clipping range, and then beyond it on the side that clips and on the side that does not.
        for (const auto& [ratio, advantage] : {std::pair(1.05, 0.7), {2.0, 0.7}, {2.0, -0.7}}) {
            Decision old = decision;
            old.probability /= ratio;
            Policy trial = policy;
            trial.addGradient(old, advantage, 0.1);
            const std::vector<double> gradient = trial.gradient();
            QVERIFY(std::ranges::count_if(gradient, [](double value) { return std::abs(value) > 1e-5; }) > 500);
            for (std::size_t index = 0; index < gradient.size(); ++index) {
                constexpr double step = 1e-6;
                trial.weights()[index] += step;
                const double above = trial.addGradient(old, advantage, 0.1);
                trial.weights()[index] -= 2 * step;
                const double below = trial.addGradient(old, advantage, 0.1);
                trial.weights()[index] += step;
                QVERIFY(std::abs((above - below) / (2 * step) - gradient[index]) < 1e-8);
            }
        }
    }

    void exactStaysExactWithDetailedCosts()
    {
        Random random(17);
        int feasible = 0;
        const int trials = trialsOr(200);
        for (int trial = 0; trial < trials && !QTest::currentTestFailed(); ++trial) {
            Architecture architecture = smallArchitecture(random, 3);
            addDetailedCosts(random, architecture);
            const Problem problem = smallProblem(random, 5);
            compareWithEnumeration(SearchSpace(architecture, problem, someConstraints(random, architecture, false)),
                                   feasible);
        }
        QVERIFY(feasible > trials / 2);
    }

    void upperBoundsMakeEveryEpisodeBuildable()
    {
        Random random(4);
        for (int trial = 0; trial < 300; ++trial) {
            const Architecture architecture = smallArchitecture(random, 5);
            const Problem problem = smallProblem(random, 12);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false));
            CostModel model(architecture, problem);
            Episode episode(space, trial % 2 == 0 ? Bounds::Upper : Bounds::Both, Objective::Edp);
            for (int sample = 0; sample < 50; ++sample) {
                for (episode.restart(); episode.advance();) {
                    episode.take(random.below(episode.actionCount()));
                }
                QVERIFY(model.evaluate(episode.finish()).isBuildable());
            }
        }
    }

    void eachBoundShrinksTheSpace()
    {
        const Result result = runSpatial({"scheduler=ppo", "workload=resnet18", "steps=1"});
        const Table& sizes = *result.findTable("space");
        QCOMPARE(sizes.rowCount(), 3 * 12U);
        for (std::size_t row = 0; row < sizes.rowCount(); row += 3) {
            QVERIFY(sizes.at(row, "log10_schedules").number() > sizes.at(row + 1, "log10_schedules").number());
            QVERIFY(sizes.at(row + 1, "log10_schedules").number() > sizes.at(row + 2, "log10_schedules").number());
        }
    }

    void theSizeOfTheSpaceIsNearItsCount()
    {
        Random random(7);
        for (int trial = 0; trial < 20; ++trial) {
            const Architecture architecture = smallArchitecture(random, 3);
            const SearchSpace space(architecture, smallProblem(random, 6),
                                    someConstraints(random, architecture, false));
            const std::array<double, 3> estimates = Episode::logCounts(space, Objective::Edp);
            for (const Bounds bounds : {Bounds::None, Bounds::Upper, Bounds::Both}) {
                const double count = countEpisodes(Episode(space, bounds, Objective::Edp));
                QVERIFY(std::abs(estimates.at(static_cast<std::size_t>(bounds)) - std::log10(count)) < 0.12);
            }
        }
    }

    void learningBeatsChanceByMoreThanTheSeedsExplain()
    {
        const auto [learnt, learntError] = meanAndError({"scheduler=ppo"});
        for (const Arguments& rival : {Arguments{"scheduler=random"}, {"scheduler=ppo", "learning=false"}}) {
            const auto [mean, error] = meanAndError(rival);
            QVERIFY(mean - learnt > 3 * std::hypot(error, learntError));
        }
    }

    void aWarmStartHelpsLaterLayers()
    {
        const auto edpWith = [](const std::string& setting) {
            return runSpatial(
                       {"scheduler=ppo", "arch=eyeriss", "workload=resnet18", "objective=edp", "steps=200", setting})
                .metrics["edp"]
                .number();
        };
        QVERIFY(edpWith("warm_start=true") < edpWith("warm_start=false"));
    }
};

QTEST_APPLESS_MAIN(SpatialSchedulersTest)
#include "spatial_schedulers_test.moc"
