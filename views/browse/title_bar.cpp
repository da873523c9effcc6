#include "views/browse/title_bar.h"

#include "views/browse/buttons.h"
#include "views/line_label.h"

#include <QBoxLayout>

namespace accelscope {

TitleBar::TitleBar(const QList<QAction*>& tools, QAction* main, QWidget* parent)
    : QFrame(parent), m_title(new LineLabel("question", Qt::AlignLeft))
{
    setObjectName("toolBar");
    setRole(this, "panel");
    m_title->setFont(fontOf(Type::Title));
    QToolButton* back = makeBackButton("gallery");
    connect(back, &QToolButton::clicked, this, &TitleBar::backWanted);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(space::medium, space::tight, space::large, space::small);
    row->setSpacing(space::tight);
    row->addWidget(back);
    row->addSpacing(space::large);
    row->addWidget(m_title, 1);
    for (QAction* tool : tools) {
        row->addWidget(m_tools.emplace_back(makeActionButton(tool, "tool:" + tool->objectName())));
    }
    QToolButton* last = makeActionButton(main, "tool:" + main->objectName());
    setRole(last, "primary");
    last->setToolButtonStyle(Qt::ToolButtonTextOnly);
    row->addSpacing(space::small);
    row->addWidget(last);
}

void TitleBar::setTitle(const QString& title, const QString& description)
{
    m_title->setAccessibleDescription(description);
    if (title != m_title->text()) {
        m_title->setText(title);
        fitTools();
    }
}

void TitleBar::resizeEvent(QResizeEvent* /*event*/)
{
    fitTools();
}

void TitleBar::fitTools()
{
    const int wanted = m_title->fontMetrics().horizontalAdvance(m_title->text()) + space::large;
    for (QToolButton* tool : m_tools) {
        tool->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    for (auto tool = m_tools.begin(); tool != m_tools.end() && layout()->sizeHint().width() + wanted > width();
         ++tool) {
        (*tool)->setToolButtonStyle(Qt::ToolButtonIconOnly);
    }
}

} // namespace accelscope
