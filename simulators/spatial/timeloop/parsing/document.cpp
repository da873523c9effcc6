#include "simulators/spatial/timeloop/parsing/document.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/parsing/variables.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Keys by which Timeloop would give other figures than ours.
const Keys unmodelledKeys{"sparse-optimizations",
                          "densities",
                          "density",
                          "network",
                          "networks",
                          "network-read",
                          "network-fill",
                          "network-drain",
                          "network-update",
                          "no-reuse",
                          "no-temporal-reuse",
                          "no-link-transfer",
                          "no-multicast",
                          "no-reduction",
                          "no-multicast-no-reduction",
                          "no-coalesce",
                          "no-iteration-over-dataspaces",
                          "must-iterate-over-dataspaces",
                          "rmw-first-update",
                          "maximize-dims",
                          "maximize-dims-capacity",
                          "per-dataspace-bandwidth-consumption-scale",
                          "default-min-factor",
                          "remainders",
                          "max-overbooked-proportion",
                          "flatten",
                          "ranks",
                          "layout",
                          "skew",
                          "min"};

bool isSameKey(std::string_view a, std::string_view b)
{
    const auto plain = [](char letter) {
        if (letter >= 'A' && letter <= 'Z') {
            return static_cast<char>(letter - 'A' + 'a');
        }
        return letter == '_' ? '-' : letter;
    };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](char x, char y) { return plain(x) == plain(y); });
}

void checkExpression(const YamlNode& node)
{
    if (const std::string_view fault = expressionFault(node); !fault.empty()) {
        throw node.error(fmt::format("{} must be a number, and {} does not give one: {}", inQuotes(node.key),
                                     inQuotes(node.scalar), fault));
    }
}

} // namespace

bool isOneOf(std::string_view key, Keys spellings)
{
    return std::any_of(spellings.begin(), spellings.end(), [&](std::string_view one) { return isSameKey(key, one); });
}

const YamlNode* findKey(const YamlNode& map, Keys spellings)
{
    // An exact match wins, so that a variable DEPTH does not hide the attribute depth.
    for (const std::string_view spelling : spellings) {
        const YamlNode* loose = nullptr;
        for (const YamlNode& entry : map.entries()) {
            if (entry.key == spelling) {
                return &entry;
            }
            if (loose == nullptr && isSameKey(entry.key, spelling)) {
                loose = &entry;
            }
        }
        if (loose != nullptr) {
            return loose;
        }
    }
    return nullptr;
}

const YamlNode* findValue(const YamlNode& map, Keys spellings)
{
    const YamlNode* entry = findKey(map, spellings);
    return entry != nullptr && !entry->isNull() ? entry : nullptr;
}

bool isConstraintsKey(std::string_view key)
{
    return isOneOf(key, {"mapspace"}) || lowerCase(key).find("constraints") != std::string::npos;
}

bool asksForNothing(const YamlNode& entry)
{
    if (entry.isScalar()) {
        return equalIgnoringCase(entry.scalar, "false") || entry.key == "version";
    }
    return std::ranges::all_of(entry.children, asksForNothing);
}

bool checkFeature(const YamlNode& entry)
{
    if (!isOneOf(entry.key, unmodelledKeys)) {
        return false;
    }
    // Timeloop's front end writes these out even when they ask for nothing.
    const bool scalesByOne =
        isOneOf(entry.key, {"per-dataspace-bandwidth-consumption-scale"}) && entry.isMap() &&
        std::ranges::all_of(entry.children, [](const YamlNode& one) { return parseNumber(one.scalar) == 1; });
    if (!asksForNothing(entry) && !scalesByOne) {
        throw notModelled(entry, inQuotes(entry.key));
    }
    return true;
}

void checkKey(const YamlNode& entry, Keys allowed, Keys alsoAllowed)
{
    if (!isOneOf(entry.key, allowed) && !isOneOf(entry.key, alsoAllowed) && !checkFeature(entry)) {
        throw entry.error(unknownWord("key", entry.key, {allowed.begin(), allowed.end()}));
    }
}

void checkKeys(const YamlNode& map, Keys allowed, Keys alsoAllowed)
{
    for (const YamlNode& entry : map.entries()) {
        checkKey(entry, allowed, alsoAllowed);
    }
}

InputError notModelled(const YamlNode& node, std::string_view feature, std::string_view remedy)
{
    return node.error(fmt::format("{} is not modelled, so the figures would not be Timeloop's{}{}", feature,
                                  remedy.empty() ? "" : ". ", remedy));
}

bool flagFrom(const YamlNode& node)
{
    const std::optional<double> number = parseNumber(node.text());
    return number ? *number != 0 : node.boolean();
}

std::int64_t integerFrom(const YamlNode& node, std::int64_t least, std::int64_t most)
{
    checkExpression(node);
    const std::int64_t value = node.integer();
    if (value < least || value > most) {
        throw node.error(fmt::format("{} is {}, but must be from {} to {}", inQuotes(node.key), value, least, most));
    }
    return value;
}

double numberFrom(const YamlNode& node, double least, double most)
{
    checkExpression(node);
    const double value = node.number();
    if (value < least || value > most) {
        throw node.error(fmt::format("{} is {}, but must be from {} to {}", inQuotes(node.key), value, least, most));
    }
    return value;
}

} // namespace accelscope::spatial
