#include "app/window/workspace/machine_editing.h"

#include "app/workbench/saved_designs.h"
#include "app/workbench/titles.h"
#include "core/io/files.h"
#include "core/plot/machine/machine_panel.h"
#include "views/design/block_editor.h"
#include "views/look.h"
#include "views/text.h"

#include <QEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QTimer>

#include <filesystem>

namespace accelscope {
namespace {

/// The outline of all the blocks of the machine that was clicked.
QRect drawnPart(const PlotView& view, const Hit& hit)
{
    QRectF whole = hit.outline;
    if (const std::optional<std::size_t> index = view.canvas().layout().panelAt(hit.outline.center())) {
        const PanelView panel = view.canvas().view(*index);
        for (const MachineBlock& block : panel.panel.as<MachinePanel>().blocks) {
            whole |= view.renderer().placeOf(panel, block.name).value_or(whole);
        }
    }
    return whole.toRect();
}

} // namespace

MachineEditing::MachineEditing(Session& session, const Catalog& catalog, std::string databasePath, QWidget& host)
    : QObject(&host), m_session(session), m_catalog(catalog), m_databasePath(std::move(databasePath)), m_host(host),
      m_editor(new BlockEditor(catalog, &host))
{
    connect(&session, &Session::studyChanged, this,
            [this] { m_editor->setStudy(m_session.study(), m_session.origin()); });
    connect(&session, &Session::settingsFound, m_editor, &BlockEditor::setSettings);
    connect(&session, &Session::comparisonChanged, this, &MachineEditing::showFault);
    connect(m_editor, &BlockEditor::previewed, &session, &Session::preview);
    connect(m_editor, &BlockEditor::edited, this, [this](const Study& study, const QString& what) {
        m_session.editWithDraft(retitled(m_session.study(), study, m_catalog), what);
    });
    connect(m_editor, &BlockEditor::changed, this, &MachineEditing::follow);
    connect(m_editor, &BlockEditor::saveRequested, this, &MachineEditing::save);
    connect(m_editor, &BlockEditor::exportRequested, this,
            [this](const QString& title, const std::string& fileName, const std::string& content) {
                if (const QString path = QFileDialog::getSaveFileName(&m_host, title, toQt(fileName));
                    !path.isEmpty()) {
                    write(path.toStdString(), content, "Wrote " + path);
                }
            });
}

void MachineEditing::open(const Hit& hit, PlotView* view)
{
    close();
    const std::shared_ptr<const Comparison> shown = m_session.comparison();
    if (hit.run >= shown->runs().size()) {
        return; // its plot is of the last experiment
    }
    const Run& run = shown->runs()[hit.run];
    if (!shown->experiment().cases[run.caseIndex].origin.empty()) {
        emit reported("That run belongs to another experiment. Open that one to change it.");
        return;
    }
    m_view = view;
    m_run = hit.run;
    const QPoint corner = view->mapTo(&m_host, QPoint());
    m_block = hit.outline.toRect().translated(corner);
    m_picture = drawnPart(*view, hit).translated(corner);
    m_bottom.reset();
    view->installEventFilter(this);
    m_editor->open({hit.block, hit.parameters, run.caseIndex, run.parameters}, m_session.storedInputs());
    showFault();
    QTimer::singleShot(0, this,
                       [this] { m_bottom = m_editor->geometry().bottom(); }); // its fields are laid out by then
}

void MachineEditing::close()
{
    m_editor->dismiss();
}

/// A click on the picture closes the card, and if that was on a block, opens it again.
bool MachineEditing::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_view && event->type() == QEvent::MouseButtonPress) {
        close();
    }
    return false;
}

/// The card stands beside the picture if there is room, or else at the side that leaves the block in view. It keeps its
/// place while the picture changes, and grows upwards, so that a message at its top moves no control.
void MachineEditing::follow()
{
    if (m_view) {
        const std::vector<std::string>& axes = m_session.comparison()->axes();
        const bool areAlike = std::ranges::all_of(axes, [&](const std::string& axis) {
            const Parameter* parameter = m_session.comparison()->findParameter(axis);
            return parameter != nullptr && !parameter->designer;
        });
        m_view->markBlock(m_editor->block(), areAlike ? noRun : m_run);
    }
    const QRect room = m_host.rect().marginsRemoved({space::small, space::small, space::small, space::small});
    QRect card = m_editor->rect();
    card.moveBottom(std::min(m_bottom.value_or(m_block.top() + card.height()), room.bottom()));
    card.moveTop(std::max(card.top(), room.top()));
    for (const int left : {m_picture.right() + space::wide, m_picture.left() - space::wide - card.width(),
                           room.right() - card.width(), room.left()}) {
        card.moveLeft(left);
        if (left >= room.left() && card.right() <= room.right() && !card.intersects(m_block)) {
            break;
        }
    }
    m_editor->move(card.topLeft());
}

void MachineEditing::showFault()
{
    const std::vector<Run>& runs = m_session.comparison()->runs();
    m_editor->setFault(m_run < runs.size() && !m_editor->block().empty() ? runs[m_run].reason : "");
}

void MachineEditing::save(const std::string& name, const std::string& content)
{
    const std::string path = savedDesignPath(m_databasePath, name);
    if (std::error_code error; std::filesystem::exists(path, error)) {
        QMessageBox box(QMessageBox::Question, "Save the design", toQt("Replace the saved design “" + name + "”?"),
                        QMessageBox::Yes | QMessageBox::Cancel, &m_host);
        box.setTextFormat(Qt::PlainText);
        if (box.exec() != QMessageBox::Yes) {
            return;
        }
    }
    write(path, content, toQt("Other studies and the gallery offer " + name + " from here on. Its file is " + path));
}

void MachineEditing::write(const std::string& path, const std::string& content, const QString& done)
{
    try {
        writeFile(path, content);
        emit reported(done);
    } catch (const std::runtime_error& error) {
        emit reported(error.what());
    }
}

} // namespace accelscope
