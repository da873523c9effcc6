#pragma once

#include "app/window/session/session.h"
#include "core/compare/explain/trial_studies.h"
#include "core/plot/plot.h"

namespace accelscope {

class AnswerLine;
class WhyPage;

/// Fills the sentence under the answer and the page Why off the window's thread, and starts the page's trials. Only
/// stored results are explained, since that may mean computing two runs again.
class WhyFeed final : public QObject {
    Q_OBJECT

public:
    /// What the user chose on the page. What is empty follows the selection and the answer.
    struct Choices {
        std::optional<explaining::RunPair> pair;
        std::string metric;
        Figure waterfall{.name = "why", .kind = FigureKind::Waterfall};
        Figure limits{.name = "limits", .kind = FigureKind::Limits};
    };

    /// The session and the widgets must outlive it.
    WhyFeed(Session& session, const Catalog& catalog, const std::string& databasePath, AnswerLine& answer,
            WhyPage& page);

    /// `isSameStudy` is false if this is no revision of the last one.
    void setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus, bool isSameStudy);
    void setFocus(const PlotFocus& focus);

    // Each starts its study as a new entry of the history.
    void trySteps();
    void tryEffects();
    void trySurvival();

    /// Whether the page shows that plot, of the present experiment.
    [[nodiscard]] bool holds(const std::shared_ptr<const Plot>& plot) const;
    [[nodiscard]] WorkQueue& queue() { return m_queue; }
    [[nodiscard]] WorkQueue& trialQueue() { return m_trialQueue; }

signals:
    /// The user wants to edit one of the page's figures, which must first become the study's.
    void figureWanted(const accelscope::Figure& figure);

private:
    using MakeTrials = std::function<explaining::TrialStudy(const explaining::TrialMaker&,
                                                            std::optional<explaining::RunPair>, std::size_t)>;

    [[nodiscard]] bool isStored() const;
    void request();
    void takeFigure(Figure figure);
    void startTrials(const std::string& metric, const MakeTrials& make);

    Session& m_session;
    const Catalog& m_catalog;
    AnswerLine& m_answer;
    WhyPage& m_page;
    std::shared_ptr<const Comparison> m_comparison;
    PlotFocus m_focus;
    Choices m_choices;
    std::vector<std::shared_ptr<const Plot>> m_plots;
    WorkQueue m_queue;
    WorkQueue m_trialQueue;
};

} // namespace accelscope
