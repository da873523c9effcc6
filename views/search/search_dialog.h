#pragma once

#include "core/compare/comparison.h"
#include "core/study/effective_settings.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace accelscope {

class SpaceTable;

/// "Find the best design": turns a study into a search, or changes the search that it has.
class SearchDialog final : public QDialog {
    Q_OBJECT

public:
    /// `settings` are the study's effective ones, and `shown` its runs, if it has any: limits start from their values.
    SearchDialog(const Study& study, const Catalog& catalog, const std::vector<EffectiveSettings>& settings,
                 const Comparison* shown, QWidget* parent = nullptr);

signals:
    void chosen(const accelscope::Study& study);

private:
    struct Aim {
        QComboBox* direction = nullptr;
        QComboBox* field = nullptr;
    };

    void addAim(QFormLayout& form, const std::string& text, bool isMaximised);
    void suggestArea(QFormLayout& form);
    [[nodiscard]] QWidget* makeLimits(const Comparison* shown);
    [[nodiscard]] QWidget* makeBudget();
    [[nodiscard]] QWidget* makeButtons();
    [[nodiscard]] Study study() const;
    /// Says how large the search is, or what is wrong with it.
    void check();

    Study m_study;
    const Catalog& m_catalog;
    Comparison m_fields;              ///< without runs
    std::vector<Parameter> m_members; ///< as the study's files declare them
    std::vector<Aim> m_aims;
    QLineEdit* m_limits;
    SpaceTable* m_space = nullptr;
    QComboBox* m_aggregate;
    QSpinBox* m_runs;
    QSpinBox* m_seed;
    QLabel* m_verdict;
    QPushButton* m_find = nullptr;
};

} // namespace accelscope
