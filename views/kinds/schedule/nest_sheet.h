#pragma once

#include "core/plot/schedule/schedule_panel.h"
#include "views/plot/theme.h"

#include <QRectF>

// Where the parts of a schedule's picture lie. It depends on the loops only through what all panels share, so the
// levels of runs on one machine line up, even in separate figures.
namespace accelscope::schedule {

struct Chip {
    LoopPlace place;
    QString text;
    QRectF rect;
};

/// A level's loops of one way, from the outermost on the left.
struct Lane {
    std::size_t level = 0;
    LoopWay way = LoopWay::InTime;
    QRectF label; ///< empty for the loops in time
    QRectF rect;
    std::vector<Chip> chips;
};

/// The units that one instance of a level is wired to. A long row is folded, and a large mesh is sampled.
struct Mesh {
    struct Unit {
        std::int64_t column = 0;
        std::int64_t row = 0;
        QRectF rect;
    };

    std::vector<Unit> units;
    std::int64_t count = 0;
    QRectF caption;
};

struct Card {
    std::size_t level = 0;
    QRectF rect; ///< empty for a level that only fans out
    QRectF name;
    QRectF gauge;
    QRectF share;
    QRectF energy;
    Mesh mesh;
};

/// A tensor is a face of two axes, with a bar for each further one.
struct TensorMap {
    struct Strip {
        std::optional<std::size_t> across; ///< an axis
        std::optional<std::size_t> down;
        QRectF rect;
        QRectF label;
        QString text;
    };

    std::size_t tensor = 0;
    QRectF rect;
    QRectF title;
    std::vector<IndexRange> whole;
    std::vector<Strip> strips; ///< the face is first

    /// Gives a tile's place in a strip, where it is at least `least` wide and high.
    [[nodiscard]] QRectF placeOf(const std::vector<IndexRange>& tile, const Strip& strip, double least) const;
};

struct NestSheet {
    double em = 1;
    double height = 0;
    QRectF caption;
    QRectF comparison;
    std::vector<TensorMap> maps;
    std::vector<Card> cards;
    std::vector<Lane> lanes;
    QRectF foot; ///< a line for the units that do the arithmetic, one for each other energy, and one for the remark
};

/// With a room of height 0, it takes the height that suits it. Otherwise it shrinks to fit.
[[nodiscard]] NestSheet nestSheetOf(const SchedulePanel& panel, const QRectF& room, const Theme& theme);

} // namespace accelscope::schedule
