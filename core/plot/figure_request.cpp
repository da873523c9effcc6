#include "core/plot/figure_request.h"

#include "core/base/error.h"
#include "core/io/yaml.h"

#include <nlohmann/json.hpp>

namespace accelscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PanelZoom, xLow, xHigh, yLow, yHigh)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlotFocus, runs, subject, zoom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageSize, width, height, fontSize)

FigureRequest requestOf(const Plot& plot, const PageSize& size)
{
    PlotFocus focus = plot.followsFocus ? plot.focus : PlotFocus{.zoom = plot.focus.zoom};
    focus.momentNs = plot.durationNs > 0 ? plot.focus.momentNs : std::nullopt;
    return {plot.figure, focus, size};
}

std::string encodeRequest(const FigureRequest& request)
{
    nlohmann::json json{{"figure", writeFigures({request.figure})}, {"focus", request.focus}, {"size", request.size}};
    if (request.focus.momentNs) {
        json["moment_ns"] = *request.focus.momentNs;
    }
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

FigureRequest decodeRequest(std::string_view json)
{
    constexpr int largestPoints = 40 * 72;
    const std::string damaged = "the record of an exported figure is damaged";
    try {
        const nlohmann::json read = nlohmann::json::parse(json);
        const std::vector<Figure> figures =
            readFigures(parseYaml("exported figure", read.at("figure").get<std::string>()));
        const auto size = read.at("size").get<PageSize>();
        if (figures.size() != 1 || size.width < 1 || size.height < 0 ||
            std::max(size.width, size.height) > largestPoints || size.fontSize < 1 || size.fontSize > 72) {
            throw InputError(damaged);
        }
        auto focus = read.at("focus").get<PlotFocus>();
        if (read.contains("moment_ns")) {
            focus.momentNs = read.at("moment_ns").get<double>();
        }
        return {figures.front(), focus, size};
    } catch (const nlohmann::json::exception&) {
        throw InputError(damaged);
    }
}

} // namespace accelscope
