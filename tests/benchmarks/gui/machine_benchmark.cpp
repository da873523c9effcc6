// Pictures of four machines in a window of 1600 x 950. Run it under Xvfb, or with QT_QPA_PLATFORM=offscreen.

#include "simulators/simulators.h"
#include "tests/support/toy.h"
#include "views/figures/plot_view.h"

#include <QApplication>

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

struct Machines {
    explicit Machines(const char* study) : comparison(runInMemory(study, builtInCatalog()))
    {
        view.resize(1600, 950);
        view.show();
        select({});
        QCoreApplication::processEvents();
    }

    void select(const std::string& layer)
    {
        WholeResults source;
        view.setPlot(std::make_shared<const Plot>(
            buildPlot(comparison, {.kind = FigureKind::Machine}, source, {.subject = layer})));
    }

    Comparison comparison;
    PlotView view;
};

/// One frame. Thirty a second leave 33 ms.
void playMachines(benchmark::State& state, const char* study)
{
    Machines machines(study);
    for (int frame = 0; state.KeepRunning(); ++frame) {
        machines.view.setMoment(machines.view.canvas().scene().plot->durationNs * (frame % 101) / 101);
        machines.view.repaint();
    }
}

/// From a layer's selection until its picture is painted.
void selectLayer(benchmark::State& state, const char* study)
{
    Machines machines(study);
    const std::vector<std::string> layers = machines.view.canvas().scene().plot->subjects;
    for (std::size_t step = 1; state.KeepRunning(); ++step) {
        machines.select(layers[step % layers.size()]);
        machines.view.repaint();
    }
}

constexpr const char* policies = "{simulator: batching, parameters: {policy: [padding, bucketing, cellular, ebatch]}}";
constexpr const char* arrays = "{simulator: systolic, parameters: {rows: [128, 256], cols: [128, 256]}}";
constexpr const char* designs =
    "{simulator: spatial, parameters: {arch: [simba, eyeriss], batch: [1, 2], scheduler: greedy}}";

} // namespace

BENCHMARK_CAPTURE(playMachines, batching, policies);
BENCHMARK_CAPTURE(playMachines, systolic, arrays);
BENCHMARK_CAPTURE(playMachines, spatial, designs);
BENCHMARK_CAPTURE(playMachines, phone, "{simulator: mobile-gpu, parameters: {period: [1, 10, 30, end]}}");
BENCHMARK_CAPTURE(playMachines, ipu, "{simulator: ipu, parameters: {ipus: [16, 64, 128, 256], stages: 8}}");
BENCHMARK_CAPTURE(selectLayer, systolic, arrays);
BENCHMARK_CAPTURE(selectLayer, spatial, designs);

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
}
