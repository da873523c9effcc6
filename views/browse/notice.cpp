#include "views/browse/notice.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>

namespace accelscope {

Notice::Notice(QWidget* parent)
    : QFrame(parent), m_icon(new QLabel), m_title(makeLabel({}, "title")), m_text(makeLabel({}, "quiet")),
      m_steps(new QHBoxLayout)
{
    setRole(this, "card");
    m_title->setObjectName("noticeTitle");
    m_text->setObjectName("noticeText");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_steps->setAlignment(Qt::AlignCenter);
    m_steps->setSpacing(space::small);
    auto* column = new QVBoxLayout;
    column->setSpacing(space::medium);
    column->addStretch(2);
    for (QLabel* label : {m_icon, m_title, m_text}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addLayout(m_steps);
    column->addStretch(3);
    auto* row = new QHBoxLayout(this);
    row->addStretch(1);
    row->addLayout(column, 3);
    row->addStretch(1);
}

void Notice::setContent(const Content& content)
{
    const bool hasSameSteps = std::ranges::equal(content.steps, m_content.steps, {}, &Step::text, &Step::text);
    m_content = content;
    m_title->setText(content.title);
    m_text->setText(content.text);
    updateIcon();
    if (hasSameSteps) {
        return; // a button keeps its focus while the text counts up
    }
    for (QPushButton* old : findChildren<QPushButton*>()) {
        old->hide();
        old->deleteLater();
    }
    for (std::size_t index = 0; index < content.steps.size(); ++index) {
        auto* button = new QPushButton(content.steps[index].text);
        button->setObjectName("step:" + button->text());
        setRole(button, index == 0 && content.steps.size() > 1 ? "primary" : "");
        connect(button, &QPushButton::clicked, this, [this, index] {
            const Step step = m_content.steps.at(index); // taking it may change the content
            step.take();
        });
        m_steps->addWidget(button);
    }
}

void Notice::changeEvent(QEvent* event)
{
    QFrame::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        updateIcon();
    }
}

void Notice::updateIcon()
{
    if (!m_content.iconName.isEmpty()) {
        m_icon->setPixmap(icon(m_content.iconName, m_content.role).pixmap(QSize(36, 36), devicePixelRatioF()));
    }
}

} // namespace accelscope
