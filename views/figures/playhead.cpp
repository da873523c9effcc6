#include "views/figures/playhead.h"

#include "core/base/readable_units.h"
#include "views/figures/plot_view.h"
#include "views/form/controls/value_slider.h"
#include "views/look.h"
#include "views/text.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include <numeric>

namespace accelscope {
namespace {

constexpr int playheadStops = 1000;
constexpr double stepsPerSecond = 10;

/// Both times are in one unit, and the moment has the decimals that a step changes.
QString momentInWords(double ns, double durationNs, double stepNs)
{
    const ScaledUnit scaled = readableUnit("ns", durationNs);
    const int decimals = std::clamp(-static_cast<int>(std::floor(std::log10(stepNs * scaled.factor))), 0, 9);
    return QString("%1 of %2")
        .arg(ns * scaled.factor, 0, 'f', decimals)
        .arg(toQt(readableQuantity(durationNs, "ns", 3)));
}

} // namespace

Playhead::Playhead(QWidget* parent)
    : QFrame(parent), m_slider(new ValueSlider), m_time(makeLabel({}, "quiet")), m_speed(new QComboBox)
{
    setObjectName("playhead");
    setRole(this, "card");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(space::small, space::tight, space::small, space::tight);
    row->setSpacing(space::tight);
    m_play = addButton("play-fill", "play", "Play or pause", {"Ctrl+Space"}, [this] { setPlaying(!isPlaying()); });
    addButton("chevron-left", "stepBack", "Step back", {"Ctrl+,"}, [this] { step(-1); });
    addButton("chevron-right", "stepForward", "Step forward", {"Ctrl+."}, [this] { step(1); });
    m_slider->setObjectName("moment");
    m_slider->setAccessibleName("The moment");
    m_time->setObjectName("momentText");
    m_time->setWordWrap(false);
    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_time->setMinimumWidth(fontMetrics().horizontalAdvance("888.88888 of 888 ms"));
    m_speed->setObjectName("speed");
    m_speed->setAccessibleName("Speed of playback");
    m_speed->setToolTip("Speed of playback (Ctrl+[ and Ctrl+])");
    for (const double speed : {0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0}) {
        m_speed->addItem(QString("%1×").arg(speed), speed);
    }
    m_speed->setCurrentText("1×");
    row->addWidget(m_slider, 1);
    row->addWidget(m_time);
    row->addSpacing(space::tight);
    row->addWidget(m_speed);
    m_stop = addButton("stop-fill", "wholeTime", "Stop, and show the whole time", {"Ctrl+Shift+Space"},
                       [this] { setMoment(std::nullopt); });
    setTabOrder(m_slider, m_speed);
    for (const auto& [text, key, change] : {std::tuple("Play slower", "Ctrl+[", -1), {"Play faster", "Ctrl+]", 1}}) {
        addAction(text, QKeySequence(key), this, [this, by = change] {
            m_speed->setCurrentIndex(std::clamp(m_speed->currentIndex() + by, 0, m_speed->count() - 1));
        });
    }

    m_frames.setInterval(16);
    m_frames.setTimerType(Qt::PreciseTimer);
    connect(&m_frames, &QTimer::timeout, this, &Playhead::advance);
    connect(m_slider, &ValueSlider::moved, this, [this] {
        const std::vector<double> stops = m_slider->values();
        setMoment(stops.empty() ? std::nullopt : std::optional(stops.front() / playheadStops * m_durationNs));
    });
    hide();
}

QToolButton* Playhead::addButton(const QString& iconName, const QString& name, const QString& meaning,
                                 const QKeySequence& key, const std::function<void()>& act)
{
    QToolButton* button = makeIconButton(iconName, name, meaning);
    button->setToolTip(meaning + " (" + key.toString(QKeySequence::NativeText) + ")");
    connect(button, &QToolButton::clicked, addAction(meaning, key, this, act), &QAction::trigger);
    layout()->addWidget(button);
    return button;
}

void Playhead::follow(const QWidget& page)
{
    m_views.clear();
    m_durationNs = 0;
    for (PlotView* view : page.findChildren<PlotView*>()) {
        const std::shared_ptr<const Plot>& plot = view->canvas().scene().plot;
        if (view->isVisibleTo(&page) && plot && plot->durationNs > 0) {
            m_stepNs = m_views.empty() ? plot->stepNs : std::min(m_stepNs, plot->stepNs);
            m_durationNs = std::max(m_durationNs, plot->durationNs);
            m_views.emplace_back(view);
        }
    }
    m_stepNs = std::max(m_stepNs, m_durationNs * 1e-12);
    setVisible(!m_views.empty());
    for (QAction* action : actions()) {
        action->setEnabled(!m_views.empty());
    }
    setPlaying(isPlaying() && !m_views.empty());
}

std::optional<double> Playhead::moment() const
{
    return !m_views.empty() && m_momentNs > m_durationNs ? 0 : m_momentNs;
}

void Playhead::setMoment(std::optional<double> ns)
{
    m_momentNs = ns;
    setPlaying(false);
}

void Playhead::setPlaying(bool isPlaying)
{
    if (!isPlaying) {
        m_frames.stop();
    } else if (!m_frames.isActive()) {
        m_momentNs = m_momentNs && *m_momentNs < m_durationNs ? *m_momentNs : 0;
        m_sinceFrame.start();
        m_frames.start();
    }
    m_play->setIcon(icon(isPlaying ? "pause-fill" : "play-fill", Role::Accent));
    showMoment();
}

void Playhead::step(int steps)
{
    const std::optional<double> ns = moment();
    setMoment(ns ? std::clamp(*ns + steps * m_stepNs, 0.0, m_durationNs) : 0);
}

/// The moment follows the clock, so a slow frame does not slow the playback.
void Playhead::advance()
{
    const double seconds = static_cast<double>(m_sinceFrame.restart()) / 1e3;
    m_momentNs = moment().value_or(0) + seconds * stepsPerSecond * m_speed->currentData().toDouble() * m_stepNs;
    if (*m_momentNs >= m_durationNs) {
        setMoment(m_durationNs);
    } else {
        showMoment();
    }
}

void Playhead::showMoment()
{
    if (m_views.empty()) {
        return;
    }
    const std::optional<double> ns = moment();
    for (PlotView* view : m_views) {
        if (view != nullptr) {
            view->setMoment(ns);
        }
    }
    if (!m_slider->isMoving()) {
        std::vector<double> stops(playheadStops + 1);
        std::iota(stops.begin(), stops.end(), 0);
        const double share = std::clamp(ns.value_or(0) / m_durationNs, 0.0, 1.0);
        m_slider->setValues(std::move(stops), {std::round(share * playheadStops)}, false);
    }
    m_time->setText(ns ? momentInWords(*ns, m_durationNs, m_stepNs)
                       : "All " + toQt(readableQuantity(m_durationNs, "ns", 3)));
    m_stop->setEnabled(ns.has_value());
}

} // namespace accelscope
