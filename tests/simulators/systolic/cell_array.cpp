#include "tests/simulators/systolic/cell_array.h"

namespace accelscope::testing {
namespace {

/// Zero outside the tile.
std::int64_t at(const Matrix& matrix, std::size_t row, std::size_t column)
{
    return row < matrix.size() && column < matrix[row].size() ? matrix[row][column] : 0;
}

void store(Matrix& matrix, std::size_t row, std::size_t column, std::int64_t value)
{
    if (row < matrix.size() && column < matrix[row].size()) {
        matrix[row][column] = value;
    }
}

} // namespace

CellArray::CellArray(systolic::ArrayShape shape, bool holdsOutputs, bool overlapsLoading)
    : m_rows(static_cast<std::size_t>(shape.rows)), m_columns(static_cast<std::size_t>(shape.columns)),
      m_holdsOutputs(holdsOutputs), m_overlapsLoading(overlapsLoading && !holdsOutputs),
      m_cells(m_rows, std::vector<Cell>(m_columns)), m_skew(m_rows + m_columns)
{
}

void CellArray::enqueue(TileData& tile)
{
    m_waiting.push_back(&tile);
    ++m_unfinished;
}

void CellArray::control()
{
    const auto admit = [this] {
        if (m_loading.tile == nullptr && !m_waiting.empty() && (m_overlapsLoading || m_inFlight == 0)) {
            m_loading = {m_waiting.front(), m_holdsOutputs ? m_rows : 0};
            m_waiting.pop_front();
            ++m_inFlight;
        }
    };
    admit();
    if (m_streaming.tile == nullptr && m_loading.tile != nullptr && m_loading.step == m_rows) {
        m_streaming = {m_loading.tile};
        m_loading = {};
        admit();
    }
    m_skew.pop_back();
    m_skew.push_front(m_streaming);
    if (m_streaming.tile != nullptr && ++m_streaming.step == m_streaming.tile->left.size()) {
        m_streaming = {};
    }
}

CellArray::Token CellArray::streamed(std::size_t delay, const Matrix TileData::* operand) const
{
    Token token = m_skew[delay];
    token.value = token.tile != nullptr ? at(token.tile->*operand, token.step, delay) : 0;
    return token;
}

void CellArray::tick()
{
    m_hasDrained = m_draining.tile != nullptr;
    if (m_hasDrained) {
        drainOneRow();
        return;
    }
    control();
    const bool isLoading = m_loading.tile != nullptr && m_loading.step < m_rows;
    // From the far corner back, so that each cell reads what its neighbours held in the cycle before.
    for (std::size_t row = m_rows; row-- > 0;) {
        for (std::size_t column = m_columns; column-- > 0;) {
            Cell& cell = m_cells[row][column];
            const Token entering = isLoading && m_loading.step == row ? m_loading : Token();
            cell.load = column > 0 ? m_cells[row][column - 1].load : entering;
            cell.horizontal = column > 0 ? m_cells[row][column - 1].horizontal : streamed(row, &TileData::left);
            cell.vertical = row > 0 ? m_cells[row - 1][column].vertical : streamed(column, &TileData::top);
            m_holdsOutputs ? accumulate(row, column) : multiplyHeld(row, column);
        }
    }
    m_loading.step += isLoading ? 1 : 0;
}

const TileData* CellArray::multiplying(std::size_t row, std::size_t column) const
{
    const TileData* tile = m_hasDrained ? nullptr : m_cells[row][column].horizontal.tile;
    const bool isUsed = tile != nullptr && row < tile->left[0].size() &&
                        column < (m_holdsOutputs ? tile->top : tile->stationary)[0].size();
    return isUsed ? tile : nullptr;
}

void CellArray::multiplyHeld(std::size_t row, std::size_t column)
{
    Cell& cell = m_cells[row][column];
    const Token& input = cell.horizontal;
    if (input.tile != nullptr) {
        cell.held = input.step == 0 ? cell.shadow : cell.held;
        cell.vertical.value += cell.held * input.value;
    }
    if (input.tile != nullptr && row + 1 == m_rows) {
        store(input.tile->result, input.step, column, cell.vertical.value);
        if (column + 1 == m_columns && input.step + 1 == input.tile->left.size()) {
            --m_inFlight;
            --m_unfinished;
        }
    }
    if (cell.load.tile != nullptr) {
        cell.shadow = at(cell.load.tile->stationary, row, column);
    }
}

void CellArray::accumulate(std::size_t row, std::size_t column)
{
    Cell& cell = m_cells[row][column];
    const Token& input = cell.horizontal;
    cell.held += input.value * cell.vertical.value;
    if (input.tile != nullptr && row + 1 == m_rows && column + 1 == m_columns &&
        input.step + 1 == input.tile->left.size()) {
        m_draining = {input.tile, m_rows};
    }
}

void CellArray::drainOneRow()
{
    --m_draining.step;
    for (std::size_t column = 0; column < m_columns; ++column) {
        store(m_draining.tile->result, m_draining.step, column, m_cells[m_rows - 1][column].held);
        for (std::size_t row = m_rows; row-- > 0;) {
            m_cells[row][column].held = row > 0 ? m_cells[row - 1][column].held : 0;
        }
    }
    if (m_draining.step == 0) {
        m_draining = {};
        --m_inFlight;
        --m_unfinished;
    }
}

} // namespace accelscope::testing
