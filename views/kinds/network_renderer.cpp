#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/plot/network/network_panel.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <QFontMetricsF>
#include <QPainterPath>

#include <fmt/core.h>

namespace accelscope {
namespace {

// The strip, from the top down, in ems.
constexpr double skipEms = 0.9;
constexpr double stripEms = 1.7;
constexpr double underStripEms = 1.7;

double rowPitch(const Theme& theme)
{
    return (theme.isPaper ? 1.05 : 1.25) * theme.em();
}

/// A piece of the strip. Layers too thin to see share one.
struct StripCell {
    QRectF rect;
    std::vector<int> nodes;
    int block = -1; ///< of a row that stands for several repeats
    int repeats = 1;

    [[nodiscard]] OutlineRow asRow() const { return {.nodes = nodes, .block = block, .repeats = repeats}; }
};

/// Places and paints one panel.
class NetworkSheet {
public:
    explicit NetworkSheet(const PanelView& view)
        : m_view(view), m_theme(view.theme), m_network(view.panel.as<NetworkPanel>()), m_nodes(m_network.graph->nodes),
          m_rows(m_network.outline.rows), m_room(view.frame.rect), m_em(m_theme.em()), m_total(m_network.total()),
          m_strip(m_room.left(), m_room.top() + skipEms * m_em, m_room.width(), stripEms * m_em),
          m_top(m_strip.bottom() + underStripEms * m_em),
          m_pitch(std::min(1.25 * rowPitch(m_theme),
                           (m_room.bottom() - m_top) / std::max(1.0, static_cast<double>(m_rows.size())))),
          m_font(m_pitch < m_theme.lineHeight ? m_theme.smallFont : m_theme.font), m_metrics(m_font)
    {
        m_ends.push_back(m_strip.left());
        for (const double amount : m_network.amounts) {
            m_ends.push_back(m_ends.back() + shareOf(amount, m_network.longestTotal) * m_strip.width());
        }
        double widest = 0;
        for (const OutlineRow& row : m_rows) {
            widest = std::max(widest, m_metrics.horizontalAdvance(toQt(row.label)));
            m_repeatsWidth = std::max(m_repeatsWidth, m_metrics.horizontalAdvance(repeatsOf(row)));
        }
        m_repeatsWidth += m_repeatsWidth > 0 ? 0.6 * m_em : 0;
        m_namesLeft = laneX(m_network.outline.lanes - 1) + 0.7 * m_em;
        m_barsLeft = m_namesLeft + std::min(widest + 1, 0.58 * m_room.width()) + 0.5 * m_em;
    }

    void paint(QPainter& painter) const
    {
        painter.setFont(m_font);
        paintSkips(painter);
        paintStrip(painter);
        paintBlocks(painter);
        paintGroups(painter);
        paintEdges(painter);
        for (int row = 0; row < std::ssize(m_rows); ++row) {
            paintRow(painter, row);
        }
    }

    /// Gives the piece of the strip, or the row, at that point.
    [[nodiscard]] std::optional<StripCell> cellAt(QPointF at) const
    {
        for (const StripCell& cell : cells()) {
            if (cell.rect.contains(at)) {
                return cell;
            }
        }
        for (int row = 1; row < std::ssize(m_rows); ++row) {
            if (rowRect(row).contains(at)) {
                return StripCell{rowRect(row), m_rows[row].nodes, m_rows[row].block, m_rows[row].repeats};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::string describe(std::vector<int> nodes) const
    {
        const NetworkNode& leader = m_nodes[m_network.leaderOf(nodes)];
        std::erase_if(nodes, [this](int node) { return m_nodes[node].isJoin(); });
        if (nodes.empty()) {
            return leader.name + "\nBranches join here.";
        }
        std::string text = nodes.size() > 1 ? fmt::format("{} layers, from {} to {}", nodes.size(),
                                                          m_nodes[nodes.front()].name, m_nodes[nodes.back()].name)
                                            : leader.name + (leader.kind.empty() ? "" : " (" + leader.kind + ")");
        const auto add = [&](const char* label, double NetworkNode::* member, const char* unit) {
            if (const auto sum = sumOf<double>(nodes, [&](int node) { return m_nodes[node].*member; }); sum >= 0) {
                const auto all =
                    sumOf<double>(m_nodes, [&](const NetworkNode& node) { return std::fmax(node.*member, 0); });
                text += fmt::format("\n{}: {}, {} of all", label, readableQuantity(sum, unit),
                                    readableQuantity(shareOf(sum, all), "share", 3));
            }
        };
        add("Time", &NetworkNode::ns, "ns");
        add("Energy", &NetworkNode::energyPj, "pJ");
        return text + (leader.limit.empty() ? "" : "\nLimited by: " + leader.limit) +
               describeGroup(m_network.leaderOf(nodes));
    }

private:
    [[nodiscard]] std::string describeGroup(int node) const
    {
        const NetworkGroup* group = m_network.groupOf(node);
        const std::string note = group != nullptr ? "\n" + group->note : "";
        if (m_network.graph->markParameter.empty()) {
            return note;
        }
        return note + (group != nullptr && !group->mark.empty() ? "\nDrag over the whole group to part it."
                                                                : "\nDrag to another layer to fuse them.");
    }

    [[nodiscard]] static double shareOf(double part, double whole) { return whole > 0 ? part / whole : 0; }
    [[nodiscard]] static QString repeatsOf(const OutlineRow& row)
    {
        return row.repeats > 1 ? QString("×%1").arg(row.repeats) : QString();
    }
    [[nodiscard]] double laneX(int lane) const { return m_room.left() + m_repeatsWidth + (0.6 + 0.8 * lane) * m_em; }
    [[nodiscard]] QRectF rowRect(int row) const
    {
        return {m_room.left(), m_top + row * m_pitch, m_room.width(), m_pitch};
    }
    [[nodiscard]] QPointF nodeAt(int row) const { return {laneX(m_rows[row].lane), rowRect(row).center().y()}; }
    [[nodiscard]] QPen wirePen() const { return plainPen(m_theme.faded(m_theme.ink, 0.5), 0.7 * m_theme.unit); }

    [[nodiscard]] QColor colourOfNodes(const std::vector<int>& nodes) const
    {
        const int leader = m_network.leaderOf(nodes);
        if (m_network.colouring != Colouring::Limit) {
            return heatColour(m_view.plot, 0.15 + 0.7 * shareOf(m_network.amounts[leader], m_network.largestNode));
        }
        const auto style = m_network.limitStyles.find(m_nodes[leader].limit);
        return style != m_network.limitStyles.end() ? m_theme.colour(style->second) : m_theme.grid;
    }

    [[nodiscard]] std::vector<StripCell> cells() const
    {
        std::vector<StripCell> all;
        for (int node = 0; node < std::ssize(m_nodes); ++node) {
            if (m_nodes[node].isJoin()) {
                continue;
            }
            const double thinnest = 1.2 * m_theme.unit;
            if (all.empty() || all.back().rect.width() >= thinnest || m_ends[node + 1] - m_ends[node] >= thinnest) {
                all.push_back({{m_ends[node], m_strip.top(), 0, m_strip.height()}});
            }
            all.back().rect.setRight(m_ends[node + 1]);
            all.back().nodes.push_back(node);
        }
        return all;
    }

    /// Brackets over the strip carry results past other layers to a join. Those too short to see are left out.
    void paintSkips(QPainter& painter) const
    {
        std::array<double, 3> taken{}; // up to where, at each height
        painter.setPen(plainPen(m_theme.faded(m_theme.ink, 0.55), 0.5 * m_theme.unit));
        for (int node = 0; node < std::ssize(m_nodes); ++node) {
            for (const int input : m_nodes[node].inputs) {
                const double inset =
                    std::clamp((m_ends[node] - m_ends[input + 1]) / 16, 0.6 * m_theme.unit, 0.4 * m_em);
                const double left = m_ends[input + 1] + inset;
                const double right = m_ends[node] - inset;
                auto* level = std::ranges::find_if(taken, [&](double end) { return end <= left; });
                if (right - left > 3 * m_theme.unit && level != taken.end()) {
                    const double y = m_strip.top() - (0.4 + 0.24 * static_cast<double>(level - taken.data())) * m_em;
                    painter.drawPolyline(
                        QPolygonF({{left, m_strip.top()}, {left, y}, {right, y}, {right, m_strip.top()}}));
                    *level = right;
                }
            }
        }
    }

    void paintStrip(QPainter& painter) const
    {
        painter.setPen(Qt::NoPen);
        for (const StripCell& cell : cells()) {
            const double gap = cell.nodes.size() > 1 ? 0 : std::min(0.4 * m_theme.unit, cell.rect.width() / 8);
            const double radius = std::min(1.5 * m_theme.unit, 2 * gap);
            painter.setBrush(colourOfNodes(cell.nodes));
            painter.drawRoundedRect(cell.rect.adjusted(gap, 0, -gap, 0), radius, radius);
        }
        const auto layers = std::ranges::count(m_nodes, false, &NetworkNode::isJoin);
        QString text = toQt(fmt::format("{} layer{} in order, {}", layers, layers == 1 ? "" : "s",
                                        readableQuantity(m_total, m_network.unit(), 3)));
        double middle = m_room.left();
        painter.setPen(m_theme.quiet);
        if (const int node = m_network.selected; node >= 0) {
            painter.setPen(plainPen(m_theme.ink, m_theme.unit));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(QRectF(QPointF(m_ends[node], m_strip.top()), QPointF(m_ends[node + 1], m_strip.bottom())));
            text = toQt(m_nodes[node].name + ", " + readableQuantity(m_network.amounts[node], m_network.unit(), 3));
            middle = (m_ends[node] + m_ends[node + 1]) / 2;
        }
        text = m_metrics.elidedText(text, Qt::ElideLeft, m_room.width());
        const double width = m_metrics.horizontalAdvance(text);
        const double left = std::max(m_room.left(), std::min(middle - width / 2, m_room.right() - width));
        write(painter,
              {left, m_strip.bottom() + (m_network.graph->groups.empty() ? 0.15 : 0.35) * m_em, width,
               m_theme.lineHeight},
              text);
    }

    /// A repeated block lies on a plate, with its number of repeats at the side.
    void paintBlocks(QPainter& painter) const
    {
        for (int first = 0, end = 0; first < std::ssize(m_rows); first = end) {
            while (end < std::ssize(m_rows) && m_rows[end].block == m_rows[first].block) {
                ++end;
            }
            if (m_rows[first].block >= 0) {
                const QRectF plate = (rowRect(first) | rowRect(end - 1)).adjusted(0, 0.04 * m_em, 0, -0.04 * m_em);
                painter.setPen(Qt::NoPen);
                painter.setBrush(m_theme.faded(m_theme.ink, 0.94));
                painter.drawRoundedRect(plate, 0.3 * m_em, 0.3 * m_em);
                painter.setPen(m_theme.ink);
                write(painter, plate.adjusted(0.35 * m_em, 0, 0, 0), repeatsOf(m_rows[first]));
            }
        }
    }

    /// A group has an outline round its rows, and a bracket under its part of the strip.
    void paintGroups(QPainter& painter) const
    {
        painter.setPen(plainPen(m_theme.faded(m_theme.ink, 0.25), 0.6 * m_theme.unit));
        painter.setBrush(Qt::NoBrush);
        for (const NetworkGroup& group : m_network.graph->groups) {
            const double left = m_ends[group.first] + 0.6 * m_theme.unit;
            const double right = m_ends[group.last + 1] - 0.6 * m_theme.unit;
            if (const double y = m_strip.bottom() + 0.25 * m_em; right - left > m_theme.unit) {
                painter.drawPolyline(
                    QPolygonF({{left, m_strip.bottom()}, {left, y}, {right, y}, {right, m_strip.bottom()}}));
            }
        }
        for (const auto& [first, last] : m_network.groupedRows()) {
            const QRectF rect = (rowRect(first) | rowRect(last))
                                    .adjusted(m_repeatsWidth + 0.1 * m_em, 0.08 * m_em, -0.1 * m_em, -0.08 * m_em);
            painter.drawRoundedRect(rect, 0.35 * m_em, 0.35 * m_em);
        }
    }

    void paintEdges(QPainter& painter) const
    {
        painter.setPen(wirePen());
        painter.setBrush(Qt::NoBrush);
        for (const OutlineEdge& edge : m_network.outline.edges) {
            QPainterPath path(nodeAt(edge.from));
            const auto bendTo = [&](QPointF end) {
                const QPointF start = path.currentPosition();
                const double middle = (start.y() + end.y()) / 2;
                path.cubicTo({start.x(), middle}, {end.x(), middle}, end);
            };
            if (edge.to > edge.from + 1) {
                bendTo({laneX(edge.lane), nodeAt(edge.from + 1).y()});
                path.lineTo(laneX(edge.lane), nodeAt(edge.to - 1).y());
            }
            bendTo(nodeAt(edge.to));
            painter.drawPath(path);
        }
    }

    void paintRow(QPainter& painter, int index) const
    {
        const OutlineRow& row = m_rows[index];
        const QRectF line = rowRect(index);
        const bool hasCost = std::ranges::any_of(row.nodes, [this](int node) { return !m_nodes[node].isJoin(); });
        const double radius = std::min((hasCost ? 0.3 : 0.2) * m_em, 0.4 * m_pitch);
        painter.setPen(hasCost ? Qt::NoPen : wirePen());
        painter.setBrush(hasCost ? colourOfNodes(row.nodes) : m_theme.background);
        painter.drawEllipse(nodeAt(index), radius, radius);
        if (hasCost) {
            const double amount = m_network.amountOf(row.nodes);
            const double longest = m_room.right() - m_barsLeft - m_metrics.horizontalAdvance("88.8%") - 0.6 * m_em;
            const QRectF bar(m_barsLeft, line.top() + 0.15 * m_pitch,
                             std::max(longest, 0.0) * shareOf(amount, m_network.largestRow), 0.7 * m_pitch);
            painter.drawRect(bar);
            painter.setPen(m_theme.quiet);
            write(painter, {QPointF(bar.right() + 0.3 * m_em, line.top()), line.bottomRight()},
                  toQt(fmt::format("{:.1f}%", 100 * shareOf(amount, m_total))));
        }
        const QRectF name(QPointF(m_namesLeft, line.top()), QPointF(m_barsLeft - 0.5 * m_em, line.bottom()));
        painter.setPen(hasCost ? m_theme.ink : m_theme.quiet);
        write(painter, name, m_metrics.elidedText(toQt(row.label), Qt::ElideLeft, name.width()));
        if (contains(row.nodes, m_network.selected)) {
            painter.setPen(plainPen(m_theme.ink, 0.7 * m_theme.unit));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(line.adjusted(name.left() - line.left() - 0.25 * m_em, 0, -m_theme.unit, 0),
                                    0.2 * m_em, 0.2 * m_em);
        }
    }

    /// Rows that a fixed height has squeezed too far go without words.
    void write(QPainter& painter, const QRectF& rect, const QString& text) const
    {
        if (rect.height() >= 0.9 * m_font.pixelSize()) {
            painter.drawText(rect, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine, text);
        }
    }

    const PanelView& m_view;
    const Theme& m_theme;
    const NetworkPanel& m_network;
    const std::vector<NetworkNode>& m_nodes;
    const std::vector<OutlineRow>& m_rows;
    QRectF m_room;
    double m_em;
    double m_total;
    QRectF m_strip;
    double m_top; ///< of the rows
    double m_pitch;
    QFont m_font;
    QFontMetricsF m_metrics;
    std::vector<double> m_ends; ///< where the strip starts, and where each node ends on it
    double m_repeatsWidth = 0;
    double m_namesLeft = 0;
    double m_barsLeft = 0;
};

class NetworkRenderer final : public PanelRenderer {
public:
    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& theme) const override
    {
        return 28 * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double /*width*/, std::size_t /*rows*/,
                                const Theme& theme) const override
    {
        std::size_t rows = 0;
        for (const Panel& panel : plot.panels) {
            rows = std::max(rows, panel.as<NetworkPanel>().outline.rows.size());
        }
        return (skipEms + stripEms + underStripEms) * theme.em() + static_cast<double>(rows) * rowPitch(theme);
    }

    [[nodiscard]] int leastHeight(const Plot& plot, int suitable) const override
    {
        return plot.panels.front().as<NetworkPanel>().outline.rows.size() > 20 ? suitable * 85 / 100 : suitable;
    }

    [[nodiscard]] bool isWide(const Plot& /*plot*/) const override { return true; }

    void paint(QPainter& painter, const PanelView& view) const override { NetworkSheet(view).paint(painter); }

    [[nodiscard]] std::string textOf(const Panel& panel) const override
    {
        std::string text;
        for (const OutlineRow& row : panel.as<NetworkPanel>().outline.rows) {
            text += row.label;
        }
        return text;
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const NetworkSheet sheet(view);
        const std::optional<StripCell> cell = sheet.cellAt(at);
        return cell ? std::optional(Hit{sheet.describe(cell->nodes), view.panel.run, cell->rect}) : std::nullopt;
    }

    /// A click selects a layer. One on the selected layer, or on none, returns to the whole run.
    Response click(const PanelView& view, const Pointer& pointer) override
    {
        const auto& network = view.panel.as<NetworkPanel>();
        const std::optional<StripCell> cell = NetworkSheet(view).cellAt(pointer.at);
        const int node = cell ? network.leaderOf(cell->nodes) : network.selected;
        const bool isNew = node != network.selected && !network.graph->nodes[node].isJoin();
        return {.subject = isNew ? network.graph->nodes[node].name : wholeRun};
    }

    Response drag(const PanelView& view, const Pointer& pointer) override
    {
        const auto cells = draggedCells(view, pointer);
        m_marking = cells ? cells->first.rect | cells->second.rect : QRectF();
        return {};
    }

    /// A drag over layers marks them as a group, if the simulator takes marks.
    Response drop(const PanelView& view, const Pointer& pointer) override
    {
        m_marking = {};
        const auto cells = draggedCells(view, pointer);
        const DiagramEdit edit =
            cells ? view.panel.as<NetworkPanel>().marking(cells->first.asRow(), cells->second.asRow()) : DiagramEdit();
        return {.edit = edit.assignments.empty() ? std::nullopt : std::optional(edit)};
    }

    void paintFeedback(QPainter& painter, const PlotLayout& /*layout*/, const Theme& /*theme*/,
                       const std::optional<Pointer>& /*pointer*/) const override
    {
        if (!m_marking.isNull()) {
            painter.drawRect(m_marking);
        }
    }

private:
    [[nodiscard]] static std::optional<std::pair<StripCell, StripCell>> draggedCells(const PanelView& view,
                                                                                     const Pointer& pointer)
    {
        if (view.panel.as<NetworkPanel>().graph->markParameter.empty() || pointer.button != Qt::LeftButton ||
            !pointer.isDragging) {
            return std::nullopt;
        }
        const NetworkSheet sheet(view);
        const std::optional<StripCell> from = sheet.cellAt(pointer.pressed);
        const std::optional<StripCell> to = sheet.cellAt(pointer.at);
        // A click that slips must not change the study.
        const bool isMeant =
            from && to &&
            (from->rect != to->rect || (pointer.at - pointer.pressed).manhattanLength() > 4 * view.theme.em());
        return isMeant ? std::optional(std::pair(*from, *to)) : std::nullopt;
    }

    QRectF m_marking; ///< what a drag covers
};

} // namespace

std::unique_ptr<PanelRenderer> networkRenderer()
{
    return std::make_unique<NetworkRenderer>();
}

} // namespace accelscope
