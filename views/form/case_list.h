#pragma once

#include "views/form/form_model.h"

#include <QWidget>

class QAbstractButton;
class QMenu;
class QVBoxLayout;

namespace accelscope {

/// The study's cases by name, each with what it overrides. A click makes the form edit that case alone.
class CaseList final : public QWidget {
    Q_OBJECT

public:
    explicit CaseList(const FormModel& model);

    void refresh();

signals:
    /// None stands for all cases.
    void chosen(std::optional<std::size_t> caseIndex);
    void edited(const accelscope::Study& study, const QString& what);

private:
    void addRow();
    void fillAddMenu(QMenu& menu);
    void rename(std::size_t index);

    const FormModel& m_model;
    QWidget* m_caption;
    QVBoxLayout* m_column;
    std::vector<QWidget*> m_rows; ///< those beyond the cases are hidden
};

} // namespace accelscope
