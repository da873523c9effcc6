#include "views/kinds/machine/machine_painter.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/kinds/machine/words.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <array>

namespace accelscope::machine {
namespace {

/// Moves an end of a line back to the base of its arrowhead, and gives that.
QPolygonF takeArrowhead(QPointF& tip, QPointF before, double width, double em)
{
    const QLineF line(before, tip);
    const QPointF along = (tip - before) / line.length();
    const QPointF across = QPointF(-along.y(), along.x()) * (width / 2 + 0.2 * em);
    const QPointF base = tip - along * std::min(0.3 * em + width / 3, 0.42 * line.length());
    return QPolygonF({std::exchange(tip, base + along * 0.04 * em), base + across, base - across});
}

/// The blocks inside a group that hold no others.
std::vector<int> leavesOf(const MachinePanel& panel, int group)
{
    std::vector<int> leaves;
    for (int index = group + 1; index < std::ssize(panel.blocks); ++index) {
        if (panel.block(index).kind != MachineBlock::Kind::Group && panel.isWithin(index, group)) {
            leaves.push_back(index);
        }
    }
    return leaves;
}

/// The energy or area written in one of several copies is that of all of them, and says so.
QString shareInWords(const MachinePanel& panel, const Shape& shape, double value)
{
    const QString brief = valueInWords(panel, value, true);
    const bool isShared = shape.isCopy && !brief.isEmpty() &&
                          (panel.colouring == Colouring::Energy || panel.colouring == Colouring::Area);
    return isShared ? brief + " in all" : valueInWords(panel, value, false);
}

} // namespace

MachinePainter::MachinePainter(QPainter& painter, const MachinePanel& panel, const Picture& picture, const Theme& theme,
                               bool isAtMoment)
    : m_painter(painter), m_panel(panel), m_picture(picture), m_theme(theme), m_em(picture.em),
      m_outlined(isAtMoment ? -1 : panel.limit), m_colours(panel, theme), m_lettering(theme, picture.em)
{
}

bool MachinePainter::changesWithTime(const Shape& shape) const
{
    const MachineBlock& block = m_panel.block(shape.block);
    return (shape.form == Form::Plate || shape.form == Form::Tile) &&
           (block.tracks || block.kind == MachineBlock::Kind::Vector);
}

double MachinePainter::valueOf(const Shape& shape) const
{
    if (shape.form != Form::Plate || shape.members.empty()) {
        return shape.form == Form::Pill ? m_panel.block(shape.block).own : m_panel.block(shape.block).value;
    }
    const bool addsUp = m_panel.colouring == Colouring::Energy || m_panel.colouring == Colouring::Area;
    return addsUp ? sumOf<double>(shape.members, [&](int member) { return std::fmax(m_panel.block(member).own, 0); })
                  : noNumber;
}

QRectF MachinePainter::lineIn(const Shape& shape, bool isAtTop) const
{
    const QRectF inner = shape.rect.adjusted(0.25 * m_em, 0.25 * m_em, -0.25 * m_em, -0.25 * m_em);
    return {inner.left(), isAtTop ? inner.top() : inner.bottom() - m_lettering.line(), inner.width(),
            m_lettering.line()};
}

void MachinePainter::paintStructure()
{
    for (const Shape& shape : m_picture.shapes) {
        if (shape.isFrame()) {
            paintFrame(shape);
        }
    }
    for (const Route& route : m_picture.routes) {
        paintRoute(route);
    }
    for (const Shape& shape : m_picture.shapes) {
        if (shape.form == Form::Title || shape.form == Form::Replicas) {
            m_painter.setPen(m_theme.quiet);
            m_lettering.write(m_painter,
                              shape.form == Form::Title ? shape.rect : lineIn(shape, false).translated(0, 0.25 * m_em),
                              shape.title, shape.form == Form::Title ? Qt::AlignLeft : Qt::AlignHCenter);
        } else if (shape.form == Form::Units || shape.form == Form::Queue) {
            paintBox(shape, m_theme.background);
            m_painter.setPen(m_theme.ink);
            m_lettering.write(m_painter, lineIn(shape, true), shape.title, Qt::AlignHCenter, true);
        } else if (!shape.isFrame() && !changesWithTime(shape)) {
            paintPlate(shape, m_colours.ofValue(valueOf(shape)));
        }
    }
    paintEnlargement();
}

void MachinePainter::paintState(const MachineState& state)
{
    for (const Shape& shape : m_picture.shapes) {
        if (shape.form == Form::Units || shape.form == Form::Replicas) {
            paintUnits(shape, state);
        } else if (shape.form == Form::Queue) {
            paintQueue(shape, state);
        } else if (changesWithTime(shape) && state.isAtMoment()) {
            paintWorker(shape, state);
        } else if (changesWithTime(shape)) {
            paintPlate(shape, m_colours.ofValue(valueOf(shape)));
        }
    }
}

void MachinePainter::paintFrame(const Shape& shape)
{
    const double radius = 0.5 * m_em;
    const bool isOutermost = m_panel.block(shape.block).parent < 0;
    m_painter.setPen(plainPen(
        shape.block == m_outlined && m_panel.isInfeasible ? m_colours.limit() : m_colours.grey(isOutermost ? 0.2 : 0.3),
        0.07 * m_em));
    m_painter.setBrush(m_colours.grey(isOutermost ? 0.03 : 0.015));
    for (int behind = shape.form == Form::Stack ? 2 : 0; behind >= 0; --behind) {
        m_painter.drawRoundedRect(shape.rect.translated(QPointF(0.14, 0.14) * behind * m_em), radius, radius);
    }
}

void MachinePainter::paintRoute(const Route& route)
{
    QPolygonF line = route.points;
    const QColor colour = route.bytes == 0 ? m_colours.grey(0.13) : m_colours.flow();
    const bool hasHeads = line.size() > 2 || QLineF(line.front(), line.back()).length() > 0.9 * m_em;
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(colour);
    if (route.pointsOn && hasHeads) {
        m_painter.drawPolygon(takeArrowhead(line.back(), route.points[line.size() - 2], route.width, m_em));
    }
    if (route.pointsBack && hasHeads) {
        m_painter.drawPolygon(takeArrowhead(line.front(), route.points[1], route.width, m_em));
    }
    m_painter.setPen(
        QPen(colour, route.width, std::isnan(route.bytes) ? Qt::DotLine : Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    m_painter.drawPolyline(line);
    if (route.labelPlace != LabelPlace::Beside && !route.label.isEmpty()) {
        m_painter.fillRect(route.labelRect, m_colours.grey(0.015));
    }
    m_painter.setPen(m_theme.quiet);
    m_lettering.write(m_painter, route.labelRect, route.label, Qt::AlignHCenter);
}

/// Two lines lead from a cell of the grid to the unit that is drawn in full.
void MachinePainter::paintEnlargement()
{
    if (!m_picture.enlarged) {
        return;
    }
    const double margin = 0.08 * m_em;
    const UnitGrid grid(m_panel, m_picture.shapes[m_picture.enlarged->first], m_em, !m_theme.isPaper);
    const QRectF cell = grid.corner().rect.adjusted(-margin, -margin, margin, margin);
    const QRectF unit = m_picture.shapes[m_picture.enlarged->second].rect.adjusted(0, 0.4 * m_em, 0, -0.4 * m_em);
    m_painter.setBrush(Qt::NoBrush);
    m_painter.setPen(plainPen(m_colours.grey(0.45), 0.06 * m_em));
    m_painter.drawRect(cell);
    m_painter.setPen(QPen(m_colours.grey(0.45), 0.06 * m_em, Qt::DashLine, Qt::FlatCap));
    m_painter.drawLine(cell.topRight(), unit.topLeft());
    m_painter.drawLine(cell.bottomRight(), unit.bottomLeft());
}

void MachinePainter::paintBox(const Shape& shape, const QColor& fill)
{
    const bool isLimit = shape.block == m_outlined;
    const double radius =
        shape.form == Form::Pill ? shape.rect.height() / 2 : (shape.form == Form::Tile ? 0.2 : 0.38) * m_em;
    m_painter.setPen(isLimit ? plainPen(m_colours.limit(), 0.16 * m_em)
                             : plainPen(between(fill, m_theme.ink, 0.27), 0.07 * m_em));
    m_painter.setBrush(fill);
    m_painter.drawRoundedRect(shape.rect, radius, radius);
    m_painter.setPen(inkOn(fill));
}

void MachinePainter::paintPlate(const Shape& shape, const QColor& fill)
{
    paintBox(shape, fill);
    const MachineBlock& block = m_panel.block(shape.block);
    const QString brief = valueInWords(m_panel, valueOf(shape), true);
    const QString value = shareInWords(m_panel, shape, valueOf(shape));
    const QRectF inner = shape.rect.adjusted(0.25 * m_em, 0.2 * m_em, -0.25 * m_em, -0.2 * m_em);
    if (shape.form == Form::Pill) {
        m_lettering.write(m_painter, inner, (shape.title + " " + brief).trimmed(), Qt::AlignHCenter);
        return;
    }
    if (shape.form == Form::Tile) {
        m_lettering.writeFitting(m_painter, shape.rect,
                                 {{shape.title, brief}, {"", shape.title.section(' ', -1)}, {""}});
        return;
    }
    const QString facts = shape.members.empty() ? factsOf(block) : QString();
    const QString full = block.use.fill >= 0 && shape.members.empty() ? percent(block.use.fill) + " full" : QString();
    const bool isRoomy = m_lettering.widthOf(value) <= inner.width();
    const QString figure = isRoomy ? value : brief;
    m_lettering.writeFitting(m_painter, inner,
                             {{shape.title, listed({facts, full}), figure},
                              {shape.title, listed({facts, full, figure})},
                              {listed({shape.title, facts}), listed({figure, full})},
                              {shape.title, facts, figure},
                              {shape.title, listed({facts, figure})},
                              {shape.title, listed({facts, brief})},
                              {shape.title, brief},
                              {shape.title}});
}

void MachinePainter::paintWorker(const Shape& shape, const MachineState& state)
{
    const QColor fill =
        m_colours.ofState(state.unit(std::array{shape.block}, {}),
                          m_panel.block(shape.block).tracks ? m_colours.flow() : m_colours.ofValue(valueOf(shape)));
    if (!m_panel.block(shape.block).tracks) {
        paintPlate(shape, fill);
        return;
    }
    paintBox(shape, fill);
    const auto [activity, item] = state.wordsFor(state.span(shape.block));
    const QRectF inner = shape.rect.adjusted(0.15 * m_em, 0, -0.15 * m_em, 0);
    const QString number = m_panel.details->timelines.front().itemNames.empty() && !item.empty()
                               ? "#" + toQt(item).section(' ', -1)
                               : toQt(item);
    if (shape.form == Form::Tile) {
        m_lettering.writeFitting(m_painter, shape.rect, {{shape.title, number}, {"", number.mid(1)}, {""}});
    } else {
        m_lettering.writeFitting(
            m_painter, inner,
            {{shape.title, toQt(activity), m_lettering.widthOf(toQt(item)) <= inner.width() ? toQt(item) : number},
             {shape.title, toQt(activity), number}});
    }
}

void MachinePainter::fillCell(const QRectF& rect, const QColor& colour)
{
    if (const double side = std::min(rect.width(), rect.height()); side > 0.9 * m_em) {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colour);
        m_painter.drawRoundedRect(rect, 0.15 * m_em, 0.15 * m_em);
    } else if (m_theme.isPaper || side < 2) {
        m_painter.fillRect(rect, colour);
    } else {
        m_painter.fillRect(QRect(rect.topLeft().toPoint(), rect.bottomRight().toPoint() - QPoint(1, 1)), colour);
    }
}

/// The stores stand in a strip over the compute units. Processors stand in a row.
void MachinePainter::paintMiniature(const QRectF& cell, int group, const std::vector<int>& parts,
                                    const MachineState& state, bool isIdle)
{
    const auto colourOf = [&](int part) {
        const QColor plain = m_colours.ofValue(m_panel.block(part).value);
        const bool isFollowed = m_panel.block(part).tracks && state.isAtMoment();
        return isFollowed ? m_colours.ofState(state.unit(std::array{part}, {}), m_colours.flow())
                          : m_colours.ofState({isIdle ? UnitActivity::Idle : UnitActivity::Working}, plain);
    };
    const bool hasCompute = m_panel.block(parts.back()).kind == MachineBlock::Kind::Compute;
    const double space = m_theme.isPaper ? 0.05 * m_em : 1;
    const std::size_t inStrip = hasCompute ? std::min<std::size_t>(parts.size() - 1, 4) : parts.size();
    const double stripHeight = hasCompute ? (inStrip > 0 ? 0.36 * cell.height() : 0) : cell.height() + space;
    const double width = (cell.width() + space) / static_cast<double>(std::max<std::size_t>(inStrip, 1));
    for (std::size_t index = 0; index < inStrip; ++index) {
        fillCell({cell.left() + static_cast<double>(index) * width, cell.top(), width - space, stripHeight - space},
                 colourOf(parts[index]));
    }
    if (!hasCompute) {
        return;
    }
    const QRectF room = cell.adjusted(0, stripHeight, space, space);
    const std::int64_t count = m_panel.block(parts.back()).instances / m_panel.block(group).instances;
    const int most = std::max(1, static_cast<int>(room.height() / std::max(0.3 * m_em, 3 * space)));
    const auto columns = static_cast<int>(std::clamp<std::int64_t>(count, 1, most > 3 ? 8 : most));
    const auto rows = static_cast<int>(std::clamp<std::int64_t>(count / columns, 1, most > 7 ? 8 : std::min(most, 4)));
    const QSizeF pitch(room.width() / columns, room.height() / rows);
    const double used = state.inUse(parts.back(), group);
    for (int index = 0; index < rows * columns; ++index) {
        const auto [row, column] = std::div(index, columns);
        fillCell({room.topLeft() + QPointF(column * pitch.width(), row * pitch.height()), pitch - QSizeF(space, space)},
                 index > 0 && index + 0.5 > used * rows * columns ? m_colours.ofState({}, {}) : colourOf(parts.back()));
    }
}

QString MachinePainter::useInWords(const Shape& shape, const MachineState& state, const UnitGrid& grid,
                                   int working) const
{
    const MachineBlock& block = m_panel.block(shape.block);
    const QString of = block.hasSlots() ? " " + toQt(m_panel.details->timelines.front().name) : QString();
    if (state.isAtMoment() && (block.tracks || !m_panel.layerEndsNs.empty())) {
        return grid.isSample() ? QString() : QString::number(working) + of + " in use";
    }
    if (const double share = state.inUse(shape.block, m_panel.block(shape.members.front()).parent); share >= 0) {
        return percent(share) + (of.isEmpty() ? "" : " of" + of) + " in use";
    }
    return block.busy >= 0 && m_panel.colouring != Colouring::Busy ? percent(block.busy) + " busy" : QString();
}

void MachinePainter::paintUnits(const Shape& shape, const MachineState& state)
{
    const MachineBlock& block = m_panel.block(shape.block);
    const UnitGrid grid(m_panel, shape, m_em, !m_theme.isPaper);
    const std::vector<int> parts = leavesOf(m_panel, shape.block);
    const bool isReplicas = shape.form == Form::Replicas;
    const QColor plain = m_colours.ofValue(block.value);
    const bool isDetailed =
        !parts.empty() && (isReplicas || (!block.tracks && grid.corner().rect.height() > 0.65 * m_em));
    int working = 0;
    for (const auto& [rect, place] : grid.cells()) {
        const UnitState unit = isReplicas ? UnitState{UnitActivity::Working} : state.unit(shape.members, place);
        working += unit.activity == UnitActivity::Working ? 1 : 0;
        const double inset = isDetailed && !isReplicas && rect.height() > 1.8 * m_em ? 0.17 * m_em : 0;
        if (inset > 0) {
            m_painter.setPen(plainPen(m_colours.grey(0.3), 0.06 * m_em));
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRoundedRect(rect, 0.2 * m_em, 0.2 * m_em);
        }
        if (isDetailed) {
            paintMiniature(rect.adjusted(inset, inset, isReplicas ? -0.3 * m_em : -inset, -inset), shape.block, parts,
                           state, unit.activity == UnitActivity::Idle);
        } else {
            fillCell(rect, m_colours.ofState(unit, plain));
        }
    }
    if (isReplicas) {
        return;
    }
    const QString use = useInWords(shape, state, grid, working);
    const QString value = shareInWords(m_panel, shape, block.value);
    const QString size = block.hasSlots() ? factsOf(block) : QString();
    m_painter.setPen(m_theme.ink);
    const QRectF caption = lineIn(shape, false);
    m_lettering.writeFitting(m_painter, caption,
                             {{"", listed({size, value, use})},
                              {"", listed({value, use})},
                              {"", use.isEmpty() ? value : use},
                              {"", use.section(" in use", 0, 0)},
                              {""}});
}

/// Each item is a bar, as tall as its work. The oldest is on the right, next to be taken.
void MachinePainter::paintWaiting(const QRectF& room, const MachineState& state,
                                  const std::vector<const Wait*>& waiting)
{
    const std::vector<Wait>& all = m_panel.details->machine->waits;
    const auto largest = static_cast<double>(std::max<std::int64_t>(std::ranges::max(all, {}, &Wait::size).size, 1));
    const double pitch = std::clamp(room.width() / static_cast<double>(waiting.size()),
                                    m_theme.isPaper ? 0.12 * m_em : 2.0, std::max(0.5 * m_em, 2.0));
    double right = room.right();
    for (std::size_t index = 0; index < waiting.size() && right - pitch > room.left() - 0.01; ++index, right -= pitch) {
        const Wait& wait = *waiting[index];
        const double height =
            room.height() * (0.12 + 0.88 * std::clamp(static_cast<double>(wait.size) / largest, 0.0, 1.0));
        const UnitState unit{state.isHeld(wait) ? UnitActivity::Holding : UnitActivity::Working, wait.item};
        m_painter.fillRect(QRectF(right - pitch, room.bottom() - height, 0.75 * pitch, height),
                           m_colours.ofState(unit, {}));
    }
}

/// Over the whole time, it shows how the queue's length rises and falls.
void MachinePainter::paintQueue(const Shape& shape, const MachineState& state)
{

    const QRectF caption = lineIn(shape, false);
    const QRectF room(QPointF(caption.left() + 0.2 * m_em, lineIn(shape, true).bottom() + 0.1 * m_em),
                      caption.topRight() - QPointF(0.2, 0.1) * m_em);
    std::vector<QStringList> words{{"", valueInWords(m_panel, m_panel.block(shape.block).value, false)}};
    if (state.isAtMoment()) {
        const std::vector<const Wait*> waiting = state.waiting();
        const std::vector<Wait>& all = m_panel.details->machine->waits;
        const bool isListCut = all.size() == mostWaits && !waiting.empty() && waiting.back() == &all.back();
        const auto held = std::ranges::count_if(waiting, [&](const Wait* wait) { return state.isHeld(*wait); });
        const QString count =
            toQt(readableNumber(static_cast<double>(waiting.size()), 9)) + (isListCut ? " or more" : "") + " waiting";
        words = {{"", listed({count, held > 0 ? QString("%1 %2").arg(held).arg(toQt(m_panel.details->machine->heldWord))
                                              : ""})},
                 {"", count}};
        if (!waiting.empty()) {
            paintWaiting(room, state, waiting);
        }
    } else if (const std::vector<int>& lengths = m_panel.queueLengths; !lengths.empty()) {
        const auto samples = static_cast<int>(lengths.size());
        QPolygonF area({room.bottomRight(), room.bottomLeft()});
        for (int sample = 0; sample < samples; ++sample) {
            const double y =
                room.bottom() - room.height() * lengths[static_cast<std::size_t>(sample)] / m_panel.longestQueue;
            area << QPointF(room.left() + room.width() * sample / samples, y)
                 << QPointF(room.left() + room.width() * (sample + 1) / samples, y);
        }
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(m_colours.flow());
        m_painter.drawPolygon(area);
        const QString mean = toQt(readableNumber(sumOf<double>(lengths) / samples, 2));
        const bool isCut = m_panel.details->timelines.front().isCut;
        words = {{"", "Mean length " + mean + (isCut ? ", in the first part" : "")},
                 {"", "Mean " + mean + (isCut ? ", at first" : "")}};
    }
    m_painter.setPen(plainPen(m_colours.grey(0.25), 0.05 * m_em));
    m_painter.drawLine(room.bottomLeft(), room.bottomRight());
    m_painter.setPen(m_theme.ink);
    m_lettering.writeFitting(m_painter, caption, words);
}

} // namespace accelscope::machine
