#pragma once

#include "core/plot/machine/machine_state.h"
#include "views/kinds/machine/picture.h"

namespace accelscope::machine {

/// The cells of a grid of units. One long row is folded, and of very many units an even sample is drawn.
class UnitGrid {
public:
    struct Cell {
        QRectF rect;
        UnitPlace place;
    };

    /// For a shape of the form Units or Replicas, in pixels.
    UnitGrid(const MachinePanel& panel, const Shape& shape, double em, bool snapsToPixels);

    [[nodiscard]] const std::vector<Cell>& cells() const { return m_cells; }
    /// The last cell of the first row.
    [[nodiscard]] const Cell& corner() const { return m_cells[static_cast<std::size_t>(m_drawn.width() - 1)]; }
    [[nodiscard]] bool isSample() const { return m_step > 1; }

private:
    void fold(QSizeF room, double aspect);

    std::int64_t m_rows = 1;
    std::int64_t m_columns = 1;
    std::int64_t m_step = 1;
    QSize m_drawn;
    std::vector<Cell> m_cells;
};

} // namespace accelscope::machine
