#include "views/plot/grid_columns.h"

#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

/// Gives the width of the widest title of values, if the panels have different ones.
double ownTitlesWidth(const Plot& plot, const Theme& theme)
{
    double widest = 0;
    for (const Panel& panel : plot.panels) {
        widest = std::max(widest, theme.widthOf(toQt(panel.y.title())) + theme.em());
    }
    return plot.panels.front().y.title() == plot.panels.back().y.title() ? 0 : widest;
}

} // namespace

double widthForNames(const Plot& plot, bool isSideways, double width, const Theme& theme)
{
    const std::vector<std::string>& names = bottomAxisOf(plot.panels.front(), !isSideways).categories;
    double widest = 0;
    for (std::size_t at = 0; at < std::min(names.size(), 4 * mostNamedRows); ++at) {
        widest = std::max(widest, theme.widthOf(toQt(names[at])));
    }
    // A heat map's columns need a line's width each for their own names, beside the colour bar.
    const double columns = static_cast<double>(plot.panels.front().x.categories.size()) * theme.lineHeight * 0.95;
    const double most = plot.colour ? std::max(width * 0.28, width - columns - 7.5 * theme.em()) : width;
    return widest <= std::min(most, width * 0.52) ? widest + theme.unit : std::min(most, width * 0.45);
}

std::size_t chooseColumns(const Plot& plot, QSizeF room, std::optional<double> leastWidth,
                          const std::optional<PanelRenderer::Sideways>& sideways, const Theme& theme)
{
    const std::size_t count = plot.panels.size();
    if (plot.figure.columns || !leastWidth) {
        return static_cast<std::size_t>(std::clamp(plot.figure.columns.value_or(1), 1.0, static_cast<double>(count)));
    }
    const double titles = ownTitlesWidth(plot, theme);
    double across = room.width() / std::max(*leastWidth, titles + theme.em() / 2);
    double down = room.height() / (7 * theme.em()) - 1;
    if (sideways) {
        const auto names = static_cast<double>(plot.panels.front().x.categories.size());
        across = (room.width() - widthForNames(plot, true, room.width(), theme)) /
                 std::max(6.5 * theme.em() + sideways->valueWidth, titles);
        down = room.height() / ((names * 0.92 + 3.5) * theme.lineHeight);
    }
    const double columns = std::max(across, std::ceil(static_cast<double>(count) / std::max(1.0, std::floor(down))));
    const auto fitting = static_cast<std::size_t>(std::clamp(columns, 1.0, static_cast<double>(count)));
    const std::size_t rows = (count + fitting - 1) / fitting;
    return (count + rows - 1) / rows;
}

} // namespace accelscope
