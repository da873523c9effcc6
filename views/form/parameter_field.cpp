#include "views/form/parameter_field.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/study/value_set.h"
#include "views/flow_layout.h"
#include "views/look.h"
#include "views/text.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QStyle>
#include <QToolButton>

#include <cmath>
#include <utility>

namespace accelscope {
namespace {

constexpr std::size_t mostChips = 7;

std::string labelOf(const Choice& choice)
{
    return choice.label.empty() ? choice.name : choice.label;
}

bool takesNumber(const Parameter& parameter)
{
    return !parameter.isFamily() &&
           (parameter.kind == ParameterKind::Integer || parameter.kind == ParameterKind::Number);
}

std::string explanation(const Parameter& parameter)
{
    if (parameter.isFamily()) {
        return parameter.help + "\nWrite NAME=VALUE, with spaces between.";
    }
    return parameter.name + "\n" + parameter.help +
           (takesNumber(parameter)
                ? "\nTakes " + allowedValues(parameter) +
                      ".\nTo compare, write 8,16,32 or 1..9:2 or 8..256:x2. Up and Down double and halve it."
                : "");
}

} // namespace

ParameterField::ParameterField(Parameter parameter, QWidget* parent)
    : QWidget(parent), m_parameter(std::move(parameter)), m_label(makeLabel({})), m_mark(makeLabel({}, "quiet")),
      m_error(makeLabel({}, "error"))
{
    if (m_parameter.kind == ParameterKind::Boolean) {
        m_parameter.choices.insert(m_parameter.choices.begin(), {{"true", "On"}, {"false", "Off"}});
    }
    setObjectName("field:" + toQt(m_parameter.name));
    setToolTip(tooltipText(explanation(m_parameter)));
    const std::string& unit = m_parameter.unit;
    const bool showsUnit =
        !unit.empty() && unit != "share" && lowerCase(m_parameter.label).find(lowerCase(unit)) == std::string::npos;
    m_label->setText(toQt(m_parameter.label + (showsUnit ? " (" + unit + ")" : "")));
    m_label->setFixedWidth(9 * fontInfo().pixelSize());
    m_mark->setObjectName("mark");
    m_error->setObjectName("error");
    m_error->hide();

    const bool isChoice = m_parameter.kind == ParameterKind::Choice || m_parameter.kind == ParameterKind::Boolean;
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(4);
    grid->setVerticalSpacing(1);
    grid->addWidget(m_label, 0, 0);
    grid->addWidget(isChoice && m_parameter.choices.size() <= mostChips ? makeChips() : makeLine(), 0, 1,
                    Qt::AlignVCenter);
    grid->addWidget(m_mark, 0, 2);
    grid->addWidget(m_error, 1, 0, 1, 3);
    grid->setColumnStretch(1, 1);
    if (m_line != nullptr) {
        m_mark->setFixedWidth(fontMetrics().horizontalAdvance("pub.*") + 1); // even when empty, so that lines end alike
    }
}

QWidget* ParameterField::makeChips()
{
    auto* holder = new QWidget;
    auto* flow = new FlowLayout(3, holder);
    for (const Choice& choice : m_parameter.choices) {
        auto* chip = new QToolButton;
        chip->setText(buttonText(labelOf(choice)));
        chip->setObjectName(toQt(choice.name));
        chip->setProperty("role", "chip");
        chip->setCheckable(true);
        chip->setToolTip(
            tooltipText((choice.help.empty() ? m_parameter.help : choice.help) +
                        "\nClick to add it to the comparison or take it out. Double-click to have it alone."));
        chip->installEventFilter(this);
        connect(chip, &QToolButton::clicked, this, [this, word = choice.name] { toggle(word); });
        flow->addWidget(chip);
        m_chips.push_back(chip);
    }
    return holder;
}

QWidget* ParameterField::makeLine()
{
    constexpr int pauseMs = 350; // so that typing "128" does not run 1 and 12 first
    m_line = new QLineEdit;
    m_line->setAccessibleName(m_label->text());
    m_line->installEventFilter(this);
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMs);
    const auto commitLine = [this] { commit(m_line->text().trimmed().toStdString()); };
    if (takesNumber(m_parameter)) {
        connect(m_line, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    }
    connect(&m_pause, &QTimer::timeout, this, commitLine);
    connect(m_line, &QLineEdit::editingFinished, this, commitLine);

    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_line);
    if (takesNumber(m_parameter) || !m_parameter.choices.empty() || m_parameter.kind == ParameterKind::File) {
        QToolButton* more = makeFlatButton("▾", "more", "Choose, compare or sweep");
        more->setFixedWidth(3 * fontInfo().pixelSize() / 2);
        row->addWidget(more);
        connect(more, &QToolButton::clicked, this, [this, more] {
            auto* menu = new QMenu(this);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            fillMenu(*menu);
            menu->popup(more->mapToGlobal(more->rect().bottomLeft()));
        });
    }
    return holder;
}

void ParameterField::display(const std::string& text, const EffectiveSetting& setting, const std::string& exceptions)
{
    const bool isNew = std::exchange(m_text, text) != text;
    m_implied.clear();
    for (const Value& value : text.empty() ? setting.values : std::vector{m_parameter.fallback}) {
        m_implied.push_back(value.toString());
    }
    if (m_line != nullptr) {
        // What the user is in the middle of typing, or has yet to correct, stays.
        if (m_line->text().trimmed() != toQt(text) && (isNew || (!m_line->hasFocus() && m_error->isHidden()))) {
            m_line->setText(toQt(text));
            m_line->setCursorPosition(0);
            setError({});
        }
        m_line->setPlaceholderText(toQt(joined(m_implied, ", ")));
    }
    const std::vector<std::string> items = currentItems();
    for (std::size_t index = 0; index < m_chips.size(); ++index) {
        m_chips[index]->setChecked(contains(items, m_parameter.choices[index].name));
    }
    const std::string mark(markName(text.empty() ? setting.provenance.mark : Mark::None));
    m_mark->setText(toQt((mark.empty() ? "" : mark.substr(0, 3) + ".") + (exceptions.empty() ? "" : "*")));
    m_mark->setToolTip(
        tooltipText(trimmed((mark.empty() ? "" : "This value is " + mark + ": " + setting.provenance.source) +
                            (exceptions.empty() ? "" : "\n* These cases keep their own value:" + exceptions))));
    m_mark->setVisible(m_line != nullptr || !m_mark->text().isEmpty());
}

void ParameterField::setError(const QString& message)
{
    m_error->setText(message);
    m_error->setVisible(!message.isEmpty());
    if (m_line != nullptr && m_line->property("invalid").toBool() == message.isEmpty()) {
        m_line->setProperty("invalid", !message.isEmpty());
        m_line->style()->polish(m_line);
    }
}

bool ParameterField::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_line && event->type() == QEvent::MouseButtonDblClick) {
        commit(watched->objectName().toStdString());
        return true;
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (watched == m_line && takesNumber(m_parameter) && (key == Qt::Key_Up || key == Qt::Key_Down)) {
        step(key == Qt::Key_Up);
        return true;
    }
    // Edits apply at once, so Undo means the study's last edit, not the line's last letter.
    return event->type() == QEvent::ShortcutOverride && (static_cast<QKeyEvent*>(event)->matches(QKeySequence::Undo) ||
                                                         static_cast<QKeyEvent*>(event)->matches(QKeySequence::Redo));
}

std::vector<std::string> ParameterField::currentItems() const
{
    std::vector<std::string> items = m_text.empty() ? m_implied : splitSet(m_text);
    for (std::string& item : items) {
        const Choice* choice = m_parameter.findChoice(item);
        if (choice != nullptr) {
            item = choice->name;
        }
    }
    std::erase(items, "");
    return items;
}

void ParameterField::fillMenu(QMenu& menu)
{
    const std::vector<std::string> items = currentItems();
    QMenu* compare = m_parameter.choices.empty() ? nullptr : new QMenu("Compare with", &menu);
    for (const Choice& choice : m_parameter.choices) {
        menu.addAction(buttonText(labelOf(choice)), this, [this, &choice] { commit(choice.name); })
            ->setToolTip(tooltipText(choice.help));
        QAction* member =
            compare->addAction(buttonText(labelOf(choice)), this, [this, &choice] { toggle(choice.name); });
        member->setCheckable(true);
        member->setChecked(contains(items, choice.name));
    }
    menu.setToolTipsVisible(true);
    menu.addSeparator();
    if (compare != nullptr) {
        menu.addMenu(compare);
    }
    if (m_parameter.kind == ParameterKind::File) {
        const auto take = [this](const QStringList& paths) {
            auto chosen = mapped<std::string>(paths, [&](const QString& path) { return path.toStdString(); });
            commit(chosen.empty() || chosen[0].empty() ? m_text : joinSet(chosen));
        };
        const QString filter = "Suitable files (*" + toQt(joined(m_parameter.extensions, " *")) + ");;All files (*)";
        menu.addAction("Files…", this, [this, take, filter] {
            take(QFileDialog::getOpenFileNames(this, m_label->text(), {}, filter));
        });
        menu.addAction("Folder…", this,
                       [this, take] { take({QFileDialog::getExistingDirectory(this, m_label->text())}); })
            ->setVisible(m_parameter.allowsFolder);
    }
    addNumberActions(menu);
    menu.addAction("Back to the default", this, [this] { commit({}); })->setEnabled(!m_text.empty());
}

void ParameterField::addNumberActions(QMenu& menu)
{
    const std::vector<std::string> items = currentItems();
    if (!takesNumber(m_parameter)) {
        return;
    }
    const double value = items.empty() ? 0 : parseNumber(items[0].substr(0, items[0].find(".."))).value_or(0);
    const auto spelt = [this](double number) {
        number = std::clamp(number, m_parameter.minimum, m_parameter.maximum);
        return Value(m_parameter.kind == ParameterKind::Integer ? std::ceil(number) : number).toString();
    };
    const double middle = std::max(value, std::max(m_parameter.minimum, value > 0 ? 0.0 : 4.0));
    for (const std::string& text : {spelt(middle / 4) + ".." + spelt(middle * 4) + ":x2",
                                    spelt(middle / 4) + ".." + spelt(middle * 2) + ":" +
                                        Value(parseNumber(spelt(middle / 4)).value_or(1)).toString(),
                                    spelt(middle) + "," + spelt(middle * 2)}) {
        const std::string offered = m_parameter.isReplicate && text.ends_with("x2") ? "1..5" : text;
        menu.addAction("Sweep " + toQt(offered), this, [this, offered] { commit(offered); });
    }
}

void ParameterField::toggle(const std::string& word)
{
    std::vector<std::string> items = currentItems();
    if (std::erase(items, word) == 0 || items.empty()) {
        items.push_back(word); // the last one stays on
    }
    for (std::size_t index = 0; index < m_chips.size(); ++index) {
        m_chips[index]->setChecked(contains(items, m_parameter.choices[index].name));
    }
    commit(joinSet(items));
}

void ParameterField::step(bool isUp)
{
    const std::vector<std::string> items = currentItems();
    const std::optional<double> value = items.size() == 1 ? parseNumber(items[0]) : std::nullopt;
    if (!value) {
        return;
    }
    double next = isUp ? std::max(*value * 2, *value > 0 ? 0.0 : 1.0) : *value / 2;
    if (m_parameter.isReplicate) {
        next = *value + (isUp ? 1 : -1);
    }
    next = std::clamp(m_parameter.kind == ParameterKind::Integer ? std::floor(next) : next, m_parameter.minimum,
                      m_parameter.maximum);
    commit(Value(next).toString());
}

void ParameterField::commit(const std::string& text)
{
    m_pause.stop();
    try {
        if (!text.empty() && !m_parameter.isFamily()) {
            static_cast<void>(parseValueSet(m_parameter, m_parameter.name, text));
        }
    } catch (const InputError& error) {
        setError(QString(error.what()).mid(static_cast<qsizetype>(m_parameter.name.size()) + 2));
        return;
    }
    if (text != m_text || (m_line != nullptr && m_line->isModified())) {
        setError({});
    }
    if (text != m_text) {
        emit edited(text);
    }
}

} // namespace accelscope
