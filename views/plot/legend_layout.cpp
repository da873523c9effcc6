#include "views/plot/plot_layout.h"
#include "views/text.h"

#include <algorithm>
#include <numeric>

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

double sum(const std::vector<double>& values, std::size_t count)
{
    return std::accumulate(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count), 0.0);
}

/// The fewest rows that fit, filled as evenly as they can be.
std::size_t chooseColumns(const std::vector<double>& entries, double width)
{
    for (std::size_t rows = 1; rows < entries.size(); ++rows) {
        const std::size_t columns = (entries.size() + rows - 1) / rows;
        if (sum(columnWidths(entries, columns), columns) <= width) {
            return columns;
        }
    }
    return 1;
}

} // namespace

void placeLegend(const Plot& plot, const Theme& theme, QRectF& area, PlotLayout& layout)
{
    if (plot.legend.empty() || plot.figure.legend == LegendPlace::None) {
        return;
    }
    const bool hasLines = std::any_of(plot.legend.begin(), plot.legend.end(), [](const LegendEntry& entry) {
        return entry.shape != Shape::Bars && entry.shape != Shape::Points;
    });
    const double icon = (hasLines ? 14 : 8) * theme.unit;
    const double lead = icon + 2.5 * theme.unit;
    const double gap = 7 * theme.unit;
    const double rowHeight = theme.lineHeight + theme.unit / 2;
    const bool isRight = plot.figure.legend == LegendPlace::Right;

    std::vector<QString> labels;
    std::vector<double> entries;
    for (const LegendEntry& entry : plot.legend) {
        labels.push_back(theme.wrapped(toQt(entry.label), area.width() * (isRight ? 0.4 : 1) - lead, 1));
        entries.push_back(lead + theme.widthOf(labels.back()) + gap);
    }
    const std::size_t columns = isRight ? 1 : chooseColumns(entries, area.width() + gap);
    const std::vector<double> widths = columnWidths(entries, columns);
    const auto mostRows = static_cast<std::size_t>(std::max(1.0, area.height() * (isRight ? 1 : 0.45) / rowHeight));
    const std::size_t shown = std::min(entries.size(), mostRows * columns);
    const std::size_t rows = (shown + columns - 1) / columns;
    const QSizeF size(sum(widths, columns) - gap, static_cast<double>(rows) * rowHeight);

    QPointF corner(area.center().x() - size.width() / 2, area.top());
    if (isRight) {
        corner.setX(area.right() - size.width());
        area.setRight(corner.x() - gap);
    } else if (plot.figure.legend == LegendPlace::Bottom) {
        corner.setY(area.bottom() - size.height());
        area.setBottom(corner.y() - 2 * theme.unit);
    } else {
        area.setTop(corner.y() + size.height() + theme.unit);
    }
    for (std::size_t index = 0; index < shown; ++index) {
        const std::size_t row = index / columns;
        const QPointF at = corner + QPointF(sum(widths, index % columns), static_cast<double>(row) * rowHeight);
        const double room = widths[index % columns] - lead - gap;
        if (index + 1 == shown && shown < entries.size()) {
            labels[index] = theme.wrapped(QString("%1 more").arg(entries.size() - index), room, 1);
        } else {
            layout.legend.push_back({QRectF(at, QSizeF(icon, theme.lineHeight)), index});
        }
        layout.texts.push_back(
            {QRectF(at.x() + lead, at.y(), room, theme.lineHeight), labels[index], Qt::AlignLeft | Qt::AlignVCenter});
    }
}

} // namespace accelscope
