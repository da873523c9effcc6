#pragma once

#include "core/model/result.h"

namespace accelscope {

/// One line of CSV, with exact numbers. Text that a spreadsheet would take for a formula gets an apostrophe before it.
[[nodiscard]] std::string csvLine(const std::vector<Value>& cells);
[[nodiscard]] std::string toCsv(const Table& table);

/// A value as people read it: counts in full, and other numbers to four digits.
[[nodiscard]] std::string readableValue(const Value& value);

/// Lines up columns for a terminal: numbers to the right, and text to the left. Columns widen from call to call, so a
/// long table can be printed in parts.
class TextLayout {
public:
    [[nodiscard]] std::string format(const Table& table, bool withHeader = true);

private:
    std::vector<std::size_t> m_widths;
};

/// A tabular for the booktabs package, with all text escaped. `heading` spans all columns but the first, and each note
/// gets a line under the table.
[[nodiscard]] std::string toLatex(const Table& table, const std::string& heading = {},
                                  const std::vector<std::string>& notes = {});

} // namespace accelscope
