#pragma once

#include "views/tables/plain_table_model.h"
#include "views/tables/run_table_model.h"

#include <QWidget>

class QAction;
class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace accelscope {

/// Which table the pane wants for the selected runs.
struct TableRequest {
    enum class Kind { Runs, Selected, Declared, Network };

    Kind kind = Kind::Runs;
    std::string table;
    std::string column; ///< to line up across runs; empty for all columns
    bool hidesEqual = false;
};

/// Below the figures: the table of runs, the selected runs in full, and the tables inside runs.
class ResultsPane final : public QWidget {
    Q_OBJECT

public:
    explicit ResultsPane(QWidget* parent = nullptr);

    void setComparison(std::shared_ptr<const Comparison> comparison);
    void setSelection(const std::vector<bool>& selected);
    void showSelectedRuns();
    [[nodiscard]] TableRequest request() const;
    /// The answer to request().
    void setTable(AnnotatedTable table);
    /// The height beyond which it would show only blank space.
    [[nodiscard]] int usefulHeight() const;

signals:
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void baselinePinned(const std::string& selector);
    void requestChanged();

private:
    [[nodiscard]] QWidget* makeOptionsButton();
    void updateRuns();
    void updateTabs();
    void showTab();
    void selectRows();
    void announceSelection();
    void showRunMenu(QPoint at);

    std::shared_ptr<const Comparison> m_comparison;
    std::vector<bool> m_selected;
    bool m_isUpdating = false;
    RunTableModel* m_runs;
    PlainTableModel* m_plain;
    QTableView* m_runView;
    QTableView* m_plainView;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QLabel* m_remark;
    QComboBox* m_column;
    QAction* m_differences = nullptr;
    QAction* m_everything = nullptr;
    QAction* m_hideEqual = nullptr;
    QAction* m_pin = nullptr;
};

} // namespace accelscope
