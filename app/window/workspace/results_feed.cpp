#include "app/window/workspace/results_feed.h"

#include "app/window/workspace/selection_tables.h"
#include "app/workbench/stored_results.h"
#include "views/answer/answer_line.h"
#include "views/answer/side_by_side_page.h"

namespace accelscope {
namespace {

Answer answerFrom(const Comparison& comparison, ResultSource& source)
{
    return answerOf(comparison, [&](const Run& run) { return source.withTables(run); });
}

/// Lists the declared tables that no run holds, or nothing if the runs are too many to look through.
std::vector<std::string> absentTables(const Comparison& comparison, ResultSource& source)
{
    constexpr std::size_t mostRuns = 64;
    std::vector<std::string> names =
        comparison.runs().size() <= mostRuns ? comparison.tableNames() : std::vector<std::string>();
    for (std::size_t run = 0; run < comparison.runs().size() && !names.empty(); ++run) {
        const std::shared_ptr<const Result> result = source.withTables(comparison.runs()[run]);
        std::erase_if(names, [&](const std::string& name) { return result->findTable(name) != nullptr; });
    }
    return names;
}

std::shared_ptr<const StyledSheet> sheetFor(const std::shared_ptr<const Comparison>& comparison,
                                            const RunSheet::Options& options, const StyledSheet* last)
{
    if (last == nullptr || &last->sheet.comparison() != comparison.get() || !last->sheet.canReorder(options)) {
        return std::make_shared<const StyledSheet>(comparison, options);
    }
    const auto copy = std::make_shared<StyledSheet>(*last);
    copy->sheet.reorder(options);
    return copy;
}

} // namespace

ResultsFeed::ResultsFeed(const Catalog& catalog, const std::string& databasePath, AnswerLine& answer,
                         ResultsPane& tables, SideBySidePage& columns)
    : m_catalog(catalog), m_answer(answer), m_tables(tables), m_columns(columns), m_answerQueue(databasePath),
      m_sheetQueue(databasePath), m_tableQueue(databasePath), m_offerQueue(databasePath), m_columnQueue(databasePath)
{
    connect(&tables, &ResultsPane::sheetWanted, this, &ResultsFeed::requestSheet);
    connect(&tables, &ResultsPane::requestChanged, this, &ResultsFeed::requestTable);
    connect(&tables, &ResultsPane::shown, this, &ResultsFeed::requestOffers);
    connect(&columns, &SideBySidePage::contentWanted, this, &ResultsFeed::requestColumns);
}

void ResultsFeed::setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus, bool isSameStudy)
{
    m_comparison = std::move(comparison);
    m_focus = focus;
    if (!isSameStudy) {
        m_answer.clear();
        m_columns.setPage({});
    }
    requestAnswer();
    m_tables.setComparison(m_comparison);
    requestOffers();
    requestColumns();
}

void ResultsFeed::setFocus(const PlotFocus& focus)
{
    m_focus = focus;
    requestTable();
    requestColumns();
}

void ResultsFeed::setSubject(const std::string& subject)
{
    m_focus.subject = subject;
    requestColumns();
}

void ResultsFeed::requestAnswer()
{
    m_answerQueue.supersede([this, comparison = m_comparison](const WorkQueue::Task& task) {
        const ExperimentSummary& summary = comparison->experiment().summary;
        StoredResults source(task.database(), m_catalog, summary.id);
        task.post([this, answer = answerFrom(*comparison, source),
                   isFinal = summary.state == ExperimentState::Complete] { m_answer.setAnswer(answer, isFinal); });
    });
}

void ResultsFeed::requestSheet()
{
    if (m_comparison) {
        m_sheetQueue.supersede([this, comparison = m_comparison, options = m_tables.sheetOptions(),
                                last = m_lastSheet.lock()](const WorkQueue::Task& task) {
            task.post([this, sheet = sheetFor(comparison, options, last.get())] {
                m_lastSheet = sheet;
                m_tables.setSheet(sheet);
            });
        });
    }
}

void ResultsFeed::requestTable()
{
    m_tableQueue.supersede([this, request = m_tables.request(), comparison = m_comparison,
                            runs = m_focus.runs](const WorkQueue::Task& task) {
        if (comparison && request.kind != TableRequest::Kind::Runs) {
            task.post([this, table = tableFor(request, *comparison, runs, task.database(), m_catalog)] {
                m_tables.setTable(table);
            });
        }
    });
}

/// Only while the page is in view, since it reads every run's tables.
void ResultsFeed::requestOffers()
{
    m_offerQueue.supersede(
        [this, comparison = m_tables.isVisible() ? m_comparison : nullptr](const WorkQueue::Task& task) {
            if (comparison) {
                StoredResults source(task.database(), m_catalog, comparison->experiment().summary.id);
                task.post([this, names = absentTables(*comparison, source)] { m_tables.setAbsentTables(names); });
            }
        });
}

/// Only while the page is in view, since a run's details may have to be computed.
void ResultsFeed::requestColumns()
{
    m_columnQueue.supersede([this, comparison = m_columns.isVisible() ? m_comparison : nullptr, focus = m_focus,
                             picture = m_columns.wantedPicture(),
                             colouring = m_columns.wantedColouring()](const WorkQueue::Task& task) {
        if (!comparison) {
            return;
        }
        StoredResults source(task.database(), m_catalog, comparison->experiment().summary.id,
                             StoredResults::Mode::KeepDetails, task.cancel());
        SideBySide page = chooseColumns(*comparison, focus.runs, answerFrom(*comparison, source));
        task.post([this, page] { m_columns.setNumbers(page); });
        addPictures(page, *comparison, source, picture, focus.subject, colouring);
        addBreakdowns(page, *comparison, source);
        task.post([this, page] { m_columns.setPage(page); });
    });
}

} // namespace accelscope
