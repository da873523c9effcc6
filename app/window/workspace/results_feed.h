#pragma once

#include "app/window/session/work_queue.h"
#include "core/plot/plot_builder.h"

namespace accelscope {

struct StyledSheet;
class AnswerLine;
class ResultsPane;
class SideBySidePage;

/// Fills the answer line, the tables and the page Side by side, each from a thread of its own.
class ResultsFeed final : public QObject {
    Q_OBJECT

public:
    /// The widgets must outlive it.
    ResultsFeed(const Catalog& catalog, const std::string& databasePath, AnswerLine& answer, ResultsPane& tables,
                SideBySidePage& columns);

    /// `isSameStudy` is false if this is no revision of the last one.
    void setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus, bool isSameStudy);
    void setFocus(const PlotFocus& focus);
    /// The tables stay as they are.
    void setSubject(const std::string& subject);
    [[nodiscard]] std::vector<WorkQueue*> queues()
    {
        return {&m_answerQueue, &m_sheetQueue, &m_tableQueue, &m_offerQueue, &m_columnQueue};
    }

private:
    void requestAnswer();
    void requestSheet();
    void requestTable();
    void requestOffers();
    void requestColumns();

    const Catalog& m_catalog;
    AnswerLine& m_answer;
    ResultsPane& m_tables;
    SideBySidePage& m_columns;
    std::shared_ptr<const Comparison> m_comparison;
    std::weak_ptr<const StyledSheet> m_lastSheet;
    PlotFocus m_focus;
    WorkQueue m_answerQueue;
    WorkQueue m_sheetQueue;
    WorkQueue m_tableQueue;
    WorkQueue m_offerQueue;
    WorkQueue m_columnQueue;
};

} // namespace accelscope
