#include "views/kinds/schedule/nest_painter.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/schedule/nest_words.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <algorithm>
#include <map>
#include <utility>

namespace accelscope::schedule {

NestPainter::NestPainter(QPainter& painter, const SchedulePanel& panel, const NestSheet& sheet, const Theme& theme)
    : m_painter(painter), m_panel(panel), m_nest(panel.nest), m_sheet(sheet), m_theme(theme), m_em(sheet.em),
      m_lettering(theme, sheet.em)
{
}

QColor NestPainter::differenceEdge() const
{
    return m_theme.colour({.hue = 3});
}

std::vector<std::size_t> NestPainter::keepersOf(std::size_t tensor) const
{
    std::vector<std::size_t> levels;
    for (std::size_t level = 1; level < m_nest.levels.size(); ++level) {
        if (m_nest.levels[level].tiles[tensor].isKept) {
            levels.push_back(level);
        }
    }
    return levels;
}

QColor NestPainter::tileColour(std::size_t tensor, std::size_t level) const
{
    const std::vector<std::size_t> keepers = keepersOf(tensor);
    const QColor own = m_theme.colour(m_panel.tensorStyles[tensor]);
    if (keepers.size() < 2) {
        return own;
    }
    const double depth = static_cast<double>(std::ranges::lower_bound(keepers, level) - keepers.begin()) /
                         static_cast<double>(keepers.size() - 1);
    return depth < 0.5 ? m_theme.faded(own, 0.35 * (1 - 2 * depth)) : between(own, m_theme.ink, 0.3 * (2 * depth - 1));
}

void NestPainter::write(const QRectF& rect, const std::string& text, const QColor& colour, Qt::Alignment alignment,
                        bool isBold) const
{
    m_painter.setPen(colour);
    m_lettering.write(m_painter, rect, toQt(text), alignment, isBold);
}

void NestPainter::paintPlate(const QRectF& rect, double radius, const QColor& fill, const QColor& edge,
                             double width) const
{
    m_painter.setPen(plainPen(edge, width * m_em));
    m_painter.setBrush(fill);
    m_painter.drawRoundedRect(rect, radius * m_em, radius * m_em);
}

void NestPainter::paintChip(const Chip& chip, const QColor& fill, const QColor& edge) const
{
    paintPlate(chip.rect, 0.3, fill, edge, 0.07);
    write(chip.rect, chip.text.toStdString(), m_theme.ink, Qt::AlignHCenter);
}

void NestPainter::paintStructure() const
{
    paintComparison();
    for (const TensorMap& map : m_sheet.maps) {
        paintMap(map);
    }
    for (const Card& card : m_sheet.cards) {
        paintCard(card);
        paintMesh(card);
    }
    for (const Lane& lane : m_sheet.lanes) {
        if (lane.way != LoopWay::InTime) {
            write(lane.label, lane.way == LoopWay::AlongX ? "X" : "Y", m_theme.quiet);
        }
        for (const Chip& chip : lane.chips) {
            const bool differs = contains(m_panel.differingLoops, chip.place);
            paintChip(chip, differs ? differenceFill() : m_theme.background, differs ? differenceEdge() : grey(0.35));
        }
    }
    paintFoot();
}

/// It follows a sample of the mark of a difference.
void NestPainter::paintComparison() const
{
    QRectF line = m_sheet.comparison;
    if (m_panel.comparison.empty()) {
        return;
    }
    const bool hasTwoLines = line.height() > 1.5 * m_sheet.caption.height();
    line.setHeight(m_sheet.caption.height());
    if (!m_panel.differingLoops.empty() || !m_panel.differingLevels.empty()) {
        paintPlate({line.left(), line.center().y() - 0.33 * m_em, 0.9 * m_em, 0.66 * m_em}, 0.18, differenceFill(),
                   differenceEdge(), 0.07);
        line.setLeft(line.left() + 1.25 * m_em);
    }
    QString rest = toQt(m_panel.comparison);
    if (hasTwoLines) {
        const QString first = m_lettering.broken(rest, line.width(), false).front();
        write(line, first.toStdString(), m_theme.quiet);
        rest = rest.mid(first.size()).trimmed();
        line.translate(0, line.height());
    }
    write(line, rest.toStdString(), m_theme.quiet);
}

void NestPainter::paintMap(const TensorMap& map) const
{
    write(map.title, m_nest.tensors[map.tensor].name, m_theme.ink, Qt::AlignLeft, true);
    const std::vector<std::size_t> keepers = keepersOf(map.tensor);
    for (const TensorMap::Strip& strip : map.strips) {
        m_painter.fillRect(strip.rect, grey(0.11));
        if (!keepers.empty()) {
            paintGrid(map, strip, keepers.front());
        }
        write(strip.label, strip.text.toStdString(), m_theme.quiet);
    }
}

/// Draws a line where each of a level's tiles starts, if they are far enough apart.
void NestPainter::paintGrid(const TensorMap& map, const TensorMap::Strip& strip, std::size_t level) const
{
    const std::vector<IndexRange> work = m_panel.walk.work(m_panel.walk.indicesAt(0), level);
    m_painter.setPen(plainPen(m_theme.background, 0.07 * m_em));
    for (const auto& [axis, isAcross] : {std::pair(strip.across, true), {strip.down, false}}) {
        if (!axis) {
            continue;
        }
        const AxisTerm& term = m_nest.tensors[map.tensor].axes[*axis].terms.front();
        const auto dimension = static_cast<std::size_t>(term.dimension);
        const QRectF& rect = strip.rect;
        const double pitch = static_cast<double>(work[dimension].count * term.pitch) /
                             static_cast<double>(map.whole[*axis].count) * (isAcross ? rect.width() : rect.height());
        for (std::int64_t tile = 1;
             pitch > 0.2 * m_em && tile * work[dimension].count < m_nest.dimensions[dimension].size; ++tile) {
            const double at = static_cast<double>(tile) * pitch;
            m_painter.drawLine(isAcross ? QLineF(rect.topLeft(), rect.bottomLeft()).translated(at, 0)
                                        : QLineF(rect.topLeft(), rect.topRight()).translated(0, at));
        }
    }
}

void NestPainter::paintEnergy(const QRectF& rect, std::size_t index) const
{
    const int trend = m_panel.energyTrends[index];
    write(rect, (trend == 0 ? "" : (trend < 0 ? "↓" : "↑")) + energyInWords(m_panel, index), m_theme.ink,
          Qt::AlignRight, trend != 0);
}

void NestPainter::paintCard(const Card& card) const
{
    if (card.rect.isEmpty()) {
        return;
    }
    const NestLevel& level = m_nest.levels[card.level];
    const bool limits = std::cmp_equal(m_nest.limit, card.level);
    paintPlate(card.rect, 0.35, grey(0.035), limits ? m_theme.ink : grey(0.16), limits ? 0.12 : 0.06);
    write(card.name, level.name, m_theme.ink, Qt::AlignLeft, true);
    paintEnergy(card.energy, card.level);
    if (contains(m_panel.differingLevels, card.level)) {
        const double margin = 0.17 * m_em;
        paintPlate(card.gauge.adjusted(-margin, -margin, margin, margin), 0.2, differenceFill(), differenceEdge(),
                   0.07);
    }
    const std::optional<double> fill = m_panel.fill(card.level);
    if (!fill) {
        const auto words =
            sumOf<double>(level.tiles, [](const TileUse& tile) { return static_cast<double>(tile.accesses); });
        const QRectF room = card.share.adjusted(-card.gauge.width(), 0, 0, 0);
        const std::string text = readableQuantity(m_panel.overPasses(words), "words", 3);
        write(room, m_lettering.widthOf(toQt(text)) <= room.width() ? text : "", m_theme.quiet, Qt::AlignRight);
        return;
    }
    m_painter.fillRect(card.gauge, grey(0.13));
    QRectF part(card.gauge.topLeft(), QSizeF(0, card.gauge.height()));
    for (std::size_t tensor = 0; tensor < level.tiles.size(); ++tensor) {
        if (const TileUse& use = level.tiles[tensor]; use.isKept) {
            const double share = static_cast<double>(use.words) / static_cast<double>(level.capacity);
            part.moveLeft(part.right());
            part.setWidth(
                std::min(std::max(share * card.gauge.width(), 0.12 * m_em), card.gauge.right() - part.left()));
            m_painter.fillRect(part, tileColour(tensor, card.level));
        }
    }
    write(card.share, *fill > 0 && *fill < 0.005 ? "<1%" : std::to_string(std::lround(100 * *fill)) + "%",
          m_theme.quiet, Qt::AlignRight);
}

/// Units that add into the same part of the result have one shade.
void NestPainter::paintMesh(const Card& card) const
{
    if (card.mesh.units.empty()) {
        return;
    }
    const std::size_t result = m_nest.tensors.size() - 1;
    const NestWalk::Indices start = m_panel.walk.indicesAt(0);
    std::map<std::vector<std::int64_t>, std::vector<QRectF>> parts;
    for (const Mesh::Unit& unit : card.mesh.units) {
        // Tiny units overlap, since gaps or seams between them would shimmer.
        const double gap = (unit.rect.width() < 0.22 * m_em ? -0.2 : 0.08) * unit.rect.width();
        const QRectF rect = unit.rect.adjusted(gap, gap, -gap, -gap);
        if (const auto indices = m_panel.walk.ofUnit(start, card.level, unit.column, unit.row)) {
            parts[mapped<std::int64_t>(m_panel.walk.tile(*indices, card.level + 1, result), &IndexRange::first)]
                .push_back(rect);
        } else {
            m_painter.fillRect(rect, grey(0.11));
        }
    }
    const QColor own = m_theme.colour(m_panel.tensorStyles[result]);
    for (double rank = 0; const auto& [part, rects] : parts) {
        const QColor shade =
            m_theme.faded(own, 0.62 * rank++ / static_cast<double>(std::max<std::size_t>(parts.size() - 1, 1)));
        for (const QRectF& rect : rects) {
            m_painter.fillRect(rect, shade);
        }
    }
    const std::int64_t used = m_panel.spread(card.level, LoopWay::AlongX) * m_panel.spread(card.level, LoopWay::AlongY);
    const NestLevel& level = m_nest.levels[card.level];
    const std::string text = readableNumber(static_cast<double>(used), 12) + " of " +
                             readableNumber(static_cast<double>(level.columns * level.rows), 12);
    const bool hasRoom = m_lettering.widthOf(toQt(text + " units")) <= card.mesh.caption.width();
    write(card.mesh.caption, text + (hasRoom ? " units" : ""), m_theme.quiet, Qt::AlignRight);
}

void NestPainter::paintFoot() const
{
    double used = 1;
    double all = 1;
    for (std::size_t level = 0; level < m_nest.levels.size(); ++level) {
        used *= static_cast<double>(m_panel.spread(level, LoopWay::AlongX) * m_panel.spread(level, LoopWay::AlongY));
        all *= static_cast<double>(m_nest.levels[level].columns * m_nest.levels[level].rows);
    }
    QRectF line = m_sheet.foot.adjusted(0.45 * m_em, 0, 0, 0);
    line.setHeight(m_sheet.caption.height());
    const QString name = toQt(m_nest.unitName);
    const double width = std::min(m_lettering.widthOf(name, true), line.width() / 2);
    write({line.topLeft(), QSizeF(width, line.height())}, m_nest.unitName, m_theme.ink, Qt::AlignLeft, true);
    write(line.adjusted(width + 0.5 * m_em, 0, 0, 0),
          readableNumber(used, 12) + " of " + readableNumber(all, 12) + " in use", m_theme.quiet);
    for (std::size_t index = m_nest.levels.size(); index < m_panel.energies.size(); ++index) {
        line.translate(0, line.height());
        const QRectF energy = line.adjusted(line.width() - 6 * m_em, 0, -0.45 * m_em, 0);
        write({line.topLeft(), energy.bottomLeft()}, m_panel.energies[index].name, m_theme.ink);
        paintEnergy(energy, index);
    }
    line.translate(0, line.height());
    write(line, m_nest.remark, m_theme.quiet);
}

void NestPainter::paintState(std::optional<double> ns) const
{
    std::string caption = captionOf(m_panel, ns);
    const std::string limit =
        ", limited by " +
        (m_nest.limit < 0 ? m_nest.unitName : m_nest.levels[static_cast<std::size_t>(m_nest.limit)].name);
    caption += !ns && m_lettering.widthOf(toQt(caption + limit)) <= m_sheet.caption.width() ? limit : "";
    write(m_sheet.caption, caption, m_theme.ink);

    const NestWalk::Indices indices = m_panel.indicesAt(ns);
    for (const TensorMap& map : m_sheet.maps) {
        paintTiles(map, indices);
    }
    for (const Lane& lane : m_sheet.lanes) {
        for (const Chip& chip : ns&& lane.way == LoopWay::InTime ? lane.chips : std::vector<Chip>()) {
            const std::int64_t index = indices[m_panel.walk.firstLoopOf(lane.level) + chip.place.loop];
            const double share = static_cast<double>(index + 1) / static_cast<double>(m_panel.loop(chip.place).count);
            m_painter.fillRect(QRectF(chip.rect.left() + 0.2 * m_em, chip.rect.bottom() - 0.2 * m_em,
                                      std::max(share * (chip.rect.width() - 0.4 * m_em), 0.1 * m_em), 0.16 * m_em),
                               m_theme.colour({}));
        }
    }
}

/// A tile that would hide the one around it leaves a rim of that.
void NestPainter::paintTiles(const TensorMap& map, const NestWalk::Indices& indices) const
{
    for (const TensorMap::Strip& strip : map.strips) {
        QRectF outer;
        double rim = 0;
        for (const std::size_t level : keepersOf(map.tensor)) {
            const QRectF rect = map.placeOf(m_panel.walk.tile(indices, level, map.tensor), strip, 0.25 * m_em);
            rim = rect == outer ? std::min({rim + 0.3 * m_em, rect.width() / 4, rect.height() / 4}) : 0;
            m_painter.fillRect(rect.adjusted(rim, rim, -rim, -rim), tileColour(map.tensor, level));
            outer = rect;
        }
    }
}

void NestPainter::outlineTiles(const NestWalk::Indices& indices, std::size_t level, const QColor& colour) const
{
    m_painter.setPen(plainPen(colour, 0.13 * m_em));
    m_painter.setBrush(Qt::NoBrush);
    for (const TensorMap& map : m_sheet.maps) {
        const std::vector<IndexRange> tile = m_panel.walk.tile(indices, level, map.tensor);
        for (const TensorMap::Strip& strip : map.strips) {
            if (findBy(tile, 0, &IndexRange::count) == nullptr) {
                m_painter.drawRect(map.placeOf(tile, strip, 0.3 * m_em));
            }
        }
    }
}

} // namespace accelscope::schedule
