#include "tests/app/window/window_driver.h"

#include "core/study/study_file.h"
#include "views/form/study_form.h"
#include "views/look.h"
#include "views/tables/run_table_model.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>
#include <QTabBar>
#include <QTableView>
#include <QTest>

namespace accelscope::testing {

WindowDriver::WindowDriver(const Catalog& catalog, const QString& database)
    : m_catalog(catalog), m_database(database.isEmpty() ? path("window.db") : database)
{
    QCoreApplication::setOrganizationName("test");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
    applyAppearance(Appearance::System);
    restart();
}

void WindowDriver::restart()
{
    if (m_window) {
        m_window->close();
        m_window.reset();
    }
    m_window = std::make_unique<MainWindow>(m_catalog, m_database.toStdString());
    m_window->resize(1366, 768);
    m_window->show();
    m_window->resume();
    settle();
}

void WindowDriver::settle() const
{
    do {
        QCoreApplication::processEvents(m_window->isBusy() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QCoreApplication::processEvents();
    } while (m_window->isBusy());
}

PlotView& WindowDriver::figure(const QString& name) const
{
    return find<PlotView>({}, &find<QWidget>("figure:" + name));
}

QPoint WindowDriver::pointOf(const QString& figureName, double x, double y) const
{
    return figure(figureName).canvas().layout().panels.at(0).frame.at({x, y}).toPoint();
}

void WindowDriver::start(const std::string& yaml) const
{
    m_window->session().start(parseStudy("test.yaml", yaml, &m_catalog));
    settle();
}

void WindowDriver::click(const QString& button, const QString& within) const
{
    QTest::mouseClick(&find<QAbstractButton>(button, within.isEmpty() ? nullptr : &find<QWidget>(within)),
                      Qt::LeftButton);
    settle();
}

void WindowDriver::trigger(const QString& action) const
{
    find<QAction>(action).trigger();
    settle();
}

void WindowDriver::type(const QString& name, const QString& text) const
{
    if (name.startsWith("field:")) {
        m_window->findChild<StudyForm*>()->reveal(name.section(':', 1));
    }
    auto& named = find<QWidget>(name);
    auto* line = named.inherits("QLineEdit") ? static_cast<QLineEdit*>(&named) : &find<QLineEdit>({}, &named);
    line->clear();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
    settle();
}

void WindowDriver::showTab(const QString& tabBar, const QString& text) const
{
    auto& tabs = find<QTabBar>(tabBar);
    for (int index = 0; index < tabs.count(); ++index) {
        if (tabs.tabText(index).startsWith(text)) {
            tabs.setCurrentIndex(index);
            settle();
            return;
        }
    }
    throw std::runtime_error("the window has no tab " + text.toStdString());
}

void WindowDriver::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys) const
{
    QTest::mousePress(&widget, Qt::LeftButton, keys, from);
    QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, keys);
    QCoreApplication::sendEvent(&widget, &move);
    QTest::mouseRelease(&widget, Qt::LeftButton, keys, to);
    settle();
}

void WindowDriver::drop(const QString& file) const
{
    QMimeData content;
    content.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter({}, Qt::CopyAction, &content, Qt::LeftButton, {});
    QDropEvent release({}, Qt::CopyAction, &content, Qt::LeftButton, {});
    QCoreApplication::sendEvent(m_window.get(), &enter);
    QCoreApplication::sendEvent(m_window.get(), &release);
    settle();
}

QString WindowDriver::column(const QString& table, const QString& header, std::optional<int> role) const
{
    const QAbstractItemModel& model = *find<QTableView>(table).model();
    for (int index = 0; index < model.columnCount(); ++index) {
        if (model.headerData(index, Qt::Horizontal).toString().simplified().startsWith(header)) {
            QStringList cells;
            for (int row = 0; row < model.rowCount(); ++row) {
                const QModelIndex cell = model.index(row, index);
                const QVariant part = cell.data(role.value_or(RunTableModel::MeanRole));
                cells << (part.isValid() ? part : cell.data()).toString();
            }
            return cells.join('|');
        }
    }
    return "no such column";
}

} // namespace accelscope::testing
