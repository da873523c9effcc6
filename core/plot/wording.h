#pragma once

#include "core/compare/comparison.h"

// These put fields, values and conditions into the words that a figure shows, since its reader never sees the study.
namespace accelscope::plot {

/// As Comparison::info, but a formula or a derived metric gets a label in words, and its unit if that follows from it.
[[nodiscard]] FieldInfo describeField(const Comparison& comparison, const std::string& table, const std::string& text);

/// Gives a phrase that follows a noun, as in "with area at most 60 mm²". Of conditions that must all hold, it leaves
/// out each that only picks values of a field in `unsaid`, so it may be empty.
[[nodiscard]] std::string conditionInWords(const Comparison& comparison, const std::string& table,
                                           const std::string& condition, const std::vector<std::string>& unsaid = {});

/// Says whether values in this unit are written each with a unit of its own, as 64 KiB and 2 MiB are.
[[nodiscard]] bool isSizeUnit(const std::string& unit);

/// With `standalone`, the words name the field too, as in "16 IPUs" or "Flush period: planned".
[[nodiscard]] std::string valueInWords(const Comparison& comparison, const std::string& table, const std::string& field,
                                       const Value& value, bool standalone);

/// Makes "layers" of the label "Layer".
[[nodiscard]] std::string pluralOf(const std::string& label);

} // namespace accelscope::plot
