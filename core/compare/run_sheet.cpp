#include "core/compare/run_sheet.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/field_reader.h"

#include <cmath>
#include <map>
#include <numeric>

namespace accelscope {

RowFilter::RowFilter(const std::string& text, const std::vector<std::string>& fields)
{
    if (text.find_first_of("=<>") == std::string::npos) {
        m_words = mapped<std::string>(split(text, ' '), lowerCase);
        std::erase(m_words, "");
        return;
    }
    try {
        m_condition.emplace(text, fields);
    } catch (const InputError& error) {
        m_problem = error.what();
    }
}

bool RowFilter::keeps(const Expression::Fields& fields, const std::function<std::string()>& text) const
{
    if (m_words.empty()) {
        return !m_condition || m_condition->holds(fields);
    }
    const std::string all = lowerCase(text());
    return std::ranges::all_of(m_words, [&](const std::string& word) { return all.find(word) != std::string::npos; });
}

std::vector<std::string> notesOfRun(const Run& run)
{
    std::vector<std::string> notes = mapped<std::string>(run.warnings, capitalised);
    if (run.status != Status::Ok) {
        notes.insert(notes.begin(),
                     capitalised(std::string(statusName(run.status))) + (run.reason.empty() ? "" : ": ") + run.reason);
    }
    return notes;
}

RunSheet::RunSheet(std::shared_ptr<const Comparison> comparison, Options options)
    : m_comparison(std::move(comparison)), m_options(std::move(options)),
      m_alternatives(*m_comparison, m_options.seeds), m_rows(m_alternatives.size())
{
    std::iota(m_rows.begin(), m_rows.end(), 0);
    std::map<Value, std::size_t> numbers;
    FieldReader workload(*m_comparison, "workload");
    for (std::size_t run = 0; run < m_comparison->runs().size(); ++run) {
        m_workloads.push_back(numbers.try_emplace(workload(run), numbers.size()).first->second);
    }
    for (const std::size_t alternative : m_rows) {
        m_mostSeeds = std::max(m_mostSeeds, m_alternatives.runsOf(alternative).size());
    }
    if (m_mostSeeds == 1 || m_alternatives.axes().empty()) {
        m_columns.push_back({"run", {.label = "Run"}});
    }
    for (const std::string& axis : m_alternatives.axes()) {
        addColumn(axis, false);
    }
    for (const std::string& metric :
         m_options.showsEverything ? m_comparison->metricNames() : m_comparison->headlineMetrics()) {
        addColumn(metric, true);
    }
    for (const std::string& name : m_comparison->parameterNames()) {
        if (m_options.showsEverything && (m_mostSeeds == 1 || !isSeedAxis(*m_comparison, name))) {
            addColumn(name, false);
        }
    }
    gatherNotes();
    if (!m_notes.empty()) {
        m_columns.push_back({"status", {.label = "Status and warnings"}});
    }
    filterRows();
    sortRows();
}

bool RunSheet::canReorder(Options options) const
{
    options.sortedBy = m_options.sortedBy;
    options.isDescending = m_options.isDescending;
    options.sortsByChange = m_options.sortsByChange;
    return options == m_options;
}

void RunSheet::reorder(Options options)
{
    m_options = std::move(options);
    m_rows.resize(m_alternatives.size());
    std::iota(m_rows.begin(), m_rows.end(), 0);
    filterRows();
    sortRows();
}

void RunSheet::addColumn(const std::string& field, bool isMetric)
{
    const std::size_t runs = m_comparison->runs().size();
    if (runs == 0 || findBy(m_columns, field, &Column::field) != nullptr) {
        return;
    }
    Column column{field, m_comparison->info(field)};
    const Value first = m_comparison->field(0, field);
    bool isWorthShowing = !first.isMissing() && !(m_options.hidesEqual && runs > 1);
    FieldReader valueIn(*m_comparison, field);
    for (std::size_t run = 0; run < runs && (isMetric || !isWorthShowing); ++run) {
        const Value& value = valueIn(run);
        isWorthShowing = isWorthShowing || value != first;
        if (isMetric && value.isNumber()) {
            column.isMetric = true;
            column.largest.resize(std::max(column.largest.size(), m_workloads[run] + 1));
            double& largest = column.largest[m_workloads[run]];
            largest = std::max(largest, std::abs(value.number()));
        }
    }
    if (isWorthShowing) {
        m_columns.push_back(std::move(column));
    }
}

void RunSheet::gatherNotes()
{
    constexpr std::size_t mostCounted = 50;
    for (const Run& run : m_comparison->runs()) {
        for (const std::string& text : notesOfRun(run)) {
            if (Note* note = findBy(m_notes, text, &Note::text)) {
                ++note->runs;
            } else if (m_notes.size() < mostCounted) {
                m_notes.push_back({text, 1});
            }
        }
    }
    std::ranges::stable_sort(m_notes, std::greater(), &Note::runs);
}

void RunSheet::filterRows()
{
    const RowFilter filter(m_options.filter, m_comparison->fieldNames());
    m_filterProblem = filter.problem();
    std::erase_if(m_rows, [&](std::size_t alternative) {
        return !filter.keepsAll() &&
               !filter.keeps(
                   [&](const std::string& field) { return valueOf(alternative, field); },
                   [&] { return m_alternatives.label(alternative) + " " + joined(notesOf(alternative), " "); });
    });
}

void RunSheet::sortRows()
{
    const Column* column = findBy(m_columns, m_options.sortedBy, &Column::field);
    if (column == nullptr) {
        return;
    }
    std::vector<Value> keys(m_alternatives.size());
    const bool isStatus = column->field == "status";
    FieldReader valueIn(*m_comparison, column->field);
    for (const std::size_t alternative : m_rows) {
        Value& key = keys[alternative];
        if (isStatus) {
            key = joined(notesOf(alternative), " ");
        } else {
            key =
                m_mostSeeds == 1 ? valueIn(m_alternatives.firstRun(alternative)) : valueOf(alternative, column->field);
        }
        if (m_options.sortsByChange && column->isMetric && key.isNumber()) {
            const std::optional<std::size_t> baseline = m_alternatives.baselineOf(alternative);
            const Value base = baseline ? valueOf(*baseline, column->field) : Value();
            key = base.isNumber()
                      ? Value(m_options.showsDifferences ? key.number() - base.number() : key.number() / base.number())
                      : Value();
        }
    }
    const auto missing = std::ranges::stable_partition(m_rows, [&](std::size_t row) { return !keys[row].isMissing(); });
    std::stable_sort(m_rows.begin(), missing.begin(), [&](std::size_t a, std::size_t b) {
        return m_options.isDescending ? keys[b] < keys[a] : keys[a] < keys[b];
    });
}

Value RunSheet::valueOf(std::size_t alternative, const std::string& field) const
{
    const std::span<const std::size_t> runs = m_alternatives.runsOf(alternative);
    const Value first = m_comparison->field(runs[0], field);
    if (field == "run" || std::ranges::all_of(runs.subspan(1), [&](std::size_t run) {
            return m_comparison->field(run, field) == first;
        })) {
        return first;
    }
    const Estimate estimate = m_alternatives.estimate(alternative, field);
    return estimate.empty() ? Value("varies by seed") : Value(estimate.mean());
}

Change RunSheet::changeOf(std::size_t alternative, const Column& column) const
{
    const std::optional<std::size_t> baseline = m_alternatives.baselineOf(alternative);
    if (!column.isMetric || !baseline || baseline == alternative) {
        return {};
    }
    return accelscope::changeOf(m_alternatives.estimate(alternative, column.field),
                                m_alternatives.estimate(*baseline, column.field), column.info,
                                m_options.showsDifferences);
}

double RunSheet::shareOf(std::size_t alternative, const Column& column) const
{
    const Value value = valueOf(alternative, column.field);
    return column.isMetric && value.isNumber() && value != 0
               ? std::abs(value.number()) / column.largest[m_workloads[m_alternatives.firstRun(alternative)]]
               : 0;
}

std::vector<std::string> RunSheet::notesOf(std::size_t alternative) const
{
    std::vector<std::string> notes;
    for (const std::size_t run : m_alternatives.runsOf(alternative)) {
        for (const std::string& note : notesOfRun(m_comparison->runs()[run])) {
            addUnique(notes, note);
        }
    }
    return notes;
}

} // namespace accelscope
