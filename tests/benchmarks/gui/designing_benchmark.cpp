// From an edit on the machine's picture to the first picture of its result, in wall time. The target is 200 ms. Run it
// under Xvfb.

#include "simulators/simulators.h"
#include "tests/app/window/block_clicks.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QLineEdit>

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// Each iteration types a value that has not run yet, so nothing is reused. `refined_ms` is the time to the full
/// result.
void editMachine(benchmark::State& state, const std::string& study, const std::string& block, const QString& parameter,
                 int firstValue)
{
    const WindowDriver user(builtInCatalog());
    user.window().resize(1600, 950);
    user.start(study + "\nanswer: {opens_on: Machine}");
    clickBlock(user, block);
    if (parameter.startsWith("level.")) {
        user.click("addBelow", "blockEditor");
    }
    double refinedMs = 0;
    for (int value = firstValue; state.KeepRunning(); value += firstValue / 8) {
        auto& line =
            user.find<QLineEdit>({}, &user.find<QWidget>("field:" + parameter, &user.find<QWidget>("blockEditor")));
        line.selectAll();
        QTest::keyClicks(&line, QString::number(value));
        PlotView& view = user.figure("machine");
        const std::shared_ptr<const Plot> before = view.canvas().scene().plot;
        QElapsedTimer clock;
        clock.start();
        QTest::keyClick(&line, Qt::Key_Return);
        while (view.canvas().scene().plot == before) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        view.repaint();
        state.SetIterationTime(static_cast<double>(clock.nsecsElapsed()) / 1e9);
        user.settle();
        refinedMs += static_cast<double>(clock.nsecsElapsed()) / 1e6;
    }
    state.counters["refined_ms"] = {refinedMs, benchmark::Counter::kAvgIterations};
}

constexpr const char* eyeriss = "simulator: spatial\nparameters: {arch: eyeriss, workload: resnet50}";
constexpr const char* simba = "simulator: spatial\nparameters: {arch: simba, workload: resnet50}";
constexpr const char* array = "simulator: systolic\nparameters: {workload: resnet50}";
constexpr const char* policies = "simulator: batching\nparameters: {policy: [padding, bucketing, cellular, ebatch]}";

} // namespace

BENCHMARK_CAPTURE(editMachine, eyeriss, eyeriss, "GlobalBuffer", "global_buffer_words", 32768)
    ->UseManualTime()
    ->Iterations(5);
BENCHMARK_CAPTURE(editMachine, simba, simba, "GlobalBuffer", "global_buffer_words", 32768)
    ->UseManualTime()
    ->Iterations(5);
BENCHMARK_CAPTURE(editMachine, added_level, eyeriss, "GlobalBuffer", "level.Buffer.words", 16384)
    ->UseManualTime()
    ->Iterations(3);
BENCHMARK_CAPTURE(editMachine, systolic, array, "Chip", "clock_mhz", 304)->UseManualTime()->Iterations(5);
BENCHMARK_CAPTURE(editMachine, batching, policies, "Lane", "lanes", 16)->UseManualTime()->Iterations(5);

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
}
