// Does `ceiba` run on the authors' machines and layers, and within their bounds?

#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "simulators/spatial/schedulers/ceiba/rollout.h"
#include "tests/simulators/spatial/schedulers/cases.h"
#include "tests/simulators/spatial/spatial_enumeration.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/reference.h"

#include <QTest>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::spatial::ceiba;
using namespace accelscope::testing;

namespace {

struct AuthorsMachine {
    Architecture architecture;
    Constraints constraints;
    bool isSwept = false;
};

/// The bounds ignore meshes, so every fan-out lies along X.
std::map<std::string, AuthorsMachine> authorsMachines()
{
    const TextTable table = referenceTable("ceiba/architectures.csv");
    std::map<std::string, AuthorsMachine> machines;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](const char* column) { return std::string(table.cell(row, table.column(column))); };
        AuthorsMachine& machine = machines[text("arch")];
        machine.isSwept = text("swept") == "1";
        Units* units = &machine.architecture.arithmetic;
        if (text("level") != "0") {
            Level& level = machine.architecture.levels.emplace_back();
            level.entries = text("words").empty() ? unlimitedWords : std::stoll(text("words"));
            LevelConstraints& rules = machine.constraints.levels.emplace_back();
            for (const Tensor tensor : allTensors) {
                (text("keeps").find(tensorNames[tensor]) != std::string::npos ? rules.mustKeep : rules.mustBypass) |=
                    bit(tensor);
            }
            units = &level;
        }
        units->name = text("name");
        units->instances = units->meshX = std::stoll(text("instances"));
    }
    return machines;
}

Problem problemOf(const YamlNode& layer)
{
    Problem problem;
    for (const Dimension dimension : {R, S, P, Q, C, K, N}) {
        problem.sizes[dimension] = layer.at(ProblemNames().dimensions[dimension]).integer();
    }
    problem.pitch[P] = layer.at("Wstride").integer();
    problem.pitch[Q] = layer.at("Hstride").integer();
    return problem;
}

std::vector<YamlNode> boundsRecords()
{
    std::vector<YamlNode> records;
    const std::string lines = readFile(referencePath("ceiba/bounds.jsonl"));
    for (const std::string_view line : split(trimmed(lines), '\n')) {
        records.push_back(parseYaml("bounds.jsonl", line));
    }
    return records;
}

void compareWithRecord(const SearchSpace& space, const YamlNode& record)
{
    Episode episode(space);
    QCOMPARE(episode.steps().size(), 35U);
    QCOMPARE(episode.primes().size(), record.at("primes").items().size());
    for (const YamlNode& action : record.at("history").items()) {
        for (const YamlNode& exponent : action.items()) {
            QCOMPARE(episode.nearest(static_cast<int>(exponent.integer()), Bounds::Both), exponent.integer());
            episode.take(static_cast<int>(exponent.integer()));
        }
    }
    QCOMPARE(static_cast<std::int64_t>(episode.step()), record.at("step").integer());
    const Step& step = episode.steps()[episode.step()];
    QCOMPARE(space.architecture().levels[step.level].name, record.at("level").text());
    QCOMPARE(space.names().dimensions[step.dimension], record.at("dimension").text());
    for (std::size_t entry = 0; entry < episode.entryCount(); ++entry) {
        const std::vector<YamlNode>& ends = record.at("allowed").items()[entry].items();
        QCOMPARE(episode.allowed(Bounds::Both).lowest, ends[0].integer());
        QCOMPARE(episode.allowed(Bounds::Both).highest, ends[1].integer());
        episode.take(static_cast<int>(record.at("chosen").items()[entry].integer()));
    }
}

bool playsOnlyAcceptableSchedules(const SearchSpace& space, Bounds bounds, std::uint64_t episodes)
{
    CostModel model(space.architecture(), space.problem());
    Rollout rollout(space, bounds);
    for (std::uint64_t seed = 0; seed < episodes; ++seed) {
        rollout.restart(seed);
        rollout.playEvenly();
        const Schedule& schedule = rollout.finish();
        if (!model.evaluate(schedule).isBuildable() || !space.findBreach(schedule).empty()) {
            return false;
        }
    }
    return true;
}

void forEachEpisode(Episode episode, Bounds bounds, const std::function<void(const Schedule&)>& visit)
{
    while (!episode.isOver()) {
        const Range range = episode.allowed(bounds);
        for (int exponent = range.lowest; exponent < range.highest; ++exponent) {
            Episode other = episode;
            other.take(exponent);
            forEachEpisode(other, bounds, visit);
        }
        episode.take(range.highest);
    }
    visit(episode.finish());
}

} // namespace

class SpatialCeibaTest : public QObject {
    Q_OBJECT

private slots:
    // The paper's set-up

    void thePresetsAreTheAuthorsArchitecturesAtEveryScale()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable table = referenceTable("ceiba/architectures.csv");
        int compared = 0;
        for (std::size_t first = 0; first < table.rowCount(); first += 7) {
            const auto text = [&](std::size_t level, const char* column) {
                return std::string(table.cell(first + level, table.column(column)));
            };
            const auto number = [&](std::size_t level, const char* column, std::int64_t blank = 0) -> std::int64_t {
                return text(level, column).empty() ? blank : std::stoll(text(level, column));
            };
            if (number(0, "swept") == 0) {
                continue;
            }
            const bool isEyeriss = text(0, "arch").starts_with("eyeriss");
            const Config config =
                configWith({isEyeriss ? "arch=ceiba-eyeriss" : "arch=ceiba-simba", "workload=deepbench",
                            fmt::format("scale={}", number(0, "instances") / (isEyeriss ? 256 : 1024))});
            const SearchSpace space = spaceOf(config, {});
            QCOMPARE(space.levelCount(), 6U);
            for (std::size_t at = 1; at <= 6; ++at) {
                const Level& level = space.architecture().levels[at - 1];
                QCOMPARE(level.name, text(at, "name"));
                QCOMPARE(level.instances, number(at, "instances"));
                QCOMPARE(std::max(space.fanOut(at - 1).x, space.fanOut(at - 1).y), number(at, "fan_out"));
                QCOMPARE(level.entries, number(at, "words", unlimitedWords));
                QCOMPARE(level.blockSize, number(at, "block_size", 1));
                QCOMPARE(level.wordBits, number(at, "word_bits"));
                QCOMPARE(level.readBandwidth, static_cast<double>(number(at, "read_bandwidth")));
                QCOMPARE(level.writeBandwidth, static_cast<double>(number(at, "write_bandwidth")));
                QCOMPARE(space.optionalTensors(at - 1), 0U);
                for (const Tensor tensor : allTensors) {
                    QCOMPARE(spatial::contains(space.rules(at - 1).mustKeep, tensor),
                             text(at, "keeps").find(tensorNames.at(tensor)) != std::string::npos);
                }
            }
            ++compared;
        }
        QCOMPARE(compared, 11);
    }

    void theWorkloadsAreTheAuthorsLayers()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable table = referenceTable("ceiba/layers.csv");
        const std::map<std::string, std::string> ours{{"resnet50", "resnet50"},
                                                      {"resnext50_32x4d", "resnext50-folded"},
                                                      {"vgg16", "vgg16"},
                                                      {"deepbench", "deepbench"}};
        for (const auto& [network, workload] : ours) {
            std::map<Problem, std::int64_t> listed;
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                const auto at = [&](const char* name) { return std::llround(table.number(row, table.column(name))); };
                if (table.cell(row, table.column("network")) == network) {
                    listed[{{at("R"), at("S"), at("P"), at("Q"), at("C"), at("K"), at("N"), 1},
                            {1, 1, at("Wstride"), at("Hstride"), 1, 1, 1, 1}}] = at("count");
                }
            }
            std::map<Problem, std::int64_t> built;
            const Config config = configWith({"workload=" + workload});
            for (const NetworkLayer& layer : config.network->layers) {
                ++built[layer.shape.problem];
            }
            QVERIFY2(built == listed, workload.c_str());
        }
    }

    void theAuthorsFolderOfProblemsIsAWorkload()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string folder = referencePath("ceiba/original/deepbench_problems");
        const auto cycles = [](const std::string& workload) {
            return runSpatial({"arch=ceiba-eyeriss", "scheduler=greedy", "batch=2", "workload=" + workload})
                .metrics["cycles"];
        };
        QCOMPARE(cycles(folder), cycles("deepbench"));
        QCOMPARE(cycles(folder + "/layers.yaml"), cycles("deepbench"));
    }

    // Episodes and bounds

    void everyRecordOfTheReferenceHasTheSameRanges()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, AuthorsMachine> machines = authorsMachines();
        const std::vector<YamlNode> records = boundsRecords();
        QCOMPARE(records.size(), 120U);
        for (const YamlNode& record : records) {
            const AuthorsMachine& machine = machines.at(record.at("arch").text());
            const SearchSpace space(machine.architecture, problemOf(record.at("layer")), machine.constraints);
            compareWithRecord(space, record);
            QVERIFY2(!QTest::currentTestFailed(), record.at("id").text().c_str());
            QVERIFY(playsOnlyAcceptableSchedules(space, Bounds::Both, 100));
        }
    }

    void thePresetsGiveTheRangesOfTheMachinesThatWereSwept()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, AuthorsMachine> machines = authorsMachines();
        int compared = 0;
        for (const YamlNode& record : boundsRecords()) {
            const std::string& name = record.at("arch").text();
            if (!machines.at(name).isSwept) {
                continue;
            }
            const bool isEyeriss = name.starts_with("eyeriss");
            const std::int64_t scale = machines.at(name).architecture.arithmetic.instances / (isEyeriss ? 256 : 1024);
            const Case preset({isEyeriss ? "arch=ceiba-eyeriss" : "arch=ceiba-simba", fmt::format("scale={}", scale)},
                              InputFile::fromBytes("layer.yaml", "problem: " + record.at("layer").flow()));
            compareWithRecord(preset.space, record);
            QVERIFY2(!QTest::currentTestFailed(), record.at("id").text().c_str());
            ++compared;
        }
        QVERIFY(compared >= 30);
    }

    void everyEpisodeIsValidOnAnyMachine()
    {
        Random random(4);
        for (int trial = 0; trial < 600; ++trial) {
            Architecture architecture = smallArchitecture(random, 5);
            if (trial % 3 == 0) {
                addDetailedCosts(random, architecture);
            }
            const Problem problem = smallProblem(random, 12);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false));
            QVERIFY(!space.obstacle().empty() ||
                    playsOnlyAcceptableSchedules(space, trial % 2 == 0 ? Bounds::Upper : Bounds::Both, 50));
        }
        for (const Arguments& machine :
             {Arguments{"arch=simba", "scale=4"}, {"arch=eyeriss"}, {"arch=eyeriss", "constraints=row-stationary"}}) {
            QVERIFY(playsOnlyAcceptableSchedules(Case(machine).space, Bounds::Both, 500));
        }
    }

    void layersThatTheAuthorsCodeMishandlesAreScheduled()
    {
        for (const char* sizes : {"R: 11, S: 11, P: 55, Q: 55, C: 3, K: 96", "R: 3, S: 3, P: 13, Q: 17, C: 19, K: 33",
                                  "P: 1, C: 1, K: 1", "C: 1048576, K: 65521"}) {
            const Result result =
                runCeiba({"steps=64"}, InputFile::fromBytes("layer.yaml", fmt::format("problem: {{{}}}", sizes)));
            QCOMPARE(result.status, Status::Ok);
            QVERIFY2(result.warnings.empty(), sizes);
        }
    }

    void theLowerBoundsFillTheFanOutsThatTwosCanFill()
    {
        const auto leastBusy = [](const Case& example, Bounds bounds) {
            CostModel model(example.space.architecture(), example.space.problem());
            Rollout rollout(example.space, bounds);
            std::int64_t least = maxInstances;
            for (std::uint64_t seed = 0; seed < 200; ++seed) {
                rollout.restart(seed);
                rollout.playEvenly();
                least = std::min(least, model.evaluate(rollout.finish()).macUnits);
            }
            return least;
        };
        const InputFile product = InputFile::fromBytes("layer.yaml", "problem: {C: 64, K: 64}");
        QCOMPARE(leastBusy(Case({"arch=ceiba-eyeriss"}, product), Bounds::Both), 256);
        QCOMPARE(leastBusy(Case({"arch=eyeriss"}, product), Bounds::Both), 8 * 8); // of 14 x 12
        QVERIFY(leastBusy(Case({"arch=ceiba-eyeriss"}, product), Bounds::Upper) < 16);
    }

    void theSizeOfTheSpaceIsNearItsCount()
    {
        Random random(7);
        for (int trial = 0; trial < 20; ++trial) {
            const Architecture architecture = smallArchitecture(random, 3);
            const Problem problem = smallProblem(random, 6);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false));
            const ByBounds estimates = logEpisodeCounts(space);
            for (const Bounds bounds : allBounds) {
                double count = 0;
                forEachEpisode(Episode(space), bounds, [&](const Schedule&) { ++count; });
                QVERIFY(std::abs(estimates.at(static_cast<std::size_t>(bounds)) - std::log10(count)) < 0.12);
            }
        }
    }

    void theBestWithinTheBoundsEqualsEnumeration()
    {
        // Each has about 100,000 episodes.
        for (const auto& [machine, sizes] : {std::pair("arch=ceiba-simba", "problem: {R: 3, P: 14, C: 64, K: 64}"),
                                             {"arch=ceiba-eyeriss", "problem: {R: 3, P: 14, C: 16, K: 64}"}}) {
            const InputFile layer = InputFile::fromBytes("layer.yaml", sizes);
            const Case example({machine}, layer);
            CostModel model(example.space.architecture(), example.space.problem());
            double leastCycles = HUGE_VAL;
            double leastEdp = HUGE_VAL;
            forEachEpisode(Episode(example.space), Bounds::Both, [&](const Schedule& schedule) {
                const Cost& cost = model.evaluate(schedule);
                leastCycles = std::min(leastCycles, static_cast<double>(cost.cycles));
                leastEdp = std::min(leastEdp, static_cast<double>(cost.cycles) * cost.energyPj);
            });
            QCOMPARE(runCeiba({"scheduler=ceiba-best", machine}, layer).metrics["cycles"].number(), leastCycles);
            QCOMPARE(runCeiba({"scheduler=ceiba-best", machine, "objective=edp"}, layer).metrics["edp"].number(),
                     leastEdp);
        }
    }
};

QTEST_APPLESS_MAIN(SpatialCeibaTest)
#include "spatial_ceiba_test.moc"
