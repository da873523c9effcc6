#include "views/kinds/schedule/nest_sheet.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/schedule/nest_words.h"
#include "views/kinds/machine/lettering.h"
#include "views/text.h"

#include <algorithm>
#include <cmath>

namespace accelscope::schedule {
namespace {

// In ems.
constexpr double textLine = 1.15;
constexpr double laneHeight = 1.6;
constexpr double chipPitch = 2.45;
constexpr double inset = 0.45;
constexpr double energyWidth = 4.1;
constexpr double shareWidth = 2.5;
constexpr double sideBySideFrom = 56; ///< at this width, the tensors stand beside the levels

class NestPlacer {
public:
    NestPlacer(const SchedulePanel& panel, const Theme& theme, double em)
        : m_panel(panel), m_nest(panel.nest), m_lettering(theme, em), m_em(em), m_sheet{.em = em}
    {
    }

    NestSheet place(const QRectF& room)
    {
        const double width = room.width() / m_em;
        m_sheet.caption = {room.left(), room.top(), room.width(), textLine * m_em};
        const int lines = m_panel.isCompared ? (width < 34 ? 2 : 1) : 0;
        m_sheet.comparison = {room.left(), m_sheet.caption.bottom(), room.width(), lines * textLine * m_em};
        const double top = m_sheet.comparison.bottom() + 0.4 * m_em;
        double bottom = 0;
        if (width >= sideBySideFrom) {
            const double levels = std::min(0.52 * width, 40.0) * m_em;
            const double maps = std::min(room.width() - levels - 2 * m_em, 54 * m_em);
            bottom = std::max(placeLevels({room.left(), top, levels, 0}),
                              placeMaps({room.left() + levels + 2 * m_em, top, maps, 0}, 1));
        } else if (m_panel.isCompared) { // The levels tell why one schedule is better, so they come first.
            bottom = placeMaps(
                {room.left(), placeLevels({room.left(), top, room.width(), 0}) + 0.2 * m_em, room.width(), 0}, 0.6);
        } else {
            const double end = placeMaps({room.left(), top, room.width(), 0}, 0.6);
            bottom = placeLevels({room.left(), end + 0.6 * m_em, room.width(), 0});
        }
        m_sheet.height = bottom - room.top();
        return std::move(m_sheet);
    }

private:
    /// These return the foot of what they place.
    double placeMaps(const QRectF& room, double aspect)
    {
        const double gap = std::min(0.035 * room.width(), 1.4 * m_em);
        const double pitch =
            (room.width() + gap) / static_cast<double>(std::max<std::size_t>(m_nest.tensors.size(), 3));
        const double face = std::min(aspect * (pitch - gap), (aspect < 1 ? 6.5 : 15) * m_em);
        double bottom = room.top();
        for (std::size_t tensor = 0; tensor < m_nest.tensors.size(); ++tensor) {
            const QRectF title(room.left() + static_cast<double>(tensor) * pitch, room.top(), pitch - gap,
                               textLine * m_em);
            m_sheet.maps.push_back(mapOf(tensor, title, face));
            bottom = std::max(bottom, m_sheet.maps.back().rect.bottom());
        }
        return bottom;
    }

    [[nodiscard]] TensorMap mapOf(std::size_t tensor, const QRectF& title, double faceHeight) const
    {
        TensorMap map{tensor, title, title, m_panel.walk.tile(m_panel.walk.indicesAt(0), 0, tensor)};
        const QRectF face(title.left(), title.bottom() + 0.1 * m_em, title.width(), faceHeight);
        map.strips.push_back({.rect = face, .label = title.translated(0, face.bottom() - title.top())});
        const auto nameOf = [&](std::size_t axis) {
            return toQt(m_nest.tensors[tensor].axes[axis].name + " " + std::to_string(map.whole[axis].count));
        };
        double labels = 2.3 * m_em;
        for (std::size_t axis = 0; axis < map.whole.size(); ++axis) {
            TensorMap::Strip& front = map.strips.front();
            if (map.whole[axis].count == 1) {
                continue;
            }
            if (front.down) {
                const QRectF line = map.strips.back().label.translated(0, 0.95 * m_em);
                map.strips.push_back({.across = axis, .label = line, .text = nameOf(axis)});
                labels = std::max(labels, m_lettering.widthOf(nameOf(axis)) + 0.35 * m_em);
            } else {
                front.text += (front.across ? " × " : "") + nameOf(axis);
                (front.across ? front.down : front.across) = axis;
            }
        }
        labels = std::min(labels, 0.6 * title.width());
        for (std::size_t bar = 1; bar < map.strips.size(); ++bar) {
            TensorMap::Strip& strip = map.strips[bar];
            strip.rect = strip.label.adjusted(labels, 0.3 * m_em, 0, -0.3 * m_em);
            strip.label.setWidth(labels);
        }
        map.rect.setBottom(map.strips.back().label.bottom());
        return map;
    }

    double placeLevels(const QRectF& room)
    {
        for (const NestLevel& level : m_nest.levels) {
            m_names = std::max(m_names, level.capacity == 0 ? 0 : m_lettering.widthOf(toQt(level.name), true));
        }
        m_names = std::min(std::max(m_names, 5.5 * m_em), 0.42 * room.width()) + 2 * inset * m_em;
        const double loops = static_cast<double>(std::max<std::size_t>(m_panel.mostLoops, 3)) * chipPitch * m_em;
        m_isOneLine = m_names + loops + (2.5 + shareWidth + energyWidth + inset) * m_em <= room.width();
        m_gaugeWidth =
            std::clamp(room.width() - m_names - (m_isOneLine ? loops : 0) - (shareWidth + energyWidth + inset) * m_em,
                       m_em, (m_isOneLine ? 5 : 9) * m_em);
        double top = room.top();
        for (std::size_t level = 0; level < m_nest.levels.size(); ++level) {
            Card card{level};
            if (m_nest.levels[level].capacity != 0 || !m_panel.loopsOf(level, LoopWay::InTime).empty()) {
                top = placeCard(card, {room.left(), top, room.width(), 0}) + 0.25 * m_em;
            }
            top = placeMesh(card, {room.left(), top, room.width(), 0});
            m_sheet.cards.push_back(std::move(card));
        }
        m_sheet.foot = {room.left(), top, room.width(),
                        static_cast<double>(m_nest.otherEnergies.size() + 2) * textLine * m_em};
        return m_sheet.foot.bottom();
    }

    double placeCard(Card& card, const QRectF& room)
    {
        const QRectF line(room.left() + inset * m_em, room.top() + 0.1 * m_em, room.width() - 2 * inset * m_em,
                          (m_isOneLine ? laneHeight : textLine) * m_em);
        card.name = {line.topLeft(), QSizeF(m_names - 1.5 * inset * m_em, line.height())};
        card.energy = line.adjusted(line.width() - energyWidth * m_em, 0, 0, 0);
        card.share = {card.energy.left() - shareWidth * m_em, line.top(), shareWidth * m_em, line.height()};
        card.gauge = {card.share.left() - m_gaugeWidth, line.center().y() - 0.3 * m_em, m_gaugeWidth, 0.6 * m_em};
        const QRectF lane = m_isOneLine
                                ? QRectF(QPointF(room.left() + m_names, line.top()),
                                         QPointF(card.gauge.left() - 0.2 * m_em, line.bottom()))
                                : QRectF(line.left(), line.bottom() - 0.1 * m_em, line.width(), laneHeight * m_em);
        addLane({card.level, LoopWay::InTime, {}, lane});
        card.rect = {room.topLeft(), QPointF(room.right(), lane.bottom() + 0.1 * m_em)};
        return card.rect.bottom();
    }

    double placeMesh(Card& card, const QRectF& room)
    {
        // Timeloop lets a schedule spread further than the mesh does.
        const std::int64_t columns =
            std::max(m_nest.levels[card.level].columns, m_panel.spread(card.level, LoopWay::AlongX));
        const std::int64_t rows = std::max(m_nest.levels[card.level].rows, m_panel.spread(card.level, LoopWay::AlongY));
        if (columns * rows == 1) {
            return room.top();
        }
        const bool hasBoth = columns > 1 && rows > 1;
        const double height = (hasBoth ? 4.4 : (columns * rows > 64 ? 2.6 : laneHeight)) * m_em;
        const double left = m_isOneLine ? m_names - 1.1 * m_em : std::min(m_names, 0.3 * room.width());
        const double right = room.right() - inset * m_em;
        card.mesh =
            meshOf(columns, rows,
                   {room.left() + inset * m_em, room.top() + 0.1 * m_em, left - 2 * inset * m_em, height - 0.2 * m_em});
        const double counted = m_lettering.widthOf(toQt(readableNumber(static_cast<double>(columns * rows), 12))) * 2 +
                               m_lettering.widthOf(room.width() > 24 * m_em ? " of  units" : " of ") + 0.2 * m_em;
        card.mesh.caption = {right - counted, room.top(), counted, height};
        double top = room.top() + (height - (hasBoth ? 2 : 1) * laneHeight * m_em) / 2;
        for (const auto& [way, units] : {std::pair(LoopWay::AlongX, columns), {LoopWay::AlongY, rows}}) {
            if (units > 1) {
                const QRectF label(room.left() + left, top, 1.1 * m_em, laneHeight * m_em);
                addLane({card.level, way, label, {label.topRight(), QPointF(right - counted, label.bottom())}});
                top = label.bottom();
            }
        }
        return room.top() + height + 0.25 * m_em;
    }

    [[nodiscard]] Mesh meshOf(std::int64_t columns, std::int64_t rows, const QRectF& room) const
    {
        constexpr std::int64_t longestSide = 32;
        constexpr std::int64_t longestRow = 256;
        Mesh mesh{.count = columns * rows};
        const bool isLine = columns == 1 || rows == 1;
        const std::int64_t drawn = std::min(mesh.count, longestRow);
        std::int64_t across = isLine ? drawn : std::min(columns, longestSide);
        const auto downOf = [&] { return isLine ? ceilDiv(drawn, across) : std::min(rows, longestSide); };
        while (isLine && across > 1 &&
               room.width() / static_cast<double>(across) < room.height() / static_cast<double>(2 * downOf())) {
            across = ceilDiv(across, std::int64_t{2});
        }
        const std::int64_t down = downOf();
        const double side = std::min(
            {room.width() / static_cast<double>(across), room.height() / static_cast<double>(down), 0.95 * m_em});
        const double top = room.center().y() - side * static_cast<double>(down) / 2;
        for (std::int64_t cell = 0; cell < (isLine ? drawn : across * down); ++cell) {
            const std::lldiv_t at = std::lldiv(cell, across);
            const QRectF rect(room.left() + side * static_cast<double>(at.rem),
                              top + side * static_cast<double>(at.quot), side, side);
            const std::int64_t along = isLine ? cell * (mesh.count / drawn) + cell * (mesh.count % drawn) / drawn : 0;
            mesh.units.push_back(isLine ? Mesh::Unit{along % columns, along % rows, rect}
                                        : Mesh::Unit{at.rem * (columns / across) + at.rem * (columns % across) / across,
                                                     at.quot * (rows / down) + at.quot * (rows % down) / down, rect});
        }
        return mesh;
    }

    /// Chips lose their margins, and then their spaces, if the lane is short.
    void addLane(Lane lane)
    {
        for (const std::size_t loop : m_panel.loopsOf(lane.level, lane.way)) {
            lane.chips.push_back({{lane.level, loop}, toQt(loopName(m_panel, {lane.level, loop}))});
        }
        const auto count = static_cast<double>(lane.chips.size());
        const auto textWidth = [&] {
            return sumOf<double>(lane.chips, [&](const Chip& chip) { return m_lettering.widthOf(chip.text); });
        };
        if (textWidth() + 0.6 * m_em * count > lane.rect.width()) {
            std::ranges::for_each(lane.chips, [](Chip& chip) { chip.text.remove(' '); });
        }
        const double spare = std::min((lane.rect.width() - textWidth()) / std::max(count, 1.0), 1.1 * m_em);
        double left = lane.rect.left();
        for (Chip& chip : lane.chips) {
            const double pitch = spare > 0 ? m_lettering.widthOf(chip.text) + spare : lane.rect.width() / count;
            const double gap = std::max(0.22 * spare, 0.0);
            chip.rect = {left, lane.rect.top() + 0.14 * m_em, pitch - gap, lane.rect.height() - 0.28 * m_em};
            left += pitch;
        }
        m_sheet.lanes.push_back(std::move(lane));
    }

    const SchedulePanel& m_panel;
    const LoopNest& m_nest;
    machine::Lettering m_lettering;
    double m_em;
    NestSheet m_sheet;
    double m_names = 0; ///< the width of the levels' names, with their margins
    double m_gaugeWidth = 0;
    bool m_isOneLine = false;
};

} // namespace

QRectF TensorMap::placeOf(const std::vector<IndexRange>& tile, const Strip& strip, double least) const
{
    const auto along = [&](std::optional<std::size_t> axis, double start, double length) {
        if (!axis) {
            return std::pair(start, length);
        }
        const double scale = length / static_cast<double>(whole[*axis].count);
        const double exact = static_cast<double>(tile[*axis].count) * scale;
        const double size = std::min(std::max(exact, least), length);
        const double first = static_cast<double>(tile[*axis].first) * scale - (size - exact) / 2;
        return std::pair(start + std::max(std::min(first, length - size), 0.0), size);
    };
    const auto [left, width] = along(strip.across, strip.rect.left(), strip.rect.width());
    const auto [top, height] = along(strip.down, strip.rect.top(), strip.rect.height());
    return {left, top, width, height};
}

NestSheet nestSheetOf(const SchedulePanel& panel, const QRectF& room, const Theme& theme)
{
    constexpr int mostTries = 70;
    const double edge = 0.1 * theme.em(); // for outlines
    const QRectF inside = room.adjusted(edge, 0, -edge, 0);
    const double ems = room.width() / theme.em();
    double em = theme.em() * (theme.isPaper || ems < 24 ? 1 : std::clamp(ems / (sideBySideFrom + 6), 1.08, 1.5));
    NestSheet sheet = NestPlacer(panel, theme, em).place(inside);
    for (int tries = 0; tries < mostTries && room.height() > 0 && sheet.height > room.height() + edge; ++tries) {
        em *= 0.965;
        sheet = NestPlacer(panel, theme, em).place(inside);
    }
    return sheet;
}

} // namespace accelscope::schedule
