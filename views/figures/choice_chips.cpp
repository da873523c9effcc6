#include "views/figures/choice_chips.h"

#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QToolButton>

namespace accelscope {

ChoiceChips::ChoiceChips(QWidget* parent) : QWidget(parent), m_chips(new QButtonGroup(this))
{
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(0, 0, space::small, 0);
    line->setSpacing(space::tight);
    hide();
    connect(m_chips, &QButtonGroup::idClicked, this, [this](int index) {
        const Figure figure = m_choices.at(static_cast<std::size_t>(index)).figure; // The choices may change at once.
        emit chosen(figure);
    });
}

/// The chips are kept, so that the one that was clicked keeps the focus.
void ChoiceChips::setChoices(std::vector<FigureChoice> choices)
{
    m_choices = std::move(choices);
    for (int index = 0; index < std::ssize(m_choices); ++index) {
        if (m_chips->button(index) == nullptr) {
            m_chips->addButton(makeChip({}), index);
            layout()->addWidget(m_chips->button(index));
        }
        const FigureChoice& choice = m_choices[static_cast<std::size_t>(index)];
        m_chips->button(index)->setText(buttonText(choice.label));
        m_chips->button(index)->setObjectName("choice:" + toQt(choice.label));
        m_chips->button(index)->setChecked(choice.isChosen);
    }
    for (QAbstractButton* chip : m_chips->buttons()) {
        chip->setVisible(m_chips->id(chip) < std::ssize(m_choices));
    }
    setVisible(m_choices.size() > 1);
}

} // namespace accelscope
