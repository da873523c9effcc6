#include "views/plot/legend_layout.h"

#include "core/base/collections.h"
#include "views/text.h"

#include <algorithm>
#include <span>

namespace accelscope {
namespace {

/// Entries run row by row, in columns that are each as wide as their widest.
std::vector<double> columnWidths(const std::vector<double>& entries, std::size_t columns)
{
    std::vector<double> widths(columns);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        widths[index % columns] = std::max(widths[index % columns], entries[index]);
    }
    return widths;
}

/// The fewest rows that fit, filled as evenly as they can be.
std::size_t legendColumns(const std::vector<double>& entries, double width)
{
    for (std::size_t rows = 1; rows < entries.size(); ++rows) {
        const std::size_t columns = (entries.size() + rows - 1) / rows;
        if (sumOf<double>(columnWidths(entries, columns)) <= width) {
            return columns;
        }
    }
    return 1;
}

/// Takes a legend's room out of `area`, and gives its top left corner.
QPointF takeRoom(LegendPlace place, QSizeF size, const Theme& theme, QRectF& area)
{
    QPointF corner(area.center().x() - size.width() / 2, area.top());
    if (place == LegendPlace::Right) {
        corner.setX(area.right() - size.width());
        area.setRight(corner.x() - 7 * theme.unit);
    } else if (place == LegendPlace::Bottom) {
        corner.setY(area.bottom() - size.height());
        area.setBottom(corner.y() - 2 * theme.unit);
    } else {
        area.setTop(corner.y() + size.height() + theme.unit);
    }
    return corner;
}

} // namespace

double roomForLineNames(const Plot& plot, const Frame& lastView, const QRectF& area, const Theme& theme)
{
    double widest = 0;
    for (const LegendEntry& entry : plot.legend) {
        if (entry.lineEnd) {
            const double height = lastView.y.fraction(*entry.lineEnd);
            if (lastView.x.high < plot.panels.back().x.high || height < 0 || height > 1.001) {
                return 0; // The end is zoomed out of view.
            }
            widest = std::max(widest, theme.widthOf(toQt(entry.label)) + 3 * theme.unit);
        }
    }
    const auto panels = static_cast<double>(plot.panels.size());
    const bool hasRoom = widest <= area.width() * 0.3 && area.height() >= 10 * theme.em() &&
                         area.width() - widest >= std::max(1.0, panels) * 16 * theme.em() && !plot.figure.columns;
    return hasRoom ? widest : 0;
}

void placeLineNames(const Plot& plot, const Theme& theme, PlotLayout& layout)
{
    const Frame& frame = layout.panels.back().frame;
    std::vector<std::pair<double, const LegendEntry*>> names;
    for (const LegendEntry& entry : plot.legend) {
        if (entry.lineEnd) {
            names.emplace_back(frame.up(*entry.lineEnd), &entry);
        }
    }
    std::ranges::sort(names);
    // Neighbours that touch give way equally, and then all are pushed inside the panel's height.
    const double apart = theme.lineHeight * 0.95;
    for (std::size_t round = 0; round < 4 * names.size(); ++round) {
        for (std::size_t at = 1; at < names.size(); ++at) {
            const double overlap = std::max(0.0, names[at - 1].first + apart - names[at].first);
            names[at - 1].first -= overlap / 2;
            names[at].first += overlap / 2;
        }
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
        const auto& [wanted, entry] = names[at];
        const double lowest = frame.rect.bottom() - apart * (static_cast<double>(names.size() - at) - 0.7);
        const double y = std::min(std::max(wanted, frame.rect.top() + apart * static_cast<double>(at)), lowest);
        const QString text = toQt(entry->label);
        layout.texts.push_back(
            {.rect = {frame.rect.right() + theme.unit, y - theme.lineHeight / 2, theme.widthOf(text), theme.lineHeight},
             .text = text,
             .alignment = Qt::AlignLeft | Qt::AlignVCenter,
             .role = TextRole::Name,
             .source = entry->label,
             .style = entry->style});
    }
}

void placeLegend(const Plot& plot, bool namesLines, const Theme& theme, QRectF& area, PlotLayout& layout)
{
    std::vector<std::size_t> listed;
    bool hasLines = false;
    for (std::size_t index = 0; index < plot.legend.size(); ++index) {
        if (const LegendEntry& entry = plot.legend[index]; !namesLines || !entry.lineEnd) {
            listed.push_back(index);
            hasLines = hasLines || (entry.shape != Shape::Bars && entry.shape != Shape::Points);
        }
    }
    if (listed.empty() || plot.figure.legend == LegendPlace::None) {
        return;
    }
    const double icon = (hasLines ? 14 : 8) * theme.unit;
    const double lead = icon + 2.5 * theme.unit;
    const double gap = 7 * theme.unit;
    const bool isRight = plot.figure.legend == LegendPlace::Right;

    std::vector<QString> labels;
    std::vector<double> entries;
    double rowHeight = 0;
    for (const std::size_t index : listed) {
        labels.push_back(theme.wrapped(toQt(plot.legend[index].label), area.width() * (isRight ? 0.4 : 1) - lead, 3));
        entries.push_back(lead + theme.widthOf(labels.back()) + gap);
        rowHeight =
            std::max({rowHeight, theme.lineHeight + theme.unit / 2, theme.heightOf(labels.back()) + theme.unit / 2});
    }
    const std::size_t columns = isRight ? 1 : legendColumns(entries, area.width() + gap);
    const std::vector<double> widths = columnWidths(entries, columns);
    const auto mostRows = static_cast<std::size_t>(std::max(1.0, area.height() * (isRight ? 1 : 0.45) / rowHeight));
    const std::size_t shown = std::min(entries.size(), mostRows * columns);
    const std::size_t rows = (shown + columns - 1) / columns;
    const QPointF corner =
        takeRoom(plot.figure.legend, {sumOf<double>(widths) - gap, static_cast<double>(rows) * rowHeight}, theme, area);

    for (std::size_t index = 0; index < shown; ++index) {
        const std::size_t row = index / columns;
        const QPointF at = corner + QPointF(sumOf<double>(std::span(widths).first(index % columns)),
                                            static_cast<double>(row) * rowHeight);
        PlacedText text{{at.x() + lead, at.y(), theme.widthOf(labels[index]), theme.heightOf(labels[index])},
                        labels[index],
                        Qt::AlignLeft | Qt::AlignVCenter,
                        TextRole::Name,
                        plot.legend[listed[index]].label};
        if (index + 1 == shown && shown < entries.size()) {
            text.text =
                theme.wrapped(QString("%1 more").arg(entries.size() - index), widths[index % columns] - lead, 1);
            text.role = TextRole::Other;
        } else {
            layout.legend.push_back({QRectF(at, QSizeF(icon, theme.lineHeight)), listed[index]});
        }
        layout.texts.push_back(std::move(text));
    }
}

} // namespace accelscope
