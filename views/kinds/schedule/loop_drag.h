#pragma once

#include "views/kinds/schedule/nest_sheet.h"

namespace accelscope::schedule {

/// What dropping a loop at a point would do.
struct LoopDrop {
    Chip chip;
    const LoopMove* move = nullptr; ///< null if it would stay where it is
    QRectF mark;                    ///< the gap that it would take, or the loop that it would join
    std::vector<QRectF> openLanes;  ///< all that would take some of it
    QString text;                   ///< the move and its effect, or why it is refused

    [[nodiscard]] bool isAllowed() const { return move != nullptr && move->effect.isAllowed(); }
};

[[nodiscard]] const Chip* chipAt(const NestSheet& sheet, QPointF at);

/// The largest factor that fits moves, or else with `takesLeast` the smallest.
[[nodiscard]] LoopDrop dropAt(const SchedulePanel& panel, const NestSheet& sheet, const Chip& chip, QPointF at,
                              bool takesLeast);

} // namespace accelscope::schedule
