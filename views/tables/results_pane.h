#pragma once

#include "views/tables/plain_table_model.h"
#include "views/tables/run_table_model.h"

#include <QFrame>

class QAction;
class QButtonGroup;
class QComboBox;
class QLabel;
class QLineEdit;
class QStackedWidget;

namespace accelscope {

class MetricDelegate;

/// Which table the pane wants for the selected runs.
struct TableRequest {
    enum class Kind { Runs, Selected, Declared, Network };

    Kind kind = Kind::Runs;
    std::string table;
    std::string column; ///< to line up across runs; empty for all columns
    bool hidesEqual = false;
    std::string filter;
};

/// The page of tables: the alternatives, their runs, the selected runs in full, and the tables inside runs. It computes
/// none of them, but asks for each.
class ResultsPane final : public QFrame {
    Q_OBJECT

public:
    explicit ResultsPane(QWidget* parent = nullptr);

    /// Offers its tables.
    void setComparison(std::shared_ptr<const Comparison> comparison);
    /// Stops offering the tables of these names, which no run holds. It lasts until the next call.
    void setAbsentTables(std::vector<std::string> names);
    void setSelection(const std::vector<bool>& selected);
    /// Selects that layer's rows, in any table of layers.
    void setSubject(const std::string& subject);
    void showSelectedRuns();

    [[nodiscard]] RunSheet::Options sheetOptions() const;
    void setSheet(std::shared_ptr<const StyledSheet> sheet);
    [[nodiscard]] TableRequest request() const;
    /// The answer to request().
    void setTable(AnnotatedTable table);

signals:
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void baselinePinned(const std::string& selector);
    void subjectChosen(const std::string& subject);
    void sheetWanted();
    void requestChanged();
    void shown();

private:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    void layOutParts();
    [[nodiscard]] QWidget* makeOptionsButton();
    void updateChips();
    void hideAbsentTables();
    void choose(const QString& table);
    void showChosen();
    void fitSheet();
    void setCaption(const std::string& text, const std::string& filterProblem);

    // These are in results_pane_rows.cpp.
    void selectRows();
    void selectSubject();
    void announceSubject(const QModelIndex& current, const QModelIndex& before);
    void announceSelection();
    void describeSheet();
    void showRunMenu(QPoint at);
    [[nodiscard]] std::optional<std::size_t> onlySelected() const;

    std::shared_ptr<const Comparison> m_comparison;
    std::vector<bool> m_selected;
    std::vector<std::string> m_absentTables;
    std::string m_subject;
    bool m_isUpdating = false;
    bool m_needsFitting = false;
    QString m_chosen;
    std::string m_sortedBy;
    bool m_isDescending = false;
    RunTableModel* m_runs;
    PlainTableModel* m_plain;
    MetricDelegate* m_cells;
    QTableView* m_runView;
    QTableView* m_plainView;
    QWidget* m_chips;
    QButtonGroup* m_tables;
    QStackedWidget* m_pages;
    QLineEdit* m_filter;
    QLabel* m_caption;
    QLabel* m_notes;
    QComboBox* m_column;
    QAction* m_differences = nullptr;
    QAction* m_everything = nullptr;
    QAction* m_hideEqual = nullptr;
    QAction* m_byChange = nullptr;
    QAction* m_pin = nullptr;
};

} // namespace accelscope
