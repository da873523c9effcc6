// The part of ResultsPane that keeps the rows of alternatives and the window's selection of runs in step.

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "views/tables/results_pane.h"
#include "views/text.h"

#include <QLabel>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTableView>

namespace accelscope {
namespace {

std::string captionOf(const RunSheet& sheet)
{
    const std::size_t all = sheet.alternatives().size();
    const std::string rows = counted(all, sheet.options().seeds == Alternatives::Seeds::Apart ? "run" : "alternative");
    std::string text =
        (sheet.rows().size() < all ? readableNumber(static_cast<double>(sheet.rows().size())) + " of " : "") + rows;
    if (sheet.mostSeeds() > 1) {
        text += ", as means ± 95% intervals over " + counted(sheet.mostSeeds(), "seed");
    }
    const std::string& baseline = sheet.comparison().baselineLabel();
    if (baseline.empty()) {
        return text + (all > 1 ? ". Right-click a row to make it the baseline." : ".");
    }
    return text + ". Changes are against " + baseline + (sheet.mostSeeds() > 1 ? "; ≈ is within the noise." : ".");
}

std::vector<std::string> commonestNotes(const RunSheet& sheet)
{
    constexpr std::size_t most = 3;
    auto lines = mapped<std::string>(
        sheet.notes(), [](const RunSheet::Note& note) { return note.text + " (" + counted(note.runs, "run") + ")"; });
    if (lines.size() > most) {
        lines.resize(most - 1);
        lines.emplace_back("There are more. Select a row to read its own.");
    }
    return lines;
}

} // namespace

void ResultsPane::setSelection(const std::vector<bool>& selected)
{
    constexpr std::ptrdiff_t mostScattered = 200; // a view slows with every separate range that is selected
    m_selected = selected;
    if (m_isUpdating || m_runs->sheet() == nullptr) {
        return;
    }
    if (std::ranges::count(selected, true) > mostScattered) {
        m_runs->gather(selected);
    }
    selectRows();
    if (const QItemSelection rows = m_runView->selectionModel()->selection(); !rows.empty()) {
        m_runView->scrollTo(rows.front().topLeft());
    }
}

void ResultsPane::selectRows()
{
    constexpr qsizetype mostRanges = 1000;
    const QScopedValueRollback updating(m_isUpdating, true);
    QItemSelection rows;
    for (int row = 0; !m_selected.empty() && row < m_runs->rowCount() && rows.size() < mostRanges; ++row) {
        const int first = row;
        while (m_runs->holdsAny(row, m_selected)) {
            ++row;
        }
        if (row > first) {
            rows.select(m_runs->index(first, 0), m_runs->index(row - 1, m_runs->columnCount() - 1));
        }
    }
    m_runView->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    describeSheet();
}

void ResultsPane::setSubject(const std::string& subject)
{
    if (subject != m_subject) {
        m_subject = subject;
        selectSubject();
    }
}

void ResultsPane::selectSubject()
{
    QItemSelection rows;
    for (int row = 0; !m_subject.empty() && row < m_plain->rowCount(); ++row) {
        if (m_plain->layerAt(row) == m_subject) {
            rows.select(m_plain->index(row, 0), m_plain->index(row, m_plain->columnCount() - 1));
        }
    }
    m_plainView->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    if (!rows.empty()) {
        m_plainView->scrollTo(rows.front().topLeft());
    }
}

/// A table that only takes the focus makes its first row current, which is no choice of a layer.
void ResultsPane::announceSubject(const QModelIndex& current, const QModelIndex& before)
{
    const bool isChosen = current.isValid() && (before.isValid() || m_plainView->underMouse() || current.row() > 0);
    if (const std::string layer = isChosen ? m_plain->layerAt(current.row()) : ""; !layer.empty()) {
        m_subject = layer;
        emit subjectChosen(layer);
    }
}

void ResultsPane::announceSelection()
{
    if (m_isUpdating) {
        return;
    }
    const QScopedValueRollback updating(m_isUpdating, true);
    std::vector<std::size_t> runs;
    for (const QItemSelectionRange& range : m_runView->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            std::ranges::copy(m_runs->sheet()->alternatives().runsOf(m_runs->alternativeAt(row)),
                              std::back_inserter(runs));
        }
    }
    emit runsPicked(runs, false);
    describeSheet();
}

std::optional<std::size_t> ResultsPane::onlySelected() const
{
    const QItemSelection rows = m_runView->selectionModel()->selection();
    return rows.size() == 1 && rows[0].height() == 1 ? std::optional(m_runs->alternativeAt(rows[0].top()))
                                                     : std::nullopt;
}

void ResultsPane::describeSheet()
{
    const RunSheet& sheet = *m_runs->sheet();
    const std::optional<std::size_t> only = onlySelected();
    m_pin->setEnabled(only.has_value());
    if (request().kind == TableRequest::Kind::Runs) {
        const std::vector<std::string> own = only ? sheet.notesOf(*only) : std::vector<std::string>();
        m_notes->setText(toQt(joined(own.empty() ? commonestNotes(sheet) : own, "\n")));
        m_notes->setVisible(!m_notes->text().isEmpty());
        setCaption(captionOf(sheet), sheet.filterProblem());
    }
}

void ResultsPane::showRunMenu(QPoint at)
{
    const QModelIndex index = m_runView->indexAt(at).isValid() ? m_runView->indexAt(at) : m_runView->currentIndex();
    if (!index.isValid()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(m_pin);
    const Alternatives& all = m_runs->sheet()->alternatives();
    const std::size_t run = all.firstRun(m_runs->alternativeAt(index.row()));
    for (const std::string& axis : all.axes().size() > 1 ? all.axes() : std::vector<std::string>()) {
        if (const Value value = all.comparison().field(run, axis);
            all.comparison().isAxisOf(run, axis) && !value.isMissing()) {
            menu->addAction("Compare each row with its " + buttonText(all.comparison().standaloneLabel(axis, value)),
                            this,
                            [this, selector = equalityTerm(axis, value.toString())] { emit baselinePinned(selector); });
        }
    }
    menu->addAction("Show all its settings and metrics", this, &ResultsPane::showSelectedRuns);
    menu->popup(m_runView->viewport()->mapToGlobal(at));
}

} // namespace accelscope
