// Playback and the selection of layers, in the whole window at 1600 x 950. Run it under Xvfb.

#include "app/window/workspace/workspace.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "views/browse/page_stack.h"
#include "views/figures/figure_board.h"
#include "views/figures/playhead.h"

#include <QApplication>

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

void openPage(const WindowDriver& user, const std::string& study, const QString& page,
              const std::string& picture = "machine")
{
    user.window().resize(1600, 950);
    user.start(study + "\nanswer: {columns: run>0, picture: " + picture + "}");
    user.window().workspace().pages()->showTab(page);
    user.settle();
}

/// One frame of four columns, each with its picture and any timeline. Thirty a second leave 33 ms.
void playSideBySide(benchmark::State& state, const std::string& study, const std::string& picture = "machine")
{
    const WindowDriver user(builtInCatalog());
    openPage(user, study, "Side by side", picture);
    auto& playhead = user.find<Playhead>("playhead");
    const double durationNs = user.find<PlotView>("sidePicture").canvas().scene().plot->durationNs;
    for (int frame = 0; state.KeepRunning(); ++frame) {
        playhead.setMoment(durationNs * (frame % 101) / 101);
        QCoreApplication::processEvents();
    }
    state.counters["frames_per_s"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
}

/// From a layer's selection until four runs' pictures, and the rest of their page, are painted. The target is 50 ms.
void followSelection(benchmark::State& state, const std::string& study, const QString& page, const QString& figure)
{
    const WindowDriver user(builtInCatalog());
    openPage(user, study, page);
    const std::vector<std::string> layers = user.figure(figure).canvas().scene().plot->subjects;
    for (std::size_t step = 1; state.KeepRunning(); ++step) {
        emit user.window().workspace().board()->subjectChosen(layers[step % layers.size()]);
        user.settle();
    }
}

constexpr const char* policies = "simulator: batching\nparameters: {policy: [padding, bucketing, cellular, ebatch]}";
constexpr const char* periods = "simulator: mobile-gpu\nparameters: {period: [1, 10, 30, end]}";
constexpr const char* pods = "simulator: ipu\nparameters: {ipus: [16, 64, 128, 256], stages: 8}";
constexpr const char* arrays = "simulator: systolic\nparameters: {rows: [128, 256], cols: [128, 256]}";
constexpr const char* designs =
    "simulator: spatial\nparameters: {arch: [simba, eyeriss], batch: [1, 2], scheduler: greedy}";

} // namespace

BENCHMARK_CAPTURE(playSideBySide, batching, policies)->UseRealTime();
BENCHMARK_CAPTURE(playSideBySide, phone, periods)->UseRealTime();
BENCHMARK_CAPTURE(playSideBySide, ipu, pods)->UseRealTime();
BENCHMARK_CAPTURE(playSideBySide, systolic, arrays)->UseRealTime();
BENCHMARK_CAPTURE(playSideBySide, spatial, designs)->UseRealTime();
BENCHMARK_CAPTURE(playSideBySide, schedule, designs, "loops")->UseRealTime();
BENCHMARK_CAPTURE(followSelection, systolic, arrays, "Machine", "machine")->UseRealTime()->MeasureProcessCPUTime();
BENCHMARK_CAPTURE(followSelection, spatial, designs, "Machine", "machine")->UseRealTime()->MeasureProcessCPUTime();
BENCHMARK_CAPTURE(followSelection, schedule, designs, "Schedule", "loops")->UseRealTime()->MeasureProcessCPUTime();

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
}
