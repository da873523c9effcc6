#include "core/plot/output/plot_formats.h"

#include "core/plot/kind_traits.h"
#include "core/plot/kinds/timeline.h"

#include <nlohmann/json.hpp>

namespace accelscope {

Table plottedNumbers(const Plot& plot)
{
    return traitsOf(plot.figure.kind).rows(plot);
}

Table pivotedNumbers(const Plot& plot)
{
    const KindTraits& traits = traitsOf(plot.figure.kind);
    return traits.paperRows != nullptr ? traits.paperRows(plot) : traits.rows(plot);
}

// A trace may hold a million spans, so events are written one at a time, without a tree of the whole document.
std::string chromeTrace(const std::vector<std::pair<std::string, const Timeline*>>& timelines)
{
    using Json = nlohmann::ordered_json;
    const auto microseconds = [](std::int64_t ns) {
        return ns % 1000 == 0 ? Json(ns / 1000) : Json(static_cast<double>(ns) / 1000);
    };
    std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
    const auto write = [&](const Json& event) {
        text += text.ends_with('[') ? "\n" : ",\n";
        text += event.dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    for (std::size_t process = 1; process <= timelines.size(); ++process) {
        const auto& [title, timeline] = timelines[process - 1];
        write({{"ph", "M"}, {"name", "process_name"}, {"pid", process}, {"args", {{"name", title}}}});
        for (std::size_t thread = 1; thread <= timeline->tracks.size(); ++thread) {
            const Track& track = timeline->tracks[thread - 1];
            write({{"ph", "M"},
                   {"name", "thread_name"},
                   {"pid", process},
                   {"tid", thread},
                   {"args", {{"name", track.name}}}});
            Json event{{"ph", "X"}, {"name", ""}, {"cat", ""}, {"pid", process}, {"tid", thread}};
            for (const Span& span : track.spans) {
                const std::string& category = timeline->categories[static_cast<std::size_t>(span.category)].name;
                const std::string item = itemName(*timeline, span);
                event["name"].get_ref<std::string&>() = item.empty() ? category : category + ": " + item;
                event["cat"].get_ref<std::string&>() = category;
                event["ts"] = microseconds(span.startNs);
                event["dur"] = microseconds(span.endNs - span.startNs);
                write(event);
            }
        }
    }
    return text + "\n]}\n";
}

} // namespace accelscope
