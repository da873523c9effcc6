#include "views/kinds/machine/unit_grid.h"

#include "core/base/checked.h"

namespace accelscope::machine {
namespace {

constexpr std::int64_t mostAlongSide = 32;

} // namespace

UnitGrid::UnitGrid(const MachinePanel& panel, const Shape& shape, double em, bool snapsToPixels)
{
    const MachineBlock& block = panel.block(shape.block);
    const bool isReplicas = shape.form == Form::Replicas;
    for (const int member : shape.members) {
        m_rows *= panel.block(member).rows;
        m_columns *= panel.block(member).columns;
    }
    if (isReplicas || block.hasSlots()) {
        m_rows = isReplicas ? std::max<std::int64_t>(m_rows * m_columns - 1, 1) : block.tracks->count;
        m_columns = 1;
    }
    const double text = (Lettering::lineEms + 0.45) * em;
    const QRectF room = isReplicas ? shape.rect.adjusted(0, 0, 0, -text + 0.2 * em)
                                   : shape.rect.adjusted(0.3 * em, text, -0.3 * em, -text);
    const double aspect = isReplicas ? static_cast<double>(panel.childrenOf(shape.block).size()) : 1;
    const bool isFolded = (m_rows == 1 || m_columns == 1) && (!shape.isArray || block.count() == 1);
    if (isFolded) {
        fold(room.size(), aspect);
    } else {
        m_step = std::max(ceilDiv(std::max(m_rows, m_columns), mostAlongSide), std::int64_t{1});
        m_drawn = {static_cast<int>(ceilDiv(m_columns, m_step)), static_cast<int>(ceilDiv(m_rows, m_step))};
    }

    QSizeF pitch(room.width() / m_drawn.width(), room.height() / m_drawn.height());
    pitch = isReplicas ? pitch.boundedTo({pitch.width(), 1.3 * em})
                       : pitch.boundedTo(pitch.transposed() * (shape.isArray ? 1.5 : 1.25));
    pitch = isReplicas ? pitch : pitch.boundedTo({4.5 * em, 4.5 * em});
    double space = std::min(0.16 * std::min(pitch.width(), pitch.height()), 0.3 * em);
    QPointF origin =
        room.center() - QPointF(pitch.width() * m_drawn.width() - space, pitch.height() * m_drawn.height() - space) / 2;
    if (snapsToPixels && std::min(pitch.width(), pitch.height()) >= 3) {
        pitch = {std::floor(pitch.width()), std::floor(pitch.height())};
        space = std::max(std::round(space), 1.0);
        origin = (room.center() -
                  QPointF(pitch.width() * m_drawn.width() - space, pitch.height() * m_drawn.height() - space) / 2)
                     .toPoint();
    }
    const std::int64_t count =
        isFolded ? ceilDiv(m_rows * m_columns, m_step) : std::int64_t{m_drawn.width()} * m_drawn.height();
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t row = index / m_drawn.width();
        const std::int64_t column = index % m_drawn.width();
        const double rank = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
        const QPointF corner(static_cast<double>(column) * pitch.width(), static_cast<double>(row) * pitch.height());
        m_cells.push_back({{origin + corner, pitch - QSizeF(space, space)},
                           isFolded ? UnitPlace{index * m_step / m_columns, index * m_step % m_columns, rank}
                                    : UnitPlace{row * m_step, column * m_step, rank}});
    }
}

/// The cells are as large as they can be, and full rows are preferred.
void UnitGrid::fold(QSizeF room, double aspect)
{
    m_step = ceilDiv(m_rows * m_columns, mostAlongSide * mostAlongSide);
    const auto count = static_cast<int>(ceilDiv(m_rows * m_columns, m_step));
    double best = -1;
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = (count + columns - 1) / columns;
        const double side =
            std::min(room.width() / columns / aspect, room.height() / rows) * (count % columns == 0 ? 1.45 : 1);
        if (side > best || columns == 1) {
            best = side;
            m_drawn = {columns, rows};
        }
    }
}

} // namespace accelscope::machine
