#include "app/commands/command.h"

#include "app/deadline.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/formats/table_writers.h"
#include "core/io/text_decoding.h"
#include "core/study/resolver.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

#include <csignal>
#include <cstdio>
#include <filesystem>

namespace accelscope {
namespace {

std::atomic<bool> isInterrupted = false;
std::atomic<bool> isPatient = false;
std::atomic<bool> isInAHurry = false;

void onInterrupt(int number)
{
    isInterrupted = true;
    if (number == SIGINT && !isPatient) {
        isInAHurry = true;
    }
    std::signal(number, endOnSignal); // a second one ends the program at once
}

std::string variable(const char* name)
{
    const char* text = std::getenv(name);
    return text != nullptr ? text : "";
}

} // namespace

std::string Invocation::value(const std::string& option) const
{
    const std::vector<std::string> all = values(option);
    return all.empty() ? "" : all.back();
}

std::vector<std::string> Invocation::values(const std::string& option) const
{
    return has(option) ? options.at(option) : std::vector<std::string>();
}

std::string Invocation::databasePath() const
{
    if (!value("--db").empty()) {
        return value("--db");
    }
    std::filesystem::path data = variable("XDG_DATA_HOME");
    if (data.empty()) {
        if (variable("HOME").empty()) {
            throw InputError("there is no home folder for the database. Name a file with --db");
        }
        data = std::filesystem::path(variable("HOME")) / ".local/share";
    }
    return (data / "accelscope/experiments.db").string();
}

RunnerOptions Invocation::runnerOptions() const
{
    setDeadline(isInAHurry, 1, "\nStopped. What was stored is kept, and the same command takes up the rest.\n");
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    return {.jobs = static_cast<int>(count("--jobs")), .cancel = &isInterrupted};
}

PageSize Invocation::pageSize() const
{
    return has("--size") ? parsePageSize(value("--size")) : PageSize();
}

Comparison Invocation::compare(Database& database, std::int64_t experiment) const
{
    return loadComparison(database, *catalog, experiment);
}

void Invocation::print(const std::vector<Table>& tables) const
{
    std::string text;
    if (format == Format::Csv) {
        text = toCsv(tables.front());
    } else if (format == Format::Json) {
        appendJson(text, tables, ",\n");
        text += '\n';
    }
    for (const Table& table : tables) {
        if (format == Format::Table && table.rowCount() > 0) {
            text += (text.empty() ? "" : "\n") + TextLayout().format(table);
        }
    }
    writeStdout(text);
}

void Invocation::print(const Study& study) const
{
    writeStdout(format == Format::Json ? "{\"study\":" + toJson(Value(writeStudy(study))) + "}\n" : writeStudy(study));
}

void allowSlowStop()
{
    isPatient = true;
    isInAHurry = false;
}

Option jobsOption()
{
    return {"-j,--jobs", "N", "Threads to compute on; all cores by default", 1024};
}

Option sizeOption()
{
    return {"--size", "PRESET", joined(pageSizeNames(), ", ") + ", or inches as in 3.5x2in; the first by default", 0,
            pageSizeNames()};
}

Option forceOption()
{
    return {"--force", "", "Replace files that are not earlier exports, though never a database"};
}

void writeStdout(std::string_view text)
{
    const auto write = [](std::string_view valid) {
        return valid.empty() || std::fwrite(valid.data(), valid.size(), 1, stdout) == 1;
    };
    if (!(isAscii(text) ? write(text) : write(validUtf8(text))) || std::fflush(stdout) != 0) {
        throw std::runtime_error("standard output cannot be written");
    }
}

void writeStderr(std::string_view line)
{
    std::fputs((validUtf8(line) + "\n").c_str(), stderr);
}

void warn(const std::string& message)
{
    writeStderr("warning: " + message);
}

void warnOfIdleParameters(const Descriptor& descriptor, const Record& given, const RunSpec& spec)
{
    for (std::size_t index = 0; index < given.size(); ++index) {
        if (const std::string& name = given.nameAt(index); !spec.has(name)) {
            warn(noEffectWarning(name, declaredParameter(descriptor, name)));
        }
    }
}

} // namespace accelscope
