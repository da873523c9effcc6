#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/paper/table.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QFontMetricsF>

#include <span>

namespace accelscope {
namespace {

/// Where a table's parts are, from its top left corner.
struct TableSheet {
    TableSheet(const TablePanel& table, const Theme& theme) : pitch(1.2 * theme.lineHeight)
    {
        const QFontMetricsF bold(theme.boldFont);
        for (const TableColumn& column : table.columns) {
            const QString label = toQt(joined(column.lines(), "\n"));
            double width = theme.widthOf(label);
            for (const TableRow& row : table.rows) {
                const TableCell& cell = row.cells[widths.size()];
                const QString text = toQt(cell.text + cell.padding(column));
                width = std::max(width, cell.isBest ? bold.horizontalAdvance(text) : theme.widthOf(text));
            }
            widths.push_back(width);
            headings = column.heading.empty() ? headings : pitch;
            head = std::max(head, theme.heightOf(label) + theme.lineHeight / 2);
        }
        for (std::size_t index = 0; index < widths.size(); ++index) {
            const auto beneath = sumOf<double>(std::span(widths).subspan(index, table.headingSpan(index)));
            widths[index] +=
                beneath > 0 ? std::max(0.0, theme.widthOf(toQt(table.columns[index].heading)) - beneath) : 0;
        }
        head += headings;
        height = head;
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            tops.push_back(height + (table.startsGroup(row) ? pitch : 0));
            height = tops.back() + pitch;
        }
    }

    [[nodiscard]] double width(double gap) const
    {
        return sumOf<double>(widths) + gap * static_cast<double>(widths.size() - 1);
    }

    double pitch;
    double headings = 0;
    double head = 0;
    double height = 0;
    std::vector<double> widths;
    std::vector<double> tops;
};

/// Paints a table as booktabs sets it. Where the window is too narrow for it, it is drawn smaller.
class TablePainter {
public:
    explicit TablePainter(const PanelView& view)
        : m_view(view), m_theme(view.theme), m_table(view.panel.as<TablePanel>()), m_sheet(m_table, m_theme)
    {
        const QRectF& room = view.frame.rect;
        const double gaps = std::max(1.0, static_cast<double>(m_table.columns.size()) - 1);
        m_gap = std::clamp((room.width() - m_sheet.width(0)) / gaps, m_theme.em() / 2, 2.5 * m_theme.em());
        m_width = m_sheet.width(m_gap);
        const double scale = std::min({1.0, room.width() / m_width, room.height() / m_sheet.height});
        m_place.translate(room.center().x() - scale * m_width / 2, room.top()).scale(scale, scale);
    }

    [[nodiscard]] QRectF rowRect(std::size_t row) const
    {
        return m_place.mapRect(QRectF(0, m_sheet.tops[row], m_width, m_sheet.pitch));
    }

    void paint(QPainter& painter) const
    {
        painter.save();
        for (std::size_t row = 0; row < m_table.rows.size(); ++row) {
            if (m_view.isSelected(m_table.rows[row].run)) {
                painter.fillRect(rowRect(row), m_theme.grid);
            }
        }
        painter.setTransform(m_place, true);
        rule(painter, 0, 0.8, 0, m_width);
        rule(painter, m_sheet.height, 0.8, 0, m_width);
        for (std::size_t row = 0; row < m_table.rows.size(); ++row) {
            const double top = m_sheet.tops[row] - (m_table.startsGroup(row) ? m_sheet.pitch : 0);
            if (row == 0 || m_table.rows[row].isMean || m_table.startsGroup(row)) {
                rule(painter, top, 0.4, 0, m_width);
            }
            if (m_table.startsGroup(row)) {
                painter.setPen(m_theme.quiet);
                write(painter, {0, top, m_width, m_sheet.pitch}, Qt::AlignLeft | Qt::AlignVCenter,
                      m_table.rows[row].group);
            }
        }
        double left = 0;
        for (std::size_t index = 0; index < m_table.columns.size(); ++index) {
            paintColumn(painter, index, left);
            left += m_sheet.widths[index] + m_gap;
        }
        painter.restore();
    }

private:
    void rule(QPainter& painter, double y, double weight, double from, double to) const
    {
        painter.setPen(plainPen(m_theme.isPaper ? m_theme.ink : m_theme.quiet, weight * m_theme.unit));
        painter.drawLine(QLineF(from, y, to, y));
    }

    void write(QPainter& painter, const QRectF& rect, Qt::Alignment side, const std::string& text,
               bool isBold = false) const
    {
        painter.setFont(isBold ? m_theme.boldFont : m_theme.font);
        painter.drawText(rect, static_cast<int>(side) | Qt::TextDontClip, toQt(text));
    }

    void paintColumn(QPainter& painter, std::size_t index, double left) const
    {
        const TableColumn& column = m_table.columns[index];
        const std::size_t span = m_table.headingSpan(index);
        const double spanned =
            sumOf<double>(std::span(m_sheet.widths).subspan(index, span)) + m_gap * (static_cast<double>(span) - 1);
        if (span > 0) {
            rule(painter, m_sheet.headings, 0.3, left, left + spanned);
        }
        painter.setPen(m_theme.ink);
        if (span > 0) {
            write(painter, {left, 0, spanned, m_sheet.headings}, Qt::AlignCenter, column.heading);
        }
        const Qt::Alignment side = column.isNumeric ? Qt::AlignRight : Qt::AlignLeft;
        write(painter, {left, 0, m_sheet.widths[index], m_sheet.head - m_theme.lineHeight / 4}, side | Qt::AlignBottom,
              joined(column.lines(), "\n"));
        for (std::size_t row = 0; row < m_table.rows.size(); ++row) {
            const TableCell& cell = m_table.rows[row].cells[index];
            const double width = m_sheet.widths[index] - m_theme.widthOf(toQt(cell.padding(column)));
            write(painter, {left, m_sheet.tops[row], width, m_sheet.pitch}, side | Qt::AlignVCenter, cell.text,
                  cell.isBest);
        }
    }

    const PanelView& m_view;
    const Theme& m_theme;
    const TablePanel& m_table;
    TableSheet m_sheet;
    double m_gap = 0;
    double m_width = 0;
    QTransform m_place;
};

class TableRenderer final : public PanelRenderer {
public:
    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& /*theme*/) const override
    {
        return std::nullopt;
    }

    [[nodiscard]] double height(const Plot& plot, double /*width*/, std::size_t /*rows*/,
                                const Theme& theme) const override
    {
        return TableSheet(plot.panels.front().as<TablePanel>(), theme).height;
    }

    [[nodiscard]] bool fits(const Plot& plot, QSizeF size, const Theme& theme) const override
    {
        const TableSheet sheet(plot.panels.front().as<TablePanel>(), theme);
        return sheet.width(theme.em() / 2) <= size.width() && sheet.height <= size.height() + theme.unit;
    }

    [[nodiscard]] int leastHeight(const Plot& /*plot*/, int suitable) const override { return suitable; }

    [[nodiscard]] bool isWide(const Plot& plot) const override
    {
        return plot.panels.front().as<TablePanel>().columns.size() > 5;
    }

    void paint(QPainter& painter, const PanelView& view) const override { TablePainter(view).paint(painter); }

    [[nodiscard]] std::string textOf(const Panel& panel) const override
    {
        std::string text = joined(mapped<std::string>(panel.as<TablePanel>().columns, &TableColumn::title), "");
        for (const TableRow& row : panel.as<TablePanel>().rows) {
            text += row.group + joined(mapped<std::string>(row.cells, &TableCell::text), "");
        }
        return text;
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const auto& table = view.panel.as<TablePanel>();
        const TablePainter placed(view);
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            if (placed.rowRect(row).contains(at)) {
                std::vector<std::string> lines;
                for (const TableCell& cell : table.rows[row].cells) {
                    lines.push_back(table.columns[lines.size()].title() + ": " +
                                    (std::isnan(cell.number) ? cell.text : readableNumber(cell.number, 7)));
                }
                return Hit{joined(lines, "\n"), table.rows[row].run, placed.rowRect(row)};
            }
        }
        return std::nullopt;
    }
};

} // namespace

std::unique_ptr<PanelRenderer> tableRenderer()
{
    return std::make_unique<TableRenderer>();
}

} // namespace accelscope
