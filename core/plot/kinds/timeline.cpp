#include "core/plot/kinds/timeline.h"

#include "core/base/readable_units.h"
#include "core/base/units.h"
#include "core/plot/kinds/run_panels.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/styles.h"
#include "core/plot/wording.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace accelscope {

std::string itemName(const Timeline& timeline, const Span& span)
{
    if (span.item < 0) {
        return {};
    }
    const auto item = static_cast<std::size_t>(span.item);
    return item < timeline.itemNames.size() ? timeline.itemNames[item] : fmt::format("{} {}", timeline.itemNoun, item);
}

const Span* spanAt(const Track& track, double ns)
{
    const auto span = std::ranges::partition_point(
        track.spans, [ns](const Span& earlier) { return static_cast<double>(earlier.endNs) <= ns; });
    return span != track.spans.end() && static_cast<double>(span->startNs) <= ns ? &*span : nullptr;
}

double stepOf(const Timeline& timeline)
{
    constexpr std::size_t sampled = 64; // of each track
    std::vector<std::int64_t> lengths{1};
    for (const Track& track : timeline.tracks) {
        for (std::size_t index = 0; index < track.spans.size(); index += 1 + track.spans.size() / sampled) {
            lengths.push_back(track.spans[index].endNs - track.spans[index].startNs);
        }
    }
    const auto middle = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, middle);
    return static_cast<double>(*middle) / 2;
}

std::string spanLabel(const Timeline& timeline, const Span& span)
{
    return timeline.itemNames.empty() && span.item >= 0 ? std::to_string(span.item) : itemName(timeline, span);
}

double endOf(const Timeline& timeline)
{
    std::int64_t end = 0;
    for (const Track& track : timeline.tracks) {
        end = std::max(end, track.spans.empty() ? 0 : track.spans.back().endNs);
    }
    return static_cast<double>(end);
}

namespace plot {
namespace {

/// Adds the time of each category to `times`.
void addTimeline(Plot& plot, Panel panel, const std::shared_ptr<const Timeline>& timeline,
                 std::map<std::string, double>& times)
{
    std::vector<double> taken(timeline->categories.size());
    for (const Track& track : timeline->tracks) {
        panel.y.categories.push_back(track.name);
        for (const Span& span : track.spans) {
            taken[static_cast<std::size_t>(span.category)] += static_cast<double>(span.endNs - span.startNs);
        }
    }
    TimelinePanel content{timeline};
    for (std::size_t index = 0; index < taken.size(); ++index) {
        const SpanCategory& category = timeline->categories[index];
        content.categoryStyles.push_back(categoryStyle(plot, category.name, category.isWaste, taken[index] > 0));
        times[category.name] += taken[index];
    }
    panel.content = std::make_shared<TimelinePanel>(std::move(content));
    panel.y.spanCategories();
    panel.y.isReversed = true;
    if (timeline->isCut) {
        panel.title += panel.title.empty() ? "First part only" : " (first part)";
    }
    plot.panels.push_back(std::move(panel));
}

/// The axis ends where the first timeline is cut. A figure's own limits are in milliseconds.
void shareTimeAxis(Plot& plot)
{
    double longest = 1;
    double earliestCut = std::numeric_limits<double>::max();
    for (const Panel& panel : plot.panels) {
        const Timeline& timeline = *panel.as<TimelinePanel>().timeline;
        longest = std::max(longest, endOf(timeline));
        if (timeline.isCut) {
            earliestCut = std::min(earliestCut, endOf(timeline));
        }
    }
    plot.durationNs = std::min(longest, earliestCut);
    plot.stepNs = stepOf(*plot.panels.front().as<TimelinePanel>().timeline);
    const double low = plot.figure.xMin.value_or(0) * nsPerMs;
    const double high = plot.figure.xMax ? *plot.figure.xMax * nsPerMs : std::min(longest, earliestCut);
    for (Panel& panel : plot.panels) {
        panel.x = {.label = "Time",
                   .unit = "ns",
                   .low = low,
                   .high = std::max(high, low + 1),
                   .isLowFixed = true,
                   .isHighFixed = true,
                   .factor = nsPerMs};
    }
}

/// Says whether most of a panel's numbered spans would be labelled, even in one column of a page.
bool hasRoomForNumbers(const Panel& panel)
{
    const Timeline& timeline = *panel.as<TimelinePanel>().timeline;
    if (!timeline.itemNames.empty() || timeline.itemNoun.empty() || timeline.tracks.size() > mostLabelledTracks) {
        return false;
    }
    std::vector<int> lead(timeline.categories.size()); // of the wide spans over the narrow
    for (const Track& track : timeline.tracks) {
        for (const Span& span : track.spans) {
            if (span.item >= 0 && static_cast<double>(span.endNs) > panel.x.low &&
                static_cast<double>(span.startNs) < panel.x.high) {
                const bool isWide =
                    static_cast<double>(span.endNs - span.startNs) > 0.03 * (panel.x.high - panel.x.low);
                lead[static_cast<std::size_t>(span.category)] += isWide ? 1 : -2;
            }
        }
    }
    return std::ranges::any_of(lead, [](int count) { return count > 1; });
}

void buildTimelines(const PlotInput& input, Plot& plot)
{
    std::map<std::string, double> times;
    addRunPanels(input, plot, [&](Panel panel, const std::shared_ptr<const Details>& details) {
        const auto timeline = std::ranges::find_if(details->timelines, [&](const Timeline& one) {
            return !one.tracks.empty() && (one.name == plot.figure.table || plot.figure.table.empty());
        });
        if (timeline != details->timelines.end()) {
            addTimeline(plot, std::move(panel), {details, &*timeline}, times);
        }
    });
    shareTimeAxis(plot);
    spreadGreys(plot.legend, times);
    for (const LegendEntry& entry : plot.legend) {
        for (Panel& panel : plot.panels) {
            std::ranges::replace(panel.as<TimelinePanel>().categoryStyles,
                                 Style{.hue = entry.style.hue, .isPart = true}, entry.style);
        }
    }
    if (std::ranges::any_of(plot.panels, hasRoomForNumbers)) {
        plot.notes.push_back("Numbers on spans are " +
                             pluralOf(plot.panels.front().as<TimelinePanel>().timeline->itemNoun) + ".");
    }
}

Table spanRows(const Plot& plot)
{
    Table table("spans", {"panel", "track", "category", "item", "start_ns", "end_ns"});
    for (const Panel& panel : plot.panels) {
        const Timeline& timeline = *panel.as<TimelinePanel>().timeline;
        for (const Track& track : timeline.tracks) {
            for (const Span& span : track.spans) {
                table.addRow({panel.title, track.name,
                              timeline.categories[static_cast<std::size_t>(span.category)].name,
                              itemName(timeline, span), span.startNs, span.endNs});
            }
        }
    }
    return table;
}

/// The script leaves out those of these labels that do not fit.
void addLabelToScript(const Timeline& timeline, const Span& span, std::size_t track, const PlotAxis& x,
                      const std::vector<Style>& styles, nlohmann::ordered_json& panel)
{
    const double from = (std::max(static_cast<double>(span.startNs), x.low) - x.low) / (x.high - x.low);
    const double to = (std::min(static_cast<double>(span.endNs), x.high) - x.low) / (x.high - x.low);
    if (span.item >= 0 && to - from > 0.005 && timeline.tracks.size() <= mostLabelledTracks) {
        panel["span_labels"].push_back({{"text", spanLabel(timeline, span)},
                                        {"track", track},
                                        {"from", from},
                                        {"to", to},
                                        {"dark", styles[static_cast<std::size_t>(span.category)].grey <= 140}});
    }
}

/// Spans outside the axis are left out.
void addSpansToScript(const Plot& plot, nlohmann::ordered_json& document)
{
    document["columns"] = 1;
    document["row_inches"] = 1.3;
    for (std::size_t index = 0; index < plot.panels.size(); ++index) {
        const auto& [timeline, styles] = plot.panels[index].as<TimelinePanel>();
        const PlotAxis& x = plot.panels[index].x;
        const ScaledUnit scaled = readableUnit(x.unit, x.high);
        nlohmann::ordered_json& panel = document["panels"][index];
        panel["x"] = scriptAxis({.label = x.label,
                                 .unit = scaled.unit,
                                 .low = x.low * scaled.factor,
                                 .high = x.high * scaled.factor,
                                 .isLowFixed = true,
                                 .isHighFixed = true});
        for (std::size_t track = 0; track < timeline->tracks.size(); ++track) {
            std::map<std::size_t, std::vector<std::int64_t>> edges; // by category
            for (const Span& span : timeline->tracks[track].spans) {
                if (static_cast<double>(span.endNs) > x.low && static_cast<double>(span.startNs) < x.high) {
                    std::vector<std::int64_t>& own = edges[static_cast<std::size_t>(span.category)];
                    own.insert(own.end(), {span.startNs, span.endNs});
                    addLabelToScript(*timeline, span, track, x, styles, panel);
                }
            }
            for (const auto& [category, times] : edges) {
                panel["spans"].push_back(scriptStyle({timeline->categories[category].name, styles[category]}));
                panel["spans"].back().update({{"track", track}, {"scale", scaled.factor}, {"edges", times}});
            }
        }
    }
}

std::string timelineTrace(const Plot& plot)
{
    std::vector<std::pair<std::string, const Timeline*>> timelines;
    for (const Panel& panel : plot.panels) {
        const Timeline& timeline = *panel.as<TimelinePanel>().timeline;
        timelines.emplace_back(panel.title.empty() ? timeline.name : panel.title, &timeline);
    }
    return chromeTrace(timelines);
}

} // namespace

const KindTraits timelineTraits{.build = buildTimelines,
                                .rows = spanRows,
                                .addToScript = addSpansToScript,
                                .trace = timelineTrace,
                                .optionalKeys = "x_min x_max",
                                .needsDetails = true};

} // namespace plot
} // namespace accelscope
