#include "views/plot/panel_grid.h"

#include "core/base/collections.h"
#include "views/plot/grid_columns.h"
#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

bool isSameAxis(const PlotAxis& a, const PlotAxis& b)
{
    return a.title() == b.title() && a.low == b.low && a.high == b.high && a.categories == b.categories;
}

/// Margins depend on labels, and labels on the room that the margins leave, so the two are settled in a few rounds.
class Grid {
public:
    Grid(const Plot& plot, const std::vector<Frame>& views, const GridRoom& room,
         std::optional<PanelRenderer::Sideways> sideways, const Theme& theme, PlotLayout& layout)
        : m_plot(plot), m_theme(theme), m_layout(layout), m_room(room), m_area(room.area), m_sideways(sideways),
          m_em(theme.em()), m_tickRoom(4 * theme.unit), m_renderer(makeRenderer(plot.figure.kind)),
          m_hasAxes(m_renderer->features().hasAxes),
          m_namesWidth(widthForNames(plot, sideways.has_value(), m_area.width(), theme)),
          m_columns(chooseColumns(plot, m_area.size(), m_renderer->leastWidth(plot, theme), sideways, theme)),
          m_rows((plot.panels.size() + m_columns - 1) / m_columns),
          m_data(m_area.width() / static_cast<double>(m_columns) - 3 * m_em, 10 * m_em)
    {
        for (std::size_t index = 0; index < views.size(); ++index) {
            const std::size_t below = index + m_columns;
            layout.panels.push_back({.frame = views[index],
                                     .showsBottom = m_hasAxes && (below >= views.size() ||
                                                                  !isSameAxis(bottomAxis(index), bottomAxis(below))),
                                     .showsLeft = m_hasAxes && (index % m_columns == 0 ||
                                                                !isSameAxis(leftAxis(index), leftAxis(index - 1)))});
            layout.panels.back().frame.isSideways = sideways.has_value();
            m_hasOneLeftTitle = m_hasOneLeftTitle && leftAxis(index).title() == leftAxis(0).title();
            m_hasOneBottomTitle = m_hasOneBottomTitle && bottomAxis(index).title() == bottomAxis(0).title();
        }
    }

    /// Gives the width that each category would have, roughly.
    double slotWidth()
    {
        settleAcross();
        return m_data.width() / (m_plot.panels.front().x.high - m_plot.panels.front().x.low);
    }

    /// Says whether, once settled, each category on the left has a line, beside panels that are wide enough to read.
    [[nodiscard]] bool namesEveryRow() const
    {
        const std::size_t names = leftAxis(0).categories.size();
        return m_data.width() > 3.5 * m_em &&
               (m_room.choosesHeight ? names * m_rows <= mostNamedRows
                                     : m_data.height() >= static_cast<double>(names) * 0.92 * m_theme.lineHeight);
    }

    /// Returns the height that the panels take.
    double settle()
    {
        for (int round = 0; round < 3; ++round) {
            settleAcross();
            chooseBottomTicks();
            settleDown();
            m_liftsLeftTitles = m_liftsLeftTitles || (round < 2 && !doLeftTitlesFit());
        }
        // Slanted labels take width from their own axis. Labels chosen for a narrower axis are safe on a wider one.
        for (int round = 0; round < 4; ++round) {
            const double chosenFor = m_data.width();
            settleAcross();
            if (m_data.width() > chosenFor - m_theme.unit / 10 || round == 3) {
                break;
            }
            chooseBottomTicks();
            settleDown();
        }
        place();
        return height();
    }

private:
    [[nodiscard]] const PlotAxis& bottomAxis(std::size_t index) const
    {
        return bottomAxisOf(m_plot.panels[index], m_sideways.has_value());
    }
    [[nodiscard]] const PlotAxis& leftAxis(std::size_t index) const
    {
        return bottomAxisOf(m_plot.panels[index], !m_sideways);
    }

    [[nodiscard]] double height() const
    {
        return sumOf<double>(m_above) + sumOf<double>(m_below) + m_data.height() * static_cast<double>(m_rows);
    }

    /// A title that all panels share is written once, for them all.
    [[nodiscard]] QString leftTitle(std::size_t index) const
    {
        const bool isShown = m_hasOneLeftTitle ? index == 0 && m_hasAxes : m_layout.panels[index].showsLeft;
        return isShown ? m_layout.panels[index].left.title : QString();
    }

    [[nodiscard]] double cellWidth(std::size_t index) const
    {
        return m_left[index % m_columns] + m_data.width() + m_right[index % m_columns];
    }

    [[nodiscard]] QString letter(std::size_t index) const
    {
        const bool hasOne = m_theme.lettersPanels && m_plot.panels.size() > 1;
        return hasOne ? QString("(%1) ").arg(QChar('a' + static_cast<int>(index))) : QString();
    }

    /// Whether the title of the panel's own left axis lies over it, and is all the heading that it has.
    [[nodiscard]] bool isHeadedByAxis(std::size_t index) const
    {
        return m_liftsLeftTitles && !m_hasOneLeftTitle && m_plot.panels[index].title.empty() &&
               !leftTitle(index).isEmpty();
    }

    /// Gives the title of the left axis where it is too long to stand beside it, and so lies over it.
    [[nodiscard]] QString liftedTitle(std::size_t index) const
    {
        const double width = m_hasOneLeftTitle ? m_area.width() : cellWidth(index) - m_theme.unit;
        return m_liftsLeftTitles
                   ? m_theme.wrapped((isHeadedByAxis(index) ? letter(index) : "") + leftTitle(index), width, 3)
                   : QString();
    }

    [[nodiscard]] QString bottomTitle(std::size_t index) const
    {
        const PlacedPanel& placed = m_layout.panels[index];
        const bool isShown = placed.showsBottom && (!m_hasOneBottomTitle || index + 1 == m_layout.panels.size());
        const double width = m_hasOneBottomTitle ? m_area.width() : cellWidth(index) - m_theme.unit;
        return isShown ? m_theme.wrapped(placed.bottom.title, width, 3) : QString();
    }

    [[nodiscard]] QString heading(std::size_t index) const
    {
        const QString text = isHeadedByAxis(index) ? QString() : letter(index) + toQt(m_plot.panels[index].title);
        return m_theme.wrapped(text, m_data.width() + m_right[index % m_columns] / 2, 4);
    }

    [[nodiscard]] QString colourTitle() const
    {
        return m_theme.wrapped(m_layout.colourTicks.title, m_data.height() + m_theme.lineHeight, 3);
    }

    /// Gives how far the title of the left axis may reach above and below its panels.
    [[nodiscard]] std::pair<double, double> leftTitleReach(std::size_t index) const
    {
        const PlacedPanel& last = m_layout.panels[m_hasOneLeftTitle ? (m_rows - 1) * m_columns : index];
        const bool hasRoomBelow = last.showsBottom && last.bottom.rotation == 0;
        return {m_theme.lineHeight / 2, hasRoomBelow ? m_tickRoom + m_theme.lineHeight * 0.6 : 0};
    }

    [[nodiscard]] bool doLeftTitlesFit() const
    {
        const double span = m_hasOneLeftTitle ? height() - m_above.front() - m_below.back() : m_data.height();
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const auto [above, below] = leftTitleReach(index);
            if (m_theme.widthOf(leftTitle(index)) > above + span + below) {
                return false;
            }
        }
        return true;
    }

    void settleAcross()
    {
        const double values = m_sideways ? std::max(0.0, m_sideways->valueWidth - 0.12 * m_data.width()) : 0;
        m_left.assign(m_columns, 0);
        m_right.assign(m_columns, m_em + values);
        m_right.back() = std::max(2 * m_theme.unit + values, m_room.keptRight);
        for (std::size_t index = 0; m_hasAxes && index < m_layout.panels.size(); ++index) {
            PlacedPanel& placed = m_layout.panels[index];
            placed.left = chooseTicks(leftAxis(index), placed.frame.leftScale(), Qt::Vertical, m_data.height(),
                                      m_namesWidth, m_theme);
            double& left = m_left[index % m_columns];
            if (placed.showsLeft) {
                const bool hasTitle = !m_liftsLeftTitles && !leftTitle(index).isEmpty();
                left = std::max(left, m_tickRoom + placed.left.depth +
                                          (hasTitle ? 2 * m_theme.unit + m_theme.lineHeight : 0));
            }
            if (placed.showsBottom) {
                left = std::max(left, placed.bottom.overhangLow + m_theme.unit);
                m_right[index % m_columns] =
                    std::max(m_right[index % m_columns], placed.bottom.overhangHigh + 2 * m_theme.unit);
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

    void chooseBottomTicks()
    {
        const double mostDepth = m_room.choosesHeight ? 30 * m_em : m_area.height() * 0.5;
        for (std::size_t index = 0; m_hasAxes && index < m_layout.panels.size(); ++index) {
            PlacedPanel& placed = m_layout.panels[index];
            placed.bottom = chooseTicks(bottomAxis(index), placed.frame.bottomScale(), Qt::Horizontal, m_data.width(),
                                        mostDepth, m_theme);
        }
    }

    /// Gives a panel the height that its kind wants, or more if names or a title need that.
    [[nodiscard]] double suitableHeight() const
    {
        const std::vector<std::string>& names = leftAxis(0).categories;
        double slot = m_sideways ? m_sideways->slot : 0;
        if ((m_sideways || m_plot.colour) && names.size() <= mostNamedRows) {
            for (const std::string& name : names) {
                slot =
                    std::max(slot, m_theme.heightOf(m_theme.wrapped(toQt(name), m_namesWidth, 4)) + m_theme.unit / 2);
            }
        }
        const double rows = m_sideways ? leftAxis(0).high - leftAxis(0).low : static_cast<double>(names.size());
        const double own =
            m_sideways ? (m_rows > 1 ? 4 : 6) * m_em : m_renderer->height(m_plot, m_data.width(), m_rows, m_theme);
        const double title = m_theme.widthOf(m_layout.colourTicks.title) - m_theme.lineHeight + m_theme.unit;
        return std::max({own, slot * rows, std::min(title, 16 * m_em)});
    }

    void settleDown()
    {
        const double slack = m_theme.lineHeight / 2; // for the labels at the ends of the left axis
        m_above.assign(m_rows, slack);
        m_below.assign(m_rows, slack);
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const std::size_t row = index / m_columns;
            m_above[row] = std::max(m_above[row], m_theme.heightOf(heading(index)) + 2 * m_theme.unit);
            if (m_layout.panels[index].showsBottom) {
                m_below[row] = std::max(m_below[row], m_tickRoom + m_layout.panels[index].bottom.depth + m_theme.unit +
                                                          m_theme.heightOf(bottomTitle(index)));
            }
        }
        const std::vector<double> headings = m_above;
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const std::size_t row = index / m_columns;
            m_above[row] = std::max(m_above[row], headings[row] + m_theme.heightOf(liftedTitle(index)));
        }
        const double left =
            (m_area.height() - sumOf<double>(m_above) - sumOf<double>(m_below)) / static_cast<double>(m_rows);
        m_data.setHeight(m_room.choosesHeight ? suitableHeight() : std::max(m_em, left));
    }

    void addText(PlacedText text)
    {
        if (!text.text.isEmpty()) {
            m_layout.texts.push_back(std::move(text));
        }
    }

    /// Gives where a text starts if it is centred on `middle`, as far as it can be between `low` and `high`.
    [[nodiscard]] static double centred(double length, double middle, double low, double high)
    {
        return std::max(low, std::min(middle - length / 2, high - length));
    }

    void addLeftTitle(std::size_t index, const QRectF& all)
    {
        const QRectF& rect = m_layout.panels[index].frame.rect;
        const double left = rect.left() - m_left[index % m_columns];
        PlacedText title{.role = m_sideways ? TextRole::XTitle : TextRole::YTitle, .source = leftAxis(index).label};
        if (m_liftsLeftTitles) {
            title.text = liftedTitle(index);
            title.rect = {left, rect.top() - m_above[index / m_columns], m_theme.widthOf(title.text),
                          m_theme.heightOf(title.text)};
            title.alignment = Qt::AlignLeft | Qt::AlignTop;
        } else {
            const QRectF& beside = m_hasOneLeftTitle ? all : rect;
            const auto [above, below] = leftTitleReach(index);
            title.text = m_theme.wrapped(leftTitle(index), above + beside.height() + below + m_theme.unit, 1);
            const double length = m_theme.widthOf(title.text);
            title.rect = {left, centred(length, beside.center().y(), beside.top() - above, beside.bottom() + below),
                          m_theme.lineHeight, length};
            title.isTurned = true;
        }
        addText(std::move(title));
    }

    void addTexts(std::size_t index, const QRectF& all)
    {
        const PlacedPanel& placed = m_layout.panels[index];
        const QRectF& rect = placed.frame.rect;
        const QString above = heading(index);
        addText({{rect.left(), rect.top() - 2 * m_theme.unit - m_theme.heightOf(above), m_theme.widthOf(above),
                  m_theme.heightOf(above)},
                 above,
                 Qt::AlignLeft | Qt::AlignBottom,
                 TextRole::Heading,
                 m_plot.panels[index].title});
        addLeftTitle(index, all);

        const QString below = bottomTitle(index);
        const double width = m_theme.widthOf(below);
        const double cell = rect.left() - m_left[index % m_columns];
        const double left = m_hasOneBottomTitle
                                ? centred(width, all.center().x(), m_area.left(), m_area.right())
                                : centred(width, rect.center().x(), cell, cell + cellWidth(index) - m_theme.unit);
        addText(
            {{left, rect.bottom() + m_tickRoom + placed.bottom.depth + m_theme.unit, width, m_theme.heightOf(below)},
             below,
             Qt::AlignCenter,
             m_sideways ? TextRole::YTitle : TextRole::XTitle,
             bottomAxis(index).label});

        if (m_plot.colour && index + 1 == m_columns) {
            m_layout.colourBar = {rect.right() + 0.7 * m_em, rect.top(), 0.8 * m_em, rect.height()};
            const double depth = m_theme.heightOf(colourTitle());
            addText({{m_area.right() - depth, rect.top(), depth, rect.height()},
                     colourTitle(),
                     Qt::AlignCenter,
                     TextRole::ColourTitle,
                     m_plot.colour->label,
                     true});
        }
    }

    void place()
    {
        QPointF corner = m_area.topLeft();
        QRectF all;
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            const std::size_t row = index / m_columns;
            const std::size_t column = index % m_columns;
            m_layout.panels[index].frame.rect = QRectF(corner + QPointF(m_left[column], m_above[row]), m_data).toRect();
            all |= m_layout.panels[index].frame.rect;
            corner.rx() += cellWidth(index);
            if (column + 1 == m_columns) {
                corner = {m_area.left(), corner.y() + m_above[row] + m_data.height() + m_below[row]};
            }
        }
        for (std::size_t index = 0; index < m_layout.panels.size(); ++index) {
            addTexts(index, all);
        }
    }

    const Plot& m_plot;
    const Theme& m_theme;
    PlotLayout& m_layout;
    const GridRoom& m_room;
    QRectF m_area;
    std::optional<PanelRenderer::Sideways> m_sideways;
    double m_em;
    double m_tickRoom;
    std::unique_ptr<PanelRenderer> m_renderer;
    bool m_hasAxes;
    double m_namesWidth;
    std::size_t m_columns;
    std::size_t m_rows;
    QSizeF m_data; ///< the same for every panel
    bool m_hasOneLeftTitle = true;
    bool m_hasOneBottomTitle = true;
    bool m_liftsLeftTitles = false;
    std::vector<double> m_left;
    std::vector<double> m_right;
    std::vector<double> m_above;
    std::vector<double> m_below;
};

/// Judges by the whole figure, so that zooming does not turn it.
bool isCrowdedUpright(const Plot& plot, const GridRoom& room, const PanelRenderer::Sideways& sideways,
                      const Theme& theme)
{
    const PlotAxis& names = plot.panels.front().x;
    if (names.categories.size() > mostNamedRows || areNumbers(names)) {
        return false;
    }
    PlotLayout upright;
    const double slot = Grid(plot, wholeViews(plot), room, {}, theme, upright).slotWidth();
    return !fitsLevel(names, slot, theme) || (slot < sideways.uprightSlot && names.categories.size() <= 12);
}

} // namespace

double placePanels(const Plot& plot, const std::vector<Frame>& views, const GridRoom& room, const Theme& theme,
                   PlotLayout& layout)
{
    const std::optional<PanelRenderer::Sideways> sideways = makeRenderer(plot.figure.kind)->sideways(plot, theme);
    const BarDirection wanted = sideways && sideways->isAlways ? BarDirection::Horizontal : plot.figure.bars;
    if (sideways && (wanted == BarDirection::Auto ? isCrowdedUpright(plot, room, *sideways, theme)
                                                  : wanted == BarDirection::Horizontal)) {
        PlotLayout lying = layout;
        Grid grid(plot, views, room, sideways, theme, lying);
        const double height = grid.settle();
        if (wanted == BarDirection::Horizontal || grid.namesEveryRow()) {
            layout = std::move(lying);
            return height;
        }
    }
    return Grid(plot, views, room, {}, theme, layout).settle();
}

} // namespace accelscope
