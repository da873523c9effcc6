#include "tests/app/window/restless/trail.h"

#include <QLoggingCategory>

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace accelscope::testing {
namespace {

constexpr std::array fatalSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::array<char, 8192> lastWords; // ready for a signal handler, which may not allocate
std::array<struct sigaction, NSIG> formerSignalActions;
QtMessageHandler formerMessageHandler = nullptr;
std::mutex warningsMutex;
QStringList unreadWarnings;

void printLastWords()
{
    [[maybe_unused]] const auto written = write(STDERR_FILENO, lastWords.data(), std::strlen(lastWords.data()));
}

void dieWithLastWords(int number)
{
    printLastWords();
    sigaction(number, &formerSignalActions.at(number), nullptr);
    std::raise(number);
}

/// Those of the platform are about the machine: what an offscreen window cannot do, or which fonts there are.
void keepWarning(QtMsgType type, const QMessageLogContext& context, const QString& text)
{
    if (type != QtWarningMsg && type != QtCriticalMsg) {
        formerMessageHandler(type, context, text);
    } else if (!text.startsWith("This plugin does not support") && !text.startsWith("QStandardPaths") &&
               !text.contains("inotify") && qstrcmp(context.category, "default") == 0) {
        const std::scoped_lock lock(warningsMutex);
        unreadWarnings << text;
    }
}

} // namespace

Trail::Trail(unsigned seed) : m_seed(seed)
{
    struct sigaction action = {};
    action.sa_handler = dieWithLastWords;
    action.sa_flags = SA_ONSTACK;
    for (const int number : fatalSignals) {
        sigaction(number, &action, &formerSignalActions.at(number));
    }
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_set_death_callback(printLastWords);
#endif
    QLoggingCategory::defaultCategory()->setEnabled(QtWarningMsg, true);
    formerMessageHandler = qInstallMessageHandler(keepWarning);
}

Trail::~Trail()
{
    qInstallMessageHandler(formerMessageHandler);
    for (const int number : fatalSignals) {
        sigaction(number, &formerSignalActions.at(number), nullptr);
    }
    lastWords.front() = 0;
}

void Trail::note(const QString& kind, const QString& details)
{
    constexpr qsizetype mostKept = 25;
    static_cast<void>(faults());
    ++m_counts[kind];
    m_last << QString("%1 ").arg(++m_count, 7) + kind + ": " + details.simplified().left(150);
    m_last = m_last.mid(std::max<qsizetype>(m_last.size() - mostKept, 0));
    std::snprintf(lastWords.data(), lastWords.size(), "With ACCELSCOPE_SEED=%u, the last actions were:\n%s\n", m_seed,
                  qUtf8Printable(m_last.join('\n')));
}

void Trail::fault(const QString& what)
{
    if (!m_faults.contains(what)) {
        m_faults << what;
        std::fprintf(stderr, "Fault: %s\n%s", qUtf8Printable(what), lastWords.data());
    }
}

const QStringList& Trail::faults()
{
    const std::scoped_lock lock(warningsMutex);
    for (const QString& warning : std::exchange(unreadWarnings, {})) {
        fault("Qt warns: " + warning);
    }
    return m_faults;
}

} // namespace accelscope::testing
