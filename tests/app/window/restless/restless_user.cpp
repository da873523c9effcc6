#include "tests/app/window/restless/restless_user.h"

#include "app/window/workspace/workspace.h"
#include "core/io/files.h"
#include "core/study/value_set.h"
#include "tests/app/window/restless/cheap_catalog.h"
#include "views/figures/figure_board.h"
#include "views/form/study_form.h"
#include "views/text.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QLineEdit>

#include <cmath>

namespace accelscope::testing {
namespace {

/// Processor time, so that a loaded machine stops no more work than an idle one.
#ifdef __SANITIZE_ADDRESS__
constexpr std::clock_t patience = 5 * CLOCKS_PER_SEC;
#else
constexpr std::clock_t patience = CLOCKS_PER_SEC / 2;
#endif

/// Each is written to a file of its number. None has cases, so a setting that is typed reaches every run.
const QStringList smallStudies{
    "{simulator: batching, parameters: {network: gnmt, requests: 30, policy: [padding, ebatch]}}",
    "{simulator: toy, parameters: {kind: [plain, fancy], size: 2..6:2}}",
    "{simulator: systolic, parameters: {workload: alexnet, dataflow: [ws, os]}}",
    "{simulator: spatial, parameters: {arch: eyeriss, workload: alexnet, scheduler: random, steps: 10}}",
    "{simulator: mobile-gpu, parameters: {workload: squeezenet, period: [1, 10]}}",
    "{simulator: ipu, parameters: {workload: alexnet, ipus: [1, 2]}}",
    "{simulator: serving, parameters: {requests: 8}}",
    "{simulator: memory}"};

} // namespace

RestlessUser::RestlessUser(unsigned seed)
    : m_trail(seed), m_driver(cheapCatalog()),
      m_hands(m_driver, seed, [this](const QString& kind, const QString& details) { m_trail.note(kind, details); }),
      m_edits(m_driver)
{
    for (qsizetype index = 0; index < smallStudies.size(); ++index) {
        writeFile("study-" + std::to_string(index) + ".yaml", smallStudies[index].toStdString());
    }
    watchWindow();
    QObject::connect(&m_impatience, &QTimer::timeout, &m_impatience, [this] { stopLongWork(); });
    m_impatience.start(50);
}

const std::vector<RestlessUser::Move>& RestlessUser::moves()
{
    static const std::vector<Move> all{{"click", 12, false, &RestlessUser::click},
                                       {"click a button", 14, false, &RestlessUser::clickButton},
                                       {"click a figure", 8, false, &RestlessUser::clickFigure},
                                       {"click a machine", 3, false, &RestlessUser::clickMachine},
                                       {"double-click", 5, false, &RestlessUser::doubleClick},
                                       {"drag", 6, false, &RestlessUser::drag},
                                       {"drag a slider", 4, false, &RestlessUser::dragSlider},
                                       {"hover", 3, true, &RestlessUser::hover},
                                       {"wheel", 5, false, &RestlessUser::wheel},
                                       {"key", 10, false, &RestlessUser::pressKey},
                                       {"type", 9, false, &RestlessUser::typeText},
                                       {"context menu", 3, false, &RestlessUser::useContextMenu},
                                       {"menu", 4, false, &RestlessUser::useMenu},
                                       {"palette", 1, false, &RestlessUser::usePalette},
                                       {"search, paper or export", 2, false, &RestlessUser::useDialog},
                                       {"undo or redo", 4, false, &RestlessUser::undoOrRedo},
                                       {"undo and redo", 2, true, &RestlessUser::undoAndRedo},
                                       {"page", 7, true, &RestlessUser::turnPage},
                                       {"playback", 2, true, &RestlessUser::play},
                                       {"theme", 1, true, &RestlessUser::changeTheme},
                                       {"resize", 1, true, &RestlessUser::resize},
                                       {"open a study", 2, false, &RestlessUser::openStudy},
                                       {"drop a file", 1, false, &RestlessUser::dropFile},
                                       {"history", 2, false, &RestlessUser::useHistory},
                                       {"settle and check", 4, false, &RestlessUser::check},
                                       {"edit and check", 2, false, &RestlessUser::editAndCheck}};
    return all;
}

void RestlessUser::act(int count)
{
    constexpr int mostAdded = 3000;
    while (m_trail.faults().size() < 10 &&
           (m_trail.count() < count || (!missing().empty() && m_trail.count() < count + mostAdded))) {
        try {
            makeMove(false);
        } catch (const std::exception& error) {
            m_trail.fault(QString("An exception left the window: ") + error.what());
            return;
        }
    }
    check();
}

QStringList RestlessUser::missing() const
{
    QStringList kinds{"answer a dialog", "close and reopen"};
    for (const Move& move : moves()) {
        kinds << move.kind;
    }
    kinds.removeIf([this](const QString& kind) { return m_trail.counts().contains(kind); });
    for (const QString kind : {"setting", "script", "figure"}) {
        if (!m_edits.found().contains(kind)) {
            kinds << "a stored " + kind;
        }
    }
    return kinds;
}

void RestlessUser::makeMove(bool mustKeepEdits)
{
    std::vector<const Move*> lots;
    for (const Move& move : moves()) {
        const int weight = m_trail.counts().contains(move.kind) ? move.weight : std::max(move.weight, 6);
        lots.insert(lots.end(), move.keepsEdits || !mustKeepEdits ? weight : 0, &move);
    }
    const Move& move = *m_hands.oneOf(lots);
    m_kind = move.kind;
    (this->*move.make)();
    m_hands.breathe();
    if (!m_driver.window().isVisible()) {
        reopen(); // the user chose Quit
    }
}

void RestlessUser::note(const QString& details)
{
    m_waitingSince = std::clock();
    m_trail.note(m_kind, details);
}

bool RestlessUser::noteAt(const Hands::Spot& spot, const QString& details)
{
    if (spot) {
        note(details + ' ' + spot.name());
    }
    return static_cast<bool>(spot);
}

void RestlessUser::watchWindow()
{
    constexpr qint64 mostRuns = 60;
    const auto* stop = &m_driver.find<QAction>("stop");
    QObject::connect(&session(), &Session::studyChanged, &m_impatience, [this] { m_mayLag = false; });
    QObject::connect(&session().queue(), &WorkQueue::failed, &m_impatience, [this] { m_mayLag = true; });
    QObject::connect(stop, &QAction::triggered, &m_impatience, [this] { m_mayLag = true; });
    QObject::connect(&session(), &Session::finished, &m_impatience,
                     [this](const QString& summary) { m_mayLag = m_mayLag || summary.startsWith("Stopped"); });
    QObject::connect(&session(), &Session::progressed, &m_impatience, [this](double /*done*/, qint64 total) {
        if (total > mostRuns) {
            m_driver.find<QAction>("stop").trigger();
        }
    });
    m_hands.breathe();
}

void RestlessUser::stopLongWork()
{
    const std::clock_t waited = std::clock() - m_waitingSince;
    if (m_driver.window().isBusy() && waited > patience) {
        m_driver.find<QAction>("stop").trigger();
        if (waited > 100 * patience) {
            qFatal("The window's work does not stop");
        }
    }
}

void RestlessUser::returnToWindow(bool leavesField)
{
    while (m_hands.dismiss()) {
        m_hands.breathe();
    }
    if (QWidget* focus = QApplication::focusWidget(); focus != nullptr && leavesField) {
        focus->clearFocus();
    }
}

void RestlessUser::reopen()
{
    m_kind = "close and reopen";
    note();
    m_driver.restart();
    m_mayLag = true; // whether the study failed on opening was not seen
    watchWindow();
}

void RestlessUser::check()
{
    m_kind = "settle and check";
    note();
    do {
        returnToWindow(true);
        m_driver.settle();
    } while (&m_hands.front() != &m_driver.window() || m_driver.window().isBusy());
    for (const QString& loss : m_edits.losses(m_mayLag)) {
        m_trail.fault(loss);
    }
}

/// Edits and other actions follow each other without a pause. Then all the edits have to be there, also if the window
/// is closed at once and opened again.
void RestlessUser::editAndCheck()
{
    check(); // no other study is still on its way
    m_kind = "edit and check";
    const bool hasScript = m_hands.oneIn(3) || !m_edits.found().contains("script");
    const QString file = QString("study-%1.yaml").arg(hasScript ? 0 : m_hands.below(smallStudies.size()));
    note(file);
    m_driver.drop(QDir::current().filePath(file));
    std::vector edits{&RestlessUser::editSetting, &RestlessUser::editFigure, &RestlessUser::retitleFigure};
    if (hasScript) {
        edits.push_back(&RestlessUser::editScript);
    }
    for (int left = 3 + m_hands.below(4); left > 0; --left) {
        while (m_hands.oneIn(2)) {
            makeMove(true);
        }
        m_kind = "edit and check";
        (this->*m_hands.oneOf(edits))();
        m_hands.breathe();
    }
    const bool waits = !m_hands.oneIn(3);
    if (waits) {
        check();
    }
    if (!waits || m_hands.oneIn(3)) {
        reopen();
        check();
    }
    m_edits.clear();
}

void RestlessUser::editSetting()
{
    auto& form = m_driver.find<StudyForm>({});
    std::vector<Parameter> numbers = form.settings();
    const Record now = session().comparison() && !m_driver.comparison().runs().empty()
                           ? m_driver.comparison().runs().front().parameters
                           : Record();
    std::erase_if(numbers, [&](const Parameter& one) {
        return !isNumeric(one) || !now[one.name].isNumber() || now[one.name].number() + 3 > one.maximum;
    });
    if (numbers.empty()) {
        return;
    }
    const Parameter chosen = m_hands.oneOf(numbers);
    const QString text = QString::number(std::llround(std::floor(now[chosen.name].number())) + 1 + m_hands.below(3));
    m_driver.find<QAction>("showSettings").setChecked(true);
    auto* line = form.reveal(toQt(chosen.name)) ? qobject_cast<QLineEdit*>(QApplication::focusWidget()) : nullptr;
    if (line != nullptr && line->text() != text) {
        note("set " + toQt(chosen.name) + " to " + text);
        line->selectAll();
        Hands::type(text + '\r');
        m_edits.addSetting(chosen.name, text.toStdString());
    }
}

/// It leaves the text as it is typed, with neither a pause nor a key to commit it.
void RestlessUser::editScript()
{
    const QString text = QString("-- note %1.").arg(m_trail.count());
    note("add to the script " + text);
    m_driver.find<QAction>("writeFile").trigger();
    m_hands.press(Qt::CTRL | Qt::Key_End);
    Hands::type(text + '\r');
    m_edits.addScriptText(text.toStdString());
}

void RestlessUser::editFigure()
{
    Workspace& workspace = m_driver.window().workspace();
    if (const std::vector<Figure> figures = workspace.figuresInView(); !figures.empty()) {
        const std::string name = m_hands.oneOf(figures).name;
        workspace.editFigure(name);
        const bool isLabel = m_driver.find<QWidget>("key:y_label").isVisible();
        const QString text = QString("Text %1").arg(m_trail.count());
        note("in the editor, give " + toQt(name) + (isLabel ? " the label " : " the title ") + text);
        auto& line = m_driver.find<QLineEdit>(isLabel ? "key:y_label" : "key:title");
        line.setFocus();
        line.selectAll();
        Hands::type(text + '\r');
        m_edits.addFigureText(name, isLabel ? &Figure::yLabel : &Figure::title, text.toStdString());
    }
}

void RestlessUser::retitleFigure()
{
    const FigureBoard* board = m_driver.window().workspace().board();
    const Hands::Spot spot = m_hands.spot(
        [&](const QWidget& widget) { return widget.objectName() == "figureTitle" && board->isAncestorOf(&widget); });
    const QString text = QString("Title %1").arg(m_trail.count());
    if (!noteAt(spot, "type " + text + " over")) {
        return;
    }
    Hands::click(spot);
    if (QWidget* field = QApplication::focusWidget(); field != nullptr && field->objectName() == "partField") {
        const std::string name = field->parentWidget()->objectName().section(':', 1).toStdString();
        Hands::type(text + '\r');
        m_edits.addFigureText(name, &Figure::title, text.toStdString());
    }
}

} // namespace accelscope::testing
