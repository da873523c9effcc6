#pragma once

#include "core/study/value_set.h"

// A parameter's values as people read them, as they type them, and as a slider holds them.
namespace accelscope {

/// One number, a list of them, or one range.
struct NumberSet {
    std::vector<double> numbers; ///< a range has its first and its last value
    std::string unit;            ///< of the numbers: the parameter's own, or the rate that was typed in its place
    double step = 0;             ///< 0 unless it is a range
    bool multiplies = false;
    std::size_t count = 0; ///< of all its values

    [[nodiscard]] bool isRange() const { return step > 0; }

    friend bool operator==(const NumberSet&, const NumberSet&) = default;
};

/// It has no numbers if the text holds a word, mixes ranges with other values, or is not allowed.
[[nodiscard]] NumberSet numbersIn(const Parameter& parameter, const std::string& text);
/// As a study holds it.
[[nodiscard]] std::string textOf(const Parameter& parameter, const NumberSet& set);

/// Such as "500 to 4,500 requests/s", "1.5 MiB" or "Padding, E-BATCH".
[[nodiscard]] std::string readableText(const Parameter& parameter, const std::string& text);
/// A text that counts words of this width, as sizes. Any other text, or one without a width, reads as above.
[[nodiscard]] std::string readableSize(const Parameter& parameter, const std::string& text, double wordBits);
/// It spells the same values as the text, with their units, as in "512KiB..2MiB:x2".
[[nodiscard]] std::string editableText(const Parameter& parameter, const std::string& text);

/// A range's step, as "256 KiB" or "×2".
[[nodiscard]] std::string readableStep(const NumberSet& range);
/// The range with a step as the user typed it, which may not be allowed.
[[nodiscard]] std::string withStep(const Parameter& parameter, const NumberSet& range, const std::string& step);

/// Reads "1 to 9" as a range and "×2" as a factor, since that is how the form shows them.
[[nodiscard]] std::string fromTyped(const Parameter& parameter, const std::string& typed);

} // namespace accelscope
