#include "core/plot/kinds/diagram.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QFontMetricsF>

#include <algorithm>

namespace accelscope {
namespace {

constexpr QRgb differenceColour = 0xF0C000;

const Diagram& diagramOf(const Panel& panel)
{
    return *panel.as<DiagramPanel>().diagram;
}

int gridRows(const Diagram& diagram)
{
    return (static_cast<int>(diagram.cells.size()) + diagram.gridColumns - 1) / diagram.gridColumns;
}

double fullRowHeight(const Theme& theme)
{
    return theme.lineHeight + 1.5 * theme.unit;
}

/// Rows close up to fit. If even that is not enough, the last one that fits says how many are left.
double rowHeight(const PanelView& view)
{
    const double fitting =
        view.frame.rect.height() / static_cast<double>(std::max<std::size_t>(diagramOf(view.panel).nodes.size(), 1));
    return std::clamp(fitting, view.theme.lineHeight * 0.95, fullRowHeight(view.theme));
}

QRectF rowRect(const PanelView& view, std::size_t index)
{
    const QRectF& rect = view.frame.rect;
    return {rect.left(), rect.top() + rowHeight(view) * static_cast<double>(index), rect.width(), rowHeight(view)};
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

bool differs(const PanelView& view, std::size_t index)
{
    const std::vector<bool>& flags = view.panel.as<DiagramPanel>().differs;
    return index < flags.size() && flags[index];
}

void paintGrid(QPainter& painter, const PanelView& view)
{
    const Diagram& diagram = diagramOf(view.panel);
    for (std::size_t index = 0; index < diagram.cells.size(); ++index) {
        const double gap = cellRect(view, index).width() * 0.07;
        const QRectF rect = cellRect(view, index).adjusted(gap, gap, -gap, -gap);
        painter.fillRect(rect, colourOfCategory(view, diagram.cells[index]));
        if (differs(view, diagram.nodes.size() + index)) {
            painter.setPen(plainPen(QColor::fromRgb(differenceColour), 1.6 * gap));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(rect);
        }
    }
}

/// Writes as much as fits, and takes its room out of `room`.
void writeInto(QPainter& painter, QRectF& room, const QString& text, const QFont& font, const QColor& colour,
               double gap)
{
    const QFontMetricsF metrics(font);
    const QString shown = metrics.elidedText(text.simplified(), Qt::ElideRight, std::max(room.width(), 0.0));
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(room, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, shown);
    room.setLeft(room.left() + metrics.horizontalAdvance(shown) + gap);
}

void paintNode(QPainter& painter, const PanelView& view, std::size_t index, double indent)
{
    const Theme& theme = view.theme;
    const TreeNode& node = diagramOf(view.panel).nodes[index];
    QRectF room = rowRect(view, index);
    if (differs(view, index)) {
        painter.fillRect(room, theme.faded(QColor::fromRgb(differenceColour), 0.78));
    }
    painter.fillRect(QRectF(room.topLeft(), QSizeF(2.5 * theme.unit, room.height())),
                     colourOfCategory(view, node.category));
    if (node.fill >= 0) {
        const QRectF gauge(room.right() - 26 * theme.unit, room.center().y() - 2.2 * theme.unit, 24 * theme.unit,
                           4.4 * theme.unit);
        painter.fillRect(gauge, theme.grid);
        painter.fillRect(QRectF(gauge.topLeft(), QSizeF(gauge.width() * std::min(node.fill, 1.0), gauge.height())),
                         node.category < 0 ? theme.quiet : colourOfCategory(view, node.category));
        room.setRight(gauge.left() - 2 * theme.unit);
    }
    room.setLeft(room.left() + 5 * theme.unit + indent * node.depth);
    writeInto(painter, room, toQt(node.label), node.depth == 0 || differs(view, index) ? theme.boldFont : theme.font,
              theme.ink, 4 * theme.unit);
    writeInto(painter, room, toQt(node.note), theme.smallFont, theme.quiet, 0);
}

double diagramHeight(const Diagram& diagram, double width, const Theme& theme)
{
    if (diagram.gridColumns > 0) {
        return std::min(std::min(width / diagram.gridColumns, 16 * theme.unit) * gridRows(diagram), 130 * theme.unit);
    }
    return static_cast<double>(diagram.nodes.size()) * fullRowHeight(theme);
}

class DiagramRenderer final : public PanelRenderer {
public:
    [[nodiscard]] std::optional<double> leastWidth(const Plot& plot, const Theme& theme) const override
    {
        return (diagramOf(plot.panels.front()).gridColumns > 0 ? 10 : 22) * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double width, std::size_t /*rows*/, const Theme& theme) const override
    {
        double tallest = 0;
        for (const Panel& panel : plot.panels) {
            tallest = std::max(tallest, diagramHeight(diagramOf(panel), width, theme));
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
        int deepest = 1;
        for (const TreeNode& node : diagram.nodes) {
            deepest = std::max(deepest, node.depth);
        }
        const double indent = std::min(6 * view.theme.unit, view.frame.rect.width() * 0.3 / deepest);
        const auto fitting = static_cast<std::size_t>(view.frame.rect.height() / rowHeight(view) + 0.2);
        for (std::size_t index = 0; index < std::min(diagram.nodes.size(), fitting); ++index) {
            if (index + 1 == fitting && fitting < diagram.nodes.size()) {
                QRectF room = rowRect(view, index);
                writeInto(painter, room, QString("%1 more lines").arg(diagram.nodes.size() - index),
                          view.theme.smallFont, view.theme.quiet, 0);
            } else {
                paintNode(painter, view, index, indent);
            }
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
        for (std::size_t index = 0; index < diagram.nodes.size(); ++index) {
            if (const TreeNode& node = diagram.nodes[index]; rowRect(view, index).contains(at)) {
                return Hit{node.label + (node.note.empty() ? "" : "\n" + node.note) +
                               (node.edits.empty() ? "" : "\nClick to change it."),
                           view.panel.run, rowRect(view, index), false, node.edits};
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
