// The part of MainWindow in which users write a study's files, such as a policy's script.

#include "app/window/main_window.h"
#include "app/window/workspace/workspace.h"
#include "core/base/error.h"
#include "views/browse/drawer.h"
#include "views/browse/page_stack.h"
#include "views/editor/file_editor.h"
#include "views/editor/own_files.h"
#include "views/form/study_form.h"
#include "views/gallery/gallery.h"
#include "views/look.h"
#include "views/text.h"

#include <QLayout>
#include <QMenu>
#include <QSplitter>

namespace accelscope {

void MainWindow::connectFileEditor()
{
    m_fileEditor = new FileEditor(m_catalog);
    m_drawer->addPane("Edit the script", m_fileEditor);
    connect(m_form, &StudyForm::writingWanted, this, &MainWindow::writeInOpenStudy);
    connect(m_gallery, &Gallery::writingWanted, this, &MainWindow::startWriting);
    for (const auto& simulator : m_catalog.simulators()) {
        if (const Parameter* parameter = writtenParameter(simulator->descriptor())) {
            QMenu* menu = qobject_cast<QMenu*>(findChild<QAction*>("findBest")->parent());
            auto* action = new QAction(buttonText(parameter->invitation), menu);
            action->setObjectName("writeFile");
            menu->insertAction(menu->actions().value(menu->actions().indexOf(findChild<QAction*>("findBest")) + 1),
                               action);
            connect(action, &QAction::triggered, this, [this, parameter] {
                const bool isOffered = isStudyShown() && writtenParameter(m_session.study(), m_catalog) == parameter;
                isOffered ? writeInOpenStudy() : startWriting(*parameter);
            });
        }
    }

    connect(m_fileEditor, &FileEditor::previewed, this, [this](const Study& study) {
        constexpr double seconds = 2; // typing can wait longer than a slider, and a draft that is cut short jumps
        m_session.previewWithin(study, seconds);
    });
    connect(m_fileEditor, &FileEditor::edited, &m_session, &Session::edit);
    connect(m_fileEditor, &FileEditor::reported, this, &MainWindow::report);
    connect(&m_session, &Session::studyChanged, this, [this] {
        m_fileEditor->setStudy(m_session.study(), m_session.storedInputs());
        if (!m_fileEditor->hasFile()) {
            m_drawer->setOpen(m_fileEditor, false);
        }
    });
    const auto showRuns = [this] {
        if (m_session.comparison()) {
            m_fileEditor->showRuns(m_session.comparison()->runs());
        }
    };
    connect(&m_session, &Session::finished, this, showRuns);
    connect(&m_session, &Session::comparisonChanged, this,
            [this, showRuns] { m_session.isDraft() ? showRuns() : void(); });
    connect(&m_session, &Session::draftFailed, m_fileEditor, &FileEditor::showError);

    // Code needs more room than the drawer's other panes.
    connect(m_drawer, &Drawer::changed, this, [this, narrow = 0]() mutable {
        const bool isWide = m_drawer->openPane() == m_fileEditor;
        if (isWide == (narrow != 0)) {
            return;
        }
        const int em = QFontInfo(fontOf(Type::Body)).pixelSize();
        const int side = m_panes->sizes().front();
        const int width = isWide ? std::min(45 * em, (m_panes->width() - side) / 2) : narrow;
        narrow = isWide ? 25 * em : 0;
        m_panes->setSizes({side, m_panes->width() - side - width, width});
    });
}

void MainWindow::startWriting(const Parameter& parameter)
{
    m_session.start(studyToWriteIn(parameter, m_catalog));
    openFileEditor();
}

void MainWindow::writeInOpenStudy()
{
    try {
        const Parameter& parameter = *writtenParameter(m_session.study(), m_catalog);
        if (const Study study = withFilesRunning(m_session.study(), parameter, m_catalog); study != m_session.study()) {
            m_session.edit(study, "add a " + toQt(parameter.name));
            // Another page may show only the runs that were chosen for it.
            m_workspace->pages()->showTab(m_workspace->pages()->titles().value(0));
        }
        openFileEditor();
    } catch (const InputError& error) {
        showError(error.what(), toQt(error.parameter()));
    }
}

void MainWindow::openFileEditor()
{
    centralWidget()->layout()->activate(); // the side bar may only just have been shown
    m_drawer->setOpen(m_fileEditor, true);
    m_fileEditor->setFocus();
}

} // namespace accelscope
