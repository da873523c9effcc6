// What every listed simulator and every bundled study must do. A new one is covered without a change here.

#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "core/run/runner.h"
#include "core/run/worker_pool.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/support/conformance.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"
#include "tests/support/toy.h"

#include <QTest>

#include <algorithm>
#include <filesystem>
#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

void addSimulators()
{
    QTest::addColumn<QString>("id");
    for (const std::string& id : builtInCatalog().ids()) {
        QTest::newRow(id.c_str()) << QString::fromStdString(id);
    }
}

const Simulator& currentSimulator()
{
    QFETCH(QString, id);
    return builtInCatalog().at(id.toStdString());
}

} // namespace

class ConformanceTest : public QObject {
    Q_OBJECT

private slots:
    void everyParameterMetricAndFigureExplainsItself_data() { addSimulators(); }
    void everyParameterMetricAndFigureExplainsItself()
    {
        const Descriptor& descriptor = currentSimulator().descriptor();
        std::set<std::string> names;
        for (const Parameter& parameter : descriptor.parameters) {
            QVERIFY2(!parameter.label.empty() && !parameter.help.empty() && names.insert(parameter.name).second,
                     parameter.name.c_str());
        }
        for (const Metric& metric : descriptor.metrics) {
            QVERIFY2(!metric.label.empty() && !metric.help.empty(), metric.name.c_str());
        }
        const Comparison empty(std::make_shared<const Experiment>(Experiment{.cases = {{.simulator = descriptor.id}}}),
                               builtInCatalog());
        QVERIFY(!empty.headlineMetrics().empty());
        for (const Figure& figure : readFigures(parseYaml(descriptor.id, descriptor.figures))) {
            QVERIFY2(!figure.title.empty(), figure.name.c_str());
            QCOMPARE(inputErrorOf([&] { checkFigure(empty, figure); }), "no error");
        }
    }

    void theDefaultsRunAndThreadsAndDetailsChangeNothing_data() { addSimulators(); }
    void theDefaultsRunAndThreadsAndDetailsChangeNothing()
    {
        const Simulator& simulator = currentSimulator();
        const Run serial = runJob({simulator, makeSpec(simulator, {}), true}, {});
        QCOMPARE(serial.status, Status::Ok);
        QCOMPARE(faultIn(*serial.whole, simulator.descriptor()), "");
        WorkerPool pool(4);
        QCOMPARE(runJob({simulator, makeSpec(simulator, {}), false}, {.pool = &pool}).digest, serial.digest);
    }

    void everyStudyInResourcesIsOffered()
    {
        const auto isStudy = [](const Resource& one) { return one.path.starts_with("studies/"); };
        QCOMPARE(std::ssize(bundledStudies(builtInCatalog())),
                 std::count_if(allResources().begin(), allResources().end(), isStudy));
    }

    // If this fails and the results were meant to change, raise the model version, then record the new lines.
    void resultsChangeOnlyWithTheModelVersion_data() { addSimulators(); }
    void resultsChangeOnlyWithTheModelVersion()
    {
        const Descriptor& descriptor = currentSimulator().descriptor();
        // The defaults, and each choice of the parameters that are always in view or recorded. Some choices need a
        // file, and refuse.
        std::string lines;
        const auto add = [&](const std::string& name, const Assignments& parameters) {
            const Comparison ran =
                runInMemory(Study{.simulator = descriptor.id, .parameters = parameters}, builtInCatalog());
            lines += std::to_string(descriptor.modelVersion) + " " + ran.runs().at(0).digest + " " + name + "\n";
        };
        const std::string path =
            sourcePath("simulators/" + replacedAll(descriptor.id, "-", "_") + "/recorded_digests.txt");
        const std::string recorded = std::filesystem::exists(path) ? readFile(path) : "";
        add("defaults", {});
        for (const Parameter& parameter : descriptor.parameters) {
            const bool isMain =
                parameter.kind == ParameterKind::Choice &&
                (parameter.group.empty() || recorded.find(" " + parameter.name + "=") != std::string::npos);
            for (const Choice& choice : isMain ? parameter.choices : std::vector<Choice>()) {
                inputErrorOf([&] { add(parameter.name + "=" + choice.name, {{parameter.name, choice.name}}); }).clear();
            }
        }
        // A choice without a recorded line passes, so that someone's new policy is free to change.
        const auto holds = [&](std::string_view line) { return lines.find(line) != std::string::npos; };
        if (trimmed(recorded).empty() || !std::ranges::all_of(split(recorded, '\n'), holds)) {
            qInfo("%s", ("This build's lines:\n" + lines).c_str());
            QFAIL((path + " is missing or differs").c_str());
        }
    }
};

QTEST_APPLESS_MAIN(ConformanceTest)
#include "conformance_test.moc"
