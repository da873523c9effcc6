// What every listed simulator and every bundled study must do. A new one is covered without a change here, but for its
// line in recorded_digests.txt.

#include "core/base/digest.h"
#include "core/base/resources.h"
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

    // If this fails and the results were meant to change, raise the model version, then record the new line.
    void resultsChangeOnlyWithTheModelVersion_data() { addSimulators(); }
    void resultsChangeOnlyWithTheModelVersion()
    {
        const Descriptor& descriptor = currentSimulator().descriptor();
        // The defaults, and each choice of the parameters that are always in view. Some choices need a file, and
        // refuse.
        std::string digests = runInMemory(Study{.simulator = descriptor.id}, builtInCatalog()).runs().at(0).digest;
        for (const Parameter& parameter : descriptor.parameters) {
            const bool isMain = parameter.kind == ParameterKind::Choice && parameter.group.empty();
            for (const Choice& choice : isMain ? parameter.choices : std::vector<Choice>()) {
                const Study study{.simulator = descriptor.id, .parameters = {{parameter.name, choice.name}}};
                inputErrorOf([&] { digests += runInMemory(study, builtInCatalog()).runs().at(0).digest; }).clear();
            }
        }
        const std::string line =
            descriptor.id + " " + std::to_string(descriptor.modelVersion) + " " + digestOf(digests) + "\n";
        QVERIFY2(readFile(sourcePath("tests/simulators/recorded_digests.txt")).find(line) != std::string::npos,
                 line.c_str());
    }
};

QTEST_APPLESS_MAIN(ConformanceTest)
#include "conformance_test.moc"
