#pragma once

#include "core/run/experiment.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace accelscope {

/// Its number, when it was made, and how many runs it has.
[[nodiscard]] QString experimentDetail(const ExperimentSummary& about);

/// Stored experiments, newest first: one entry for each study, which unfolds into its earlier revisions.
class HistoryList final : public QWidget {
    Q_OBJECT

public:
    explicit HistoryList(QWidget* parent = nullptr);

    [[nodiscard]] std::string search() const;
    void focusSearch();
    /// Newest first, revisions included.
    void setExperiments(std::vector<ExperimentSummary> experiments);
    void setCurrent(std::int64_t experiment);

    /// The experiments that are selected. With `revisions`, a study's entry stands for all of its revisions.
    [[nodiscard]] std::vector<ExperimentSummary> chosen(bool revisions = false) const;
    /// These appear under the list and in its context menu, and their shortcuts work in it.
    void addCommands(const QList<QAction*>& actions);

signals:
    void searchChanged();
    void opened(std::int64_t experiment);

private:
    std::vector<ExperimentSummary> m_experiments;
    std::int64_t m_current = 0;
    QLineEdit* m_search;
    QTreeWidget* m_tree;
    QLabel* m_empty;
};

} // namespace accelscope
