// The part of RestlessUser that works on whatever is in view.

#include "app/window/workspace/workspace.h"
#include "tests/app/window/restless/restless_user.h"
#include "views/browse/page_stack.h"
#include "views/form/controls/value_slider.h"
#include "views/gallery/gallery.h"
#include "views/text.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTabBar>

namespace accelscope::testing {
namespace {

template <typename... Classes>
bool isOneOf(const QWidget& widget)
{
    return (... || (dynamic_cast<const Classes*>(&widget) != nullptr));
}

bool isFigureOrTable(const QWidget& widget)
{
    return isOneOf<PlotView, QAbstractItemView>(widget);
}

} // namespace

void RestlessUser::clickAt(const Hands::Spot& spot)
{
    if (noteAt(spot)) {
        Hands::click(spot, Qt::LeftButton, m_hands.someModifiers());
        m_hands.breathe();
        if (!m_hands.oneIn(4)) {
            chooseFromMenu();
        }
    }
}

void RestlessUser::chooseFromMenu()
{
    for (int depth = 0; depth < 3 && m_hands.chooseFromMenu(); ++depth) {
        m_hands.breathe();
    }
}

void RestlessUser::click()
{
    clickAt(m_hands.spot());
}

void RestlessUser::clickButton()
{
    clickAt(m_hands.spot(isOneOf<QAbstractButton, QComboBox>));
}

void RestlessUser::clickFigure()
{
    clickAt(m_hands.spot(isFigureOrTable));
}

/// Blocks and a schedule's lines open editors, and few random points would hit one.
void RestlessUser::clickMachine()
{
    PageStack& pages = *m_driver.window().workspace().pages();
    const QStringList titles = pages.titles().filter(QRegularExpression("Machine|Schedule|Tree"));
    if (!titles.empty() && pages.isVisible() && &m_hands.front() == &m_driver.window()) {
        pages.showTab(m_hands.oneOf(titles));
        m_driver.settle();
    }
    for (int attempt = 0; attempt < 30; ++attempt) {
        const Hands::Spot spot = m_hands.spot(isOneOf<PlotView>);
        const auto* view = static_cast<const PlotView*>(spot.widget.data());
        const std::optional<std::size_t> panel = spot ? view->canvas().layout().panelAt(spot.at) : std::nullopt;
        const std::optional<Hit> hit =
            panel ? view->renderer().hit(view->canvas().view(*panel), spot.at) : std::nullopt;
        if (hit && (!hit->block.empty() || !hit->edits.empty())) {
            clickAt(spot);
            return;
        }
    }
}

void RestlessUser::doubleClick()
{
    if (const Hands::Spot spot = m_hands.spot(m_hands.oneIn(2) ? isFigureOrTable : Hands::Filter()); noteAt(spot)) {
        Hands::doubleClick(spot);
    }
}

void RestlessUser::dragFrom(const Hands::Spot& spot)
{
    if (noteAt(spot)) {
        m_hands.drag(spot, m_hands.oneIn(8) ? Qt::MiddleButton : Qt::LeftButton, m_hands.someModifiers(), [this] {
            if (m_hands.oneIn(3)) {
                m_driver.settle();
            } else if (m_hands.oneIn(3)) {
                m_kind = "key";
                pressKey();
            }
        });
    }
}

void RestlessUser::drag()
{
    dragFrom(m_hands.spot(m_hands.oneIn(2) ? isFigureOrTable : Hands::Filter()));
}

void RestlessUser::dragSlider()
{
    dragFrom(m_hands.spot(isOneOf<ValueSlider>));
}

void RestlessUser::hover()
{
    if (const Hands::Spot spot = m_hands.spot(isFigureOrTable); noteAt(spot)) {
        Hands::hover(spot);
    }
}

void RestlessUser::wheel()
{
    const int notches = m_hands.below(13) - 6;
    const Hands::Spot spot = m_hands.spot(m_hands.oneIn(2) ? isFigureOrTable : Hands::Filter());
    if (noteAt(spot, QString::number(notches))) {
        Hands::wheel(spot, notches, m_hands.oneIn(2) ? Qt::ControlModifier : Qt::NoModifier);
    }
}

void RestlessUser::pressKey()
{
    static const QStringList keys =
        QString("Tab|Shift+Tab|Return|Space|Esc|Up|Down|Left|Right|Home|End|PgUp|PgDown|Del|Backspace|+|-|Shift+Down|"
                "Ctrl+A|Ctrl+C|Ctrl+X|Ctrl+Z|Ctrl+Shift+Z|Ctrl+H|Ctrl+F|Ctrl+PgDown|F2|F5|Shift+F5|F9|Alt+Right")
            .split('|');
    const QString key = m_hands.oneOf(keys);
    note(key + ' ' + (QApplication::focusWidget() != nullptr ? Hands::Spot{QApplication::focusWidget()}.name() : ""));
    m_hands.press(QKeySequence(key)[0]);
}

void RestlessUser::typeText()
{
    const QString text = m_hands.someText() + (m_hands.oneIn(4) ? "" : "\r");
    if (const Hands::Spot spot = m_hands.spot(isOneOf<QLineEdit, QPlainTextEdit>); noteAt(spot, text + " into")) {
        spot.widget->setFocus();
        if (spot && isOneOf<QLineEdit>(*spot.widget)) {
            m_hands.press(Qt::CTRL | Qt::Key_A);
            m_hands.press(Qt::Key_Backspace);
        } else if (spot) {
            Hands::click(spot);
        }
        Hands::type(text);
    }
}

void RestlessUser::useContextMenu()
{
    if (const Hands::Spot spot = m_hands.spot(m_hands.oneIn(3) ? isFigureOrTable : Hands::Filter()); noteAt(spot)) {
        Hands::click(spot, Qt::RightButton);
        m_hands.breathe();
        chooseFromMenu();
    }
}

void RestlessUser::useMenu()
{
    returnToWindow(false);
    QMenuBar* bar = m_driver.window().menuBar();
    QAction* menu = m_hands.oneOf(bar->actions());
    note(menu->text());
    Hands::click({bar, bar->actionGeometry(menu).center()});
    chooseFromMenu();
}

void RestlessUser::usePalette()
{
    const QString words = m_hands.oneOf(QStringList{"edit", "export", "seed=2", "batch=x", "clock", "experiment", "a"});
    returnToWindow(false);
    note(words);
    m_hands.press(Qt::CTRL | Qt::Key_K);
    if (m_hands.front().objectName() == "palette") {
        Hands::type(words);
        for (int down = m_hands.below(4); down > 0; --down) {
            m_hands.press(Qt::Key_Down);
        }
        m_hands.press(Qt::Key_Return);
    }
}

void RestlessUser::useDialog()
{
    returnToWindow(false);
    auto& action = m_driver.find<QAction>(m_hands.oneOf(QStringList{"findBest", "openPaperDialog", "export"}));
    if (!action.isEnabled()) {
        return;
    }
    note(action.text());
    m_driver.settle();
    action.trigger();
    m_hands.breathe();
    for (int left = 10; left > 0 && &m_hands.front() != &m_driver.window(); --left) {
        m_kind = "in a dialog";
        (this->*m_hands.oneOf(std::array{&RestlessUser::clickButton, &RestlessUser::clickButton, &RestlessUser::click,
                                         &RestlessUser::typeText, &RestlessUser::drag}))();
        m_hands.breathe();
    }
}

void RestlessUser::undoOrRedo()
{
    if (auto& action = m_driver.find<QAction>(m_hands.oneIn(3) ? "redo" : "undo"); action.isEnabled()) {
        note(action.text());
        action.trigger();
    }
}

/// No event is taken in between, so nothing else can change the study.
void RestlessUser::undoAndRedo()
{
    returnToWindow(true);
    const int steps = std::min(1 + m_hands.below(3), session().undoStack().index());
    if (steps == 0) {
        return;
    }
    note(QString::number(steps));
    const Study before = session().study();
    for (const char* name : {"undo", "redo"}) {
        for (int step = 0; step < steps; ++step) {
            m_driver.find<QAction>(name).trigger();
        }
    }
    if (session().study() != before) {
        m_trail.fault("Undo and redo gave another study");
    }
}

void RestlessUser::turnPage()
{
    returnToWindow(false);
    auto& tabs = m_driver.find<QTabBar>("figureTabs");
    const int index = m_hands.below(std::max(tabs.count(), 1));
    if (const QPoint at = tabs.tabRect(index).center(); tabs.visibleRegion().contains(at)) {
        note(tabs.tabText(index));
        Hands::click({&tabs, at});
    } else {
        m_driver.find<QAction>("backToStudy").trigger();
    }
}

void RestlessUser::play()
{
    if (const auto& playhead = m_driver.find<QWidget>("playhead"); playhead.isVisible()) {
        QAction* action = m_hands.oneOf(playhead.actions());
        note(action->text());
        action->trigger();
    }
}

void RestlessUser::changeTheme()
{
    if (!m_trail.counts().contains(m_kind) || m_hands.oneIn(4)) { // it costs as much as twenty other actions
        QAction* action = m_hands.oneOf(m_driver.window().findChildren<QAction*>("appearance"));
        note(action->text());
        action->trigger();
    }
}

void RestlessUser::resize()
{
    const QSize size{600 + m_hands.below(1100), 400 + m_hands.below(600)};
    note(QString("%1 x %2").arg(size.width()).arg(size.height()));
    m_hands.front().resize(m_hands.front().windowType() == Qt::Popup ? m_hands.front().size() : size);
}

void RestlessUser::openStudy()
{
    returnToWindow(false);
    if (m_hands.oneIn(4)) {
        const BundledStudy bundled = m_hands.oneOf(m_driver.find<Gallery>({}).studies());
        note(toQt(bundled.name));
        m_driver.window().openFile(toQt(bundled.name));
    } else {
        const QString file = m_hands.oneOf(QDir::current().entryList({"study-*"}));
        note(file);
        m_driver.window().openFile(file);
    }
}

void RestlessUser::dropFile()
{
    returnToWindow(false);
    const QString path = m_hands.someFile();
    note(QFileInfo(path).fileName());
    m_driver.drop(path);
    chooseFromMenu();
}

void RestlessUser::useHistory()
{
    returnToWindow(false);
    m_driver.find<QAction>("showHistory").setChecked(true);
    m_hands.breathe();
    const auto& list = m_driver.find<QAbstractItemView>("history");
    const QModelIndex row = list.model()->index(m_hands.below(std::clamp(list.model()->rowCount(), 1, 6)), 0);
    if (const Hands::Spot spot{list.viewport(), list.visualRect(row).center()};
        row.isValid() && list.viewport()->visibleRegion().contains(spot.at) && noteAt(spot)) {
        Hands::click(spot, m_hands.oneIn(2) ? Qt::RightButton : Qt::LeftButton, m_hands.someModifiers());
        chooseFromMenu();
    }
}

} // namespace accelscope::testing
