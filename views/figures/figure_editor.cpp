#include "views/figures/figure_editor.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "core/model/declarations.h"
#include "core/plot/kind_traits.h"
#include "views/look.h"
#include "views/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

/// Commas inside brackets belong to a formula.
Words listItems(const std::string& text)
{
    Words items(1);
    int depth = 0;
    for (const char letter : text) {
        depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
        if (letter == ',' && depth == 0) {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    items = mapped<std::string>(items, [](const std::string& item) { return std::string(trimmed(item)); });
    std::erase(items, "");
    return items;
}

/// An enumeration's editor offers only the key's words.
template <typename T>
void parseAs(const FigureKey& key, const std::string& text, T& into)
{
    if constexpr (std::is_enum_v<T>) {
        into = static_cast<T>(std::ranges::find(key.words, text) - key.words.begin());
    } else if constexpr (std::is_same_v<T, std::string>) {
        into = text;
    } else if constexpr (std::is_same_v<T, Words>) {
        into = listItems(text);
    } else if constexpr (std::is_same_v<T, bool>) {
        into = text == "true";
    } else {
        into = parseNumber(text);
    }
}

/// Axes come first, unless the key wants a metric.
Words suggestions(const FigureKey& key, const Figure& figure, const Comparison& comparison)
{
    Words offered = comparison.tableNames();
    if (key.role == FigureKey::Role::Field) {
        const bool wantsMetric = key.name == "y" || key.name == "z";
        offered = concatenated({wantsMetric ? Words() : comparison.axes(), fieldsOffered(comparison, figure.table)});
    } else if (key.role == FigureKey::Role::Case) {
        offered = declaredNames(comparison.experiment().cases);
    }
    Words words{""};
    for (const std::string& word : offered) {
        addUnique(words, word);
    }
    return words;
}

void show(QWidget& editor, const QString& text, const Words& offered)
{
    const QSignalBlocker quiet(editor);
    if (auto* box = qobject_cast<QCheckBox*>(&editor)) {
        box->setChecked(text == "true");
    } else if (auto* line = qobject_cast<QLineEdit*>(&editor)) {
        line->setText(text);
        line->setCursorPosition(0);
    } else if (auto* combo = qobject_cast<QComboBox*>(&editor)) {
        combo->clear();
        for (const std::string& word : offered) {
            combo->addItem(toQt(word));
        }
        combo->setCurrentText(text);
        if (combo->isEditable()) {
            combo->lineEdit()->setCursorPosition(0);
        }
    }
}

} // namespace

FigureEditor::FigureEditor(QWidget* parent)
    : QScrollArea(parent), m_form(new QFormLayout), m_lines(new QLineEdit), m_problem(makeLabel({}, "error"))
{
    m_form->setVerticalSpacing(3);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const FigureKey& key : figureKeys()) {
        m_editors.push_back(makeEditor(key));
        m_editors.back()->setObjectName("key:" + toQt(key.name));
        if (std::holds_alternative<bool Figure::*>(key.member)) {
            m_form->addRow(m_editors.back());
        } else {
            QLabel* label = makeLabel(toQt(key.label));
            label->setFixedWidth(7 * fontInfo().pixelSize());
            m_form->addRow(label, m_editors.back());
        }
    }
    m_lines->setObjectName("key:lines");
    m_lines->setPlaceholderText("y=50 Target; x=8");
    m_form->addRow("Lines", m_lines);
    auto* duplicate = new QPushButton("Duplicate");
    auto* remove = new QPushButton("Remove");
    remove->setObjectName("removeFigure");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(duplicate);
    buttons->addWidget(remove);

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addWidget(m_problem);
    column->addLayout(m_form);
    column->addLayout(buttons);
    column->addStretch();
    m_problem->hide();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);

    connect(m_lines, &QLineEdit::editingFinished, this, [this] { takeLines(m_lines->text()); });
    connect(duplicate, &QPushButton::clicked, this, &FigureEditor::duplicateRequested);
    connect(remove, &QPushButton::clicked, this, &FigureEditor::removeRequested);
}

QWidget* FigureEditor::makeEditor(const FigureKey& key)
{
    if (std::holds_alternative<bool Figure::*>(key.member)) {
        auto* box = new QCheckBox(toQt(key.label));
        connect(box, &QCheckBox::toggled, this, [this, &key](bool isOn) { take(key, isOn ? "true" : "false"); });
        return box;
    }
    if (key.words.empty() && key.role == FigureKey::Role::Plain) {
        auto* line = new QLineEdit;
        connect(line, &QLineEdit::editingFinished, this, [this, &key, line] { take(key, line->text()); });
        return line;
    }
    auto* combo = new QComboBox;
    combo->setEditable(key.words.empty());
    combo->setInsertPolicy(QComboBox::NoInsert);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(6);
    // Queued, because taking the text refills the very list that it was picked from.
    connect(
        combo, &QComboBox::textActivated, this, [this, &key](const QString& text) { take(key, text); },
        Qt::QueuedConnection);
    if (combo->isEditable()) {
        connect(combo->lineEdit(), &QLineEdit::editingFinished, this,
                [this, &key, combo] { take(key, combo->currentText()); });
    }
    return combo;
}

void FigureEditor::setFigure(const Figure& figure, const Comparison& comparison)
{
    const bool isSame = figure == m_figure;
    m_figure = figure;
    for (std::size_t index = 0; index < m_editors.size(); ++index) {
        const FigureKey& key = figureKeys()[index];
        if (!isSame || !m_editors[index]->hasFocus()) {
            accelscope::show(*m_editors[index], toQt(joined(key.wordsIn(figure), ", ")),
                             key.role == FigureKey::Role::Plain ? key.words : suggestions(key, figure, comparison));
        }
        m_form->setRowVisible(m_editors[index], traitsOf(figure.kind).takes(key.name));
    }
    Words lines;
    for (const ReferenceLine& line : figure.lines) {
        lines.emplace_back(trimmed(equalityTerm(line.isVertical ? "x" : "y", line.value) + " " + line.label));
    }
    m_lines->setText(toQt(joined(lines, "; ")));
}

void FigureEditor::setProblem(const std::string& problem)
{
    m_problem->setText(toQt(problem.substr(0, problem.find(" Allowed:"))));
    m_problem->setVisible(!problem.empty());
}

void FigureEditor::take(const FigureKey& key, const QString& text)
{
    Figure changed = m_figure;
    const std::string typed = text.trimmed().toStdString();
    std::visit([&](auto member) { parseAs(key, typed, changed.*member); }, key.member);
    if (std::holds_alternative<std::optional<double> Figure::*>(key.member) && !typed.empty() && !parseNumber(typed)) {
        setProblem(key.label + " takes a number, not " + inQuotes(typed));
        return;
    }
    offer(changed);
}

void FigureEditor::takeLines(const QString& text)
{
    Figure changed = m_figure;
    changed.lines.clear();
    for (const QString& part : text.split(';', Qt::SkipEmptyParts)) {
        const std::vector<Term> terms = parseTerms(part.toStdString());
        if (terms.empty() || (terms[0].name != "x" && terms[0].name != "y")) {
            setProblem("Write each line as y=50 or x=8, then its label");
            return;
        }
        Words label;
        std::transform(terms.begin() + 1, terms.end(), std::back_inserter(label),
                       [](const Term& term) { return term.name + term.relation + term.value; });
        changed.lines.push_back({terms[0].name == "x", terms[0].value, joined(label, " ")});
    }
    offer(changed);
}

void FigureEditor::offer(const Figure& changed)
{
    if (changed != m_figure) {
        emit edited(changed);
    }
}

} // namespace accelscope
