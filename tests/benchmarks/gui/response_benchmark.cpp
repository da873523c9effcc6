// How soon the first window is painted, and the longest that the window's thread then keeps a user waiting.

#include "app/gui.h"
#include "app/window/workspace/workspace.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "views/browse/page_stack.h"
#include "views/text.h"

#include <QApplication>
#include <QDialog>
#include <QElapsedTimer>
#include <QMetaEnum>
#include <QProcess>
#include <QThread>
#include <QTimer>

#include <benchmark/benchmark.h>

#include <ctime>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

constexpr std::string_view firstWindowFlag = "--first-window";

/// Ends the process once the window has been painted.
class ExitOnPaint final : public QObject {
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && watched->inherits("QMainWindow")) {
            QTimer::singleShot(0, [] { std::_Exit(0); });
        }
        return false;
    }
};

/// From the start of a process with no settings and no database.
void firstWindow(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const QTemporaryDir home;
        QProcess process;
        process.setEnvironment(QProcess::systemEnvironment() << "XDG_CONFIG_HOME=" + home.path());
        process.start(QCoreApplication::applicationFilePath(), {toQt(firstWindowFlag), home.filePath("new.db")});
        if (!process.waitForFinished() || process.exitCode() != 0) {
            state.SkipWithError("no window was painted");
        }
    }
}

/// Times each event that the window's thread handles.
class TimedApplication final : public QApplication {
public:
    using QApplication::QApplication;

    struct Stall {
        double seconds = 0;
        double processorSeconds = 0; ///< the longest too, which a busy machine does not stretch
        std::string cause;           ///< of the latter
    };

    Stall longest;
    std::string step;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread() || m_isInEvent) {
            return QApplication::notify(receiver, event);
        }
        const char* receiverType = receiver->metaObject()->className();
        const char* eventType = QMetaEnum::fromType<QEvent::Type>().valueToKey(event->type());
        const double before = processorSeconds();
        QElapsedTimer clock;
        clock.start();
        m_isInEvent = true;
        const bool isHandled = QApplication::notify(receiver, event);
        m_isInEvent = false;
        longest.seconds = std::max(longest.seconds, static_cast<double>(clock.nsecsElapsed()) / 1e9);
        if (const double spent = processorSeconds() - before; spent > longest.processorSeconds) {
            longest.processorSeconds = spent;
            longest.cause = step + ": " + (eventType != nullptr ? eventType : "event") + " to " + receiverType;
        }
        return isHandled;
    }

private:
    static double processorSeconds()
    {
        timespec now{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
    }

    bool m_isInEvent = false;
};

/// The time is that of the longest event, from a click in the gallery through every page, the history and the palette.
void longestStall(benchmark::State& state, const std::string& study)
{
    auto& application = dynamic_cast<TimedApplication&>(*QCoreApplication::instance());
    while (state.KeepRunning()) {
        const WindowDriver user(builtInCatalog());
        user.window().resize(1600, 950);
        user.settle();
        application.longest = {};
        const auto take = [&](const QString& step, const std::function<void()>& act) {
            application.step = step.toStdString();
            QMetaObject::invokeMethod(&user.window(), act, Qt::QueuedConnection);
            user.settle();
        };
        const auto trigger = [&](const char* action) { take(action, [&] { user.find<QAction>(action).trigger(); }); };
        application.step = "opening";
        user.click("study:" + toQt(study));
        PageStack& pages = *user.window().workspace().pages();
        for (const QString& page : pages.titles()) {
            take(page, [&] { pages.showTab(page); });
        }
        trigger("showHistory");
        trigger("commandPalette");
        user.find<QDialog>("palette").close();
        trigger("new");
        state.SetIterationTime(application.longest.seconds);
        state.counters["processor_ms"] = 1000 * application.longest.processorSeconds;
        state.SetLabel(application.longest.cause);
    }
}

} // namespace

BENCHMARK(firstWindow)->UseRealTime()->Iterations(5);

int main(int argc, char** argv)
{
    if (const std::span arguments(argv, argc); argc == 3 && arguments[1] == firstWindowFlag) {
        static ExitOnPaint watcher;
        qAddPreRoutine([] { QCoreApplication::instance()->installEventFilter(&watcher); });
        return 1 + gui::runWindow(arguments[2], {});
    }
    benchmark::Initialize(&argc, argv);
    const TimedApplication application(argc, argv);
    for (const BundledStudy& bundled : bundledStudies(builtInCatalog())) {
        benchmark::RegisterBenchmark(("longestStall/" + bundled.name).c_str(), longestStall, bundled.name)
            ->UseManualTime()
            ->Iterations(1);
    }
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
}
