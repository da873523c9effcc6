#pragma once

#include "views/form/controls/value_text.h"
#include "views/form/form_model.h"

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace accelscope {

class ValueChips;
class ValueLine;
class ValueSlider;

/// One setting of the form. A number has a slider, and a few choices are chips. All of them can be typed too, as a
/// value, a set or a range. Only text that the parameter allows is passed on.
class ParameterField final : public QWidget {
    Q_OBJECT

public:
    /// With `isCompared`, a click on a chip adds it to those that are on.
    ParameterField(const Parameter& parameter, bool isCompared);

    [[nodiscard]] const Parameter& parameter() const { return m_parameter; }

    /// The first call makes its widgets, since most fields of a form are never shown.
    void display(const FieldState& state);
    /// Marks the text that the user typed, which stays until they mend it.
    void refuse(const QString& message);
    /// Marks the value as the reason that the study did not run. Empty text clears that.
    void setFailure(const QString& message);
    void takeFocus();

signals:
    /// Empty text returns the parameter to its default.
    void edited(const std::string& text);
    /// While a slider moves. `edited` or `previewDropped` follows.
    void previewed(const std::string& text);
    void previewDropped();
    void restored();

private:
    enum class Look { Slider, Chips, Line };

    void contextMenuEvent(QContextMenuEvent* event) override;

    void build();
    void buildLine();
    void buildSlider(QBoxLayout& column);
    void showValue();
    void showChips();
    void showBadge();
    void showNotes();
    void showError();

    [[nodiscard]] std::vector<std::string> currentItems() const;
    [[nodiscard]] std::vector<std::string> offeredWords() const;
    /// Empty if the parameter allows it.
    [[nodiscard]] QString objectionTo(const std::string& text) const;
    void toggle(const std::string& word);
    void commit(const std::string& text);

    // These are in field_slider.cpp.
    void connectSlider();
    void showSlider(const NumberSet& set);
    void showNumbers(const std::string& text);
    [[nodiscard]] std::string sliderText() const;
    void step(bool isUp);

    // These are in field_menu.cpp.
    void popUpMenu(QPoint at);
    void addChoiceActions(QMenu& menu);
    void addFileActions(QMenu& menu);
    /// The files that the user picks join the items that are kept.
    void chooseFiles(std::vector<std::string> kept);
    void addNumberActions(QMenu& menu);

    Parameter m_parameter;
    Look m_look = Look::Line;
    bool m_isCompared;
    FieldState m_state;
    NumberSet m_numbers;
    QString m_refusal;
    QString m_failure;
    QBoxLayout* m_topRow = nullptr;
    QLabel* m_label = nullptr;
    QLabel* m_mark = nullptr;
    QLabel* m_notes = nullptr;
    QLabel* m_error = nullptr;
    QToolButton* m_restore = nullptr;
    QToolButton* m_more = nullptr;
    ValueLine* m_line = nullptr;
    ValueChips* m_chips = nullptr;
    ValueSlider* m_slider = nullptr;
    QLabel* m_count = nullptr;
    ValueLine* m_step = nullptr;
    QTimer m_pause;
};

} // namespace accelscope
