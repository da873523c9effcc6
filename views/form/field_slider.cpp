// The part of ParameterField that keeps a number's slider, its line and its step in agreement.

#include "core/base/text.h"
#include "views/form/controls/slider_stops.h"
#include "views/form/controls/value_line.h"
#include "views/form/controls/value_slider.h"
#include "views/form/parameter_field.h"
#include "views/text.h"

#include <QLabel>
#include <QRegularExpression>
#include <QToolButton>

#include <cmath>

namespace accelscope {

void ParameterField::connectSlider()
{
    connect(m_slider, &ValueSlider::moved, this, [this] {
        setFailure({});
        m_line->setSteady(true);
        showNumbers(sliderText());
        emit previewed(sliderText());
    });
    connect(m_slider, &ValueSlider::released, this, [this] {
        m_line->setSteady(false);
        const std::string text = sliderText();
        if (text.empty() || numbersIn(m_parameter, text) == m_numbers) {
            showValue();
            emit previewDropped();
        } else {
            commit(text);
        }
    });
    connect(m_step, &ValueLine::entered, this, [this](const QString& step) {
        commit(withStep(m_parameter, m_numbers, step.toStdString()));
        if (m_refusal.isEmpty()) {
            m_step->revert();
        }
    });
    connect(m_step, &ValueLine::reverted, this, [this] { refuse({}); });
}

void ParameterField::showSlider(const NumberSet& set)
{
    constexpr std::size_t mostHandles = 8;
    // Several values that the study does not give are those of several presets, and no sweep.
    const bool hasHandles = set.numbers.size() <= (m_state.isGiven ? mostHandles : 1);
    std::vector<double> values = hasHandles ? set.numbers : std::vector<double>();
    std::ranges::sort(values);
    // The scale stays while it can, so that a handle rests where it was let go.
    const std::vector<double>& old = m_slider->stops();
    const bool keepsScale = !old.empty() && set.unit == m_numbers.unit && set.step == m_numbers.step &&
                            set.multiplies == m_numbers.multiplies && !values.empty() &&
                            std::ranges::includes(old, values) && values.back() < old.back() &&
                            (values.front() > old.front() || set.isRange());
    m_numbers = set;
    m_slider->setValues(keepsScale ? old : sliderStops(m_parameter, set), values, set.isRange());
}

void ParameterField::showNumbers(const std::string& text)
{
    const NumberSet set = numbersIn(m_parameter, text);
    QString readable = toQt(readableSize(m_parameter, text, m_state.wordBits));
    if (set.count > 1 && !m_state.isGiven) {
        readable.replace(QRegularExpression("[,;] (?!.*[,;] )"), " or "); // each is another preset's
    }
    m_line->setValue(readable, toQt(editableText(m_parameter, text)));
    m_slider->setAccessibleDescription(readable);
    m_step->parentWidget()->setVisible(set.isRange());
    if (set.isRange()) {
        m_count->setText(toQt(readableNumber(static_cast<double>(set.count), 9) + " values, in steps of"));
        m_step->setValue(toQt(readableStep(set)), toQt(readableStep(set)));
    }
}

std::string ParameterField::sliderText() const
{
    NumberSet set = m_numbers;
    set.unit = set.numbers.empty() ? m_parameter.unit : set.unit;
    set.numbers = m_slider->values();
    return textOf(m_parameter, set);
}

void ParameterField::step(bool isUp)
{
    if (m_look != Look::Slider) {
        if (!m_parameter.choices.empty() && !isUp) {
            m_more->click();
        }
        return;
    }
    if (m_numbers.count != 1) {
        return;
    }
    NumberSet next = m_numbers;
    double& value = next.numbers[0];
    if (m_parameter.isReplicate || value == 0) {
        value += isUp ? 1 : -1;
    } else {
        value *= isUp ? 2 : 0.5;
    }
    value = std::clamp(m_parameter.kind == ParameterKind::Integer ? std::floor(value) : value, m_parameter.minimum,
                       m_parameter.maximum);
    commit(textOf(m_parameter, next));
}

} // namespace accelscope
