#pragma once

#include "tests/app/window/window_driver.h"
#include "views/form/controls/value_slider.h"
#include "views/form/study_form.h"

#include <QCoreApplication>
#include <QMouseEvent>

namespace accelscope::testing {

/// Holds a handle of a field's slider with the mouse. It never waits for the window.
class SliderGrip {
public:
    SliderGrip(const WindowDriver& user, const QString& parameter, double value)
        : m_slider(revealed(user, parameter)), m_at(m_slider.placeOf(value))
    {
        send(QEvent::MouseButtonPress, Qt::LeftButton, Qt::LeftButton);
    }

    [[nodiscard]] ValueSlider& slider() const { return m_slider; }

    void moveTo(double value)
    {
        m_at = m_slider.placeOf(value);
        send(QEvent::MouseMove, Qt::NoButton, Qt::LeftButton);
    }

    void letGo() const { send(QEvent::MouseButtonRelease, Qt::LeftButton, Qt::NoButton); }

private:
    static ValueSlider& revealed(const WindowDriver& user, const QString& parameter)
    {
        user.find<StudyForm>({}).reveal(parameter);
        user.settle();
        return user.find<ValueSlider>("slider", &user.find<QWidget>("field:" + parameter));
    }

    void send(QEvent::Type type, Qt::MouseButton button, Qt::MouseButtons held) const
    {
        QMouseEvent event(type, m_at, m_slider.mapToGlobal(m_at), button, held, {});
        QCoreApplication::sendEvent(&m_slider, &event);
    }

    ValueSlider& m_slider;
    QPoint m_at;
};

} // namespace accelscope::testing
