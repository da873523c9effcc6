#pragma once

#include "core/compare/alternatives.h"
#include "core/compare/answer/answer.h"
#include "core/study/question.h"

namespace accelscope::answering {

using Names = std::vector<std::string>;

/// A run, or one row of its table.
struct Sample {
    std::size_t run = 0;
    const Table* table = nullptr;
    std::size_t row = 0;
};

/// The samples of one alternative, one for each seed.
using Finding = std::vector<Sample>;
using Findings = std::vector<const Finding*>;

/// Throws InputError if the question names a field, table or case that does not exist.
void checkQuestion(const Comparison& comparison, const Question& question);

/// The headline metrics that can be ranked. Beside a latency that leaves out cycles, by which a slower clock would win.
[[nodiscard]] Names rankedHeadlines(const Comparison& comparison);

/// A condition such as `area_mm2<=20` in words: "area at most 20 mm²". With `boundOnly`, "20 mm²".
[[nodiscard]] std::string spokenLimit(const Comparison& comparison, const Question& question, bool boundOnly = false);

/// The findings that a question is about, and the words for them.
class Evidence {
public:
    /// The question must have passed checkQuestion. Both arguments must outlive it, and the caller may go on filling in
    /// the question's form, metrics and axes.
    Evidence(const Comparison& comparison, const Question& question, const TableSource& tables);
    Evidence(const Evidence&) = delete;
    Evidence& operator=(const Evidence&) = delete;

    [[nodiscard]] const Comparison& comparison() const { return m_comparison; }
    [[nodiscard]] const Question& question() const { return m_question; }
    [[nodiscard]] const std::string& metric() const { return m_question.metrics.front(); }
    [[nodiscard]] FieldInfo info(const std::string& field) const { return m_comparison.info(field, m_question.table); }
    [[nodiscard]] bool isHigherBetter() const;

    /// Those of the question's case that pass its filter, and in which the field is a number.
    [[nodiscard]] Findings having(const std::string& field) const;
    [[nodiscard]] const std::vector<std::size_t>& infeasibleRuns() const { return m_infeasible; }
    /// The axes and the table's key columns on which these differ, less those given.
    [[nodiscard]] Names varying(const Findings& findings, const Names& less = {}) const;
    /// In the order in which the groups first appear.
    [[nodiscard]] std::vector<Findings> groupedBy(const Findings& findings, const Names& fields) const;

    [[nodiscard]] Value valueOf(const Sample& sample, const std::string& field) const;
    /// If the question is relative, its metrics are over the baseline's.
    [[nodiscard]] Estimate estimate(const Finding& finding, const std::string& field) const;
    [[nodiscard]] Estimate ofBaseline(const Finding& finding, const std::string& field) const;
    [[nodiscard]] std::optional<std::size_t> baselineOf(std::size_t run) const;
    [[nodiscard]] const std::string& baselineLabel() const { return m_baselineLabel; }
    [[nodiscard]] bool isWithinLimit(const Finding& finding) const;

    /// A field's mean over the seeds, or its range over several findings.
    [[nodiscard]] std::string spoken(const Findings& findings, const std::string& field, bool asRatio = false) const;
    /// Its values of these fields, as in "E-BATCH with lanes 64".
    [[nodiscard]] std::string described(const Finding& finding, const Names& fields) const;
    /// By the question's `name`, or else by what is compared.
    [[nodiscard]] std::string nameOf(const Finding& finding) const;
    /// "3 workloads", for how many values the field has in these.
    [[nodiscard]] std::string countOf(const Findings& findings, const std::string& field) const;
    /// One of the question's texts, with its fields filled in.
    [[nodiscard]] std::string filled(const std::string& text, const Findings& findings) const;

private:
    void chooseBaselines();
    void addRows(std::span<const std::size_t> runs, const TableSource& tables);
    /// As the study's figures of the same table call it.
    [[nodiscard]] std::string renamed(const std::string& word) const;
    [[nodiscard]] bool passes(const Sample& sample) const;
    [[nodiscard]] bool isRelative(const std::string& field) const;

    const Comparison& m_comparison;
    const Question& m_question;
    std::string m_seedAxis;
    Names m_axes;
    Names m_keyColumns;
    std::optional<Expression> m_filter;
    std::optional<Expression> m_limit;
    std::vector<std::optional<std::size_t>> m_baselines; ///< empty for the comparison's own
    std::string m_baselineLabel;
    std::vector<std::shared_ptr<const Result>> m_results;
    std::vector<Finding> m_findings;
    std::vector<std::size_t> m_infeasible;
};

} // namespace accelscope::answering
