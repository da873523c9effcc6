#pragma once

#include "core/model/descriptor.h"

// The spelling of a parameter's values: "a,b,c", "1..64", "100..900:200" and "8..256:x2". A number may carry
// a unit, as in "256KiB..4MiB:x2", and is converted into the parameter's.
namespace accelscope {

constexpr std::size_t maxValuesInSet = 1'000'000;
constexpr std::size_t maxValuesInStudy = 10'000'000;

/// A parameter in bytes a cycle also takes a rate, which stays text until the resolver knows the run's clock.
constexpr std::string_view bytesPerCycle = "bytes/cycle";
constexpr std::string_view rateUnit = "GB/s";

struct ValueRange {
    double first = 0;
    double last = 0; ///< as written; the steps may end short of it
    double step = 1;
    bool multiplies = false;
    std::string unit; ///< as unitOfText gives it
};

[[nodiscard]] bool isNumeric(const Parameter& parameter);

/// The units that its numbers may be typed in.
[[nodiscard]] std::vector<std::string> allowedUnits(const Parameter& parameter);
/// The unit in which a typed number is kept. That is the parameter's own, unless converting needs more than the
/// parameter says; then the value stays text. So it is for a rate in place of bytes a cycle, and for a size or rate in
/// a family of numbers that declares no unit or in place of words, which its simulator converts.
[[nodiscard]] std::string unitOfText(const Parameter& parameter, std::string_view text);
/// One word that reads back as the same value, such as "1MiB".
[[nodiscard]] std::string compactQuantity(double value, std::string_view unit);

/// Of a text that holds "..". Throws InputError if it is no range.
[[nodiscard]] ValueRange parseRange(const Parameter& parameter, std::string_view name, std::string_view text);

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
