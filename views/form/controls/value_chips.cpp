#include "views/form/controls/value_chips.h"

#include "views/flow_layout.h"
#include "views/look.h"
#include "views/plot/theme.h"
#include "views/text.h"

#include <QApplication>
#include <QInputEvent>
#include <QPainter>
#include <QToolButton>

namespace accelscope {
namespace {

constexpr int chipPadding = 24;
constexpr int dotBox = 10;
constexpr int dotWidth = 12;

QIcon dotOf(const ValueChips::Chip& chip)
{
    constexpr int density = 4;
    QPixmap dot(density * dotWidth, density * dotBox);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(density, density);
    const QColor colour =
        chip.style ? Theme::forScreen(QApplication::palette(), dotBox).colour(*chip.style) : colourOf(Role::Quiet);
    painter.setPen(QPen(chip.isOn ? colour : colourOf(Role::Quiet), 1));
    painter.setBrush(chip.isOn ? colour : Qt::transparent);
    painter.drawEllipse(QRectF(2, 1.5, 7, 7));
    painter.end();
    return dot;
}

} // namespace

ValueChips::ValueChips(QString groupName) : m_groupName(std::move(groupName))
{
    setLayout(new FlowLayout(space::tight));
}

void ValueChips::setChips(std::vector<Chip> chips, bool isMultiple)
{
    m_chips = std::move(chips);
    m_isMultiple = isMultiple;
    while (m_buttons.size() < m_chips.size()) {
        addButton();
    }
    dressButtons();
    setVisible(!m_chips.empty());
}

void ValueChips::takeFocus()
{
    const auto first = std::ranges::find_if(m_buttons, &QToolButton::isChecked);
    if (!m_buttons.empty()) {
        (first == m_buttons.end() ? m_buttons.front() : *first)->setFocus(Qt::TabFocusReason);
    }
}

void ValueChips::addButton()
{
    QToolButton* button = makeChip({});
    button->setIconSize({dotWidth, dotBox});
    button->installEventFilter(this);
    layout()->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, button, index = m_buttons.size()] {
        const Chip chip = m_chips[index];
        button->setChecked(chip.isOn);
        if (m_isMultiple || m_keys.testFlag(Qt::ControlModifier)) {
            emit toggled(chip.name);
        } else {
            emit chosenAlone(chip.name);
        }
    });
    m_buttons.push_back(button);
}

void ValueChips::dressButtons()
{
    const std::string hint = m_isMultiple ? "Click to add it or take it out. Double-click to have it alone."
                                          : "Ctrl+click to compare it with the one that is chosen.";
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        QToolButton& button = *m_buttons[index];
        const Chip chip = index < m_chips.size() ? m_chips[index] : Chip();
        const QString label = fontMetrics().elidedText(toQt(chip.label), Qt::ElideMiddle, 15 * fontInfo().pixelSize());
        button.setObjectName(toQt(chip.name));
        button.setText(buttonText(label.toStdString()));
        button.setAccessibleName(m_groupName + ": " + toQt(chip.label));
        button.setToolTip(tooltipText(chip.help.empty() ? hint : chip.help + "\n" + hint));
        button.setIcon(m_isMultiple ? dotOf(chip) : QIcon());
        button.setToolButtonStyle(m_isMultiple ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonTextOnly);
        button.setFixedWidth(fontMetrics().horizontalAdvance(label) + (m_isMultiple ? dotWidth : 0) + chipPadding);
        button.setChecked(chip.isOn);
        button.setVisible(index < m_chips.size());
    }
}

bool ValueChips::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonRelease || event->type() == QEvent::KeyRelease) {
        m_keys = static_cast<QInputEvent*>(event)->modifiers();
    } else if (event->type() == QEvent::MouseButtonDblClick) {
        emit chosenAlone(watched->objectName().toStdString());
        return true;
    }
    return false;
}

void ValueChips::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        dressButtons();
    }
}

} // namespace accelscope
