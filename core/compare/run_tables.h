#pragma once

#include "core/compare/field_reader.h"

#include <map>

// Tables that set runs beside one another, for the terminal, the window and LaTeX alike.
namespace accelscope {

enum class Headings { Names, Labels };

/// One row a run: its axes, then each metric with its ratio to the baseline, if there is one.
[[nodiscard]] Table summaryTable(const Comparison& comparison, const std::vector<std::string>& metrics,
                                 Headings headings);

/// The columns run, kind, name, a, b and ratio: one row for each parameter or metric that differs between two runs that
/// match on their axes, and one for each run that has no match. If it is numbered, run_number_a and run_number_b
/// follow.
[[nodiscard]] Table differences(const Comparison& a, const Comparison& b, bool isNumbered = false);

/// Lines one column of a table up across runs, by the table's key columns. It keeps only that column of each run.
class LineUp {
public:
    LineUp(const TableDeclaration& declared, std::string column);

    void add(std::string label, const Table& table);
    /// With two runs or more, the table ends with the last run's difference from the first and that difference's share
    /// of all, and rows are sorted by that share.
    [[nodiscard]] Table finish() &&;

private:
    std::string m_name;
    std::string m_column;
    std::size_t m_keyCount;
    std::vector<std::string> m_headings;
    std::vector<std::vector<Value>> m_rows;
    std::map<std::pair<std::vector<Value>, std::size_t>, std::size_t> m_rowOf;
};

/// The rows of several runs' tables under one another, with the run's label first if there is more than one. Given a
/// number for each run, it ends with the column run_number.
[[nodiscard]] Table stacked(const TableDeclaration& declared,
                            const std::vector<std::pair<std::string, const Table*>>& runs,
                            const std::vector<std::size_t>* numbers = nullptr);

/// One row for each metric of a run, with its unit and label.
[[nodiscard]] Table metricsOfRun(const Comparison& comparison, std::size_t run);

/// The columns of a full CSV, starting with "run". They depend only on the study, unless runs were imported.
[[nodiscard]] std::vector<std::string> everyColumn(const Comparison& comparison);

/// A run's cells under any of those columns.
class RowReader {
public:
    RowReader(const Comparison& comparison, const std::vector<std::string>& columns);

    [[nodiscard]] std::vector<Value> operator()(std::size_t run);

private:
    const Comparison* m_comparison;
    std::vector<FieldReader> m_fields;
};

} // namespace accelscope
