#include "core/base/readable_units.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace accelscope {
namespace {

struct KnownUnit {
    std::vector<std::string> spellings; ///< a symbol, and then words in lower case, which may take an "s"
    char quantity = 0;
    double size = 1;
};

const std::vector<KnownUnit>& knownUnits()
{
    static const std::vector<KnownUnit> units{{{"ns", "nanosecond"}, 't', 1},
                                              {{"µs", "us", "μs", "microsecond"}, 't', 1e3},
                                              {{"ms", "msec", "millisecond"}, 't', 1e6},
                                              {{"s", "sec", "second"}, 't', 1e9},
                                              {{"minutes", "minute"}, 't', 6e10},
                                              {{"hours", "hour"}, 't', 3.6e12},
                                              {{"pJ", "picojoule"}, 'e', 1},
                                              {{"nJ", "nanojoule"}, 'e', 1e3},
                                              {{"µJ", "uj", "μj", "microjoule"}, 'e', 1e6},
                                              {{"mJ", "millijoule"}, 'e', 1e9},
                                              {{"J", "joule"}, 'e', 1e12},
                                              {{"B", "byte"}, 'b', 1},
                                              {{"KiB"}, 'b', 0x1p10},
                                              {{"MiB"}, 'b', 0x1p20},
                                              {{"GiB"}, 'b', 0x1p30},
                                              {{"TiB"}, 'b', 0x1p40},
                                              {{"kB", "kb", "kilobyte"}, 'b', 1e3},
                                              {{"MB", "megabyte"}, 'b', 1e6},
                                              {{"GB", "gigabyte"}, 'b', 1e9},
                                              {{"share"}, 's', 1},
                                              {{"%", "percent", "per cent", "percentage"}, 's', 0.01}};
    return units;
}

/// One letter, as in "Chip B", is a unit only after a bracket, a slash or "in".
bool namesUnit(const std::string& label, const std::string& word)
{
    const auto isLetter = [](char c) { return (c & 0x80) != 0 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    for (std::size_t at = label.find(word); !word.empty() && at != std::string::npos; at = label.find(word, at + 1)) {
        const std::string before(trimmed(label.substr(0, at)));
        const bool isIntroduced = before.ends_with('(') || before.ends_with('[') || before.ends_with('/') ||
                                  before.ends_with(',') || before.ends_with(" in");
        const bool isWhole = (at == 0 || !isLetter(label[at - 1])) && !isLetter(label[at + word.size()]);
        if (word == "%" || (isWhole && (word.size() > 1 || isIntroduced))) {
            return true;
        }
    }
    return false;
}

} // namespace

ScaledUnit readableUnit(const std::string& unit, double largest)
{
    static const std::vector<std::pair<double, std::vector<std::string>>> ladders{
        {1000, {"ns", "µs", "ms", "s"}},
        {1000, {"pJ", "nJ", "µJ", "mJ", "J"}},
        {1024, {"B", "KiB", "MiB", "GiB", "TiB"}}};
    if (unit == "share") {
        return {"%", 100};
    }
    if (unit == "µm²" && std::abs(largest) >= 1e5) {
        return {"mm²", 1e-6};
    }
    // Of a product or a quotient, the first unit takes the prefix. A rate of bytes keeps its own.
    const std::size_t end = unit.starts_with("B/")
                                ? unit.size()
                                : std::min({unit.find('/'), unit.find(" x "), unit.find("·"), unit.size()});
    const std::string first = unit.substr(0, end);
    ScaledUnit scaled{first == "us" || first == "uJ" ? "µ" + first.substr(1) : first};
    for (const auto& [step, names] : ladders) {
        auto rung = std::find(names.begin(), names.end(), scaled.unit);
        if (rung == names.end() || largest == 0) {
            continue;
        }
        for (; rung + 1 != names.end() && std::abs(largest) * scaled.factor >= 2 * step; ++rung) {
            scaled.factor /= step;
        }
        for (; rung != names.begin() && std::abs(largest) * scaled.factor < 0.5; --rung) {
            scaled.factor *= step;
        }
        scaled.unit = *rung;
    }
    scaled.unit = replacedAll(replacedAll(scaled.unit + unit.substr(end), " x ", "·"), "mm2", "mm²");
    return scaled;
}

std::optional<double> factorForLabel(const std::string& label, const std::string& unit)
{
    const std::string lower = lowerCase(label);
    const auto declared = std::ranges::find_if(knownUnits(), [&](const KnownUnit& known) {
        return known.spellings[0] == unit || std::ranges::count(known.spellings, lowerCase(unit)) > 0;
    });
    for (const KnownUnit& known : knownUnits()) {
        const auto isSpelt = [&](const std::string& word) {
            return namesUnit(lower, word) || namesUnit(lower, word + "s");
        };
        if (declared != knownUnits().end() && known.quantity == declared->quantity && known.spellings[0] != "share" &&
            (namesUnit(label, known.spellings[0]) ||
             std::any_of(known.spellings.begin() + 1, known.spellings.end(), isSpelt))) {
            return declared->size / known.size;
        }
    }
    if (unit == "share") { // It is shown in per cent, unless the label asks for a fraction.
        const bool hasBrackets = label.find_first_of("([") != std::string::npos;
        return namesUnit(lower, "fraction") ? std::optional(1.0) : (hasBrackets ? std::optional(100.0) : std::nullopt);
    }
    const bool isNamed = label.find_first_of("([") != std::string::npos || namesUnit(lower, lowerCase(unit)) ||
                         namesUnit(label, readableUnit(unit, 0).unit);
    return isNamed ? std::optional(1.0) : std::nullopt;
}

std::string readableQuantity(double value, const std::string& unit, int digits)
{
    const ScaledUnit scaled = readableUnit(unit, value);
    const bool isAttached = scaled.unit.empty() || scaled.unit == "%" || scaled.unit == "×";
    return readableNumber(value * scaled.factor, digits) + (isAttached ? "" : " ") + scaled.unit;
}

} // namespace accelscope
