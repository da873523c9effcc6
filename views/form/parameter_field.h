#pragma once

#include "core/study/effective_settings.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QToolButton;

namespace accelscope {

/// One row of the form. A few choices are chips, of which any number can be on; anything else is a line that takes a
/// value, a set or a range. Only text that the parameter allows is passed on.
class ParameterField final : public QWidget {
    Q_OBJECT

public:
    explicit ParameterField(Parameter parameter, QWidget* parent = nullptr);

    [[nodiscard]] const Parameter& parameter() const { return m_parameter; }

    /// `text` is what the study says, and is empty if it says nothing; then `setting` shows through. `exceptions`
    /// names the cases that have another value.
    void display(const std::string& text, const EffectiveSetting& setting, const std::string& exceptions);
    void setError(const QString& message);

signals:
    /// Empty text returns the parameter to its default.
    void edited(const std::string& text);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;

    [[nodiscard]] QWidget* makeChips();
    [[nodiscard]] QWidget* makeLine();
    [[nodiscard]] std::vector<std::string> currentItems() const;
    void fillMenu(QMenu& menu);
    void addNumberActions(QMenu& menu);
    void toggle(const std::string& word);
    void step(bool isUp);
    void commit(const std::string& text);

    Parameter m_parameter;
    std::string m_text;
    std::vector<std::string> m_implied;
    QLabel* m_label;
    QLabel* m_mark;
    QLabel* m_error;
    QLineEdit* m_line = nullptr;
    std::vector<QToolButton*> m_chips;
    QTimer m_pause;
};

} // namespace accelscope
