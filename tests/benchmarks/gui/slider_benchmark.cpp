// How often the figures repaint while a slider is dragged, in wall time. Run it under Xvfb, or with
// QT_QPA_PLATFORM=offscreen.

#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/slider_grip.h"

#include <QApplication>
#include <QTimer>

#include <benchmark/benchmark.h>

#include <utility>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// Ends an event loop when a figure is painted with a plot that it has not painted before.
class FreshPaintWatch final : public QObject {
public:
    FreshPaintWatch(PlotView& view, QEventLoop& loop) : m_view(view), m_loop(loop) { view.installEventFilter(this); }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        const auto plot = m_view.canvas().scene().plot;
        if (event->type() == QEvent::Paint && std::exchange(m_painted, plot) != plot) {
            m_loop.quit();
        }
        return false;
    }

private:
    PlotView& m_view;
    QEventLoop& m_loop;
    std::shared_ptr<const Plot> m_painted;
};

/// The pointer sweeps to and fro over the middle of the slider, to another stop every 8 ms. An iteration is one frame.
void dragSlider(benchmark::State& state, const std::string& study, const QString& parameter)
{
    const WindowDriver user(builtInCatalog());
    user.window().resize(1600, 950);
    user.window().session().start(findStudy(study, builtInCatalog()));
    user.settle();
    user.showTab("figureTabs", "Overview");
    SliderGrip grip(user, parameter, 0);
    const std::vector<double> stops = grip.slider().stops();
    QTimer pointer;
    QObject::connect(&pointer, &QTimer::timeout, [&, half = std::ssize(stops) / 2, tick = 0L]() mutable {
        grip.moveTo(stops[static_cast<std::size_t>(half / 2 + std::abs(++tick % (2 * half) - half))]);
    });
    grip.moveTo(stops[stops.size() / 2]);
    user.settle();
    pointer.start(8);

    QEventLoop loop;
    const FreshPaintWatch watch(user.figure(QString::fromStdString(user.comparison().figures().front().name)), loop);
    while (state.KeepRunning()) {
        loop.exec();
    }
    state.counters["frames_per_s"] =
        benchmark::Counter(static_cast<double>(state.iterations()), benchmark::Counter::kIsRate);
}

} // namespace

BENCHMARK_CAPTURE(dragSlider, batching, "ebatch-epur", "lanes")->UseRealTime()->Iterations(60);
BENCHMARK_CAPTURE(dragSlider, step_limit, "ebatch-step-limit", "lanes")->UseRealTime()->Iterations(60);
BENCHMARK_CAPTURE(dragSlider, systolic, "systolic-dataflows", "rows")->UseRealTime()->Iterations(60);
BENCHMARK_CAPTURE(dragSlider, bandwidth, "systolic-bandwidth", "batch")->UseRealTime()->Iterations(60);
BENCHMARK_CAPTURE(dragSlider, flush, "flush-adreno650", "flush_us")->UseRealTime()->Iterations(60);

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
}
