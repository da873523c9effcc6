#include "core/plot/styles.h"

#include "core/compare/field_reader.h"

#include <algorithm>
#include <array>
#include <set>

namespace accelscope {
namespace {

constexpr std::array<std::uint32_t, 10> hues{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0x56B4E9,
                                             0x882255, 0xCC79A7, 0x332288, 0x999933, 0x777777};
constexpr std::array<std::uint32_t, 10> partHues{0x44AA99, 0xDDCC77, 0x5F4FA8, 0xCC6677, 0x88CCEE,
                                                 0x117733, 0xAA4499, 0xA0A0A0, 0x8C5A2B, 0xB5BD4A};
constexpr int hueCount = hues.size();

std::uint32_t mixed(std::uint32_t colour, std::uint32_t other, std::uint32_t percent)
{
    std::uint32_t result = 0;
    for (const int shift : {16, 8, 0}) {
        result |= ((colour >> shift & 0xFF) * (100 - percent) + (other >> shift & 0xFF) * percent) / 100 << shift;
    }
    return result;
}

std::uint32_t greyOf(std::uint32_t colour)
{
    return (30 * (colour >> 16) + 59 * (colour >> 8 & 0xFF) + 11 * (colour & 0xFF)) / 100;
}

std::uint32_t withGrey(std::uint32_t colour, std::uint32_t wanted)
{
    const std::uint32_t grey = greyOf(colour);
    return wanted > grey ? mixed(colour, 0xFFFFFF, 100 * (wanted - grey) / (255 - grey))
                         : mixed(colour, 0x000000, 100 * (grey - wanted) / grey);
}

int nextRank(const std::map<Value, int>& ranks)
{
    int next = 0;
    for (const auto& rank : ranks) {
        next = std::max(next, rank.second + 1);
    }
    return next;
}

int rankIn(std::map<Value, int>& ranks, const Value& value)
{
    const auto found = ranks.find(value);
    return found != ranks.end() ? found->second : ranks.emplace(value, nextRank(ranks)).first->second;
}

} // namespace

std::uint32_t colourOf(Style style)
{
    if (style.tint >= 0) {
        return mixed(colourOf({.hue = style.tint, .isPart = style.isPart}), 0x000000, 20);
    }
    const std::uint32_t colour =
        style.hue < 0 ? 0x333333 : (style.isPart ? partHues : hues)[static_cast<std::size_t>(style.hue % hueCount)];
    if (style.grey >= 0) {
        return withGrey(colour, static_cast<std::uint32_t>(style.grey));
    }
    const int shade = (style.variant + std::max(style.hue, 0) / hueCount) % 5;
    if (shade == 0) {
        return colour;
    }
    return mixed(colour, shade % 2 == 1 ? 0xFFFFFF : 0x000000, shade <= 2 ? 38 : 58);
}

void spreadGreys(std::vector<LegendEntry>& categories, const std::map<std::string, double>& times)
{
    const auto timeOf = [&](const LegendEntry* entry) {
        return times.contains(entry->label) ? times.at(entry->label) : 0;
    };
    const auto naturalGrey = [](const LegendEntry* entry) { return greyOf(colourOf(entry->style)); };
    for (const bool isPale : {false, true}) {
        std::vector<LegendEntry*> entries;
        for (LegendEntry& entry : categories) {
            if (entry.isPale == isPale) {
                entries.push_back(&entry);
            }
        }
        const int gaps = static_cast<int>(entries.size()) - 1;
        if (gaps > 0) {
            std::ranges::stable_sort(entries, std::greater(), timeOf);
            std::ranges::stable_sort(entries.begin(), entries.begin() + 2, {}, naturalGrey);
            std::ranges::stable_sort(entries.begin() + 2, entries.end(), {}, naturalGrey);
            std::rotate(entries.begin() + 1, entries.begin() + 2, entries.end());
        }
        const int spread = isPale ? std::min(24 * gaps, 40) : std::min(60 * gaps, 96);
        const int darkest = (isPale ? 218 : 128) - spread / 2;
        for (int rank = 0; rank <= gaps; ++rank) {
            entries[static_cast<std::size_t>(rank)]->style.grey = darkest + spread * rank / std::max(gaps, 1);
        }
    }
}

int patternOf(Style style)
{
    constexpr std::array<int, 4> neutrals{0, 5, 7, 3};
    return (style.hue >= 0 ? style.hue : neutrals.at(static_cast<std::size_t>(-1 - style.hue) % neutrals.size())) +
           3 * style.variant;
}

int dashOf(Style style)
{
    return style.variant;
}

StyleBook::StyleBook(const Comparison& comparison) : m_comparison(comparison)
{
    constexpr std::size_t mostRanked = 64;
    std::vector<FieldReader> axes;
    for (const std::string& axis : comparison.axes()) {
        if (!comparison.isReplicate(axis)) {
            axes.emplace_back(comparison, axis);
            m_ranked.emplace_back().first = axis;
        }
    }
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            if (std::map<Value, int>& ranks = m_ranked[axis].second; ranks.size() < mostRanked) {
                if (const Value& value = axes[axis](run); !value.isMissing()) {
                    rankIn(ranks, value);
                }
            }
        }
    }
    std::erase_if(m_ranked, [](const auto& axis) { return axis.second.empty(); });
    const auto priority = [&](const auto& axis) {
        if (axis.first == "case") {
            return 2;
        }
        if (comparison.baselineSelector().starts_with(axis.first + "=")) {
            return 0; // what the study compares
        }
        return axis.second.begin()->first.isNumber() ? 3 : 1;
    };
    std::ranges::stable_sort(m_ranked, {}, priority);
    int taken = 0; // Further axes get hues that no word of an earlier one has, while the palette lasts.
    for (auto& axis : m_ranked) {
        const bool isWords = !axis.second.begin()->first.isNumber() && priority(axis) < 2;
        if (const int count = static_cast<int>(axis.second.size()); taken + count <= hueCount) {
            std::ranges::for_each(axis.second, [&](auto& rank) { rank.second += taken; });
            taken += isWords ? count : 0;
        }
    }
    findVariations();
}

void StyleBook::findVariations()
{
    const std::vector<CaseSummary>& cases = m_comparison.experiment().cases;
    if (m_ranked.empty() || cases.size() < 2) {
        return;
    }
    FieldReader leading(m_comparison, leadingAxis());
    std::set<Value> seen;
    for (std::size_t run = 0; run < m_comparison.runs().size(); ++run) {
        const CaseSummary& own = cases[m_comparison.runs()[run].caseIndex];
        if (!seen.insert(leading(run)).second && own.axes.empty()) {
            m_variations.emplace(own.name, nextRank(m_ranked.front().second) + static_cast<int>(m_variations.size()));
        }
    }
}

Style StyleBook::ofRun(std::size_t run) const
{
    if (m_ranked.empty()) {
        return {};
    }
    if (const auto own = m_variations.find(m_comparison.field(run, "case")); own != m_variations.end()) {
        return {.hue = own->second};
    }
    const auto& [axis, ranks] = m_ranked.front();
    const auto found = ranks.find(m_comparison.field(run, axis));
    return {.hue = found == ranks.end() ? nextRank(ranks) : found->second};
}

std::vector<Style> StyleBook::ofKeys(const std::vector<std::string>& fields,
                                     const std::vector<std::vector<Value>>& keys) const
{
    if (fields.empty()) {
        return std::vector<Style>(keys.size());
    }
    std::size_t leading = 0;
    std::map<Value, int> ranks;
    for (const auto& axis : m_ranked) {
        if (const auto found = std::ranges::find(fields, axis.first); found != fields.end()) {
            leading = static_cast<std::size_t>(found - fields.begin());
            ranks = axis.second;
            break;
        }
    }
    // A lone series that spans several alternatives must not look like the first of them.
    const bool isPart =
        ranks.empty() && (keys.size() > 1 || (!m_ranked.empty() && !m_ranked.front().second.begin()->first.isNumber()));
    const auto caseAt = static_cast<std::size_t>(std::ranges::find(fields, "case") - fields.begin());
    std::map<int, int> uses;
    std::vector<Style> styles;
    for (const std::vector<Value>& key : keys) {
        const auto own = caseAt < fields.size() ? m_variations.find(key[caseAt]) : m_variations.end();
        const int hue = own != m_variations.end() ? own->second : rankIn(ranks, key[leading]);
        styles.push_back({.hue = hue, .variant = uses[hue]++, .isPart = isPart});
    }
    if (uses.size() == 1 && keys.size() > 1) {
        for (Style& style : styles) {
            style = {.hue = style.hue + style.variant, .isPart = isPart}; // shades of one hue would waste the palette
        }
    }
    return styles;
}

} // namespace accelscope
