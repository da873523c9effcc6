#include "views/form/parameter_field.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "views/form/controls/value_chips.h"
#include "views/form/controls/value_line.h"
#include "views/form/controls/value_slider.h"
#include "views/form/study_edits.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace accelscope {
namespace {

constexpr int narrowestField = 246;
constexpr int smallButtonSide = 22;

/// What is compared may take a few rows of chips, and anything else about one.
bool suitsChips(const Parameter& parameter, bool isCompared)
{
    const ParameterKind kind = parameter.kind;
    const auto letters = sumOf<std::size_t>(
        parameter.choices, [&](const Choice& choice) { return readableText(parameter, choice.name).size() + 3; });
    return (kind == ParameterKind::Choice || kind == ParameterKind::Boolean || kind == ParameterKind::File) &&
           letters > 0 && letters <= (isCompared ? 150 : 48);
}

std::string explanation(const Parameter& parameter)
{
    std::string text = parameter.name + "\n" + parameter.help;
    if (parameter.isFamily()) {
        return text + "\nWrite NAME=VALUE, with spaces between.";
    }
    if (isNumeric(parameter)) {
        const std::vector<std::string> units = allowedUnits(parameter);
        text += "\nTakes " + allowedValues(parameter) + "." +
                (units.empty() ? "" : " Units: " + joined(units, ", ") + ".") +
                "\nTo compare, write 8,16,32 or 1..9:2 or 8..256:x2.";
    }
    return text;
}

QToolButton* makeSmallButton(const QString& iconName, const QString& name, const QString& meaning)
{
    QToolButton* button = makeIconButton(iconName, name, meaning);
    button->setFixedSize(smallButtonSide, smallButtonSide);
    button->setIconSize({12, 12});
    return button;
}

QLabel* makeHiddenLabel(const char* role, const QString& name)
{
    QLabel* label = makeLabel({}, role);
    label->setObjectName(name);
    label->hide();
    return label;
}

QHBoxLayout* makeFieldRow(std::initializer_list<QWidget*> widgets, QWidget* parent = nullptr)
{
    auto* row = new QHBoxLayout(parent);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (QWidget* widget : widgets) {
        row->addWidget(widget, row->count() == 0 ? 1 : 0, Qt::AlignVCenter);
    }
    return row;
}

/// Cases with the same value share a line.
std::vector<std::string> exceptionLines(const Parameter& parameter, const std::vector<CaseValue>& exceptions)
{
    constexpr std::size_t mostLines = 4;
    constexpr std::size_t mostNames = 3;
    constexpr qsizetype longestValue = 100;
    std::vector<std::string> texts;
    for (const CaseValue& one : exceptions) {
        addUnique(texts, one.text);
    }
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < std::min(texts.size(), mostLines); ++index) {
        std::vector<std::string> names;
        for (const CaseValue& one : exceptions) {
            if (one.text == texts[index]) {
                names.push_back(one.caseName);
            }
        }
        const QString value =
            toQt(texts[index].empty() ? "not set" : readableText(parameter, texts[index])).simplified();
        const std::string more = names.size() > mostNames ? " and " + std::to_string(names.size() - 1) + " more" : "";
        const char* lead = names.size() == 1 ? "In the case “" : "In the cases “";
        names.resize(more.empty() ? names.size() : 1);
        lines.push_back(lead + joined(names, "”, “") + "”" + more + ": " + value.left(longestValue).toStdString() +
                        (value.size() > longestValue ? "…" : ""));
    }
    if (texts.size() > mostLines) {
        lines.emplace_back("More cases have values of their own");
    }
    return lines;
}

} // namespace

ParameterField::ParameterField(const Parameter& parameter, bool isCompared)
    : m_parameter(withFlagWords(parameter)), m_isCompared(isCompared && parameter.kind != ParameterKind::Boolean)
{
    setObjectName("field:" + toQt(m_parameter.name));
    if (isNumeric(m_parameter) && !m_parameter.isFamily()) {
        m_look = Look::Slider;
    } else if (suitsChips(m_parameter, m_isCompared)) {
        m_look = Look::Chips;
    }
}

void ParameterField::build()
{
    const QString label = toQt(m_parameter.label);
    setToolTip(tooltipText(explanation(m_parameter)));
    m_label = makeLabel(label, "quiet");
    m_mark = makeHiddenLabel("badge", "mark");
    m_notes = makeHiddenLabel("small", "notes");
    m_error = makeHiddenLabel("error", "error");
    m_restore = makeSmallButton("arrow-counterclockwise", "restore", "Undo the change of " + label);
    m_restore->setIcon(icon("arrow-counterclockwise", Role::Accent));
    const bool hasList =
        m_look == Look::Line && (!m_parameter.choices.empty() || m_parameter.kind == ParameterKind::File);
    m_more = makeSmallButton(hasList ? "chevron-down" : "three-dots", "more", "Choose or compare values of " + label);
    m_chips = new ValueChips(label);
    buildLine();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(m_look == Look::Slider ? 0 : 3);
    m_topRow = makeFieldRow({m_label, m_mark, m_restore});
    column->addLayout(m_topRow);
    m_label->setMinimumHeight(smallButtonSide);
    if (m_look == Look::Slider) {
        m_topRow->addWidget(m_line, 0, Qt::AlignVCenter);
        buildSlider(*column);
    } else {
        column->addWidget(m_line);
        m_line->setVisible(m_look == Look::Line);
        hasList ? m_line->holdListButton(m_more) : m_topRow->addWidget(m_more);
        m_more->setVisible(hasList || m_look == Look::Chips);
    }
    column->addWidget(m_chips);
    column->addWidget(m_notes);
    column->addWidget(m_error);

    connect(m_restore, &QToolButton::clicked, this, [this] {
        takeFocus(); // the button is about to go
        emit restored();
    });
    connect(m_more, &QToolButton::clicked, this, [this, below = hasList ? static_cast<QWidget*>(m_line) : m_more] {
        popUpMenu(below->mapToGlobal(below->rect().bottomLeft()));
    });
    connect(m_line, &ValueLine::listWanted, m_more, &QToolButton::click);
    connect(m_chips, &ValueChips::toggled, this, [this](const std::string& word) {
        word == Condition::anyFile ? chooseFiles(currentItems()) : toggle(word);
    });
    connect(m_chips, &ValueChips::chosenAlone, this, [this](const std::string& word) {
        word == Condition::anyFile ? chooseFiles({}) : commit(joinSet({word}));
    });
}

void ParameterField::buildLine()
{
    m_line = new ValueLine(m_look == Look::Slider);
    m_line->setAccessibleName(toQt(m_parameter.label));
    m_line->setAccessibleDescription(toQt(m_parameter.help));
    m_line->setPlaceholderText(
        m_parameter.isFamily() ? "NAME=VALUE" : (m_parameter.kind == ParameterKind::File ? "No file" : "Automatic"));
    const auto typed = [this] { return fromTyped(m_parameter, m_line->text().toStdString()); };
    connect(m_line, &ValueLine::entered, this, [this, typed] { commit(typed()); });
    connect(m_line, &ValueLine::reverted, this, [this] { refuse({}); });
    connect(m_line, &ValueLine::stepped, this, &ParameterField::step);
    if (m_look == Look::Slider) {
        constexpr int pauseMs = 600; // so that typing "128" does not run 1 and 12 first
        m_line->setMaximumWidth(narrowestField - m_label->minimumSizeHint().width() - smallButtonSide);
        m_pause.setSingleShot(true);
        m_pause.setInterval(pauseMs);
        connect(m_line, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
        connect(&m_pause, &QTimer::timeout, this, [this, typed] {
            if (m_line->isPending() && !typed().empty() && typed() != m_state.text && objectionTo(typed()).isEmpty()) {
                m_line->offerEarly();
            }
        });
    }
}

void ParameterField::buildSlider(QBoxLayout& column)
{
    m_slider = new ValueSlider;
    m_slider->setAccessibleName(toQt(m_parameter.label) + " slider");
    m_count = makeLabel({}, "small");
    m_count->setObjectName("count");
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_step = new ValueLine(true);
    m_step->setObjectName("step");
    m_step->setAccessibleName("Step of " + toQt(m_parameter.label));
    m_step->setToolTip("A step such as 100, or a factor such as x2");
    m_step->setMaximumWidth(m_line->maximumWidth());
    auto* stepRow = new QWidget;
    makeFieldRow({m_count, m_step}, stepRow);
    column.addLayout(makeFieldRow({m_slider, m_more}));
    column.addWidget(stepRow);
    connectSlider();
}

void ParameterField::display(const FieldState& state)
{
    if (m_label == nullptr) {
        build();
    } else if (state == m_state || (m_slider != nullptr && m_slider->isMoving())) {
        return;
    }
    m_state = state;
    showValue();
    showBadge();
    showNotes();
    showError();
}

void ParameterField::showValue()
{
    if (m_look == Look::Slider) {
        showSlider(numbersIn(m_parameter, m_state.text));
        showNumbers(m_state.text);
    } else {
        const std::size_t count = currentItems().size();
        const bool hasChips = m_look == Look::Line && !m_parameter.choices.empty() && count > 1;
        m_line->setValue(hasChips ? QString("%1 compared").arg(count) : toQt(readableText(m_parameter, m_state.text)),
                         toQt(m_state.text));
    }
    showChips();
}

void ParameterField::showChips()
{
    const std::vector<std::string> items = currentItems();
    std::vector<std::string> names;
    if (m_look == Look::Chips) {
        names = offeredWords();
    }
    if (m_look == Look::Chips || (m_look == Look::Line && !m_parameter.choices.empty() && items.size() > 1)) {
        std::ranges::for_each(items, [&](const std::string& item) { addUnique(names, item); });
    }
    const auto chipOf = [&](const std::string& name) {
        const Choice* choice = m_parameter.findChoice(name);
        const auto style = m_state.styles.find(name);
        return ValueChips::Chip{name, readableText(m_parameter, joinSet({name})),
                                choice != nullptr ? choice->help : name, contains(items, name),
                                style != m_state.styles.end() ? std::optional(style->second) : std::nullopt};
    };
    auto chips = mapped<ValueChips::Chip>(names, chipOf);
    if (m_look == Look::Chips && m_parameter.kind == ParameterKind::File) {
        chips.push_back({Condition::anyFile, "My file…", m_parameter.help});
    }
    m_chips->setChips(chips, m_isCompared || (items.size() > 1 && m_state.isGiven));
}

void ParameterField::showBadge()
{
    const std::string mark(markName(m_state.mark));
    m_mark->setText(toQt(mark));
    m_mark->setToolTip(tooltipText("This value is " + mark + ": " + m_state.source));
    m_mark->setAccessibleDescription(toQt(m_state.source));
    m_mark->setVisible(m_state.mark != Mark::None);
    const int needed = m_label->minimumSizeHint().width() + m_mark->sizeHint().width() + space::small +
                       (m_look == Look::Slider ? m_line->sizeHint().width() : smallButtonSide);
    if (m_state.mark != Mark::None && needed > narrowestField && m_topRow->indexOf(m_mark) >= 0) {
        m_topRow->removeWidget(m_mark);
        auto* column = static_cast<QBoxLayout*>(layout());
        column->insertWidget(column->indexOf(m_notes), m_mark, 0, Qt::AlignLeft);
    }
}

void ParameterField::showNotes()
{
    const std::string before = m_state.before.value_or("");
    m_restore->setToolTip(
        tooltipText("Changed. Go back to " + (before.empty() ? "the default" : readableText(m_parameter, before))));
    m_restore->setVisible(m_state.before.has_value());
    setState(m_label, "changed", m_state.before.has_value());
    setState(m_line, "changed", m_state.before.has_value());

    std::vector<std::string> lines = exceptionLines(m_parameter, m_state.exceptions);
    if (!m_state.remark.empty()) {
        lines.insert(lines.begin(), m_state.remark);
    }
    if (m_state.wordBits > 0 && m_numbers.unit == m_parameter.unit) {
        lines.insert(lines.begin(),
                     readableText(m_parameter, m_state.text) + " of " + readableNumber(m_state.wordBits) + " bits");
    }
    m_notes->setText(toQt(joined(lines, "\n")));
    m_notes->setVisible(!lines.empty());
}

void ParameterField::refuse(const QString& message)
{
    m_refusal = message;
    showError();
}

void ParameterField::setFailure(const QString& message)
{
    m_failure = message;
    showError();
}

void ParameterField::showError()
{
    if (m_error == nullptr) {
        return;
    }
    QString message = m_refusal.isEmpty() ? m_failure : m_refusal;
    if (const QString prefix = toQt(m_parameter.name + ": "); message.startsWith(prefix)) {
        message.remove(0, prefix.size());
    }
    m_error->setText(message);
    m_error->setVisible(!message.isEmpty());
    const bool isStepWrong = m_step != nullptr && m_step->isPending();
    setState(m_line, "invalid", !message.isEmpty() && !isStepWrong);
    if (m_step != nullptr) {
        setState(m_step, "invalid", !message.isEmpty() && isStepWrong);
    }
}

void ParameterField::takeFocus()
{
    m_line->isHidden() ? m_chips->takeFocus() : m_line->setFocus(Qt::TabFocusReason);
}

std::vector<std::string> ParameterField::currentItems() const
{
    std::vector<std::string> items = splitSet(m_state.text);
    for (std::string& item : items) {
        if (const Choice* choice = m_parameter.findChoice(item)) {
            item = choice->name;
        } else if (m_parameter.kind == ParameterKind::Boolean && objectionTo(item).isEmpty() && !item.empty()) {
            item = parseValue(m_parameter, m_parameter.name, item).toString();
        }
    }
    std::erase(items, "");
    return items;
}

std::vector<std::string> ParameterField::offeredWords() const
{
    auto words = mapped<std::string>(m_parameter.choices, &Choice::name);
    words.insert(words.end(), m_state.designs.begin(), m_state.designs.end());
    return words;
}

QString ParameterField::objectionTo(const std::string& text) const
{
    try {
        if (!text.empty() && !m_parameter.isFamily()) {
            static_cast<void>(parseValueSet(m_parameter, m_parameter.name, text));
        }
        return {};
    } catch (const InputError& error) {
        return error.what();
    }
}

void ParameterField::toggle(const std::string& word)
{
    std::vector<std::string> items = currentItems();
    if (std::erase(items, word) == 0 || items.empty()) {
        items.push_back(word); // the last one stays on
    }
    commit(joinSet(items));
}

void ParameterField::commit(const std::string& text)
{
    m_pause.stop();
    refuse(objectionTo(text));
    if (m_refusal.isEmpty() && text != m_state.text) {
        emit edited(text);
    }
    if (m_refusal.isEmpty() && m_line->isPending()) {
        m_line->revert();
    }
}

} // namespace accelscope
