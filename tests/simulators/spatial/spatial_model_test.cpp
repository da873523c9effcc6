// Are the cost model's figures Timeloop's, and are they true?

#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/mapping_reader.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/simulators/spatial/spatial_walker.h"
#include "tests/support/reference.h"

#include <QTest>

#include <cmath>
#include <set>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

bool isNear(double ours, double theirs)
{
    return std::abs(ours - theirs) <= 1e-4 * theirs;
}

/// The first difference from Timeloop's answer, or nothing.
std::string differenceFrom(const YamlNode& answer, const Result& result)
{
    if (result.status != Status::Ok) {
        return result.reason;
    }
    const std::int64_t shortfall = answer.at("cycles").integer() - result.metrics["cycles"].integer();
    if (shortfall < 0 || shortfall > 1 ||
        !isNear(result.metrics["energy_pj"].number(), answer.at("energy_pj").number())) {
        return "totals " + result.metrics["cycles"].toString() + " " + result.metrics["energy_pj"].toString();
    }
    for (const YamlNode& level : answer.at("levels").items()) {
        for (const char* tensor : tensorNames) {
            std::string expected = "bypassed";
            if (const YamlNode* counts = level.at("tensors").find(tensor)) {
                expected = counts->at("tile").text();
                for (const char* key : {"instances", "reads", "fills", "updates"}) {
                    expected += " " + counts->at(key).text();
                }
            }
            if (const std::string ours = countsOf(result, level.at("name").text(), tensor); ours != expected) {
                return level.at("name").text() + " " + tensor + ": " + ours + " for " + expected;
            }
        }
    }
    return {};
}

Result runCase(const TimeloopCase& example, Arguments arguments = {})
{
    for (const char* parameter : {"arch=", "workload=", "mapping="}) {
        arguments.push_back(parameter + example.file.name);
    }
    return runSpatial(arguments, {example.file});
}

/// As "cause where needed limit".
std::string violationOf(const TimeloopCase& example)
{
    const Hardware hardware = readHardware(parseYaml(example.file.name, example.file.content));
    const Architecture& architecture = hardware.architecture;
    const Mapping mapping = readMapping(example.file, example.file);
    const NamedProblem layer = mapping.problem.value();
    CostModel model(architecture, layer.problem);
    std::string misfit;
    const Violation violation =
        model
            .evaluate(bindMapping(mapping, architecture, layer,
                                  bindConstraints({}, architecture, layer.problem, layer.names), misfit))
            .violation;
    const std::array<std::string, 6> causes{"none", "factors", "capacity", "instances", "mesh_x", "mesh_y"};
    std::string where = violation.level ? architecture.levels[*violation.level].name : "MAC";
    where = violation.cause == Violation::Cause::Factors ? layer.names.dimensions[violation.dimension] : where;
    return causes.at(static_cast<std::size_t>(violation.cause)) + " " + where + " " + std::to_string(violation.needed) +
           " " + std::to_string(violation.limit);
}

struct WalkerTally {
    int compared = 0;
    int slidingWindows = 0;
    int falseReuses = 0;
};

/// Compares one tensor at every level that keeps it.
void compareWithWalker(const Problem& problem, const Schedule& schedule, const Cost& cost, Tensor tensor,
                       WalkerTally& tally)
{
    bool isChildExact = true;
    bool isUndercounted = false;
    bool mayLoseReuse = false;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if (!contains(schedule[level].kept, tensor)) {
            continue;
        }
        const TensorCost& ours = cost.levels[level].tensors[tensor];
        const Walked walked = walk(problem, schedule, level, tensor);
        QCOMPARE(ours.tile, walked.tile);
        if (isChildExact && !walked.childrenShareAHalo) {
            QCOMPARE(ours.reads, walked.reads);
            QCOMPARE(ours.updates, walked.updates);
            ++tally.compared;
        }
        QVERIFY(ours.fills <= walked.fills || (tensor == Inputs && walked.keepsWordsAcrossAnOuterLoop));
        QVERIFY(ours.fills >= walked.fills || (tensor == Inputs && cost.falseReuseLevel));
        isChildExact = ours.fills == walked.fills;
        isUndercounted = isUndercounted || ours.fills < walked.fills;
        mayLoseReuse = mayLoseReuse || walked.keepsWordsAcrossAnOuterLoop;
        tally.slidingWindows += isChildExact && ours.fills % ours.tile != 0 ? 1 : 0;
    }
    // Reuse that is lost elsewhere may hide false reuse in the total.
    if (tensor == Inputs && !mayLoseReuse) {
        QCOMPARE(cost.falseReuseLevel.has_value(), isUndercounted);
        tally.falseReuses += isUndercounted ? 1 : 0;
    }
}

} // namespace

class SpatialModelTest : public QObject {
    Q_OBJECT

private slots:
    void everyReferenceCaseGetsTimeloopsAnswer()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<TimeloopCase> cases = timeloopCases();
        QCOMPARE(cases.size(), 320U);
        for (const TimeloopCase& example : cases) {
            const std::string id = example.file.name + ": ";
            const YamlNode& answer = example.record.at("result");
            const Result result = runCase(example);
            if (!answer.at("valid").boolean()) {
                QCOMPARE(result.status, Status::Infeasible);
                std::string expected = answer.at("cause").text();
                for (const char* key : {"where", "needed", "limit"}) {
                    expected += " " + answer.at(key).text();
                    QVERIFY2(result.reason.find(answer.at(key).text()) != std::string::npos, result.reason.c_str());
                }
                QCOMPARE(violationOf(example).c_str(), expected.c_str());
                continue;
            }
            QCOMPARE((id + differenceFrom(answer, result)).c_str(), id.c_str());
            QCOMPARE(hasWarning(result, "overruns the fan-out"), example.hasTag("over_fanout"));
            const YamlNode* unlinked = example.record.find("result_without_links");
            QCOMPARE((id + differenceFrom(unlinked != nullptr ? *unlinked : answer, runCase(example, {"links=false"})))
                         .c_str(),
                     id.c_str());
        }
    }

    void onlyInventedReuseIsWarnedOf()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<TimeloopCase> cases = timeloopCases();
        QVERIFY(runCase(cases[0]).warnings.empty()); // a true sliding window
        QVERIFY(runCase(cases[1]).warnings.empty()); // a lost one
        QVERIFY(hasWarning(runCase(cases[2]), "false reuse: RegisterFile"));
    }

    void publishedFilesGiveThePublishedCounts_data()
    {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<int>("cycles");
        QTest::newRow("v0.3") << "v0.3/spatial"
                              << QStringList{"v0.3/spatial.arch.yaml", "v0.3/spatial.prob.yaml",
                                             "v0.3/spatial.map.yaml"}
                              << 3072;
        QTest::newRow("v0.4") << "v0.4/spatial"
                              << QStringList{"v0.4/spatial.arch.yaml", "v0.4/spatial.prob.yaml",
                                             "v0.4/spatial.map.yaml"}
                              << 3072;
        QTest::newRow("eyeriss") << "v0.4/eyeriss"
                                 << QStringList{"v0.4/eyeriss.arch.yaml", "v0.4/eyeriss.prob.yaml",
                                                "v0.4/eyeriss.map.yaml"}
                                 << 5505024;
        // The published run had no limit on DRAM, which the file has: 204,800 words at 10 a cycle.
        QTest::newRow("cosa") << "cosa/resnet50_1x1"
                              << QStringList{"cosa/simba.arch.yaml", "cosa/resnet50_1x1.prob.yaml",
                                             "cosa/resnet50_1x1.map.txt"}
                              << 20480;
    }

    void publishedFilesGiveThePublishedCounts()
    {
        REQUIRE_REFERENCE_DATA();
        QFETCH(QString, example);
        QFETCH(QStringList, files);
        QFETCH(int, cycles);
        const auto path = [&](int index) { return referencePath("timeloop/public/" + files[index].toStdString()); };
        const Arguments rest{"workload=" + path(1), "mapping=" + path(2)};
        Result result = runSpatial({"arch=" + path(0), rest[0], rest[1]});
        QCOMPARE(result.metrics["cycles"].integer(), cycles);
        QVERIFY(hasWarning(result, "estimate"));
        if (example == "v0.4/spatial") { // it was run with the container above the global buffer
            std::string text = readFile(path(0));
            const std::string container = "  - !Container\n    name: PE\n    spatial: {meshX: 16}\n\n";
            text.erase(text.find(container), container.size());
            text.insert(text.find("  - !Component\n    name: GlobalBuffer"), container);
            result = runSpatial({"arch=then.yaml", rest[0], rest[1]}, {InputFile::fromBytes("then.yaml", text)});
        }

        const TextTable published = referenceTable("timeloop/public/published.csv");
        std::size_t compared = 0;
        for (std::size_t row = 0; row < published.rowCount(); ++row) {
            const auto cell = [&](const char* column) {
                return std::string(published.cell(row, published.column(column)));
            };
            if (cell("example") != example.toStdString()) {
                continue;
            }
            // Versions before 0.4 counted a fill for each output's first use, which is what updates exceed reads by.
            std::int64_t fills = std::stoll(cell("fills"));
            if (!example.startsWith("v0.4") && cell("tensor") == "Outputs" && fills > 0) {
                fills -= std::stoll(cell("updates")) - std::stoll(cell("reads"));
            }
            const std::string expected = cell("tile") + " " + cell("instances") + " " + cell("reads") + " " +
                                         std::to_string(fills) + " " + cell("updates");
            QCOMPARE(countsOf(result, cell("level"), cell("tensor")).c_str(), expected.c_str());
            ++compared;
        }
        QCOMPARE(compared, result.findTable("levels")->rowCount());
    }

    void closedFormsAgreeWithAWalkThroughTheLoops()
    {
        Random random(1);
        WalkerTally tally;
        for (int trial = 0; trial < 3000 && !QTest::currentTestFailed(); ++trial) {
            const Architecture architecture = roomyArchitecture(2 + random.below(3));
            const Problem problem = smallProblem(random, 6);
            const Schedule schedule = anySchedule(random, problem, architecture.levels.size());
            CostModel model(architecture, problem);
            const Cost& cost = model.evaluate(schedule);
            QVERIFY(cost.isValid());
            for (const Tensor tensor : allTensors) {
                compareWithWalker(problem, schedule, cost, tensor, tally);
            }
        }
        qInfo("%d compared, %d sliding windows, %d false reuses", tally.compared, tally.slidingWindows,
              tally.falseReuses);
        QVERIFY(tally.compared > 15000 && tally.slidingWindows > 20 && tally.falseReuses > 5);
    }

    void distinctSumsAreCountedExactly()
    {
        for (std::int64_t code = 0; code < 6 * 6 * 6 * 6; ++code) {
            const std::array<std::int64_t, 4> n{1 + code % 6, 1 + code / 6 % 6, 1 + code / 36 % 6, 1 + code / 216};
            std::set<std::int64_t> sums;
            for (std::int64_t pair = 0; pair < n[0] * n[2]; ++pair) {
                sums.insert(pair % n[0] * n[1] + pair / n[0] * n[3]);
            }
            QCOMPARE(distinctSums(n[0], n[1], n[2], n[3]), std::ssize(sums));
        }
    }
};

QTEST_APPLESS_MAIN(SpatialModelTest)
#include "spatial_model_test.moc"
