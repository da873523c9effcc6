#include "views/plot/plot_layout.h"

#include "core/base/collections.h"
#include "views/plot/panel_renderer.h"
#include "views/text.h"

#include <algorithm>
#include <span>

namespace accelscope {
namespace {

/// Margins depend on labels, and labels on the room that the margins leave, so the two are settled in a few rounds.
class Grid {
public:
    Grid(const Plot& plot, const std::vector<Frame>& views, QRectF area, bool choosesHeight, const Theme& theme,
         PlotLayout& layout)
        : m_plot(plot), m_theme(theme), m_layout(layout), m_area(area), m_choosesHeight(choosesHeight),
          m_em(theme.em()), m_tickRoom(4 * theme.unit), m_renderer(makeRenderer(plot.figure.kind)),
          m_hasAxes(m_renderer->features().hasAxes), m_columns(chooseColumns()),
          m_rows((plot.panels.size() + m_columns - 1) / m_columns),
          m_data(area.width() / static_cast<double>(m_columns) - 3 * m_em, 10 * m_em)
    {
        for (std::size_t index = 0; index < views.size(); ++index) {
            const bool sharesY =
                index % m_columns > 0 && plot.panels[index].y.title() == plot.panels[index - 1].y.title();
            layout.panels.push_back({.frame = views[index],
                                     .showsX = m_hasAxes && index + m_columns >= views.size(),
                                     .showsY = m_hasAxes && !sharesY});
        }
    }

    /// Returns the height that the panels take.
    double settle()
    {
        for (int round = 0; round < 3; ++round) {
            settleAcross();
            chooseXTicks();
            settleDown();
        }
        // Slanted labels take width from their own axis. Labels chosen for a narrower axis are safe on a wider one.
        for (int round = 0; round < 4; ++round) {
            const double chosenFor = m_data.width();
            settleAcross();
            if (m_data.width() > chosenFor - m_theme.unit / 10 || round == 3) {
                break;
            }
            chooseXTicks();
            settleDown();
        }
        place();
        return sumOf<double>(m_above) + sumOf<double>(m_below) + m_data.height() * static_cast<double>(m_rows);
    }

private:
    [[nodiscard]] std::size_t chooseColumns() const
    {
        const std::size_t count = m_plot.panels.size();
        const std::optional<double> needed = m_renderer->leastWidth(m_plot, m_theme);
        if (m_plot.figure.columns || !needed) {
            return static_cast<std::size_t>(
                std::clamp(m_plot.figure.columns.value_or(1), 1.0, static_cast<double>(count)));
        }
        const double mostRows = std::max(1.0, std::floor(m_area.height() / (7 * m_em)) - 1);
        const double columns = std::max(m_area.width() / *needed, std::ceil(static_cast<double>(count) / mostRows));
        const auto fitting = static_cast<std::size_t>(std::clamp(columns, 1.0, static_cast<double>(count)));
        const std::size_t rows = (count + fitting - 1) / fitting;
        return (count + rows - 1) / rows;
    }

    [[nodiscard]] QString yTitle(std::size_t index) const
    {
        return m_theme.wrapped(m_layout.panels[index].y.title, m_data.height() + m_theme.lineHeight * 0.8, 3);
    }

    [[nodiscard]] QString xTitle(std::size_t index) const
    {
        return m_theme.wrapped(m_layout.panels[index].x.title, m_data.width() + m_em, 2);
    }

    [[nodiscard]] QString heading(std::size_t index) const
    {
        QString text = toQt(m_plot.panels[index].title);
        if (m_theme.isPaper && m_plot.panels.size() > 1) {
            text.prepend(QString("(%1) ").arg(QChar('a' + static_cast<int>(index))));
        }
        return m_theme.wrapped(text, m_data.width(), 2);
    }

    [[nodiscard]] QString colourTitle() const
    {
        return m_theme.wrapped(m_layout.colourTicks.title, m_data.height() + m_theme.lineHeight * 0.8, 3);
    }

    void settleAcross()
    {
        m_left.assign(m_columns, 0);
        m_right.assign(m_columns, m_columns > 1 ? m_em : m_theme.unit);
        m_right.back() = 2 * m_theme.unit;
        for (std::size_t index = 0; m_hasAxes && index < m_layout.panels.size(); ++index) {
            PlacedPanel& placed = m_layout.panels[index];
            placed.y = chooseTicks(m_plot.panels[index].y, placed.frame.y, Qt::Vertical, m_data.height(),
                                   m_area.width() * 0.3, m_theme);
            double& left = m_left[index % m_columns];
            if (placed.showsY) {
                left = std::max(left, m_tickRoom + placed.y.depth + 2 * m_theme.unit + m_theme.heightOf(yTitle(index)));
            }
            if (placed.showsX) {
                left = std::max(left, placed.x.overhangLow + m_theme.unit);
                m_right[index % m_columns] =
                    std::max(m_right[index % m_columns], placed.x.overhangHigh + 2 * m_theme.unit);
            }
        }
        if (m_plot.colour) {
            const PlotAxis& colour = *m_plot.colour;
            m_layout.colourTicks =
                chooseTicks(colour, Scale::of(colour, 0, 0), Qt::Vertical, m_data.height(), 0, m_theme);
            m_right.back() = 2.2 * m_em + m_layout.colourTicks.depth + m_theme.heightOf(colourTitle());
        }
        m_data.setWidth(std::max(m_em, (m_area.width() - sumOf<double>(m_left) - sumOf<double>(m_right)) /
                                           static_cast<double>(m_columns)));
    }

    void chooseXTicks()
    {
        const double mostDepth = m_choosesHeight ? 12 * m_em : std::min(12 * m_em, m_area.height() * 0.42);
        for (std::size_t index = 0; m_hasAxes && index < m_layout.panels.size(); ++index) {
            PlacedPanel& placed = m_layout.panels[index];
            placed.x =
                chooseTicks(m_plot.panels[index].x, placed.frame.x, Qt::Horizontal, m_data.width(), mostDepth, m_theme);
        }
    }

    void settleDown()
    {
        const double slack = m_theme.lineHeight / 2; // for the labels at the ends of the y axis
        m_above.assign(m_rows, slack);
        m_below.assign(m_rows, slack);
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const std::size_t row = index / m_columns;
            m_above[row] = std::max(m_above[row], m_theme.heightOf(heading(index)) + 2 * m_theme.unit);
            if (m_layout.panels[index].showsX) {
                m_below[row] = std::max(m_below[row], m_tickRoom + m_layout.panels[index].x.depth + m_theme.unit +
                                                          m_theme.heightOf(xTitle(index)));
            }
        }
        const double left =
            (m_area.height() - sumOf<double>(m_above) - sumOf<double>(m_below)) / static_cast<double>(m_rows);
        m_data.setHeight(m_choosesHeight ? m_renderer->height(m_plot, m_data.width(), m_rows, m_theme)
                                         : std::max(m_em, left));
    }

    void addText(const QRectF& rect, const QString& text, Qt::Alignment alignment, bool isTurned = false)
    {
        if (!text.isEmpty()) {
            m_layout.texts.push_back({rect, text, alignment, isTurned});
        }
    }

    void addTexts(std::size_t index, const QRectF& rect)
    {
        const PlacedPanel& placed = m_layout.panels[index];
        const double above = m_above[index / m_columns];
        addText({rect.left(), rect.top() - above, rect.width(), above - 2 * m_theme.unit}, heading(index),
                Qt::AlignLeft | Qt::AlignBottom);
        if (placed.showsY) {
            addText(
                {rect.left() - m_left[index % m_columns], rect.top(), m_theme.heightOf(yTitle(index)), rect.height()},
                yTitle(index), Qt::AlignCenter, true);
        }
        if (placed.showsX) {
            addText({rect.left(), rect.bottom() + m_tickRoom + placed.x.depth + m_theme.unit, rect.width(),
                     m_theme.heightOf(xTitle(index))},
                    xTitle(index), Qt::AlignCenter);
        }
        if (m_plot.colour && index + 1 == m_columns) {
            m_layout.colourBar = {rect.right() + 0.7 * m_em, rect.top(), 0.8 * m_em, rect.height()};
            const double width = m_theme.heightOf(colourTitle());
            addText({m_area.right() - width, rect.top(), width, rect.height()}, colourTitle(), Qt::AlignCenter, true);
        }
    }

    void place()
    {
        QPointF corner = m_area.topLeft();
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const std::size_t row = index / m_columns;
            const std::size_t column = index % m_columns;
            const QRectF rect = QRectF(corner + QPointF(m_left[column], m_above[row]), m_data).toRect();
            m_layout.panels[index].frame.rect = rect;
            addTexts(index, rect);
            corner.rx() += m_left[column] + m_data.width() + m_right[column];
            if (column + 1 == m_columns) {
                corner = {m_area.left(), corner.y() + m_above[row] + m_data.height() + m_below[row]};
            }
        }
    }

    const Plot& m_plot;
    const Theme& m_theme;
    PlotLayout& m_layout;
    QRectF m_area;
    bool m_choosesHeight;
    double m_em;
    double m_tickRoom;
    std::unique_ptr<PanelRenderer> m_renderer;
    bool m_hasAxes;
    std::size_t m_columns;
    std::size_t m_rows;
    QSizeF m_data; ///< the same for every panel
    std::vector<double> m_left;
    std::vector<double> m_right;
    std::vector<double> m_above;
    std::vector<double> m_below;
};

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

/// Places the legend along one side of `area`, and takes its room out of it.
void placeLegend(const Plot& plot, const Theme& theme, QRectF& area, PlotLayout& layout)
{
    if (plot.legend.empty() || plot.figure.legend == LegendPlace::None) {
        return;
    }
    const bool hasLines = std::ranges::any_of(plot.legend, [](const LegendEntry& entry) {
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
    const std::size_t columns = isRight ? 1 : legendColumns(entries, area.width() + gap);
    const std::vector<double> widths = columnWidths(entries, columns);
    const auto mostRows = static_cast<std::size_t>(std::max(1.0, area.height() * (isRight ? 1 : 0.45) / rowHeight));
    const std::size_t shown = std::min(entries.size(), mostRows * columns);
    const std::size_t rows = (shown + columns - 1) / columns;
    const QSizeF size(sumOf<double>(widths) - gap, static_cast<double>(rows) * rowHeight);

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
        const QPointF at = corner + QPointF(sumOf<double>(std::span(widths).first(index % columns)),
                                            static_cast<double>(row) * rowHeight);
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

PlotLayout layOutPanels(const Plot& plot, const std::vector<Frame>& views, QSizeF size, const Theme& theme)
{
    constexpr double unbounded = 1e6;
    const double edge = (theme.isPaper ? 1 : 4) * theme.unit;
    const bool choosesHeight = size.height() == 0;
    PlotLayout layout{.size = size};
    if (plot.panels.empty()) {
        return layout;
    }
    QRectF area(edge, edge, size.width() - 2 * edge, choosesHeight ? unbounded : size.height() - 2 * edge);
    const double whole = area.height();
    placeLegend(plot, theme, area, layout);
    const double panels = Grid(plot, views, area, choosesHeight, theme, layout).settle();
    if (!choosesHeight) {
        layout.fits = panels <= area.height() + 1 && layout.panels.back().frame.rect.right() <= size.width() &&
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
    layout.size.setHeight(std::max(height, layout.legend.empty() ? 0 : layout.legend.back().icon.bottom() + edge));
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
        views.push_back({{},
                         Scale::of(panel.x, 0.04, plot.figure.pointLabels.empty() ? 0.04 : 0.1),
                         Scale::of(panel.y, 0.06, hasLabels ? 0.14 : 0.06)});
    }
    return views;
}

PlotLayout layOut(const Plot& plot, const std::vector<Frame>& views, QSizeF size, const Theme& theme)
{
    if (!theme.isPaper || !plot.figure.notes || plot.footnote().empty()) {
        return layOutPanels(plot, views, size, theme); // On screen, the figure's card has the footnote.
    }
    // The text is measured in the ordinary font, and written in the small one.
    const double scale = static_cast<double>(theme.smallFont.pixelSize()) / theme.font.pixelSize();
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
                            .isFootnote = true});
    layout.size.rheight() += room;
    return layout;
}

} // namespace accelscope
