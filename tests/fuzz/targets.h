#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Every reader of the program, as one table. libFuzzer drives it in `scripts/fuzz`, and readers_test in CI.
namespace accelscope::fuzz {

/// How users may have saved what a reader takes.
enum class Form {
    Exact, ///< bytes, or text from the command line
    Text,  ///< a text file, in any encoding and with any line ends
    Table, ///< the same, and in any of a spreadsheet's dialects
};

struct Target {
    std::string name;
    Form form = Form::Exact;
    /// Reads the bytes, uses what it read, and returns an account of it that holds no line numbers. It may throw
    /// InputError. Any other exception is a fault, and so is a promise of the reader that does not hold.
    std::function<std::string(std::string_view)> read;
    /// For forms that are not written by hand.
    std::function<std::vector<std::string>()> makeSeeds;

    /// Sound inputs: those that `makeSeeds` gives, or else the files of tests/fuzz/seeds/NAME.
    [[nodiscard]] std::vector<std::string> seeds() const;
    /// Inputs that once showed a fault: the files of tests/fuzz/findings/NAME.
    [[nodiscard]] std::vector<std::string> findings() const;
};

[[nodiscard]] const std::vector<Target>& allTargets();
/// Throws InputError if there is none.
[[nodiscard]] const Target& targetNamed(std::string_view name);

[[nodiscard]] std::vector<Target> textTargets();
[[nodiscard]] std::vector<Target> studyTargets();
[[nodiscard]] std::vector<Target> workloadTargets();
[[nodiscard]] std::vector<Target> simulatorTargets();
[[nodiscard]] std::vector<Target> spatialTargets();
[[nodiscard]] std::vector<Target> storageTargets();

/// Throws std::logic_error unless the promise holds.
void expect(bool holds, std::string_view promise);

/// What `part` returns, or "refused" if it throws InputError, so that a target can go on to its other parts.
std::string orRefused(const std::function<std::string()>& part);

} // namespace accelscope::fuzz
