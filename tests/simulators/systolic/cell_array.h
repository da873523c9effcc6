#pragma once

#include "simulators/shared/array/array_timing.h"

#include <deque>
#include <optional>
#include <vector>

namespace accelscope::testing {

using Matrix = std::vector<std::vector<std::int64_t>>;

/// One tile's operands, each as large as the part of the array in use.
struct TileData {
    Matrix left;       ///< by time-step and row
    Matrix top;        ///< by time-step and column; only for an output-stationary array
    Matrix stationary; ///< by row and column; only for the others
    Matrix result;     ///< by row and column if outputs are stationary, otherwise by time-step and column
};

/// A systolic array made of registers. Each value moves one cell a cycle, also through cells that a tile leaves unused,
/// so the time that a tile takes follows from the movement and from no formula.
class CellArray {
public:
    CellArray(systolic::ArrayShape shape, bool holdsOutputs, bool overlapsLoading);

    /// Tiles run in the order given. Each must live until the array is idle.
    void enqueue(TileData& tile);
    [[nodiscard]] bool isBusy() const { return m_unfinished > 0; }
    void tick();
    /// The tile for which a cell multiplied in the last cycle, or null. A cell that the tile leaves unused has none.
    [[nodiscard]] const TileData* multiplying(std::size_t row, std::size_t column) const;

private:
    /// Names the operand that it carries along a row or down a column.
    struct Token {
        TileData* tile = nullptr;
        std::size_t step = 0;
        std::int64_t value = 0;
    };
    struct Cell {
        Token horizontal;
        Token vertical;
        Token load; ///< brings the next tile's stationary value
        std::int64_t held = 0;
        std::int64_t shadow = 0;
    };

    void control();
    void multiplyHeld(std::size_t row, std::size_t column);
    void accumulate(std::size_t row, std::size_t column);
    void drainOneRow();
    [[nodiscard]] Token streamed(std::size_t delay, const Matrix TileData::* operand) const;

    std::size_t m_rows;
    std::size_t m_columns;
    bool m_holdsOutputs;
    bool m_overlapsLoading;
    std::vector<std::vector<Cell>> m_cells;
    std::deque<TileData*> m_waiting;
    std::deque<Token> m_skew; ///< what was issued 0, 1, 2, ... cycles ago
    Token m_loading;          ///< its step is the next row to load
    Token m_streaming;
    Token m_draining;
    bool m_hasDrained = false; ///< in the last cycle
    int m_inFlight = 0;
    int m_unfinished = 0;
};

} // namespace accelscope::testing
