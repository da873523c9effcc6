#pragma once

#include "views/look.h"

#include <QAction>
#include <QToolButton>

// The buttons of the tool bar, the gallery's side bar and the page of a file.
namespace accelscope {

/// It shows the action's icon and its short text, and follows its state.
[[nodiscard]] inline QToolButton* makeActionButton(QAction* action, const QString& name)
{
    QToolButton* button = makeFlatButton({}, name);
    button->setDefaultAction(action);
    button->setIconSize({22, 14}); // the spare width is the gap before the text
    setRole(button, "tool");
    return button;
}

[[nodiscard]] inline QToolButton* makeBackButton(const QString& name)
{
    QToolButton* button = makeFlatButton("Gallery", name, "Back to the gallery");
    button->setIcon(icon("chevron-left", Role::Accent));
    button->setIconSize({12, 12});
    setRole(button, "link");
    return button;
}

} // namespace accelscope
