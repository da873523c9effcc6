#include "core/plot/machine/wavefront.h"

#include <algorithm>
#include <cmath>

namespace accelscope {

Wavefront::Wavefront(const Folds& folds, std::int64_t rows, std::int64_t columns, double cycle)
    : m_folds(folds), m_rows(static_cast<double>(rows)), m_columns(static_cast<double>(columns)),
      m_fill(static_cast<double>(folds.loadCycles) + static_cast<double>(folds.drainCycles) + m_rows + m_columns - 2),
      m_rowFolds(std::ceil(static_cast<double>(folds.alongRows) / m_rows)),
      m_tiles(m_rowFolds * std::ceil(static_cast<double>(folds.alongColumns) / m_columns))
{
    const auto length = static_cast<double>(folds.pieceLength);
    const double wholePieces = std::ceil(static_cast<double>(folds.stream) / length) - 1;
    m_foldsInProduct = m_tiles * (wholePieces + 1);
    m_lastLength = static_cast<double>(folds.stream) - wholePieces * length;
    m_lastPieceStart = wholePieces * m_tiles * periodOf(length);
    m_productCycles = m_lastPieceStart + m_tiles * periodOf(m_lastLength) +
                      (folds.drainsEachProduct ? m_lastLength + m_fill - periodOf(m_lastLength) : 0);

    const auto stallsOf = [&](double count) {
        return std::floor(static_cast<double>(folds.stallCycles) * count / foldCount());
    };
    cycle = std::floor(cycle);
    for (int power = std::ilogb(foldCount()); power >= 0; --power) {
        if (const double later = m_fold + std::ldexp(1.0, power);
            later < foldCount() && startOf(later) + stallsOf(later) <= cycle) {
            m_fold = later;
        }
    }
    m_cycle = cycle - stallsOf(m_fold + 1);
    m_isStalled = m_cycle < startOf(m_fold);
    m_cycle = std::max(m_cycle, startOf(m_fold) - 1);
}

double Wavefront::periodOf(double length) const
{
    return m_folds.overlapsLoading ? std::max(length, m_rows) : length + m_fill;
}

double Wavefront::lengthOf(double fold) const
{
    const bool isLast = std::fmod(fold, m_foldsInProduct) >= m_foldsInProduct - m_tiles;
    return isLast ? m_lastLength : static_cast<double>(m_folds.pieceLength);
}

double Wavefront::startOf(double fold) const
{
    const double within = std::fmod(fold, m_foldsInProduct);
    const double early = std::min(within, m_foldsInProduct - m_tiles);
    return std::floor(fold / m_foldsInProduct) * m_productCycles +
           early * periodOf(static_cast<double>(m_folds.pieceLength)) + (within - early) * periodOf(m_lastLength);
}

double Wavefront::foldAt(double cycle) const
{
    const double product = std::floor(cycle / m_productCycles);
    const double within = cycle - product * m_productCycles;
    const double fold =
        within < m_lastPieceStart
            ? std::floor(within / periodOf(static_cast<double>(m_folds.pieceLength)))
            : m_foldsInProduct - m_tiles + std::floor((within - m_lastPieceStart) / periodOf(m_lastLength));
    return std::min(product * m_foldsInProduct + std::min(fold, m_foldsInProduct - 1), foldCount() - 1);
}

double Wavefront::computeCycles() const
{
    return startOf(foldCount() - 1) + m_lastLength + m_fill;
}

bool Wavefront::covers(double fold, std::int64_t row, std::int64_t column) const
{
    const double tile = std::fmod(fold, m_tiles);
    return std::fmod(tile, m_rowFolds) * m_rows + static_cast<double>(row) < static_cast<double>(m_folds.alongRows) &&
           std::floor(tile / m_rowFolds) * m_columns + static_cast<double>(column) <
               static_cast<double>(m_folds.alongColumns);
}

UnitState Wavefront::cell(std::int64_t row, std::int64_t column) const
{
    const auto stateOf = [&](UnitActivity activity, double fold) {
        return covers(fold, row, column) ? UnitState{activity, static_cast<int>(std::fmod(fold, 1e9))} : UnitState();
    };
    // All that reaches the first cell reaches this one later, by their distance.
    const double seen = m_cycle - static_cast<double>(row + column);
    const auto load = static_cast<double>(m_folds.loadCycles);
    if (seen >= load) {
        if (const double fold = foldAt(seen - load); seen - load < startOf(fold) + lengthOf(fold)) {
            return stateOf(m_isStalled ? UnitActivity::Holding : UnitActivity::Working, fold);
        }
    }
    if (seen < 0) {
        return {};
    }
    const double fold = foldAt(seen);
    // Outputs leave by the last row, so the first row is the first to be empty.
    const double emptied = startOf(fold) + lengthOf(fold) + m_rows + m_columns - 2 + static_cast<double>(row);
    const bool holds = load > 0 ? seen < startOf(fold) + load : m_cycle < emptied && m_folds.drainCycles > 0;
    return holds ? stateOf(UnitActivity::Holding, fold) : UnitState();
}

const char* Wavefront::phase() const
{
    const auto load = static_cast<double>(m_folds.loadCycles);
    if (m_cycle >= load) {
        if (const double fold = foldAt(m_cycle - load); m_cycle - load < startOf(fold) + lengthOf(fold)) {
            return "streaming";
        }
    }
    return m_cycle < startOf(m_fold) + load ? "loading" : "draining";
}

} // namespace accelscope
