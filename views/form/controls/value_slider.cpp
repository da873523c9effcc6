#include "views/form/controls/value_slider.h"

#include "core/base/collections.h"
#include "views/look.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>

#include <cmath>
#include <map>
#include <utility>

namespace accelscope {
namespace {

constexpr double handleRadius = 6.5;
constexpr double sliderInset = 10; ///< leaves room for a handle's ring of focus

} // namespace

ValueSlider::ValueSlider()
{
    setObjectName("slider");
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void ValueSlider::setValues(std::vector<double> stops, const std::vector<double>& values, bool isRange)
{
    m_stops = std::move(stops);
    m_handles = mapped<int>(values, [this](double value) { return indexOf(value); });
    m_current = m_current < m_handles.size() ? m_current : 0;
    m_isRange = isRange;
    update();
}

std::vector<double> ValueSlider::values() const
{
    return mapped<double>(m_handles, [this](int stop) { return m_stops[static_cast<std::size_t>(stop)]; });
}

QPoint ValueSlider::placeOf(double value) const
{
    return {qRound(xOf(indexOf(value))), height() / 2};
}

QSize ValueSlider::sizeHint() const
{
    return {120, qRound(2 * sliderInset)};
}

int ValueSlider::indexOf(double value) const
{
    return static_cast<int>(std::ranges::lower_bound(m_stops, value) - m_stops.begin());
}

double ValueSlider::xOf(int stop) const
{
    return sliderInset + (width() - 2 * sliderInset) * stop / std::max(static_cast<double>(m_stops.size()) - 1, 1.0);
}

int ValueSlider::stopAt(double x) const
{
    return qRound((x - sliderInset) / std::max(xOf(1) - xOf(0), 1e-3));
}

void ValueSlider::begin()
{
    if (!std::exchange(m_isMoving, true)) {
        m_began = m_handles;
        m_hasMoved = false;
    }
}

void ValueSlider::moveTo(int stop)
{
    if (m_stops.empty()) {
        return;
    }
    const std::vector<int> before = m_handles;
    m_handles.resize(std::max<std::size_t>(m_handles.size(), 1));
    const int least = m_current > 0 ? m_handles[m_current - 1] + 1 : 0;
    const int most =
        (m_current + 1 < m_handles.size() ? m_handles[m_current + 1] : static_cast<int>(m_stops.size())) - 1;
    m_handles[m_current] = std::clamp(stop, least, std::max(least, most));
    update();
    if (m_handles != before) {
        m_hasMoved = true;
        emit moved();
    }
}

void ValueSlider::end()
{
    update();
    if (std::exchange(m_isMoving, false) && m_hasMoved) {
        emit released();
    }
}

bool ValueSlider::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && m_isMoving) {
        event->accept(); // nothing else may change the study in the middle of a gesture
        return true;
    }
    return QWidget::event(event);
}

bool ValueSlider::focusNextPrevChild(bool isNext)
{
    if (isNext ? m_current + 1 >= m_handles.size() : m_current == 0) {
        return QWidget::focusNextPrevChild(isNext);
    }
    m_current = isNext ? m_current + 1 : m_current - 1;
    update();
    return true;
}

void ValueSlider::focusInEvent(QFocusEvent* event)
{
    if (!m_handles.empty() && (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason)) {
        m_current = event->reason() == Qt::TabFocusReason ? 0 : m_handles.size() - 1;
    }
    update();
}

void ValueSlider::focusOutEvent(QFocusEvent* /*event*/)
{
    end();
}

void ValueSlider::keyPressEvent(QKeyEvent* event)
{
    const int all = static_cast<int>(m_stops.size());
    const std::map<int, int> strides{{Qt::Key_Left, -1},   {Qt::Key_Down, -1},     {Qt::Key_Right, 1},
                                     {Qt::Key_Up, 1},      {Qt::Key_PageDown, -5}, {Qt::Key_PageUp, 5},
                                     {Qt::Key_Home, -all}, {Qt::Key_End, all}};
    if (const auto stride = strides.find(event->key()); stride != strides.end()) {
        begin();
        moveTo(m_handles.empty() ? all / 2 : m_handles[m_current] + stride->second);
    } else if (event->key() == Qt::Key_Escape && m_isMoving) {
        m_handles = m_began;
        end();
    } else {
        event->ignore();
    }
}

void ValueSlider::keyReleaseEvent(QKeyEvent* event)
{
    if (!event->isAutoRepeat() && QGuiApplication::mouseButtons() == Qt::NoButton) {
        end();
    }
}

void ValueSlider::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton) {
        event->ignore();
        return;
    }
    const double x = event->position().x();
    const auto distance = [&](int stop) { return std::abs(xOf(stop) - x); };
    const auto nearest = std::ranges::min_element(m_handles, {}, distance);
    m_current = static_cast<std::size_t>(nearest - m_handles.begin());
    begin();
    moveTo(nearest != m_handles.end() && distance(*nearest) <= handleRadius ? *nearest : stopAt(x));
}

void ValueSlider::mouseMoveEvent(QMouseEvent* event)
{
    if (m_isMoving) {
        moveTo(stopAt(event->position().x()));
    }
}

void ValueSlider::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        end();
    }
}

void ValueSlider::paintEvent(QPaintEvent* /*event*/)
{
    constexpr double closestTicks = 7;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double y = height() / 2.0;
    const auto groove = [&](double from, double to, Role role) {
        painter.setPen(QPen(colourOf(role), 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(from, y), QPointF(to, y));
    };
    const auto disc = [&](int stop, double radius, const QPen& pen, const QColor& fill) {
        painter.setPen(pen);
        painter.setBrush(fill);
        painter.drawEllipse(QPointF(xOf(stop), y), radius, radius);
    };
    groove(2, width() - 2, m_handles.empty() && hasFocus() ? Role::Quiet : Role::Line);
    if (m_isRange || m_handles.size() == 1) {
        groove(m_isRange ? xOf(m_handles.front()) : 2, xOf(m_handles.back()), Role::Accent);
    }
    if (m_isRange && xOf(1) - xOf(0) >= closestTicks) {
        for (int stop = m_handles.front() + 1; stop < m_handles.back(); ++stop) {
            disc(stop, 3.5, QPen(colourOf(Role::Surface), 1), colourOf(Role::Accent));
        }
    }
    for (std::size_t handle = 0; handle < m_handles.size(); ++handle) {
        const bool isCurrent = handle == m_current && (hasFocus() || m_isMoving);
        if (isCurrent) {
            disc(m_handles[handle], sliderInset, Qt::NoPen,
                 between(colourOf(Role::Accent), colourOf(Role::Surface), 0.72));
        }
        disc(m_handles[handle], handleRadius, QPen(colourOf(Role::Accent), 2),
             colourOf(isCurrent && m_isMoving ? Role::Accent : Role::Surface));
    }
}

} // namespace accelscope
