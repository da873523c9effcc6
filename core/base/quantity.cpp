#include "core/base/quantity.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {
namespace {

enum class Measures { Size, Rate, SizePerCycle, Frequency, Time, Energy, Power, Share };

/// A shown unit is also listed and typed, and a listed one is also typed.
enum class UnitUse { Shown, Listed, Typed };

struct TypedUnit {
    std::string_view symbol;
    Measures measures;
    double size;
    UnitUse use = UnitUse::Shown;
};

/// The shown units of each measure rise.
constexpr auto typedUnits = std::to_array<TypedUnit>({
    {"B", Measures::Size, 1},
    {"KiB", Measures::Size, 0x1p10},
    {"MiB", Measures::Size, 0x1p20},
    {"GiB", Measures::Size, 0x1p30},
    {"TiB", Measures::Size, 0x1p40},
    {"kB", Measures::Size, 1e3, UnitUse::Listed},
    {"MB", Measures::Size, 1e6, UnitUse::Listed},
    {"GB", Measures::Size, 1e9, UnitUse::Listed},
    {"TB", Measures::Size, 1e12, UnitUse::Typed},
    {"bytes", Measures::Size, 1, UnitUse::Typed},
    {"B/s", Measures::Rate, 1, UnitUse::Typed},
    {"kB/s", Measures::Rate, 1e3, UnitUse::Typed},
    {"MB/s", Measures::Rate, 1e6},
    {"GB/s", Measures::Rate, 1e9},
    {"TB/s", Measures::Rate, 1e12},
    {"MiB/s", Measures::Rate, 0x1p20, UnitUse::Listed},
    {"GiB/s", Measures::Rate, 0x1p30, UnitUse::Listed},
    {"TiB/s", Measures::Rate, 0x1p40, UnitUse::Typed},
    {"B/cycle", Measures::SizePerCycle, 1},
    {"bytes/cycle", Measures::SizePerCycle, 1, UnitUse::Typed},
    {"Hz", Measures::Frequency, 1, UnitUse::Listed},
    {"kHz", Measures::Frequency, 1e3},
    {"MHz", Measures::Frequency, 1e6},
    {"GHz", Measures::Frequency, 1e9},
    {"ns", Measures::Time, 1},
    {"µs", Measures::Time, 1e3},
    {"us", Measures::Time, 1e3, UnitUse::Listed},
    {"μs", Measures::Time, 1e3, UnitUse::Typed},
    {"ms", Measures::Time, 1e6},
    {"s", Measures::Time, 1e9},
    {"min", Measures::Time, 6e10, UnitUse::Listed},
    {"h", Measures::Time, 3.6e12, UnitUse::Listed},
    {"fJ", Measures::Energy, 1, UnitUse::Listed},
    {"pJ", Measures::Energy, 1e3},
    {"nJ", Measures::Energy, 1e6},
    {"µJ", Measures::Energy, 1e9},
    {"uJ", Measures::Energy, 1e9, UnitUse::Typed},
    {"mJ", Measures::Energy, 1e12},
    {"J", Measures::Energy, 1e15},
    {"µW", Measures::Power, 1},
    {"uW", Measures::Power, 1, UnitUse::Typed},
    {"mW", Measures::Power, 1e3},
    {"W", Measures::Power, 1e6},
    {"kW", Measures::Power, 1e9},
    {"%", Measures::Share, 1},
    {"share", Measures::Share, 100, UnitUse::Typed},
});

const TypedUnit* findTypedUnit(std::string_view symbol)
{
    auto found = std::ranges::find(typedUnits, symbol, &TypedUnit::symbol);
    if (found == typedUnits.end()) {
        // Many write KB for 1,024 bytes; a small b after a capital is bits; and a capital M is never milli.
        const bool mayBeBits = symbol.find('b') != std::string_view::npos && lowerCase(symbol) != symbol;
        found = std::ranges::find_if(typedUnits, [&](const TypedUnit& unit) {
            return equalIgnoringCase(unit.symbol, symbol) && !mayBeBits && !unit.symbol.starts_with("kB") &&
                   !(unit.symbol.starts_with('m') && symbol.starts_with('M'));
        });
    }
    return found == typedUnits.end() ? nullptr : &*found;
}

/// Rounding to 15 digits makes 1.1 GHz exactly 1100 MHz. Whole numbers need none, and may have more digits.
std::optional<double> inOtherUnit(double value, const TypedUnit& from, const TypedUnit& to)
{
    const double exact = value * from.size / to.size;
    return parseNumber(exact == std::floor(exact) ? fmt::format("{}", exact) : fmt::format("{:.15g}", exact));
}

/// All of its digits, with thousands grouped where that loses none.
std::string exactDigits(double value)
{
    const std::string grouped = readableNumber(value, 15);
    return parseNumber(replacedAll(grouped, ",", "")) == value ? grouped : fmt::format("{}", value);
}

} // namespace

std::string_view unitIn(std::string_view text)
{
    text = trimmed(text);
    std::size_t end = std::min(text.find_first_not_of("0123456789.+-eE"), text.size());
    while (end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E')) {
        --end;
    }
    return end < text.size() && parseNumber(text.substr(0, end)) ? trimmed(text.substr(end)) : std::string_view();
}

std::optional<double> parseQuantity(std::string_view text, std::string_view unit)
{
    text = trimmed(text);
    const std::string_view symbol = unitIn(text);
    const std::optional<double> number = parseNumber(trimmed(text.substr(0, text.size() - symbol.size())));
    if (!number || symbol.empty() || symbol == unit) {
        return number;
    }
    const TypedUnit* from = findTypedUnit(symbol);
    const TypedUnit* to = findTypedUnit(unit);
    if (from == nullptr || to == nullptr || from->measures != to->measures) {
        return std::nullopt;
    }
    return inOtherUnit(*number, *from, *to);
}

std::vector<std::string> unitsLike(std::string_view unit)
{
    std::vector<std::string> symbols;
    const TypedUnit* own = findTypedUnit(unit);
    for (const TypedUnit& other : typedUnits) {
        if (own != nullptr && other.measures == own->measures && other.use != UnitUse::Typed) {
            symbols.emplace_back(other.symbol);
        }
    }
    return symbols;
}

std::string spelledQuantity(double value, std::string_view unit)
{
    const auto spelt = [](double number, std::string_view symbol) {
        return exactDigits(number) + (symbol.empty() || symbol == "%" ? "" : " ") + std::string(symbol);
    };
    std::string best = spelt(value, unit == "share" ? "" : unit);
    const TypedUnit* own = findTypedUnit(unit);
    for (const TypedUnit& other : typedUnits) {
        if (own == nullptr || other.measures != own->measures || other.use != UnitUse::Shown) {
            continue;
        }
        const double number = inOtherUnit(value, *own, other).value_or(0);
        const bool isShort = std::abs(number) >= 1 && parseNumber(fmt::format("{:.4g}", number)) == number;
        const bool isOwn = other.measures == Measures::Share || (other.size == own->size && (value >= 1 || value <= 0));
        if ((isShort || isOwn) && inOtherUnit(number, other, *own) == value) {
            best = spelt(number, other.symbol);
        }
    }
    return best;
}

} // namespace accelscope
