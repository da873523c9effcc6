#include "views/kinds/schedule/loop_drag.h"

#include "core/compare/phrases.h"
#include "core/plot/schedule/nest_words.h"
#include "views/text.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace accelscope::schedule {
namespace {

bool leadsTo(const LoopMove& move, const Lane& lane)
{
    return std::cmp_equal(move.level, lane.level) && move.way == lane.way;
}

/// A lane takes drops from the whole width of the levels.
const Lane* laneNear(const NestSheet& sheet, QPointF at)
{
    const auto distance = [&](const Lane& lane) { return std::abs(lane.rect.center().y() - at.y()); };
    const auto nearest = std::ranges::min_element(sheet.lanes, {}, distance);
    const bool isNear = nearest != sheet.lanes.end() && distance(*nearest) < 2 * sheet.em &&
                        at.x() >= sheet.foot.left() && at.x() <= sheet.foot.right();
    return isNear ? &*nearest : nullptr;
}

QRectF markOf(const SchedulePanel& panel, const Lane& lane, const std::vector<Chip>& others, const LoopDrop& drop,
              double em)
{
    const auto place = static_cast<std::size_t>(drop.move->place);
    if (place < others.size() && panel.loop(others[place].place).dimension == panel.loop(drop.chip.place).dimension) {
        return others[place].rect;
    }
    double x = others.empty() ? lane.rect.left() + 0.1 * em : others.back().rect.right() + 0.12 * em;
    x = place < others.size() ? others[place].rect.left() - 0.12 * em : x;
    return {x - 0.04 * em, lane.rect.top(), 0.08 * em, lane.rect.height()};
}

} // namespace

const Chip* chipAt(const NestSheet& sheet, QPointF at)
{
    for (const Lane& lane : sheet.lanes) {
        for (const Chip& chip : lane.chips) {
            if (chip.rect.contains(at)) {
                return &chip;
            }
        }
    }
    return nullptr;
}

LoopDrop dropAt(const SchedulePanel& panel, const NestSheet& sheet, const Chip& chip, QPointF at, bool takesLeast)
{
    const std::vector<LoopMove>& moves = panel.loop(chip.place).moves;
    LoopDrop drop{chip};
    for (const Lane& lane : sheet.lanes) {
        if (std::ranges::any_of(moves,
                                [&](const LoopMove& move) { return leadsTo(move, lane) && move.effect.isAllowed(); })) {
            drop.openLanes.push_back(lane.rect);
        }
    }
    const Lane* lane = laneNear(sheet, at);
    if (lane == nullptr) {
        return drop;
    }
    std::vector<Chip> others = lane->chips;
    std::erase_if(others, [&](const Chip& other) { return other.place == chip.place; });
    const auto placeOf = [&](double x) {
        return std::ranges::count_if(others, [&](const Chip& other) { return other.rect.center().x() < x; });
    };
    if (others.size() < lane->chips.size() && placeOf(at.x()) == placeOf(chip.rect.center().x())) {
        return drop;
    }
    const auto rankOf = [&](const LoopMove& move) {
        return std::tuple(leadsTo(move, *lane), move.effect.isAllowed(), takesLeast ? -move.factor : move.factor,
                          -std::abs(move.place - placeOf(at.x())));
    };
    if (const auto best = std::ranges::max_element(moves, {}, rankOf); best != moves.end() && leadsTo(*best, *lane)) {
        drop.move = &*best;
        const std::string effect = capitalised(effectInWords(panel.nest, best->effect));
        drop.text = toQt(drop.isAllowed() ? moveInWords(panel, chip.place, *best) + "\n" + effect : effect);
        drop.mark = drop.isAllowed() ? markOf(panel, *lane, others, drop, sheet.em) : QRectF();
    }
    return drop;
}

} // namespace accelscope::schedule
