#include "tests/app/window/restless/hands.h"

#include "core/io/files.h"
#include "tests/support/reference.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QTest>
#include <QThread>
#include <QWindow>

#include <utility>

namespace accelscope::testing {
namespace {

QPoint inItsWindow(const Hands::Spot& spot)
{
    return spot.widget->mapTo(spot.widget->window(), spot.at);
}

QWindow* windowOf(const Hands::Spot& spot)
{
    return spot.widget->window()->windowHandle();
}

} // namespace

QString Hands::Spot::name() const
{
    QStringList names;
    for (const QWidget* one = widget; one != nullptr && names.size() < 2; one = one->parentWidget()) {
        if (!one->objectName().isEmpty() && !one->objectName().startsWith("qt_")) {
            names << one->objectName();
        }
    }
    return QString("%1 %2 '%3' at %4,%5")
        .arg(widget->metaObject()->className(), names.join(" in "), widget->property("text").toString().left(30))
        .arg(at.x())
        .arg(at.y());
}

Hands::Hands(const WindowDriver& driver, unsigned seed, std::function<void(const QString&, const QString&)> note)
    : m_driver(driver), m_note(std::move(note)), m_random(seed), m_formerFolder(QDir::currentPath())
{
    QDir().mkpath(driver.path("files"));
    if (!QDir::setCurrent(driver.path("files"))) {
        throw std::runtime_error("there is no scratch folder");
    }
    for (const std::string name : {"padding.lua", "trace.csv", "topology.csv", "scale.cfg", "latencies.csv"}) {
        writeFile(name, readFile(sourcePath("docs/examples/" + name)));
    }
    writeFile("broken.yaml", "simulator: [");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QObject::connect(&m_answering, &QTimer::timeout, &m_answering, [this] { answerDialog(); });
    m_answering.start(10);
}

Hands::~Hands()
{
    QDir::setCurrent(m_formerFolder);
}

Qt::KeyboardModifiers Hands::someModifiers()
{
    return oneIn(4) ? oneOf(std::array{Qt::ControlModifier, Qt::ShiftModifier}) : Qt::NoModifier;
}

QString Hands::someText()
{
    static const QStringList numbers{"1", "2", "3", "8", "13", "32", "666", "0.5", "2,4", "1..3", "4..16:x2", "1MiB"};
    static const QStringList others = QString("|0|-1|1e99|nan|9..1|1..4:0|,|auto|none|seed|case|cost|latency_ms|size<5|"
                                              "e: cost*2|a: a|y=5 Goal|a=b|lanes=8|<b>x</b>|%1 {}|\"|'a: #|((| x |é漢|"
                                              "end|error('no')|while true do end")
                                          .split('|');
    return oneOf(oneIn(2) ? numbers : others);
}

QString Hands::someFile()
{
    return QDir::current().filePath(oneOf(QDir::current().entryList(QDir::Files)));
}

QWidget& Hands::front() const
{
    for (QWidget* above : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
        if (above != nullptr) {
            return *above;
        }
    }
    for (QDialog* dialog : m_driver.window().findChildren<QDialog*>()) {
        if (dialog->isVisible()) {
            return *dialog;
        }
    }
    return m_driver.window();
}

Hands::Spot Hands::spot(const Filter& isWanted)
{
    QWidget& window = front();
    std::map<std::string, QWidgetList> classes;
    for (QWidget* widget : window.findChildren<QWidget*>() + QWidgetList{&window}) {
        if (widget->isVisible() && widget->isEnabled() && widget->window() == &window &&
            (!isWanted || isWanted(*widget)) && !widget->visibleRegion().isEmpty()) {
            classes[widget->metaObject()->className()] << widget;
        }
    }
    return classes.empty() ? Spot() : spotIn(*oneOf(oneOf(classes).second));
}

Hands::Spot Hands::spotIn(QWidget& widget)
{
    const QRect seen = widget.visibleRegion().boundingRect();
    return seen.isEmpty() ? Spot() : Spot{&widget, seen.topLeft() + QPoint{below(seen.width()), below(seen.height())}};
}

void Hands::click(const Spot& spot, Qt::MouseButton button, Qt::KeyboardModifiers keys)
{
    QTest::mouseClick(windowOf(spot), button, keys, inItsWindow(spot));
}

void Hands::doubleClick(const Spot& spot)
{
    QTest::mouseDClick(windowOf(spot), Qt::LeftButton, {}, inItsWindow(spot));
}

void Hands::hover(const Spot& spot)
{
    QTest::mouseMove(windowOf(spot), inItsWindow(spot));
}

void Hands::wheel(const Spot& spot, int notches, Qt::KeyboardModifiers keys)
{
    QWheelEvent event(inItsWindow(spot), spot.widget->mapToGlobal(spot.at), {}, {0, 120 * notches}, Qt::NoButton, keys,
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(windowOf(spot), &event);
}

void Hands::drag(const Spot& spot, Qt::MouseButton button, Qt::KeyboardModifiers keys,
                 const std::function<void()>& meanwhile)
{
    const QPointer<QWindow> window = windowOf(spot);
    QPoint at = inItsWindow(spot);
    QTest::mousePress(window, button, keys, at);
    for (int moves = 1 + below(3); moves > 0 && window; --moves) {
        at += QPoint{below(201) - 100, below(101) - 50};
        at = {std::clamp(at.x(), 1, window->width() - 1), std::clamp(at.y(), 1, window->height() - 1)};
        QTest::mouseMove(window, at);
    }
    meanwhile();
    QTest::mouseRelease(window ? window.data() : m_driver.window().windowHandle(), button, keys,
                        window ? at : QPoint(1, 1));
}

void Hands::press(QKeyCombination key) const
{
    // Apart, since the press may close the window. The modifiers are no keys of their own here.
    const QPointer<QWindow> window = front().windowHandle();
    QTest::simulateEvent(window, true, key.key(), key.keyboardModifiers(), {}, false);
    if (window) {
        QTest::simulateEvent(window, false, key.key(), key.keyboardModifiers(), {}, false);
    }
}

void Hands::type(const QString& text)
{
    for (const QChar letter : text) {
        if (QWidget* focus = QApplication::focusWidget()) {
            const int key = letter == '\r' ? int{Qt::Key_Return} : letter.toUpper().unicode();
            QKeyEvent event(QEvent::KeyPress, key, {}, QString(letter));
            QCoreApplication::sendEvent(focus, &event);
        }
    }
}

bool Hands::chooseFromMenu()
{
    auto* menu = qobject_cast<QMenu*>(&front());
    QList<QAction*> actions = menu != nullptr ? menu->actions() : QList<QAction*>();
    actions.removeIf([](const QAction* one) { return one->isSeparator() || !one->isVisible() || !one->isEnabled(); });
    if (actions.empty()) {
        return false;
    }
    QAction* action = oneOf(actions);
    m_note("menu entry", action->text());
    menu->setActiveAction(action);
    press(Qt::Key_Return);
    return true;
}

bool Hands::dismiss() const
{
    return &front() != &m_driver.window() && front().close();
}

void Hands::breathe() const
{
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (front().isVisible() && front().windowType() != Qt::Popup && QApplication::activeWindow() != &front()) {
        front().activateWindow(); // as a window manager would
        QCoreApplication::processEvents();
    }

    // No action may write outside the scratch folder, or start another program.
    for (QLineEdit* line : front().findChildren<QLineEdit*>()) {
        if (&front() != &m_driver.window() && QDir::isAbsolutePath(line->text())) {
            line->setReadOnly(true);
        }
    }
    QApplication::clipboard()->clear();
    m_driver.find<QAction>("measure").setEnabled(false);
}

/// Answers are queued, since one may open another dialog that blocks, and a timer does not fire within itself.
void Hands::answerDialog()
{
    const auto answer = [this] {
        auto* dialog = qobject_cast<QDialog*>(&front());
        if (QThread::currentThread()->loopLevel() == 0) {
            return;
        }
        if (dialog == nullptr) {
            static_cast<void>(chooseFromMenu() || dismiss());
        } else if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
            QAbstractButton* button = oneOf(box->buttons());
            m_note("answer a dialog", box->text().left(40) + ": " + button->text());
            button->click();
        } else if (auto* files = qobject_cast<QFileDialog*>(dialog);
                   files != nullptr && !files->property("wasTried").toBool() && !oneIn(5)) {
            chooseFile(*files);
        } else if (auto* input = qobject_cast<QInputDialog*>(dialog)) {
            input->setTextValue(someText());
            m_note("answer a dialog", input->windowTitle() + ": " + input->textValue());
            input->accept();
        } else {
            m_note("answer a dialog", dialog->windowTitle() + ": cancel");
            dialog->reject();
        }
    };
    if (QThread::currentThread()->loopLevel() > 0) {
        QMetaObject::invokeMethod(&m_answering, answer, Qt::QueuedConnection);
    }
}

void Hands::chooseFile(QFileDialog& dialog)
{
    QString path = QDir::currentPath();
    if (dialog.acceptMode() == QFileDialog::AcceptSave) {
        const QString suffix = QFileInfo(dialog.selectedFiles().value(0)).suffix();
        path += QString("/saved-%1.%2").arg(below(3)).arg(suffix.isEmpty() ? "txt" : suffix);
    } else if (dialog.fileMode() != QFileDialog::Directory) {
        path = someFile();
    }
    m_note("answer a dialog", dialog.windowTitle() + ": " + QFileInfo(path).fileName());
    dialog.setProperty("wasTried", true);
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
}

} // namespace accelscope::testing
