#include "views/figures/figure_editor.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/io/terms.h"
#include "core/model/declarations.h"
#include "core/plot/kind_traits.h"
#include "core/plot/wording.h"
#include "views/look.h"
#include "views/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

/// Gives an enumeration's word as people would say it.
QString choiceLabel(const FigureKey& key, const std::string& word)
{
    static const std::map<std::string, QString> labels{{"kind heatmap", "Heat map"},
                                                       {"kind stacked", "Stacked bars"},
                                                       {"kind bar", "Bars"},
                                                       {"kind line", "Lines"},
                                                       {"normalize true", "Times the baseline"},
                                                       {"normalize speedup", "Speed-up"},
                                                       {"errors bars", "95% interval, as whiskers"},
                                                       {"errors band", "95% interval, as a band"},
                                                       {"errors spread", "Least to greatest"},
                                                       {"group block", "By block"},
                                                       {"group kind", "By kind"},
                                                       {"geomean", "Geometric mean"},
                                                       {"min", "Minimum"},
                                                       {"max", "Maximum"},
                                                       {"auto", "Automatic"},
                                                       {"true", "Yes"},
                                                       {"false", "No"}};
    const auto found = labels.contains(key.name + " " + word) ? labels.find(key.name + " " + word) : labels.find(word);
    return found != labels.end() ? found->second : toQt(capitalised(word));
}

/// A table has other words for the keys that it shares with charts.
QString keyLabel(const FigureKey& key, FigureKind kind)
{
    static const std::map<std::string, QString> ofTables{{"y", "Columns"},
                                                         {"series", "A column for each"},
                                                         {"panels", "Group rows by"},
                                                         {"top", "Keep the best"},
                                                         {"summary", "Row of means"}};
    return kind == FigureKind::Table && ofTables.contains(key.name) ? ofTables.at(key.name) : toQt(key.label);
}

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
        const bool wantsMetric = key.name == "y" || key.name == "z" || key.name == "sort";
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
        if (!combo->isEditable()) {
            combo->setCurrentIndex(combo->findData(text));
            return;
        }
        const QStringList words = [&] {
            QStringList list;
            std::ranges::transform(offered, std::back_inserter(list), toQt);
            return list;
        }();
        if (combo->property("offered").toStringList() != words) {
            combo->setProperty("offered", words);
            combo->clear();
            combo->addItems(words);
        }
        combo->setCurrentText(text);
        combo->lineEdit()->setCursorPosition(0);
    }
}

} // namespace

FigureEditor::FigureEditor(QWidget* parent)
    : QWidget(parent), m_lines(new QLineEdit), m_problem(makeLabel({}, "banner"))
{
    auto* page = new QFrame;
    setRole(page, "panel");
    auto* sections = new QVBoxLayout(page);
    sections->setContentsMargins(space::medium, 0, space::medium, 0);
    sections->setSpacing(space::tight);
    addSection("What it shows",
               {"title", "kind", "y", "rows", "x", "z", "series", "panels", "sort", "top", "normalize", "table", "case",
                "filter"},
               true, *sections);
    addSection(
        "Axes",
        {"y_label", "y_min", "y_max", "log_y", "x_label", "x_min", "x_max", "log_x", "z_label", "z_centre", "share_y"},
        true, *sections);
    addSection("Style",
               {"legend", "bars", "errors", "order", "units", "digits", "bold", "columns", "point_labels", "rename",
                "values", "summary", "pareto", "steps", "notes", "serif"},
               true, *sections);
    Words others;
    for (const FigureKey& key : figureKeys()) {
        if (findBy(m_rows, &key, &Row::key) == nullptr) {
            others.push_back(key.name);
        }
    }
    addSection("More", others, false, *sections);
    sections->addStretch();
    m_lines->setObjectName("key:lines");
    m_lines->setAccessibleName("Reference lines");
    m_lines->setPlaceholderText("y=50 Target; x=8");
    m_rows.back().form->addRow(makeLabel("Reference lines", "quiet"), m_lines);

    auto* scroll = new QScrollArea;
    scroll->setWidget(page);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* duplicate = new QPushButton("Duplicate");
    auto* remove = new QPushButton("Remove");
    remove->setObjectName("removeFigure");
    m_problem->setObjectName("figureProblem");
    auto* foot = new QGridLayout;
    foot->setContentsMargins(space::medium, 0, space::medium, space::medium);
    foot->addWidget(m_problem, 0, 0, 1, 2);
    foot->addWidget(duplicate, 1, 0);
    foot->addWidget(remove, 1, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(scroll, 1);
    column->addLayout(foot);
    m_problem->hide();

    connect(m_lines, &QLineEdit::editingFinished, this, [this] { takeLines(m_lines->text()); });
    connect(duplicate, &QPushButton::clicked, this, &FigureEditor::duplicateRequested);
    connect(remove, &QPushButton::clicked, this, &FigureEditor::removeRequested);
}

void FigureEditor::addSection(const QString& title, const Words& keys, bool isOpen, QVBoxLayout& column)
{
    auto* body = new QWidget;
    auto* form = new QFormLayout(body);
    form->setContentsMargins({});
    form->setVerticalSpacing(space::tight);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const std::string& name : keys) {
        const FigureKey& key = *findBy(figureKeys(), name, &FigureKey::name);
        QWidget* editor = makeEditor(key);
        editor->setObjectName("key:" + toQt(key.name));
        editor->setAccessibleName(toQt(key.label));
        m_rows.push_back({&key, editor, form});
        if (std::holds_alternative<bool Figure::*>(key.member)) {
            form->addRow(editor);
        } else {
            QLabel* label = makeLabel(toQt(key.label), "quiet");
            label->setFixedWidth(7 * fontInfo().pixelSize());
            form->addRow(label, editor);
        }
    }
    QToolButton* heading = makeFlatButton(title, "section:" + title);
    setRole(heading, "section");
    auto* section = new QWidget;
    auto* inner = new QVBoxLayout(section);
    inner->setContentsMargins({});
    inner->setSpacing(0);
    inner->addWidget(heading);
    inner->addWidget(body);
    column.addWidget(section);
    m_sections[section] = keys;
    const auto unfold = [heading, body](bool isShown) {
        body->setVisible(isShown);
        heading->setIcon(icon(isShown ? "chevron-down" : "chevron-right"));
    };
    unfold(isOpen);
    connect(heading, &QToolButton::clicked, this, [unfold, body] { unfold(body->isHidden()); });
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
    for (const std::string& word : key.words) {
        combo->addItem(choiceLabel(key, word), toQt(word));
    }
    // Queued, because taking the text refills the very list that it was picked from.
    connect(
        combo, &QComboBox::textActivated, this,
        [this, &key, combo](const QString& text) {
            take(key, combo->isEditable() ? text : combo->itemData(combo->findText(text)).toString());
        },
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
    const auto isTaken = [&](const std::string& key) { return traitsOf(figure.kind).takes(key); };
    for (const auto& [key, editor, form] : m_rows) {
        if (!isSame || !editor->hasFocus()) {
            accelscope::show(*editor, toQt(joined(key->wordsIn(figure), ", ")),
                             key->role == FigureKey::Role::Plain ? Words() : suggestions(*key, figure, comparison));
        }
        form->setRowVisible(editor, isTaken(key->name));
        QWidget* label = form->labelForField(editor);
        (label != nullptr ? label : editor)->setProperty("text", keyLabel(*key, figure.kind));
    }
    for (const auto& [section, keys] : m_sections) {
        section->setVisible(std::ranges::any_of(keys, isTaken));
    }
    Words lines;
    for (const ReferenceLine& line : figure.lines) {
        lines.emplace_back(trimmed(equalityTerm(line.isVertical ? "x" : "y", line.value) + " " + line.label));
    }
    if (!isSame || !m_lines->hasFocus()) {
        m_lines->setText(toQt(joined(lines, "; ")));
    }
}

void FigureEditor::setProblem(const std::string& problem)
{
    m_problem->setText(toQt(capitalised(problem.substr(0, problem.find(" Allowed:")))));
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
