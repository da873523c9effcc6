#pragma once

#include "core/compare/phrases.h"

namespace accelscope {

/// What the user typed to narrow a table: a condition over its fields, or else words that a row's text must hold.
class RowFilter {
public:
    RowFilter(const std::string& text, const std::vector<std::string>& fields);

    [[nodiscard]] bool keepsAll() const { return !m_condition && m_words.empty(); }
    [[nodiscard]] bool keeps(const Expression::Fields& fields, const std::function<std::string()>& text) const;
    /// Why text that looks like a condition is none. Then every row is kept.
    [[nodiscard]] const std::string& problem() const { return m_problem; }

private:
    std::optional<Expression> m_condition;
    std::vector<std::string> m_words;
    std::string m_problem;
};

/// The rows and columns of an experiment's main table, filtered and sorted. Making one takes time that grows with the
/// runs, and reading a cell does not. Threads may share a const one.
class RunSheet {
public:
    struct Options {
        Alternatives::Seeds seeds = Alternatives::Seeds::Joined;
        bool showsDifferences = false; ///< instead of ratios
        bool showsEverything = false;  ///< every parameter and metric, not just axes and headlines
        bool hidesEqual = false;       ///< columns that are the same in all runs
        std::string filter;
        std::string sortedBy; ///< a field; missing values go last in either order
        bool isDescending = false;
        bool sortsByChange = false;

        friend bool operator==(const Options&, const Options&) = default;
    };

    struct Column {
        std::string field;
        FieldInfo info;
        bool isMetric = false;
        std::vector<double> largest; ///< of a metric's sizes, for each workload
    };

    /// A warning or a reason, and how many runs have it.
    struct Note {
        std::string text;
        std::size_t runs = 0;
    };

    RunSheet(std::shared_ptr<const Comparison> comparison, Options options);

    /// Whether these options only ask for another order of its rows, which takes less time than a new sheet.
    [[nodiscard]] bool canReorder(Options options) const;
    void reorder(Options options);

    [[nodiscard]] const Comparison& comparison() const { return *m_comparison; }
    [[nodiscard]] const Options& options() const { return m_options; }
    [[nodiscard]] const Alternatives& alternatives() const { return m_alternatives; }
    [[nodiscard]] const std::vector<Column>& columns() const { return m_columns; }
    /// The alternative in each row.
    [[nodiscard]] const std::vector<std::size_t>& rows() const { return m_rows; }
    [[nodiscard]] std::size_t mostSeeds() const { return m_mostSeeds; }
    [[nodiscard]] const std::string& filterProblem() const { return m_filterProblem; }
    /// The commonest few, of all runs.
    [[nodiscard]] const std::vector<Note>& notes() const { return m_notes; }

    /// The mean over the seeds, or their common value if that is no number.
    [[nodiscard]] Value valueOf(std::size_t alternative, const std::string& field) const;
    /// Empty for a baseline, and for an alternative without one.
    [[nodiscard]] Change changeOf(std::size_t alternative, const Column& column) const;
    /// A metric's size, over the largest that the same workload has.
    [[nodiscard]] double shareOf(std::size_t alternative, const Column& column) const;
    /// Its runs' reasons and warnings, each once.
    [[nodiscard]] std::vector<std::string> notesOf(std::size_t alternative) const;

private:
    void addColumn(const std::string& field, bool isMetric);
    void gatherNotes();
    void filterRows();
    void sortRows();

    std::shared_ptr<const Comparison> m_comparison;
    Options m_options;
    Alternatives m_alternatives;
    std::vector<Column> m_columns;
    std::vector<std::size_t> m_rows;
    std::vector<std::size_t> m_workloads; ///< a number for each run
    std::vector<Note> m_notes;
    std::size_t m_mostSeeds = 1;
    std::string m_filterProblem;
};

/// Why the run is infeasible or partial, and its warnings.
[[nodiscard]] std::vector<std::string> notesOfRun(const Run& run);

} // namespace accelscope
