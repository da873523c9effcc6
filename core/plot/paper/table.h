#pragma once

#include "core/plot/plot.h"

namespace accelscope {

struct TableColumn {
    std::string heading; ///< spans the neighbours that have the same; may be empty
    std::string label;
    std::string unit;
    bool isNumeric = false;   ///< it is set to the right
    std::size_t decimals = 0; ///< the most that a cell has

    /// Gives the label over the unit, in lines of about the same length.
    [[nodiscard]] std::vector<std::string> lines() const;
    [[nodiscard]] std::string title() const;
};

struct TableCell {
    std::string text;
    double number = noNumber; ///< exact, in the column's unit
    bool isBest = false;

    /// Gives what would have to follow the text for its decimal point to line up with the others.
    [[nodiscard]] std::string padding(const TableColumn& column) const;
};

struct TableRow {
    std::string group;
    std::vector<TableCell> cells; ///< one for each column
    std::size_t run = noRun;      ///< set if all its numbers are of one run
    bool isMean = false;
};

struct TablePanel {
    std::string groupLabel;      ///< empty unless the rows are in groups
    std::size_t nameColumns = 0; ///< the first columns, which name the rows
    std::vector<TableColumn> columns;
    std::vector<TableRow> rows;

    [[nodiscard]] bool startsGroup(std::size_t row) const
    {
        return !groupLabel.empty() && (row == 0 || rows[row].group != rows[row - 1].group);
    }
    /// Gives how many columns share this one's heading, from it on. It is 0 unless the heading starts here.
    [[nodiscard]] std::size_t headingSpan(std::size_t column) const;
};

} // namespace accelscope
