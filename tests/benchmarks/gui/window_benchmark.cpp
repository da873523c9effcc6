// What a user waits for in the window, in wall time. Run it under Xvfb, or with QT_QPA_PLATFORM=offscreen.

#include "app/window/workspace/workspace.h"
#include "app/workbench/execution.h"
#include "core/plot/kinds/timeline.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/reference.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QTableView>

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// From an edit that leaves nothing to reuse until the figures in view are painted.
void editToPlot(benchmark::State& state, const std::string& name)
{
    WindowDriver user(builtInCatalog());
    Study study = findStudy(name, builtInCatalog());
    user.window().session().start(study);
    user.settle();
    user.showTab("figureTabs", "Overview");
    int step = 0;
    while (state.KeepRunning()) {
        overrideParameter(study, {"clock_mhz", std::to_string(600 + ++step)});
        QEventLoop loop;
        QObject::connect(&user.window().workspace(), &Workspace::plotsShown, &loop,
                         [&] { user.window().session().experiment() != 0 ? loop.quit() : void(); });
        QElapsedTimer clock;
        clock.start();
        user.window().session().edit(study, "edit");
        loop.exec();
        QCoreApplication::processEvents();
        state.SetIterationTime(static_cast<double>(clock.nsecsElapsed()) / 1e9);
        user.settle();
    }
}

void repaintAll(benchmark::State& state, PlotView& view)
{
    for (bool isOdd = false; state.KeepRunning(); isOdd = !isOdd) {
        view.resetView(); // so that it is laid out again, as when it is panned
        view.setSelection({isOdd});
        view.repaint();
    }
}

void repaintMillionSpans(benchmark::State& state)
{
    const auto timeline = std::make_shared<Timeline>(Timeline{.categories = {{"a"}, {"b"}, {"c"}}});
    Panel panel{.x = {.label = "Time", .unit = "ns", .isLowFixed = true, .isHighFixed = true},
                .y = {.isReversed = true},
                .content = std::make_shared<TimelinePanel>(TimelinePanel{timeline, {{0}, {1}, {2}}})};
    const std::int64_t tracks = state.range(0);
    for (std::int64_t track = 0; track < tracks; ++track) {
        timeline->tracks.push_back({"Lane " + std::to_string(track)});
        panel.y.categories.push_back(timeline->tracks.back().name);
        for (std::int64_t index = 0; index < 1'000'000 / tracks; ++index) {
            timeline->tracks.back().spans.push_back({index * 1000, index * 1000 + 600 + (index * 7 + track) % 400,
                                                     static_cast<int>((index + track) % 3), 1});
        }
    }
    panel.x.high = 1e9 / static_cast<double>(tracks);
    panel.y.low = -0.5;
    panel.y.high = static_cast<double>(tracks) - 0.5;
    PlotView view;
    view.resize(1600, 900);
    view.show();
    view.setPlot(std::make_shared<const Plot>(Plot{.figure = {.kind = FigureKind::Timeline}, .panels = {panel}}));
    QCoreApplication::processEvents();
    repaintAll(state, view);
}

/// A window whose experiment 1 has 100,000 runs of the systolic array.
std::unique_ptr<WindowDriver> largeWindow;

WindowDriver& largeExperiment()
{
    if (!largeWindow) {
        largeWindow = std::make_unique<WindowDriver>(builtInCatalog());
        Database database(largeWindow->path("window.db").toStdString());
        execute(database, builtInCatalog(),
                {.study = parseStudy("large", R"(
simulator: systolic
parameters: {workload: alexnet, dataflow: [ws, os], rows: 4..400:4, cols: 4..400:4, bandwidth: 8..128:x2}
figures: [{name: front, kind: scatter, x: area_mm2, y: latency_ms, pareto: true}])",
                                     &builtInCatalog())});
        largeWindow->window().session().open("1");
        largeWindow->settle();
    }
    return *largeWindow;
}

/// Until its table and its scatter plot are painted.
void open100kRuns(benchmark::State& state)
{
    const WindowDriver& user = largeExperiment();
    while (state.KeepRunning()) {
        state.PauseTiming();
        user.start("simulator: systolic");
        state.ResumeTiming();
        user.window().session().open("1");
        user.settle();
    }
}

void sort100kRuns(benchmark::State& state)
{
    auto& table = largeExperiment().find<QTableView>("runs");
    for (bool isOdd = false; state.KeepRunning(); isOdd = !isOdd) {
        // As a click does; QTableView::sortByColumn would sort twice. Two metrics take turns.
        table.horizontalHeader()->setSortIndicator(isOdd ? 5 : 6, Qt::DescendingOrder);
        largeExperiment().settle();
    }
}

void repaint100kPoints(benchmark::State& state)
{
    repaintAll(state, largeExperiment().figure("front"));
}

} // namespace

BENCHMARK_CAPTURE(editToPlot, epur, "ebatch-epur")->UseManualTime();
BENCHMARK_CAPTURE(editToPlot, tpu, "ebatch-tpu")->UseManualTime();
// The same four policies with fixed settings, which need no search.
BENCHMARK_CAPTURE(editToPlot, epur_untuned, sourcePath("tests/release/f7ec730/studies/ebatch-epur.yaml"))
    ->UseManualTime();
BENCHMARK_CAPTURE(editToPlot, step_limit, "ebatch-step-limit")->UseManualTime();
BENCHMARK(repaintMillionSpans)->Arg(8)->Arg(64)->Arg(256)->UseRealTime();
BENCHMARK(open100kRuns)->UseRealTime()->Iterations(3);
BENCHMARK(sort100kRuns)->UseRealTime();
BENCHMARK(repaint100kPoints)->UseRealTime();

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
    largeWindow.reset();
}
