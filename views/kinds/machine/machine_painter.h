#pragma once

#include "views/kinds/machine/colours.h"
#include "views/kinds/machine/unit_grid.h"

namespace accelscope::machine {

/// Paints a picture in two layers, so that a playback repaints only the second.
class MachinePainter {
public:
    MachinePainter(QPainter& painter, const MachinePanel& panel, const Picture& picture, const Theme& theme,
                   bool isAtMoment);

    /// Paints what is the same at every moment.
    void paintStructure();
    /// Paints the units, the processors and the queue, at a moment or over the whole time.
    void paintState(const MachineState& state);

private:
    void paintFrame(const Shape& shape);
    void paintRoute(const Route& route);
    void paintEnlargement();
    void paintBox(const Shape& shape, const QColor& fill);
    void paintPlate(const Shape& shape, const QColor& fill);
    void paintWorker(const Shape& shape, const MachineState& state);
    void paintUnits(const Shape& shape, const MachineState& state);
    void paintMiniature(const QRectF& cell, int group, const std::vector<int>& parts, const MachineState& state,
                        bool isIdle);
    [[nodiscard]] QString useInWords(const Shape& shape, const MachineState& state, const UnitGrid& grid,
                                     int working) const;
    void paintQueue(const Shape& shape, const MachineState& state);
    void paintWaiting(const QRectF& room, const MachineState& state, const std::vector<const Wait*>& waiting);
    void fillCell(const QRectF& rect, const QColor& colour);

    [[nodiscard]] bool changesWithTime(const Shape& shape) const;
    [[nodiscard]] double valueOf(const Shape& shape) const;
    [[nodiscard]] QRectF lineIn(const Shape& shape, bool isAtTop) const;

    QPainter& m_painter;
    const MachinePanel& m_panel;
    const Picture& m_picture;
    const Theme& m_theme;
    double m_em;
    int m_outlined; ///< the limit is that of the whole time, so it is not marked at a moment
    Colours m_colours;
    Lettering m_lettering;
};

} // namespace accelscope::machine
