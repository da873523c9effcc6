#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "views/kinds/machine/machine_painter.h"
#include "views/kinds/machine/router.h"
#include "views/kinds/machine/words.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <map>

namespace accelscope::machine {
namespace {

constexpr double keyEms = 1.8;
constexpr double swatchEms = 1.4;

/// Says what the colours mean, from left to right, for as long as there is room.
class KeyPainter {
public:
    KeyPainter(QPainter& painter, const PanelView& view, const QRectF& line)
        : m_painter(painter), m_panel(view.panel.as<MachinePanel>()), m_theme(view.theme), m_em(view.theme.em()),
          m_colours(m_panel, view.theme), m_lettering(view.theme, m_em), m_left(line)
    {
    }

    void paintScale()
    {
        static const std::map<Colouring, QStringList> scales{{Colouring::Energy, {"Energy  0", "25", "100%"}},
                                                             {Colouring::Busy, {"Busy  0", "50", "100%"}},
                                                             {Colouring::Area, {"Area  0", "25", "100%"}},
                                                             {Colouring::Change, {"Change  ¼", "1", "4×"}}};
        constexpr int slices = 8;
        const QStringList& labels = scales.at(m_panel.colouring);
        for (int half = 0; half < 2; ++half) {
            write(labels[half], 0.25);
            const QRectF bar = take(2.1 * m_em, 0.25).adjusted(0, 0.2 * m_em, 0, -0.2 * m_em);
            for (int slice = 0; slice < slices; ++slice) { // Each reaches to the end, so that no viewer shows seams.
                m_painter.fillRect(bar.adjusted(bar.width() * slice / slices, 0, 0, 0),
                                   m_colours.ofShade((half + (slice + 0.5) / slices) / 2));
            }
        }
        write(labels[2], 1);
    }

    void paintSwatches(const std::vector<UnitState>& states, const QString& label)
    {
        if (m_lettering.widthOf(label) + (0.8 * static_cast<double>(states.size()) + 0.2) * m_em > m_left.width()) {
            return;
        }
        for (const UnitState& state : states) {
            m_painter.fillRect(take(0.65 * m_em, 0.15).adjusted(0, 0.2 * m_em, 0, -0.2 * m_em),
                               m_colours.ofState(state, {}));
        }
        take(0, 0.15);
        write(label, 0.9);
    }

private:
    QRectF take(double width, double emsAfter)
    {
        const QRectF taken(m_left.left(), m_left.top(), width, m_left.height());
        m_left.setLeft(taken.right() + emsAfter * m_em);
        return taken;
    }

    void write(const QString& text, double emsAfter)
    {
        m_painter.setPen(m_theme.quiet);
        m_lettering.write(m_painter, take(m_lettering.widthOf(text), emsAfter), text, Qt::AlignLeft);
    }

    QPainter& m_painter;
    const MachinePanel& m_panel;
    const Theme& m_theme;
    double m_em;
    Colours m_colours;
    Lettering m_lettering;
    QRectF m_left;
};

void paintKey(QPainter& painter, const PanelView& view, const Picture& picture, const QRectF& line)
{
    using enum UnitActivity;
    const auto& panel = view.panel.as<MachinePanel>();
    const bool isAtMoment = view.momentNs && panel.durationNs > 0;
    KeyPainter key(painter, view, line);
    if (std::ranges::any_of(panel.blocks, [](const MachineBlock& block) { return block.value >= 0; })) {
        key.paintScale();
    }
    if (isAtMoment && panel.layerEndsNs.empty()) {
        key.paintSwatches({{Working, 0}, {Working, 1}, {Working, 2}},
                          toQt(panel.details->timelines.front().itemNoun).toLower());

    } else if (isAtMoment && panel.details->machine->works.front().folds.block >= 0) {
        key.paintSwatches({{Working, 0}, {Working, 1}}, "fold");
        key.paintSwatches({{Holding, 0}}, "held");
    }
    if ((isAtMoment && panel.layerEndsNs.empty()) ||
        std::ranges::any_of(panel.blocks, [](const MachineBlock& block) { return block.use.wasted > 0; })) {
        key.paintSwatches({{Waste}}, "wasted");
    }
    if (isAtMoment || findBy(picture.shapes, Form::Units, &Shape::form) != nullptr) {
        key.paintSwatches({{Idle}}, "idle");
    }
}

/// All panels keep as many lines for their verdicts, so that their pictures line up.
int verdictLines(const Plot& plot, double width, const Theme& theme)
{
    qsizetype lines = 1;
    for (const Panel& panel : plot.panels) {
        const auto& machine = panel.as<MachinePanel>();
        const QString text =
            theme.wrapped(toQt(machine.verdict), width - swatchEms * theme.em(), machine.isInfeasible ? 6 : 3);
        lines = std::max(lines, text.count('\n') + 1);
    }
    return static_cast<int>(lines);
}

double verdictHeight(int lines, const Theme& theme)
{
    return lines * theme.lineHeight + 0.55 * theme.em();
}

/// A panel's picture, between its verdict and its key. A thumbnail has neither.
struct Sheet {
    PanelContent content; ///< keeps its address from being used again
    QRectF room;
    double unit = 0;
    Picture picture;
    int lines = 0;
    QRectF verdict;
    QRectF key;
};

Sheet sheetOf(const PanelView& view)
{
    const Theme& theme = view.theme;
    const QRectF& room = view.frame.rect;
    const double edge = 0.12 * theme.em(); // for outlines
    Sheet sheet{view.panel.content, room, theme.unit};
    const bool hasWords = room.width() > 15 * theme.em() && room.height() > 9 * theme.em();
    sheet.lines = hasWords ? verdictLines(view.plot, room.width(), theme) : 0;
    const double above = hasWords ? verdictHeight(sheet.lines, theme) : edge;
    sheet.picture = pictureOf(view.panel.as<MachinePanel>(),
                              room.adjusted(edge, above, -edge, hasWords ? -keyEms * theme.em() : -edge), theme);
    if (hasWords) {
        const double left = room.center().x() - sheet.picture.size.width() / 2;
        const double line = Lettering::lineEms * theme.em();
        const double latest =
            room.right() - swatchEms * theme.em() - 1 - theme.widthOf(toQt(view.panel.as<MachinePanel>().verdict));
        sheet.verdict =
            QRectF(QPointF(sheet.lines > 1 ? room.left() : std::max(room.left(), std::min(left, latest)), room.top()),
                   QPointF(room.right(), room.top() + above));
        sheet.key = {left, room.top() + above + sheet.picture.size.height() + keyEms * theme.em() - 1.1 * line,
                     room.right() - left, line};
    }
    return sheet;
}

/// The verdict follows a sample of the outline that marks its block.
void paintVerdict(QPainter& painter, const PanelView& view, const Sheet& sheet, const MachineState& state)
{
    const Theme& theme = view.theme;
    const auto& panel = view.panel.as<MachinePanel>();
    const QColor colour = Colours(panel, theme).limit();
    QRectF rect = sheet.verdict;
    if (rect.isEmpty()) {
        return;
    }
    if (!state.isAtMoment() && panel.limit >= 0) {
        const double em = theme.em();
        painter.setPen(plainPen(colour, 0.14 * em));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(
            QRectF(rect.left() + 0.1 * em, rect.top() + theme.lineHeight / 2 - 0.33 * em, 0.85 * em, 0.66 * em),
            0.15 * em, 0.15 * em);
        rect.setLeft(rect.left() + swatchEms * em);
    }
    painter.setPen(colour);
    painter.setFont(theme.font);
    painter.drawText(rect, Qt::AlignLeft | Qt::AlignTop | Qt::TextDontClip,
                     theme.wrapped(toQt(state.caption()), rect.width(), sheet.lines));
}

/// Says what the unit under the pointer, or the processor, is at.
std::string stateUnder(const PanelView& view, const Shape& shape, double em, QPointF at)
{
    const auto& panel = view.panel.as<MachinePanel>();
    const MachineState state(panel, view.momentNs);
    const std::optional<BlockTracks>& tracks = panel.block(shape.block).tracks;
    std::optional<std::int64_t> track = tracks && tracks->count == 1 ? std::optional(0) : std::nullopt;
    if (tracks && shape.form == Form::Units) {
        const UnitGrid grid(panel, shape, em, true);
        const auto cell =
            std::ranges::find_if(grid.cells(), [&](const UnitGrid::Cell& one) { return one.rect.contains(at); });
        track = cell != grid.cells().end() ? std::optional(state.trackOf(shape.block, cell->place)) : track;
    }
    if (!track || !state.isAtMoment()) {
        return {};
    }
    const auto [activity, item] = state.wordsFor(state.span(shape.block, *track));
    return panel.details->timelines.front().tracks[static_cast<std::size_t>(tracks->first + *track)].name + ": " +
           activity + (item.empty() ? "" : ", " + item) + "\n\n";
}

class MachineRenderer final : public PanelRenderer {
public:
    [[nodiscard]] Features features() const override { return {.invitation = "Click a block to change or sweep it."}; }

    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& theme) const override
    {
        return 30 * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double width, std::size_t /*rows*/, const Theme& theme) const override
    {
        double tallest = 0;
        for (const Panel& panel : plot.panels) {
            tallest = std::max(tallest, heightFor(panel.as<MachinePanel>(), width - 0.25 * theme.em(), theme));
        }
        return tallest + verdictHeight(verdictLines(plot, width, theme), theme) + keyEms * theme.em() + 1;
    }

    [[nodiscard]] int leastHeight(const Plot& /*plot*/, int suitable) const override
    {
        constexpr int smallPixels = 280; // Squeezed further, it would lose its labels.
        return std::max(suitable * 7 / 10, std::min(suitable, smallPixels));
    }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        const auto& panel = view.panel.as<MachinePanel>();
        const Sheet& sheet = sheetFor(view);
        MachinePainter(painter, panel, sheet.picture, view.theme, view.momentNs && panel.durationNs > 0)
            .paintStructure();
        if (!sheet.key.isEmpty() && view.plot.figure.legend != LegendPlace::None) {
            paintKey(painter, view, sheet.picture, sheet.key);
        }
        if (!view.momentNs) {
            paintState(painter, view, std::nullopt);
        }
    }

    void paintMoment(QPainter& painter, const PanelView& view, double ns) const override
    {
        paintState(painter, view, ns);
    }

    [[nodiscard]] std::string textOf(const Panel& panel) const override
    {
        std::string text = panel.as<MachinePanel>().verdict;
        for (const MachineBlock& block : panel.as<MachinePanel>().blocks) {
            text += block.name;
        }
        return text;
    }

    /// A block wins over a flow, and a flow over the frame that it lies in.
    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const auto& panel = view.panel.as<MachinePanel>();
        const Picture& picture = sheetFor(view).picture;
        const Shape* found = nullptr;
        for (const Shape& shape : picture.shapes) {
            found = shape.rect.contains(at) && shape.form != Form::Title ? &shape : found;
        }
        for (const Route& route : picture.routes) {
            for (qsizetype part = 0; (found == nullptr || found->isFrame()) && part + 1 < route.points.size(); ++part) {
                if (const QRectF box = stretchOf(route, part, 0.3 * picture.em);
                    box.contains(at) || route.labelRect.contains(at)) {
                    return Hit{describe(panel, route), view.panel.run, box};
                }
            }
        }
        if (found == nullptr) {
            return std::nullopt;
        }
        Hit hit{stateUnder(view, *found, picture.em, at) + describe(panel, found->block), view.panel.run, found->rect};
        if (found->form == Form::Plate && !found->members.empty()) {
            hit.text = found->title.toStdString();
            for (const int member : found->members) {
                hit.text += "\n" + listed({toQt(panel.block(member).name), factsOf(panel.block(member)),
                                           valueInWords(panel, panel.block(member).own, false)})
                                       .toStdString();
            }
        }
        hit.block = panel.block(found->block).name;
        hit.parameters = panel.block(found->block).parameters;
        return hit;
    }

    [[nodiscard]] std::vector<Hit> blocks(const PanelView& view) const override
    {
        std::vector<Hit> hits;
        for (const Shape& shape : sheetFor(view).picture.shapes) {
            const MachineBlock& block = view.panel.as<MachinePanel>().block(shape.block);
            if (shape.form != Form::Title && findBy(hits, block.name, &Hit::block) == nullptr) {
                hits.push_back({.run = view.panel.run,
                                .outline = shape.rect,
                                .block = block.name,
                                .parameters = block.parameters});
            }
        }
        return hits;
    }

    [[nodiscard]] std::optional<QRectF> placeOf(const PanelView& view, const std::string& block) const override
    {
        const std::vector<Hit> hits = blocks(view);
        const Hit* found = findBy(hits, block, &Hit::block);
        return found != nullptr ? std::optional(found->outline) : std::nullopt;
    }

private:
    void paintState(QPainter& painter, const PanelView& view, std::optional<double> ns) const
    {
        const auto& panel = view.panel.as<MachinePanel>();
        const Sheet& sheet = sheetFor(view);
        const MachineState state(panel, ns);
        MachinePainter(painter, panel, sheet.picture, view.theme, state.isAtMoment()).paintState(state);
        paintVerdict(painter, view, sheet, state);
    }

    [[nodiscard]] const Sheet& sheetFor(const PanelView& view) const
    {
        m_sheets.resize(view.plot.panels.size());
        Sheet& sheet = m_sheets[static_cast<std::size_t>(&view.panel - view.plot.panels.data())];
        if (sheet.content != view.panel.content || sheet.room != view.frame.rect || sheet.unit != view.theme.unit) {
            sheet = sheetOf(view);
        }
        return sheet;
    }

    mutable std::vector<Sheet> m_sheets; ///< by panel
};

} // namespace
} // namespace accelscope::machine

std::unique_ptr<accelscope::PanelRenderer> accelscope::machineRenderer()
{
    return std::make_unique<machine::MachineRenderer>();
}
