#pragma once

#include "core/compare/explain/run_pair.h"
#include "core/plot/plot.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace accelscope {

class FigureBoard;

/// The page that explains a result: why two runs differ, what limits the second, and the way to further trials.
class WhyPage final : public QWidget {
    Q_OBJECT

public:
    struct Content {
        std::optional<explaining::RunPair> pair;
        std::vector<std::pair<std::size_t, std::string>> runs;    ///< those to choose from, with their labels
        std::vector<std::pair<std::string, std::string>> metrics; ///< likewise
        std::string metric;
        std::vector<std::string> subjects;
        std::string subject;
        std::vector<std::shared_ptr<const Plot>> plots;
        bool hasRun = false;
        bool hasSteps = false;
        bool hasWinner = false;
    };

    explicit WhyPage(QWidget* parent = nullptr);

    void setContent(const Content& content);
    /// Says that the study is still running, or the content is being made. What it showed stays, but cannot be used.
    void setWaiting(bool isOfOtherStudy);
    [[nodiscard]] FigureBoard* board() const { return m_board; }

signals:
    /// It has come into view, or left it.
    void visibilityChanged();
    void pairChosen(accelscope::explaining::RunPair pair);
    void metricChosen(const std::string& metric);
    void subjectChosen(const std::string& subject);
    void stepsWanted();
    void effectsWanted();
    void survivalWanted();

private:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    [[nodiscard]] QWidget* makeChoices();

    QComboBox* m_from;
    QComboBox* m_to;
    QComboBox* m_metric;
    QComboBox* m_subject;
    QWidget* m_pairChoices;
    QLabel* m_note;
    FigureBoard* m_board;
    QPushButton* m_steps;
    QPushButton* m_effects;
    QPushButton* m_survival;
};

} // namespace accelscope
