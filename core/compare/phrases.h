#pragma once

#include "core/compare/alternatives.h"

// Numbers and lists as a person would say them, for answers, tables and columns of key numbers.
namespace accelscope {

/// Three digits, in the unit that suits the number: "2.36 mJ", "4,423 requests/s", "12.3 million".
[[nodiscard]] std::string spokenQuantity(double value, const std::string& unit);

/// A field's value without its name: a choice's label, or a number with its unit.
[[nodiscard]] std::string spokenValue(const Comparison& comparison, const std::string& field, const Value& value,
                                      const std::string& table = {});

/// A value that can stand alone inside a sentence: "E-BATCH", "64 lanes", "a load of 300 requests/s", "size 4".
[[nodiscard]] std::string spokenSetting(const Comparison& comparison, const std::string& field, const Value& value,
                                        const std::string& table = {});

/// The run's values on those of the axes that it sweeps, for a heading: "E-BATCH, 64 lanes, load 300 requests/s".
[[nodiscard]] std::string headingOf(const Comparison& comparison, std::size_t run,
                                    const std::vector<std::string>& axes);

/// "the lowest latency", or for a plural "the fewest cycles".
[[nodiscard]] std::string spokenSuperlative(const std::string& label, bool isHighest);

/// "± 31", in the unit that spokenQuantity gives the mean, or in per cent of a huge one. Empty if the seeds agree.
[[nodiscard]] std::string spokenInterval(const Estimate& estimate, const std::string& unit);

/// "1.57×".
[[nodiscard]] std::string spokenRatio(double ratio);

/// How far a ratio is from 1, without a sign: "23%" for 1.23 and for 0.77.
[[nodiscard]] std::string spokenPercent(double ratio);

/// A label as it reads inside a sentence: "Mean latency" loses its capital, and "DRAM traffic" does not.
[[nodiscard]] std::string midSentence(std::string label);
/// A file's name at the start stays as it is.
[[nodiscard]] std::string capitalised(std::string text);

/// "a", "a and b", "a, b and c". Items that hold commas themselves are set apart by semicolons.
[[nodiscard]] std::string spokenList(const std::vector<std::string>& items);

/// "1 run", "1,200 runs", "3 policies".
[[nodiscard]] std::string counted(std::size_t count, const std::string& noun);

enum class Verdict { Neutral, Better, Worse };

/// How one estimate stands against its baseline's.
struct Change {
    std::string text; ///< "+23%", "−61%", "2.4×" or "same", after "≈" if it is within the seeds' noise; may be empty
    Verdict verdict = Verdict::Neutral;
};

/// With `asDifference`, or if the baseline's is not positive, the text is a signed quantity.
[[nodiscard]] Change changeOf(const Estimate& own, const Estimate& baseline, const FieldInfo& info,
                              bool asDifference = false);

} // namespace accelscope
