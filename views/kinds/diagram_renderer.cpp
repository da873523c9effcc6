#include "core/plot/kinds/diagram.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <algorithm>
#include <numeric>

namespace accelscope {
namespace {

const Diagram& diagramOf(const Panel& panel)
{
    return *panel.as<DiagramPanel>().diagram;
}

int gridRows(const Diagram& diagram)
{
    return (static_cast<int>(diagram.cells.size()) + diagram.gridColumns - 1) / diagram.gridColumns;
}

double indentOf(const Diagram& diagram, double width, const Theme& theme)
{
    int deepest = 1;
    for (const TreeNode& node : diagram.nodes) {
        deepest = std::max(deepest, node.depth);
    }
    return std::min(6 * theme.unit, width * 0.25 / deepest);
}

/// A node's label and note. The note follows on the same line if both fit, and otherwise starts on the next.
struct NodeText {
    QString label;
    QString note;
    double labelWidth = 0;
    bool isNoteBelow = false;

    NodeText(const Diagram& diagram, std::size_t index, double width, const Theme& theme)
    {
        const TreeNode& node = diagram.nodes[index];
        const double bold = isHeading(diagram.nodes, index) ? 1.08 : 1;
        const double room = width - (node.fill >= 0 ? 28 * theme.unit : 0);
        label = theme.wrapped(toQt(node.label), room / bold, 3);
        labelWidth = theme.widthOf(label) * bold + 4 * theme.unit;
        note = theme.wrapped(toQt(node.note), width / theme.smallShare() - theme.unit, 4);
        isNoteBelow =
            !note.isEmpty() && (label.contains('\n') || labelWidth + theme.widthOf(note) * theme.smallShare() > room);
    }

    [[nodiscard]] double height(const Theme& theme) const
    {
        return theme.heightOf(label) + (isNoteBelow ? theme.heightOf(note) * theme.smallShare() : 0);
    }
};

/// Gives the top of each row, and then the foot of the last. The rows are the same in all panels.
std::vector<double> rowTops(const Plot& plot, double width, double gap, const Theme& theme)
{
    std::vector<double> tops(1);
    for (const Panel& panel : plot.panels) {
        const Diagram& diagram = diagramOf(panel);
        const double indent = indentOf(diagram, width, theme);
        for (std::size_t index = 0; index < diagram.nodes.size(); ++index) {
            const TreeNode& node = diagram.nodes[index];
            const std::size_t next = panel.as<DiagramPanel>().rows[index] + 1;
            tops.resize(std::max(tops.size(), next + 1), theme.lineHeight + gap);
            tops[next] = std::max(
                tops[next],
                NodeText(diagram, index, width - 5 * theme.unit - indent * node.depth, theme).height(theme) + gap);
        }
    }
    std::partial_sum(tops.begin(), tops.end(), tops.begin());
    return tops;
}

double fullGap(const Theme& theme)
{
    return (theme.isPaper ? 0.5 : 2) * theme.unit;
}

/// Gives a place for each node. Rows close up to fit, and may still reach past the panel.
std::vector<QRectF> nodeRects(const PanelView& view)
{
    const QRectF& rect = view.frame.rect;
    std::vector<double> tops = rowTops(view.plot, rect.width(), fullGap(view.theme), view.theme);
    if (tops.back() > rect.height() + view.theme.unit) {
        tops = rowTops(view.plot, rect.width(), -view.theme.unit / 2, view.theme);
    }
    std::vector<QRectF> rects;
    for (const std::size_t row : view.panel.as<DiagramPanel>().rows) {
        if (!rects.empty()) { // A node also takes the rows that are skipped after it.
            rects.back().setBottom(rect.top() + tops[row]);
        }
        rects.emplace_back(rect.left(), rect.top() + tops[row], rect.width(), tops[row + 1] - tops[row]);
    }
    return rects;
}

QRectF cellRect(const PanelView& view, std::size_t index)
{
    const Diagram& diagram = diagramOf(view.panel);
    const QRectF& rect = view.frame.rect;
    const double side = std::min(rect.width() / diagram.gridColumns, rect.height() / gridRows(diagram));
    const auto place = std::div(static_cast<int>(index), diagram.gridColumns);
    return {rect.left() + side * place.rem, rect.top() + side * place.quot, side, side};
}

QColor colourOfCategory(const PanelView& view, int category)
{
    return category < 0
               ? view.theme.grid
               : view.theme.colour(view.panel.as<DiagramPanel>().categoryStyles[static_cast<std::size_t>(category)]);
}

void paintGrid(QPainter& painter, const PanelView& view)
{
    const Diagram& diagram = diagramOf(view.panel);
    for (std::size_t index = 0; index < diagram.cells.size(); ++index) {
        const double gap = cellRect(view, index).width() * 0.07;
        const QRectF rect = cellRect(view, index).adjusted(gap, gap, -gap, -gap);
        painter.fillRect(rect, colourOfCategory(view, diagram.cells[index]));
    }
}

void writeLines(QPainter& painter, QPointF corner, const QString& text, const QFont& font, const QColor& colour)
{
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(QRectF(corner, QSizeF(1, 1)), Qt::AlignLeft | Qt::AlignTop | Qt::TextDontClip, text);
}

void paintNode(QPainter& painter, const PanelView& view, std::size_t index, const QRectF& row)
{
    const Theme& theme = view.theme;
    const TreeNode& node = diagramOf(view.panel).nodes[index];
    const std::vector<bool>& differs = view.panel.as<DiagramPanel>().differs;
    if (index < differs.size() && differs[index]) {
        painter.fillRect(row, categoryColour(theme, differenceStyle, true));
    }
    painter.fillRect(QRectF(row.topLeft(), QSizeF(2.5 * theme.unit, row.height())),
                     colourOfCategory(view, node.category));
    const double inset = 5 * theme.unit + indentOf(diagramOf(view.panel), row.width(), theme) * node.depth;
    const QPointF corner = row.topLeft() + QPointF(inset, fullGap(theme) / 2);
    if (node.fill >= 0) {
        const QRectF gauge(row.right() - 26 * theme.unit, corner.y() + theme.lineHeight / 2 - 2.2 * theme.unit,
                           24 * theme.unit, 4.4 * theme.unit);
        painter.fillRect(gauge, theme.grid);
        painter.fillRect(QRectF(gauge.topLeft(), QSizeF(gauge.width() * std::min(node.fill, 1.0), gauge.height())),
                         node.category < 0 ? theme.quiet : colourOfCategory(view, node.category));
    }
    const NodeText text(diagramOf(view.panel), index, row.width() - inset, theme);
    writeLines(painter, corner, text.label, isHeading(diagramOf(view.panel).nodes, index) ? theme.boldFont : theme.font,
               theme.ink);
    const QPointF note =
        text.isNoteBelow ? QPointF(0, theme.heightOf(text.label)) : QPointF(text.labelWidth, 0.9 * theme.unit);
    writeLines(painter, corner + note, text.note, theme.smallFont, theme.quiet);
}

double gridHeight(const Diagram& diagram, double width, const Theme& theme)
{
    return diagram.gridColumns == 0
               ? 0
               : std::min(std::min(width / diagram.gridColumns, 16 * theme.unit) * gridRows(diagram), 130 * theme.unit);
}

class DiagramRenderer final : public PanelRenderer {
public:
    [[nodiscard]] std::optional<double> leastWidth(const Plot& plot, const Theme& theme) const override
    {
        return (diagramOf(plot.panels.front()).gridColumns > 0 ? 10 : 22) * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double width, std::size_t /*rows*/, const Theme& theme) const override
    {
        double tallest = rowTops(plot, width - theme.unit, fullGap(theme), theme).back();
        for (const Panel& panel : plot.panels) {
            tallest = std::max(tallest, gridHeight(diagramOf(panel), width, theme));
        }
        return tallest;
    }

    [[nodiscard]] int leastHeight(const Plot& /*plot*/, int suitable) const override { return suitable; }
    /// A click offers edits, and must not change which runs are shown.
    Response click(const PanelView& /*view*/, const Pointer& /*pointer*/) override { return {}; }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        const Diagram& diagram = diagramOf(view.panel);
        if (diagram.gridColumns > 0) {
            paintGrid(painter, view);
            return;
        }
        const std::vector<QRectF> rows = nodeRects(view);
        const double foot = view.frame.rect.bottom() + view.theme.unit;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (rows.back().bottom() > foot && rows[index].bottom() + view.theme.lineHeight > foot) {
                const QPointF corner(rows[index].left(), std::min(rows[index].top(), foot - view.theme.lineHeight));
                writeLines(painter, corner, QString("%1 more lines").arg(rows.size() - index), view.theme.smallFont,
                           view.theme.quiet);
                return;
            }
            paintNode(painter, view, index, rows[index]);
        }
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const Diagram& diagram = diagramOf(view.panel);
        for (std::size_t index = 0; diagram.gridColumns > 0 && index < diagram.cells.size(); ++index) {
            if (const int category = diagram.cells[index]; cellRect(view, index).contains(at)) {
                return Hit{category < 0 ? "Unused" : diagram.categories[static_cast<std::size_t>(category)],
                           view.panel.run, cellRect(view, index)};
            }
        }
        const std::vector<QRectF> rows = nodeRects(view);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (const TreeNode& node = diagram.nodes[index]; rows[index].contains(at)) {
                return Hit{node.label + (node.note.empty() ? "" : "\n" + node.note) +
                               (node.edits.empty() ? "" : "\nClick to change it."),
                           view.panel.run, rows[index], false, node.edits};
            }
        }
        return std::nullopt;
    }
};

} // namespace

std::unique_ptr<PanelRenderer> diagramRenderer()
{
    return std::make_unique<DiagramRenderer>();
}

} // namespace accelscope
