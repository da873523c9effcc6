#pragma once

#include "core/model/machine_details.h"

namespace accelscope {

enum class UnitActivity {
    Idle,
    Waste,   ///< it is taken, but does nothing useful
    Holding, ///< it has its stationary value, and waits for the stream or for its turn to drain
    Working,
};

struct UnitState {
    UnitActivity activity = UnitActivity::Idle;
    int item = -1; ///< the request, kernel, micro-batch or fold; -1 for none
};

/// The cells of a systolic array in one cycle of a layer. It takes constant time for each cell, however many folds the
/// layer has. The model knows only the sum of a layer's stalls, so each fold is taken to wait for an equal part.
class Wavefront {
public:
    /// `cycle` counts from the layer's start, with its stalls.
    Wavefront(const Folds& folds, std::int64_t rows, std::int64_t columns, double cycle);

    [[nodiscard]] UnitState cell(std::int64_t row, std::int64_t column) const;
    /// The last fold to have started, from 0.
    [[nodiscard]] double fold() const { return m_fold; }
    [[nodiscard]] double foldCount() const { return m_foldsInProduct * static_cast<double>(m_folds.products); }
    [[nodiscard]] bool isStalled() const { return m_isStalled; }
    [[nodiscard]] bool isOver() const { return m_cycle >= computeCycles(); }
    [[nodiscard]] double computeCycles() const;
    /// What the array's first cell is at: "loading", "streaming" or "draining".
    [[nodiscard]] const char* phase() const;

private:
    [[nodiscard]] double periodOf(double length) const;
    [[nodiscard]] double lengthOf(double fold) const;
    /// These two leave out the stalls.
    [[nodiscard]] double startOf(double fold) const;
    [[nodiscard]] double foldAt(double cycle) const;
    [[nodiscard]] bool covers(double fold, std::int64_t row, std::int64_t column) const;

    // Counts are whole, and exact as far as a run's time in nanoseconds is.
    Folds m_folds;
    double m_rows;
    double m_columns;
    double m_fill; ///< the cycles that a fold takes beyond its stream
    double m_rowFolds;
    double m_tiles;
    double m_foldsInProduct;
    double m_lastLength;
    double m_lastPieceStart; ///< within a product
    double m_productCycles;
    double m_fold = 0;
    double m_cycle = 0; ///< without the stalls
    bool m_isStalled = false;
};

} // namespace accelscope
