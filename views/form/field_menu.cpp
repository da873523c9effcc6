// The part of ParameterField that offers its values in a menu.

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/form/controls/slider_stops.h"
#include "views/form/controls/value_line.h"
#include "views/form/parameter_field.h"
#include "views/text.h"

#include <QContextMenuEvent>
#include <QFileDialog>
#include <QMenu>

namespace accelscope {

void ParameterField::contextMenuEvent(QContextMenuEvent* event)
{
    popUpMenu(event->globalPos());
}

void ParameterField::popUpMenu(QPoint at)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    addFileActions(*menu);
    addNumberActions(*menu);
    addChoiceActions(*menu);
    if (m_look != Look::Slider) {
        menu->addAction("Type the values", this, [this] {
            m_line->show();
            takeFocus();
        });
    }
    menu->addAction("Back to the default", this, [this] { commit({}); })->setEnabled(m_state.isGiven);
    menu->popup(at);
}

void ParameterField::addChoiceActions(QMenu& menu)
{
    if (m_parameter.choices.empty()) {
        return;
    }
    const std::vector<std::string> items = currentItems();
    QMenu* compare = menu.addMenu("Compare with");
    menu.addSeparator();
    for (const std::string& word : offeredWords()) {
        const Choice* choice = m_parameter.findChoice(word);
        const QString label = buttonText(readableText(m_parameter, word));
        QAction* alone = menu.addAction(label, this, [this, word] { commit(word); });
        alone->setCheckable(true);
        alone->setChecked(contains(items, word));
        alone->setToolTip(choice == nullptr || choice->help.empty() ? QString() : tooltipText(choice->help));
        QAction* member = compare->addAction(label, this, [this, word] { toggle(word); });
        member->setCheckable(true);
        member->setChecked(contains(items, word));
    }
    menu.addSeparator();
}

void ParameterField::addFileActions(QMenu& menu)
{
    if (m_parameter.kind != ParameterKind::File) {
        return;
    }
    menu.addAction("Use my own file…", this, [this] { chooseFiles({}); });
    QAction* folder = menu.addAction("Use a folder…", this, [this] {
        if (const QString path = QFileDialog::getExistingDirectory(this, toQt(m_parameter.label)); !path.isEmpty()) {
            commit(joinSet({path.toStdString()}));
        }
    });
    folder->setVisible(m_parameter.allowsFolder);
}

void ParameterField::chooseFiles(std::vector<std::string> kept)
{
    const QString filter = "Suitable files (*" + toQt(joined(m_parameter.extensions, " *")) + ");;All files (*)";
    const QStringList paths = QFileDialog::getOpenFileNames(this, toQt(m_parameter.label), {}, filter);
    for (const QString& path : paths) {
        addUnique(kept, path.toStdString());
    }
    if (!paths.isEmpty()) {
        commit(joinSet(kept));
    }
}

void ParameterField::addNumberActions(QMenu& menu)
{
    if (m_look != Look::Slider) {
        return;
    }
    const auto offer = [&](const std::string& verb, const NumberSet& set) {
        const std::string text = textOf(m_parameter, set);
        if (const NumberSet read = numbersIn(m_parameter, text); !read.numbers.empty() && read != m_numbers) {
            menu.addAction(buttonText(verb + readableText(m_parameter, text) +
                                      (read.isRange() ? ", in steps of " + readableStep(read) : "")),
                           this, [this, text] { commit(text); });
        }
    };
    const NumberSet range = rangeAround(m_parameter, m_numbers);
    if (m_numbers.count > 1) {
        offer("Only ", {.numbers = {m_numbers.numbers.front()}, .unit = range.unit});
        offer("Only ", {.numbers = {m_numbers.numbers.back()}, .unit = range.unit});
    }
    offer("Sweep ", range);
    if (range.multiplies && m_numbers.count == 1) {
        const double value = m_numbers.numbers[0];
        offer("Sweep ", {.numbers = {range.numbers[0], 2 * value}, .unit = range.unit, .step = range.numbers[0]});
        offer("Compare ", {.numbers = {value, 2 * value}, .unit = range.unit});
    }
    menu.addSeparator();
}

} // namespace accelscope
