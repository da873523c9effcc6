#pragma once

#include "core/model/descriptor.h"

// The spelling of a parameter's values: "a,b,c", "1..64", "100..900:200" and "8..256:x2".
namespace accelscope {

constexpr std::size_t maxValuesInSet = 1'000'000;
constexpr std::size_t maxValuesInStudy = 10'000'000;

/// One value, in which commas and dots mean nothing special. `name` is the parameter's, or a family member's.
/// Throws InputError if the parameter does not allow it.
[[nodiscard]] Value parseValue(const Parameter& parameter, std::string_view name, std::string_view text);

/// Every value that the text spells, in its order and each once.
[[nodiscard]] std::vector<Value> parseValueSet(const Parameter& parameter, std::string_view name,
                                               std::string_view text);

/// Adds a set's size to those of the study's earlier sets. Throws InputError past maxValuesInStudy.
void countValues(std::size_t& total, std::string_view name, std::size_t size);

/// Cuts at commas, and turns "\," into a comma.
[[nodiscard]] std::vector<std::string> splitSet(std::string_view text);
[[nodiscard]] std::string joinSet(const std::vector<std::string>& items);

/// In words, as in "a whole number from 1 to 4,096, or auto".
[[nodiscard]] std::string allowedValues(const Parameter& parameter);

} // namespace accelscope
