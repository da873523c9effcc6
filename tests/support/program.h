#pragma once

#include "tests/support/reference.h"
#include "tests/support/scratch_folder.h"

#include <QJsonDocument>
#include <QProcess>

namespace accelscope::testing {

struct Finished {
    int status = -1;
    std::string out;
    std::string err;

    [[nodiscard]] QJsonDocument json() const { return QJsonDocument::fromJson(QByteArray::fromStdString(out)); }
};

/// Runs a program to its end, with no display.
inline Finished runProgram(const QString& program, const QStringList& arguments, const QString& folder,
                           const QByteArray& input = {}, const std::function<void()>& inChild = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    environment.insert("XDG_DATA_HOME", folder + "/data");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder);
    process.setChildProcessModifier(inChild);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool hasExited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

inline QString builtProgram()
{
    return QString::fromStdString(builtPath("accelscope"));
}

/// Runs accelscope with the words of `line`.
inline Finished callIn(const QString& folder, const QString& line, const QByteArray& input = {})
{
    return runProgram(builtProgram(), QProcess::splitCommand(line), folder, input);
}

inline Finished callIn(const ScratchFolder& folder, const QString& line)
{
    return callIn(QString::fromStdString(folder.at("")), line);
}

} // namespace accelscope::testing
