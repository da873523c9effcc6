#pragma once

#include "app/workbench/exports/file_guard.h"
#include "core/base/text.h"
#include "core/compare/comparison.h"
#include "core/figure/page_size.h"
#include "core/run/runner.h"
#include "database/database.h"

#include <limits>

namespace accelscope {

enum class Format { Table, Json, Csv };

struct Option {
    std::string names;     ///< as in "-o,--output"; the last is the one to ask for
    std::string valueName; ///< empty for a flag
    std::string help;
    std::int64_t most = 0;            ///< unless 0, the value is a whole number from 1 to this
    std::vector<std::string> choices; ///< for a shell to complete
    std::string needs;                ///< another option, declared before this one
};

struct Command;

/// A command line, taken apart. Results go to standard output; progress and warnings go to standard error.
struct Invocation {
    std::vector<std::string> arguments;
    std::map<std::string, std::vector<std::string>> options;
    Format format = Format::Table;
    const Catalog* catalog = nullptr;
    const Command* command = nullptr; ///< null if none was named

    [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
    /// The last value given, or empty.
    [[nodiscard]] std::string value(const std::string& option) const;
    [[nodiscard]] std::vector<std::string> values(const std::string& option) const;
    /// The value of an option that takes a whole number, or 0 if it is not given.
    [[nodiscard]] std::int64_t count(const std::string& option) const
    {
        return parseInteger(value(option)).value_or(0);
    }

    /// From --db, or else in the user's data folder.
    [[nodiscard]] std::string databasePath() const;
    /// From --jobs. From now on, Ctrl-C cancels the work and lets the command end in good order; if it has not
    /// within a second, the program ends anyway.
    [[nodiscard]] RunnerOptions runnerOptions() const;
    [[nodiscard]] PageSize pageSize() const;
    /// From --force.
    [[nodiscard]] Replace replace() const { return has("--force") ? Replace::Anything : Replace::EarlierExports; }
    [[nodiscard]] Comparison compare(Database& database, std::int64_t experiment) const;

    /// In the chosen format. JSON is one object, with a list of rows under each table's name; CSV has the first table.
    void print(const std::vector<Table>& tables) const;
    /// As YAML; in JSON, that text under "study".
    void print(const Study& study) const;
};

struct Command {
    std::string name;
    std::string usage; ///< of the arguments that are not options
    std::string summary;
    std::pair<std::size_t, std::size_t> arguments; ///< the least and the most
    std::vector<Option> options;
    int (*run)(const Invocation&) = nullptr; ///< returns the exit status
};

constexpr std::size_t anyNumber = std::numeric_limits<std::size_t>::max();

/// For a command that has more to do after Ctrl-C than to stop: it gets the time that it needs.
void allowSlowStop();

[[nodiscard]] Option jobsOption();
[[nodiscard]] Option sizeOption();
[[nodiscard]] Option forceOption();

/// Both make any stray bytes valid UTF-8. The first throws if the text cannot be written; the second ends the line.
void writeStdout(std::string_view text);
void writeStderr(std::string_view line);
void warn(const std::string& message);

/// Warns of each given parameter that the run does not have.
void warnOfIdleParameters(const Descriptor& descriptor, const Record& given, const RunSpec& spec);

[[nodiscard]] Command openCommand();
[[nodiscard]] Command runCommand();
[[nodiscard]] Command evaluateCommand();
[[nodiscard]] Command importCommand();
[[nodiscard]] Command describeCommand();
[[nodiscard]] Command workloadCommand();
[[nodiscard]] Command listCommand();
[[nodiscard]] Command showCommand();
[[nodiscard]] Command diffCommand();
[[nodiscard]] Command explainCommand();
[[nodiscard]] Command replayCommand();
[[nodiscard]] Command exportCommand();
[[nodiscard]] Command paperCommand();
[[nodiscard]] Command tablesCommand();
[[nodiscard]] Command annotateCommand();
[[nodiscard]] Command deleteCommand();
[[nodiscard]] Command bundleCommand();
[[nodiscard]] Command mergeCommand();

} // namespace accelscope
