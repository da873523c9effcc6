#include "core/plot/schedule/nest_words.h"
#include "views/kinds/schedule/loop_drag.h"
#include "views/kinds/schedule/nest_painter.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"

#include <algorithm>

namespace accelscope::schedule {
namespace {

/// A panel as it was last laid out and painted.
struct PlacedNest {
    std::shared_ptr<const SchedulePanel> panel;
    QRectF room;
    double unit = 0;
    NestSheet sheet;
    std::optional<double> momentNs;
};

std::pair<const Card*, const Mesh::Unit*> cardAt(const NestSheet& sheet, QPointF at)
{
    for (const Card& card : sheet.cards) {
        for (const Mesh::Unit& unit : card.mesh.units) {
            if (unit.rect.contains(at)) {
                return {&card, &unit};
            }
        }
        if (card.rect.contains(at)) {
            return {&card, nullptr};
        }
    }
    return {};
}

/// The note stands above the pointer, or below it at the top of the figure.
void paintNote(QPainter& painter, const LoopDrop& drop, QPointF at, QSizeF room, const Theme& theme)
{
    const double em = theme.em();
    QStringList lines;
    for (const QString& line : drop.text.split('\n')) {
        lines += theme.brokenBetweenWords(line, room.width() - 1.5 * em);
    }
    const QString text = lines.join('\n');
    QRectF note(0, 0, theme.widthOf(text) + em, theme.heightOf(text) + 0.6 * em);
    note.moveLeft(std::max(std::min(at.x() - note.width() / 2, room.width() - note.width() - 1), 1.0));
    note.moveTop(at.y() > note.height() + 2 * em ? at.y() - note.height() - 1.8 * em : at.y() + 1.8 * em);
    painter.setPen(Qt::NoPen);
    painter.setBrush(drop.isAllowed() ? theme.ink : colourOf(Role::Bad));
    painter.drawRoundedRect(note, 0.4 * em, 0.4 * em);
    painter.setPen(theme.background);
    painter.setFont(theme.font);
    painter.drawText(note, Qt::AlignCenter, text);
}

class ScheduleRenderer final : public PanelRenderer {
public:
    [[nodiscard]] Features features() const override
    {
        return {.hint =
                    "Drag a loop to reorder it, or to move it to another level. With Shift, only its smallest factor "
                    "moves. For Timeloop, use File > Export Files for Other Tools."};
    }

    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& theme) const override
    {
        return 19 * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double width, std::size_t /*rows*/, const Theme& theme) const override
    {
        double tallest = 0;
        for (const Panel& panel : plot.panels) {
            tallest = std::max(tallest, nestSheetOf(panel.as<SchedulePanel>(), {0, 0, width, 0}, theme).height);
        }
        return tallest + 0.2 * theme.em();
    }

    [[nodiscard]] int leastHeight(const Plot& /*plot*/, int suitable) const override { return suitable; }
    [[nodiscard]] bool isWide(const Plot& /*plot*/) const override { return true; }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        const PlacedNest& placed = placedFor(view);
        const NestPainter nest(painter, *placed.panel, placed.sheet, view.theme);
        nest.paintStructure();
        if (!view.momentNs) {
            nest.paintState(std::nullopt);
        }
    }

    void paintMoment(QPainter& painter, const PanelView& view, double ns) const override
    {
        const PlacedNest& placed = placedFor(view);
        NestPainter(painter, *placed.panel, placed.sheet, view.theme).paintState(ns);
    }

    [[nodiscard]] std::string textOf(const Panel& panel) const override
    {
        const LoopNest& nest = panel.as<SchedulePanel>().nest;
        std::string text = nest.unitName;
        for (const NestLevel& level : nest.levels) {
            text += level.name;
        }
        for (const NestTensor& tensor : nest.tensors) {
            text += tensor.name;
        }
        return text;
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const auto& panel = view.panel.as<SchedulePanel>();
        const NestSheet& sheet = placedFor(view).sheet;
        const std::size_t run = view.panel.run;
        if (const Chip* chip = chipAt(sheet, at)) {
            return Hit{describeLoop(panel, chip->place, view.momentNs), run, chip->rect, false,
                       editsOfLoop(panel, chip->place)};
        }
        const auto [card, unit] = cardAt(sheet, at);
        if (unit != nullptr) {
            return Hit{describeUnit(panel, card->level, unit->column, unit->row, view.momentNs), run, unit->rect};
        }
        if (card != nullptr) {
            return Hit{describeLevel(panel, card->level, view.momentNs), run, card->rect, false,
                       editsOfLevel(panel, card->level)};
        }
        for (const TensorMap& map : sheet.maps) {
            if (map.rect.contains(at)) {
                return Hit{describeTensor(panel, map.tensor, view.momentNs), run, map.strips.front().rect};
            }
        }
        return std::nullopt;
    }

    /// A click offers edits, and must not change which runs are shown.
    Response click(const PanelView& /*view*/, const Pointer& /*pointer*/) override { return {}; }
    Response drag(const PanelView& /*view*/, const Pointer& /*pointer*/) override { return {}; }

    Response drop(const PanelView& view, const Pointer& pointer) override
    {
        const PlacedNest& placed = placedFor(view);
        const std::optional<LoopDrop> drop = dropOf(placed, pointer);
        if (!drop || !drop->isAllowed()) {
            return {.report = drop ? drop->text : QString()};
        }
        return {.report = QString(), .edit = editOf(*placed.panel, drop->chip.place, *drop->move)};
    }

    void paintFeedback(QPainter& painter, const PlotLayout& layout, const Theme& theme,
                       const std::optional<Pointer>& pointer) const override
    {
        const auto index =
            pointer ? layout.panelAt(pointer->isDragging ? pointer->pressed : pointer->at) : std::nullopt;
        if (!index || *index >= m_placed.size() || !m_placed[*index].panel) {
            return;
        }
        const PlacedNest& placed = m_placed[*index];
        const NestPainter nest(painter, *placed.panel, placed.sheet, theme);
        const QColor accent = colourOf(Role::Accent);
        if (const std::optional<LoopDrop> drop = dropOf(placed, *pointer)) {
            paintDrop(painter, nest, *drop, *pointer, theme);
            if (!drop->text.isEmpty()) {
                paintNote(painter, *drop, pointer->at, layout.size, theme);
            }
        } else if (const auto [card, unit] = cardAt(placed.sheet, pointer->at); card != nullptr) {
            const NestWalk::Indices indices = placed.panel->indicesAt(placed.momentNs);
            if (unit == nullptr) {
                nest.outlineTiles(indices, card->level, accent);
            } else if (const auto own = placed.panel->walk.ofUnit(indices, card->level, unit->column, unit->row)) {
                nest.outlineTiles(*own, card->level + 1, accent);
            }
        }
    }

private:
    [[nodiscard]] static std::optional<LoopDrop> dropOf(const PlacedNest& placed, const Pointer& pointer)
    {
        const bool isHeld = pointer.isDragging && pointer.button == Qt::LeftButton;
        const Chip* chip = isHeld ? chipAt(placed.sheet, pointer.pressed) : nullptr;
        if (chip == nullptr) {
            return std::nullopt;
        }
        return dropAt(*placed.panel, placed.sheet, *chip, pointer.at, pointer.keys.testFlag(Qt::ShiftModifier));
    }

    static void paintDrop(QPainter& painter, const NestPainter& nest, const LoopDrop& drop, const Pointer& pointer,
                          const Theme& theme)
    {
        QColor tint = colourOf(Role::Accent);
        tint.setAlphaF(0.1F);
        for (const QRectF& lane : drop.openLanes) {
            painter.fillRect(lane, tint);
        }
        tint = theme.background;
        tint.setAlphaF(0.65F);
        painter.fillRect(drop.chip.rect, tint);
        Chip held = drop.chip;
        held.rect.moveCenter(pointer.at + QPointF(0.9 * theme.em(), 1.1 * theme.em())); // clear of the mark
        nest.paintChip(held, colourOf(Role::AccentSoft), colourOf(Role::Accent));
        if (drop.isAllowed()) {
            painter.setPen(plainPen(colourOf(Role::Accent), 1.3 * theme.unit));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(drop.mark, 2 * theme.unit, 2 * theme.unit);
        }
    }

    [[nodiscard]] const PlacedNest& placedFor(const PanelView& view) const
    {
        m_placed.resize(view.plot.panels.size());
        PlacedNest& placed = m_placed[static_cast<std::size_t>(&view.panel - view.plot.panels.data())];
        const auto& panel = std::get<std::shared_ptr<SchedulePanel>>(view.panel.content);
        if (placed.panel != panel || placed.room != view.frame.rect || placed.unit != view.theme.unit) {
            placed = {panel, view.frame.rect, view.theme.unit, nestSheetOf(*panel, view.frame.rect, view.theme)};
        }
        placed.momentNs = view.momentNs;
        return placed;
    }

    mutable std::vector<PlacedNest> m_placed; ///< by panel
};

} // namespace
} // namespace accelscope::schedule

std::unique_ptr<accelscope::PanelRenderer> accelscope::scheduleRenderer()
{
    return std::make_unique<schedule::ScheduleRenderer>();
}
