#include "core/plot/paper/composition.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/kinds/chart.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

bool isChartOfSeries(const Plot& part)
{
    return !part.colour && std::holds_alternative<std::shared_ptr<Chart>>(part.panels.front().content);
}

/// A legend that explains hues and markers apart has no entry for each series, and so cannot follow a restyling.
bool namesEachSeries(const Plot& part)
{
    const auto isNamed = [&](const Series& series) {
        return series.style.hue < 0 || findBy(part.legend, series.style, &LegendEntry::style) != nullptr;
    };
    return isChartOfSeries(part) && std::ranges::all_of(part.panels, [&](const Panel& panel) {
               return std::ranges::all_of(panel.as<Chart>().series, isNamed);
           });
}

Style freeStyle(const std::vector<LegendEntry>& taken, Style wanted)
{
    const auto isTaken = [&](Style style) {
        return std::ranges::any_of(taken, [&](const LegendEntry& entry) {
            return entry.style.hue == style.hue && entry.style.variant == style.variant &&
                   entry.style.isPart == style.isPart;
        });
    };
    for (int hue = 0; wanted.hue >= 0 && isTaken(wanted); ++hue) {
        wanted.hue = hue;
    }
    return wanted;
}

void restyle(Plot& part, const std::vector<std::pair<Style, Style>>& changes)
{
    for (Panel& panel : part.panels) {
        auto chart = std::make_shared<Chart>(panel.as<Chart>());
        for (Series& series : chart->series) {
            if (const auto* change = findBy(changes, series.style, &std::pair<Style, Style>::first)) {
                series.style = change->second;
            }
        }
        panel.content = chart;
    }
}

void joinLegend(Plot& part, std::vector<LegendEntry>& shared)
{
    std::vector<std::pair<Style, Style>> changes;
    for (LegendEntry entry : part.legend) {
        const LegendEntry* known = findBy(shared, entry.label, &LegendEntry::label);
        if (entry.style.hue >= 0 && !entry.isHollow) {
            changes.emplace_back(entry.style, known != nullptr ? known->style : freeStyle(shared, entry.style));
            entry.style = changes.back().second;
        }
        entry.lineEnd.reset();
        // A bar and a line of one name look different, so each gets its entry.
        if (std::ranges::none_of(shared, [&](const LegendEntry& one) {
                return one.label == entry.label && (one.shape == Shape::Bars) == (entry.shape == Shape::Bars);
            })) {
            shared.push_back(entry);
        }
    }
    restyle(part, changes);
    part.legend.clear();
}

/// A chart without a legend would be read by the shared one, so it may use a colour only for what that names.
void agreeWithLegend(Plot& part, std::vector<LegendEntry> taken)
{
    std::vector<std::pair<Style, Style>> changes;
    for (const Panel& panel : part.panels) {
        for (const Series& series : panel.as<Chart>().series) {
            if (findBy(changes, series.style, &std::pair<Style, Style>::first) != nullptr) {
                continue;
            }
            const bool isOneCategory = series.points.size() == 1 && !panel.x.categories.empty();
            const std::string& name = isOneCategory ? panel.x.categoryAt(series.points[0].x) : series.label;
            const LegendEntry* known = name.empty() ? nullptr : findBy(taken, name, &LegendEntry::label);
            changes.emplace_back(series.style, known != nullptr ? known->style : freeStyle(taken, series.style));
            taken.push_back({name, changes.back().second});
        }
    }
    restyle(part, changes);
}

} // namespace

std::string partLetter(std::size_t part)
{
    return fmt::format("({})", static_cast<char>('a' + part));
}

std::string Composition::footnote() const
{
    const auto notes =
        mapped<std::string>(parts, [](const Plot& part) { return part.figure.notes ? part.footnote() : ""; });
    if (std::ranges::count(notes, notes.front()) == std::ssize(notes)) {
        return notes.front();
    }
    std::string text;
    for (std::size_t part = 0; part < notes.size(); ++part) {
        text += notes[part].empty() ? "" : partLetter(part) + " " + notes[part] + " ";
    }
    return std::string(trimmed(text));
}

void shareLegend(Composition& composition)
{
    std::vector<Plot*> able;
    for (Plot& part : composition.parts) {
        if (!part.legend.empty() && part.figure.legend != LegendPlace::None && namesEachSeries(part)) {
            able.push_back(&part);
        }
    }
    std::vector<Plot*> joining;
    std::ranges::copy_if(able, std::back_inserter(joining), [&](const Plot* part) {
        return std::ranges::any_of(able, [&](const Plot* other) {
            return other != part && std::ranges::any_of(part->legend, [&](const LegendEntry& entry) {
                       return findBy(other->legend, entry.label, &LegendEntry::label) != nullptr;
                   });
        });
    });
    for (Plot* part : joining) {
        joinLegend(*part, composition.legend);
    }
    // Legends that cannot be restyled are still written once, if they are all the same.
    const std::vector<LegendEntry> first = composition.parts.front().legend;
    if (joining.empty() && std::ranges::all_of(composition.parts, [&](const Plot& part) {
            return part.legend == first && part.figure.legend != LegendPlace::None;
        })) {
        composition.legend = first;
        std::ranges::for_each(composition.parts, [](Plot& part) { part.legend.clear(); });
        return;
    }
    for (Plot& part : composition.parts) {
        if (!joining.empty() && !contains(joining, &part) && part.legend.empty() && isChartOfSeries(part)) {
            agreeWithLegend(part, composition.legend);
        }
    }
}

} // namespace accelscope
