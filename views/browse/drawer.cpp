#include "views/browse/drawer.h"

#include "views/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QToolButton>

namespace accelscope {

Drawer::Drawer(QWidget* parent) : QFrame(parent), m_title(makeLabel({}, "heading")), m_panes(new QStackedWidget)
{
    setObjectName("drawer");
    setRole(this, "panel");
    QToolButton* shut = makeIconButton("x-lg", "shutDrawer", "Close");
    connect(shut, &QToolButton::clicked, this, [this] { setOpen(m_open, false); });
    auto* header = new QHBoxLayout;
    header->setContentsMargins(space::medium, space::medium, space::small, 0);
    header->addWidget(m_title, 1);
    header->addWidget(shut);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::small);
    column->addLayout(header);
    column->addWidget(m_panes, 1);
    hide();
}

void Drawer::addPane(const QString& title, QWidget* pane)
{
    m_titles[pane] = title;
    m_panes->addWidget(pane);
}

void Drawer::setOpen(QWidget* pane, bool isOpen)
{
    if (isOpen == (m_open == pane)) {
        return;
    }
    m_open = isOpen ? pane : nullptr;
    m_title->setText(m_titles[pane]);
    m_panes->setCurrentWidget(pane);
    setVisible(isOpen);
    emit changed();
}

} // namespace accelscope
