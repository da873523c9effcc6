#include "core/plot/output/matplotlib_script.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/plot/kind_traits.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/styles.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {

nlohmann::ordered_json plot::scriptAxis(const PlotAxis& axis)
{
    return {{"title", axis.title()},
            {"log", axis.isLogarithmic},
            {"reversed", axis.isReversed},
            {"categories", axis.categories},
            {"swept", axis.sweptValues},
            {"low", axis.low},
            {"high", axis.high},
            {"from", axis.isLowFixed ? axis.low : noNumber},
            {"to", axis.isHighFixed ? axis.high : noNumber}};
}

nlohmann::ordered_json plot::scriptStyle(const LegendEntry& look)
{
    constexpr std::array shapes{"line", "curve", "steps", "dashed", "points", "bars"};
    return {{"label", look.label},
            {"shape", look.isFlat ? "flat" : shapes.at(static_cast<std::size_t>(look.shape))},
            {"colour", fmt::format("#{:06x}", colourOf(look.style))},
            {"pattern", patternOf(look.style)},
            {"dash", look.shape == Shape::Line ? dashOf(look.style) : patternOf(look.style)},
            {"open", look.isHollow}};
}

std::string matplotlibScript(const Plot& plot, double widthInches, double heightInches, std::string_view stamp)
{
    using Json = nlohmann::ordered_json;
    const Figure& figure = plot.figure;
    const auto addContent = traitsOf(figure.kind).addToScript;
    if (addContent == nullptr) {
        throw InputError(
            fmt::format("a {} has no matplotlib form. Export it as .pdf, .svg, .png or .csv", kindName(figure.kind)));
    }
    Json document{{"width_inches", widthInches},
                  {"height_inches", heightInches},
                  {"row_inches", 1.9},
                  {"columns", std::floor(widthInches / 1.6)},
                  {"error_bars", figure.errors == ErrorStyle::Bars},
                  {"colour", plot.colour ? plot::scriptAxis(*plot.colour) : Json()},
                  {"legend", Json::array()}};
    if (figure.legend != LegendPlace::None) {
        std::ranges::transform(plot.legend, std::back_inserter(document["legend"]), plot::scriptStyle);
    }
    for (const Panel& panel : plot.panels) {
        document["panels"].push_back(
            {{"title", panel.title}, {"x", plot::scriptAxis(panel.x)}, {"y", plot::scriptAxis(panel.y)}});
    }
    addContent(plot, document);
    const double columns = figure.columns.value_or(document["columns"].get<double>());
    document["columns"] = static_cast<int>(std::clamp(columns, 1.0, static_cast<double>(plot.panels.size())));
    // JSON never has three unescaped quotes in a row, so no text of the user's can end the script's raw string.
    return replacedAll(replacedAll(resource("export/plot.py"), "@STAMP@", stamp), "@DOCUMENT@",
                       document.dump(1, ' ', false, Json::error_handler_t::replace));
}

} // namespace accelscope
