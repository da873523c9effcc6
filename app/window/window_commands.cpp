// The part of MainWindow that gathers all that the command palette reaches.

#include "app/window/main_window.h"
#include "app/window/workspace/workspace.h"
#include "core/base/collections.h"
#include "views/browse/command_palette.h"
#include "views/browse/history_list.h"
#include "views/browse/page_stack.h"
#include "views/form/study_form.h"
#include "views/gallery/gallery.h"
#include "views/text.h"

#include <QMenu>
#include <QMenuBar>
#include <QPointer>

namespace accelscope {
namespace {

using Commands = std::vector<CommandPalette::Command>;

void addWindowActions(const QWidget& window, Commands& commands)
{
    QList<QAction*> actions;
    for (const QAction* menu : window.findChild<QMenuBar*>()->actions()) {
        actions << menu->menu()->actions();
    }
    actions << window.findChildren<QAction*>();
    for (QAction* action : actions) {
        const QString title = action->text().section('\t', 0, 0).replace("&&", "\n").remove('&').replace('\n', '&');
        if (action->isEnabled() && action->isVisible() && action->menu() == nullptr && !title.isEmpty() &&
            action->objectName() != "commandPalette" &&
            !contains(mapped<QString>(commands, &CommandPalette::Command::title), title)) {
            commands.push_back({"Action", title, action->shortcut().toString(QKeySequence::NativeText),
                                [kept = QPointer(action)] { kept ? kept->trigger() : void(); }, action->toolTip()});
        }
    }
}

void addSettings(StudyForm& form, Commands& commands)
{
    for (const Parameter& setting : form.settings()) {
        const std::string& name = setting.name;
        commands.push_back({"Setting", toQt(setting.label), toQt(name), [&form, name] { form.reveal(toQt(name)); },
                            toQt(setting.help),
                            [&form, name](const QString& value) { form.setParameter(name, value.toStdString()); }});
    }
}

} // namespace

void MainWindow::openPalette()
{
    Commands commands;
    addWindowActions(*this, commands);
    if (isStudyShown()) {
        for (const QString& page : m_workspace->pages()->titles()) {
            commands.push_back({"Page", page, {}, [this, page] { m_workspace->pages()->showTab(page); }});
        }
        for (const Figure& figure : m_workspace->figuresInView()) {
            const QString title = toQt(figure.title.empty() ? figure.name : figure.title);
            commands.push_back({"Figure", "Edit: " + title, toQt(figure.name),
                                [this, name = figure.name] { m_workspace->editFigure(name); }});
            commands.push_back({"Figure", "Export: " + title, toQt(figure.name),
                                [this, name = figure.name] { m_workspace->exportNamed(name); }});
        }
        const std::size_t firstSetting = commands.size();
        addSettings(*m_form, commands);
        for (CommandPalette::Command& setting : std::span(commands).subspan(firstSetting)) {
            setting.run = [this, reveal = setting.run] {
                m_showSettings->setChecked(true);
                reveal();
            };
        }
    }
    for (const auto& [name, study] : m_gallery->studies()) {
        commands.push_back({"Study", toQt(study.question), toQt(name),
                            [this, &chosen = study] { m_session.start(chosen); },
                            toQt(study.title + ' ' + study.description)});
    }
    for (const auto& simulator : m_catalog.simulators()) {
        const Descriptor& about = simulator->descriptor();
        commands.push_back({"Simulator", toQt(about.title), toQt(about.id),
                            [this, &about] { m_session.start({.simulator = about.id}); }, toQt(about.question)});
    }
    for (const ExperimentSummary& about : m_gallery->recent()) {
        commands.push_back({"Experiment", toQt(about.shownName()).simplified(), experimentDetail(about),
                            [this, id = about.id] { m_session.open(std::to_string(id)); }, toQt(about.notes)});
    }
    (new CommandPalette(std::move(commands), this))->show();
}

} // namespace accelscope
