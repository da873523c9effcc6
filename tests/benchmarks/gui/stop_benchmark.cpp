// How soon Ctrl-C and closing the window end the program, in each simulator's longest loops. The time is the worst.

#include "app/gui.h"
#include "core/io/files.h"
#include "tests/support/long_jobs.h"
#include "tests/support/reference.h"

#include <QApplication>
#include <QProcess>
#include <QTemporaryDir>

#include <benchmark/benchmark.h>

#include <csignal>
#include <ctime>
#include <thread>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

using Clock = std::chrono::steady_clock;

double threadSeconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// The longest processor time between two looks at cancellation, in the job's first 20 s; of a search, its first 2 s.
void longestGap(benchmark::State& state, const LongJob& job)
{
    for ([[maybe_unused]] const auto iteration : state) {
        const double end = threadSeconds() + (job.simulator == "spatial" && job.files.empty() ? 2 : 20);
        double last = threadSeconds();
        double longest = 0;
        const auto look = [&] {
            const double now = threadSeconds();
            longest = std::max(longest, now - std::exchange(last, now));
            return now > end;
        };
        runWatched(job, look);
        look();
        state.SetIterationTime(longest);
    }
}

void writeStudy(const LongJob& job, const QTemporaryDir& folder)
{
    std::string yaml = "simulator: " + job.simulator + "\nparameters:\n";
    for (std::string argument : job.arguments) {
        yaml += "  " + argument.replace(argument.find('='), 1, ": ") + "\n";
    }
    writeFile(folder.filePath("study.yaml").toStdString(), yaml);
    for (const InputFile& file : job.files) {
        writeFile(folder.filePath(file.name.c_str()).toStdString(), file.content);
    }
}

/// From the signal, or from the closing of the window, to the end of the process.
void stopTime(benchmark::State& state, const LongJob& job, bool isWindow)
{
    for ([[maybe_unused]] const auto iteration : state) {
        double longest = 0;
        for (const int momentMs : {100, 400, 1000, 2000}) {
            const QTemporaryDir folder;
            writeStudy(job, folder);
            QProcess process;
            process.setWorkingDirectory(folder.path());
            process.setStandardErrorFile(QProcess::nullDevice());
            qputenv("XDG_CONFIG_HOME", folder.path().toLocal8Bit());
            if (isWindow) {
                process.start(QCoreApplication::applicationFilePath(), {"--close-after", QString::number(momentMs)});
                process.waitForReadyRead(-1);
            } else {
                process.start(builtPath("accelscope").c_str(), {"run", "study.yaml", "--db", "a.db"});
                if (process.waitForFinished(momentMs)) {
                    break;
                }
                kill(static_cast<pid_t>(process.processId()), SIGINT);
            }
            const Clock::time_point start = Clock::now();
            process.waitForFinished(-1);
            longest = std::max(longest, std::chrono::duration<double>(Clock::now() - start).count());
            if (process.exitStatus() != QProcess::NormalExit || process.exitCode() > 1) {
                state.SkipWithError("accelscope failed");
                return;
            }
        }
        state.SetIterationTime(longest);
    }
}

int closingMs = 0;

/// The program's own window, which says when it is due to close.
int runWindowAndClose()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qAddPreRoutine([] {
        std::thread([] {
            std::this_thread::sleep_for(std::chrono::milliseconds(closingMs));
            std::puts("closing");
            std::fflush(stdout);
            QMetaObject::invokeMethod(qApp, &QApplication::closeAllWindows, Qt::QueuedConnection);
        }).detach();
    });
    return gui::runWindow("a.db", "study.yaml");
}

} // namespace

int main(int argc, char** argv)
{
    if (argc == 3 && std::string_view(argv[1]) == "--close-after") {
        closingMs = std::stoi(argv[2]);
        return runWindowAndClose();
    }
    benchmark::Initialize(&argc, argv);
    const QCoreApplication application(argc, argv);
    for (const LongJob& job : longJobs(1)) {
        for (auto* one : {benchmark::RegisterBenchmark(("gap/" + job.name).c_str(), longestGap, job),
                          benchmark::RegisterBenchmark(("ctrl-c/" + job.name).c_str(), stopTime, job, false),
                          benchmark::RegisterBenchmark(("close/" + job.name).c_str(), stopTime, job, true)}) {
            one->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::RunSpecifiedBenchmarks();
}
