// Are uneven tiles read, counted, searched and written as Timeloop's rule of remainders says?

#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/model/schedule_details.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/search/lower_bound.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/simulators/spatial/spatial_walker.h"
#include "tests/support/reference.h"

#include <QTest>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

/// Outer feeds Middle, which feeds Inner, which feeds so many MAC units.
std::string lineOfUnits(std::int64_t lanes, std::int64_t size)
{
    return fmt::format(R"(arch:
  arithmetic: {{name: MAC, instances: {}, word-bits: 8, energy: 1}}
  storage:
    - {{name: Inner, entries: 256, instances: 1, word-bits: 8, vector-access-energy: 1.0}}
    - {{name: Middle, entries: 1024, instances: 1, word-bits: 8, vector-access-energy: 5.0}}
    - {{name: Outer, technology: DRAM, instances: 1, word-bits: 8, vector-access-energy: 100.0}}
problem: {{R: 1, S: 1, P: {}, Q: 1, C: 1, K: 1, N: 1}}
)",
                       lanes, size);
}

Result runOn(const std::string& text, Arguments arguments)
{
    arguments.insert(arguments.end(), {"arch=line.yaml", "workload=line.yaml"});
    return runSpatial(arguments, {InputFile::fromBytes("line.yaml", text)});
}

Result runGiven(const std::string& mapping)
{
    return runOn(lineOfUnits(6, 100) + "mapping: " + mapping, {"scheduler=given"});
}

/// Turns "temporal P=3 / spatial P=4,1" into a Timeloop mapping, with each temporal loop at a level of its own.
std::string mappingOf(std::string_view loops)
{
    const std::array levels{"Outer", "Middle", "Inner"};
    std::string text = "mapping:\n";
    for (std::size_t depth = 0; const std::string_view loop : split(loops, '/')) {
        const std::vector<std::string_view> words = split(trimmed(loop), ' ');
        text += fmt::format("  - target: {}\n    type: {}\n    factors: {}\n",
                            words[0] == "spatial" ? "Inner" : levels.at(depth++), words[0], words[1]);
    }
    return text;
}

/// The outputs of each tile that the outermost level hands down, by a walk through the pictured loops.
std::string outerTilesOf(const LoopNest& nest)
{
    Schedule schedule;
    for (const NestLevel& level : nest.levels) {
        schedule.emplace(schedule.begin());
        for (const NestLoop& loop : level.loops) {
            (loop.way == LoopWay::InTime ? schedule[0].temporal : schedule[0].spatial)[P] = loop.count;
        }
    }
    Problem problem;
    problem.sizes[P] = nest.dimensions[P].size;
    std::vector<TileCorners> tiles = walkTiles(problem, schedule, 1, Outputs, false);
    tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    std::vector<std::string> lengths;
    for (const auto& [first, last] : tiles) {
        lengths.push_back(std::to_string(last[0] - first[0] + 1));
    }
    return joined(lengths, " ");
}

/// Shrinks some dimensions of a layer under its schedule. Every other one spreads both dimensions of a window.
std::pair<Problem, Schedule> anyUnevenSchedule(Random& random, std::size_t levels)
{
    for (;;) {
        const bool isDiagonal = random.chance(0.5);
        Problem problem = smallProblem(random, isDiagonal ? 4 : 6);
        Schedule schedule = anySchedule(random, problem, levels);
        const std::size_t fanOut = random.below(levels);
        for (const Dimension dimension : dimensionsIn(isDiagonal ? bit(R) | bit(P) : 0)) {
            const auto factor = static_cast<std::int64_t>(2 + random.below(2));
            schedule[fanOut].spatial[dimension] *= factor;
            problem.sizes[dimension] *= factor;
        }
        for (std::int64_t& size : problem.sizes) {
            size -= random.chance(0.7) ? static_cast<std::int64_t>(random.below(size / 2 + 1)) : 0;
        }
        cutToSize(schedule, problem);
        if (isUneven(schedule)) {
            return {problem, schedule};
        }
    }
}

struct Agreement {
    bool isExact = true; ///< in every count
    std::string fault;
};

/// Inputs may be counted too often where the walk meets one of Timeloop's two pessimistic quirks. Nothing else may
/// differ.
void compareTensor(const Problem& problem, const Schedule& schedule, const Cost& cost, Tensor tensor,
                   Agreement& agreement)
{
    UnevenCounter counter;
    counter.load(problem, schedule);
    bool mayChildLoseReuse = false;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if (!contains(schedule[level].kept, tensor)) {
            continue;
        }
        const auto check = [&](const char* what, std::int64_t ours, std::int64_t walked, bool mayExceed = false) {
            agreement.isExact = agreement.isExact && ours == walked;
            if (ours < walked || (ours > walked && !(mayExceed && tensor == Inputs))) {
                agreement.fault +=
                    fmt::format("{} {} at {}: {} for {}. ", tensorNames[tensor], what, level, ours, walked);
            }
        };
        const Walked all = walkAllInstances(problem, schedule, level, tensor);
        const TensorCost total = counter.count(level, tensor, UnevenCounter::Among::AllInstances);
        const TensorCost first = counter.count(level, tensor, UnevenCounter::Among::FirstInstance);
        for (const auto& [ours, walked] : {std::pair(total, all), {first, walk(problem, schedule, level, tensor)}}) {
            check("tile", ours.tile, walked.tile);
            check("reads", ours.reads, walked.reads, mayChildLoseReuse || walked.childrenShareAHalo);
            check("fills", ours.fills, walked.fills, walked.keepsWordsAcrossAnOuterLoop);
            check("updates", ours.updates, walked.updates);
        }
        const LevelCost& mean = cost.levels[level];
        check("instances", mean.instances, all.instances);
        check("full tile", mean.tensors[tensor].tile, all.tile);
        for (const auto count : {&TensorCost::reads, &TensorCost::fills, &TensorCost::updates}) {
            check("mean", mean.tensors[tensor].*count, (total.*count + all.instances - 1) / all.instances);
        }
        mayChildLoseReuse = all.keepsWordsAcrossAnOuterLoop;
    }
}

std::string described(const Problem& problem, const Schedule& schedule)
{
    std::string text =
        fmt::format("{} strides {} {}", loopList(problem.sizes, allDimensions, {}), problem.pitch[R], problem.pitch[P]);
    for (const LevelSchedule& level : schedule) {
        text += fmt::format(" | spatial {}, temporal {}, keeps {}", loopList(level.spatial, allDimensions, {}),
                            loopList(level.temporal, level.order, {}), level.kept);
    }
    return text;
}

double valueIn(const Result& result, std::size_t row, const std::string& objective)
{
    return result.findTable("layers")
        ->at(row, objective == "latency" ? "cycles"
                  : objective == "edp"   ? "edp"
                                         : "energy_pj")
        .number();
}

} // namespace

class SpatialUnevenTest : public QObject {
    Q_OBJECT

private slots:
    void everyWorkedCaseHolds()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable cases = referenceTable("fusion/uneven.csv");
        QCOMPARE(cases.rowCount(), 10U);
        for (std::size_t row = 0; row < cases.rowCount(); ++row) {
            const auto cell = [&](const char* column) { return std::string(cases.cell(row, cases.column(column))); };
            const bool isValid = cell("valid") == "yes";
            const Result result = runOn(lineOfUnits(isValid ? std::stoll(cell("lanes")) : 4, std::stoll(cell("size"))) +
                                            mappingOf(cell("loops_outermost_first")),
                                        {"scheduler=given"});
            QVERIFY2((result.status == Status::Ok) == isValid, (cell("case") + result.reason).c_str());
            if (!isValid) {
                QVERIFY2(result.reason.find(cell("covered") + ", but the layer has P = " + cell("size")) !=
                             std::string::npos,
                         result.reason.c_str());
                continue;
            }
            QCOMPARE(result.metrics["macs"].toString(), cell("covered"));
            QCOMPARE(result.metrics["cycles"].toString(), cell("steps"));
            QVERIFY(std::abs(result.metrics["utilization"].number() - std::stod(cell("utilisation"))) < 5e-5);
            QVERIFY(result.details.schedules->isSound());
            QCOMPARE(outerTilesOf(result.details.schedules->nests.front()), cell("outer_tiles"));
            QCOMPARE(countsOf(result, "Outer", "Outputs"), fmt::format("{0} 1 0 0 {0}", cell("size")));
        }
    }

    void countsEqualAWalkThroughTheLoops()
    {
        Random random(1);
        int exact = 0;
        int trials = 0;
        for (; exact < 1000; ++trials) {
            const Architecture architecture = roomyArchitecture(2 + random.below(3));
            const auto [problem, schedule] = anyUnevenSchedule(random, architecture.levels.size());
            CostModel model(architecture, problem);
            const Cost& cost = model.evaluate(schedule);
            QVERIFY(cost.isValid());
            QCOMPARE(cost.computeCycles, walkSteps(problem, schedule));
            const Schedule lastBounds = lastBoundsOf(schedule, problem);
            QCOMPARE(coveredSize(schedule, lastBounds, P), problem.sizes[P]);
            Agreement agreement;
            for (const Tensor tensor : allTensors) {
                compareTensor(problem, schedule, cost, tensor, agreement);
            }
            QVERIFY2(agreement.fault.empty(), (agreement.fault + described(problem, schedule)).c_str());
            exact += agreement.isExact ? 1 : 0;
        }
        qInfo("%d of %d schedules are exact in every count", exact, trials);
        QVERIFY(trials < 2000);
    }

    /// Otherwise a search could gain from the change of model, and not from the tiles.
    void anEvenScheduleGainsNothingFromBeingCountedAsUneven()
    {
        Random random(2);
        int same = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            Architecture architecture = smallArchitecture(random, 4);
            addDetailedCosts(random, architecture);
            const Problem problem = smallProblem(random, 5);
            Schedule schedule = anySchedule(random, problem, architecture.levels.size());
            CostModel model(architecture, problem);
            const Cost even = model.evaluate(schedule);
            schedule.back().uneven = everyDimension;
            if (const Cost& uneven = model.evaluate(schedule); even.isValid()) {
                QVERIFY(uneven.cycles >= even.cycles && uneven.energyPj >= even.energyPj);
                same += uneven.cycles == even.cycles && uneven.energyPj == even.energyPj ? 1 : 0;
            }
        }
        QVERIFY(same > 200);
    }

    void noUnevenScheduleBeatsTheBound()
    {
        Random random(3);
        int compared = 0;
        for (int trial = 0; trial < 10'000; ++trial) {
            Architecture architecture = smallArchitecture(random, 4);
            addDetailedCosts(random, architecture);
            const auto [problem, schedule] = anyUnevenSchedule(random, architecture.levels.size());
            CostModel model(architecture, problem);
            if (const Cost& cost = model.evaluate(schedule); cost.isBuildable()) {
                Constraints constraints;
                for (const LevelSchedule& level : schedule) {
                    constraints.levels.push_back({.mustKeep = level.kept});
                }
                const Performance bound = unevenBound({architecture, problem, constraints});
                QVERIFY(bound.cycles <= static_cast<double>(cost.cycles) &&
                        bound.energyPj <= cost.energyPj * (1 + 1e-12));
                ++compared;
            }
        }
        QVERIFY(compared > 200);
    }

    void theBusiestInstanceSetsTheCycles()
    {
        Architecture architecture = roomyArchitecture(2);
        architecture.levels[0].readBandwidth = 1;
        Problem problem;
        problem.sizes[P] = 9;
        Schedule schedule(2);
        schedule[0].temporal[P] = 8;
        schedule[1].spatial[P] = 2;
        cutToSize(schedule, problem);
        CostModel model(architecture, problem);
        const Cost& cost = model.evaluate(schedule);
        QCOMPARE(cost.levels[0].tensors[Inputs].reads, 5); // 8 and 1
        QCOMPARE(cost.cycles, 16);                         // 8 inputs and 8 weights
    }

    void everyFormOfALastBoundIsRead()
    {
        const Result plain = runGiven("{Outer: {temporal: P17}, Inner: {x: 'P6,4'}}");
        QCOMPARE(plain.metrics["cycles"].integer(), 17);
        QVERIFY(hasWarning(plain, "links are not modelled under uneven tiles"));
        for (const char* mapping :
             {"{Outer: {temporal: P17}, Inner: {x: P6,4}}", "{Outer: {temporal: P0}, Inner: {x: P=6,4 K1}}",
              "{Outer: {temporal: 'P20,17'}, Inner: {x: 'P6,4'}}",
              "[{target: Outer, type: temporal, factors: 'P=17,17'}, {target: Inner, type: spatial, factors: [P=6,4, "
              "K=1]}]"}) {
            QVERIFY2(runGiven(mapping).metrics == plain.metrics, mapping);
        }
        const InputFile printed = InputFile::fromBytes("map.txt", R"(Outer [ Weights:1 Inputs:100 Outputs:100 ]
| for P in [0:17)
Inner [ Weights:1 Inputs:6 Outputs:6 ]
|   for P in [0:6,4) (Spatial-X)
)");
        QVERIFY(runSpatial({"arch=line.yaml", "workload=line.yaml", "mapping=map.txt"},
                           {InputFile::fromBytes("line.yaml", lineOfUnits(6, 100)), printed})
                    .metrics == plain.metrics);
    }

    void wrongLastBoundsAreNamed()
    {
        const auto says = [](const std::string& message, const char* part) {
            return message.find(part) != std::string::npos;
        };
        QVERIFY(says(runGiven("{Outer: {temporal: P20}, Inner: {x: 'P5,4'}}").reason,
                     "(20 x 5,4, from the outermost) cover 99"));
        QVERIFY(says(runGiven("{Outer: {temporal: P17}, Inner: {x: P6}}").reason, "as in P=4,3"));
        QVERIFY(says(runGiven("{Outer: {temporal: 'P2147483648,2147483647'}, Middle: {temporal: P2147483648}, Inner: "
                              "{temporal: P2147483648}}")
                         .reason,
                     "cover"));
        for (const char* loops : {"P6,7", "P6,0", "P0,4"}) {
            QVERIFY(says(inputErrorOf([&] { (void)runGiven(fmt::format("{{Inner: {{x: '{}'}}}}", loops)); }),
                         "cannot be the last bound"));
        }
        QVERIFY(says(inputErrorOf([] { (void)runGiven("{Inner: {x: 'P6,4,2'}}"); }), "'2' is not a factor"));
        QVERIFY(says(inputErrorOf([] {
                         (void)runOn(lineOfUnits(6, 100) +
                                         "constraints: [{target: Inner, type: spatial, factors: 'P=6,4'}]",
                                     {});
                     }),
                     "a constraint on a last bound"));
    }

    void aPrimeSizeFillsTheArrayWithProof()
    {
        QCOMPARE(runOn(lineOfUnits(6, 101), {}).metrics["cycles"].integer(), 101);
        const Result result = runOn(lineOfUnits(6, 101), {"remainders=true"});
        QCOMPARE(result.metrics["cycles"].integer(), 17);
        QCOMPARE(result.metrics["optimality_gap"].number(), 0.0);
        QCOMPARE(result.metrics["proof_space"].text(), "no constraints, uneven tiles");
    }

    void theSearchIsNeverWorseThanWithDivisors_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("objective");
        QTest::newRow("latency") << "arch=eyeriss" << "latency";
        QTest::newRow("edp") << "arch=eyeriss constraints=row-stationary" << "edp";
        QTest::newRow("energy") << "arch=simba weight_bits=4" << "energy";
        QTest::newRow("device") << "arch=eyeriss dram=lpddr4 steps=20000" << "latency";
        for (const char* scheduler : {"random", "genetic", "annealing", "gamma", "ceiba-best"}) {
            QTest::newRow(scheduler) << QString("arch=eyeriss steps=200 scheduler=") + scheduler << "edp";
        }
        QTest::newRow("cosa") << "arch=eyeriss scheduler=cosa" << "latency";
        QTest::newRow("greedy") << "arch=eyeriss scheduler=greedy" << "latency";
    }

    void theSearchIsNeverWorseThanWithDivisors()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, objective);
        const std::string goal = objective.toStdString();
        Arguments even{"workload=alexnet", "objective=" + goal};
        for (const QString& word : arguments.split(' ')) {
            even.push_back(word.toStdString());
        }
        Arguments uneven = even;
        uneven.emplace_back("remainders=true");
        const Result before = runSpatial(even);
        const Result after = runSpatial(uneven);
        QVERIFY(after.status == Status::Ok && after.warnings == before.warnings);
        QCOMPARE(after.metrics["macs"].integer(), before.metrics["macs"].integer());
        int gains = 0;
        for (std::size_t row = 0; row < before.findTable("layers")->rowCount(); ++row) {
            QVERIFY(valueIn(after, row, goal) <= valueIn(before, row, goal));
            gains += valueIn(after, row, goal) < valueIn(before, row, goal) ? 1 : 0;
        }
        QVERIFY(gains > 0);
        QVERIFY(after.metrics["optimality_gap"].number() > 0);
    }

    void whatIsFoundIsExportedAndReadBack()
    {
        const Arguments layer{"arch=eyeriss", "workload=resnet50", "layer=layer4.0.conv1"};
        const auto with = [&](const std::string& argument) {
            Arguments arguments = layer;
            arguments.push_back(argument);
            return runSpatial(arguments);
        };
        const Result found = with("remainders=true");
        QVERIFY(found.metrics["cycles"].integer() < with("remainders=false").metrics["cycles"].integer());
        const Result again = with("schedule=" + found.findTable("layers")->at(0, "loop_nest").text());
        const InputFile file = InputFile::fromBytes("own.yaml", found.details.files.front().content);
        const Result exported = runSpatial({"arch=own.yaml", "workload=own.yaml", "mapping=own.yaml"}, {file});
        for (const Result* result : {&again, &exported}) {
            QCOMPARE(result->metrics["cycles"].integer(), found.metrics["cycles"].integer());
            QCOMPARE(result->metrics["energy_pj"].number(), found.metrics["energy_pj"].number());
        }
    }

    void everyEditCostsWhatItPromises()
    {
        const std::string line = lineOfUnits(6, 101);
        for (const char* start :
             {"{Outer: {temporal: P101}}", "{Outer: {temporal: P6}, Middle: {temporal: 'P9,6'}, Inner: {x: 'P2,1'}}"}) {
            const Result result = runOn(line, {"remainders=true", std::string("schedule=") + start});
            const LoopNest& nest = result.details.schedules->nests.front();
            std::int64_t least = nest.cycles;
            for (const LoopMove& move : nest.levels[0].loops.front().moves) {
                std::string value;
                for (const int phrase : move.effect.value) {
                    value += nest.phrases[phrase];
                }
                if (move.effect.isAllowed()) {
                    QCOMPARE(runOn(line, {"schedule=" + value}).metrics["cycles"].integer(), move.effect.cycles);
                    least = std::min(least, move.effect.cycles);
                }
            }
            QCOMPARE(least, 17);
        }
    }

    void sparsityIsRefusedByName()
    {
        for (const char* uneven : {"remainders=true", "schedule={Outer: {temporal: P17}, Inner: {x: 'P6,4'}}"}) {
            const Result result = runOn(lineOfUnits(6, 100), {uneven, "sparsity=skipping", "input_density=0.5"});
            QVERIFY(result.reason.starts_with("sparsity is not modelled together with remainders"));
        }
    }

    void fusionAndTheVectorUnitTakeUnevenLayers()
    {
        const Arguments even{"arch=eyeriss", "workload=alexnet", "vector_lanes=16", "fusion=auto"};
        Arguments uneven = even;
        uneven.emplace_back("remainders=true");
        const Result result = runSpatial(uneven);
        QVERIFY(result.metrics["cycles"].integer() < runSpatial(even).metrics["cycles"].integer());
        QVERIFY(result.metrics["proof_space"].text().ends_with("with divisors in them"));
    }
};

QTEST_APPLESS_MAIN(SpatialUnevenTest)
#include "spatial_uneven_test.moc"
