#include "views/plot/plot_layout.h"

#include "views/plot/legend_layout.h"
#include "views/plot/panel_grid.h"
#include "views/plot/panel_renderer.h"
#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

PlotLayout layOutPanels(const Plot& plot, const std::vector<Frame>& views, QSizeF size, const Theme& theme)
{
    constexpr double unbounded = 1e6;
    const double edge = (theme.isPaper ? 1 : 2) * theme.unit;
    const bool choosesHeight = size.height() == 0;
    PlotLayout layout{.size = size};
    if (plot.panels.empty()) {
        return layout;
    }
    QRectF area(edge, edge, size.width() - 2 * edge, choosesHeight ? unbounded : size.height() - 2 * edge);
    const double whole = area.height();
    const double lineNames = roomForLineNames(plot, views.back(), area, theme);
    placeLegend(plot, lineNames > 0, theme, area, layout);
    const double panels = placePanels(plot, views, {area, choosesHeight, lineNames}, theme, layout);
    if (lineNames > 0) {
        placeLineNames(plot, theme, layout);
    }
    layout.fits = makeRenderer(plot.figure.kind)->fits(plot, layout.panels.back().frame.rect.size(), theme);
    if (!choosesHeight) {
        layout.fits = layout.fits && panels <= area.height() + 1 &&
                      layout.panels.back().frame.rect.right() <= size.width() &&
                      layout.panels.back().frame.rect.width() > 9 * theme.unit;
        return layout;
    }
    const double height = panels + (whole - area.height()) + 2 * edge;
    if (plot.figure.legend == LegendPlace::Bottom) { // it was placed at the foot of the unbounded area
        const double shift = height - 2 * edge - unbounded;
        for (PlacedText& text : layout.texts) {
            text.rect.translate(0, text.rect.top() > height ? shift : 0);
        }
        for (PlacedLegendEntry& entry : layout.legend) {
            entry.icon.translate(0, shift);
        }
    }
    layout.size.setHeight(height);
    for (const PlacedText& text : layout.texts) { // a legend at the side may be taller than the panels
        layout.size.setHeight(std::max(layout.size.height(), text.rect.bottom() + edge));
    }
    return layout;
}

} // namespace

std::optional<std::size_t> PlotLayout::panelAt(QPointF at) const
{
    for (std::size_t index = 0; index < panels.size(); ++index) {
        if (panels[index].frame.rect.adjusted(-4, -4, 4, 4).contains(at)) {
            return index;
        }
    }
    return std::nullopt;
}

std::vector<Frame> wholeViews(const Plot& plot)
{
    const bool hasLabels = plot.figure.values || !plot.figure.pointLabels.empty();
    std::vector<Frame> views;
    for (const Panel& panel : plot.panels) {
        views.push_back(
            {{},
             Scale::of(panel.x, 0.04, plot.figure.pointLabels.empty() ? 0.04 : 0.1),
             Scale::of(panel.y, plot.figure.values && panel.y.low < 0 ? 0.1 : 0.06, hasLabels ? 0.16 : 0.06)});
    }
    return views;
}

PlotLayout layOut(const Plot& plot, const std::vector<Frame>& views, QSizeF size, const Theme& theme)
{
    if (!theme.isPaper || !plot.figure.notes || plot.footnote().empty()) {
        return layOutPanels(plot, views, size, theme); // On screen, the figure's card has the footnote.
    }
    // The text is measured in the ordinary font, and written in the small one.
    const double scale = theme.smallShare();
    const double width = size.width() - 2 * theme.unit;
    const double mostLines = size.height() == 0 ? 12 : std::max(1.0, size.height() * 0.3 / (scale * theme.lineHeight));
    const QString text = theme.wrapped(toQt(plot.footnote()), width / scale - theme.unit, static_cast<int>(mostLines));
    const double room = scale * theme.heightOf(text) + 2 * theme.unit;
    if (size.height() > 0) {
        size.rheight() -= room;
    }
    PlotLayout layout = layOutPanels(plot, views, size, theme);
    layout.texts.push_back({.rect = {theme.unit, layout.size.height() + theme.unit, width, room - theme.unit},
                            .text = text,
                            .alignment = Qt::AlignLeft | Qt::AlignTop,
                            .role = TextRole::Footnote});
    layout.size.rheight() += room;
    return layout;
}

} // namespace accelscope
