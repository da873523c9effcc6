#pragma once

#include "views/look.h"

#include <QFrame>

#include <functional>

class QHBoxLayout;

namespace accelscope {

/// Stands where results would, and says what happened and what to do next.
class Notice final : public QFrame {
    Q_OBJECT

public:
    struct Step {
        QString text;
        std::function<void()> take;
    };
    struct Content {
        QString iconName;
        Role role = Role::Quiet;
        QString title;
        QString text;
        std::vector<Step> steps; ///< the first is the one that is advised
    };

    explicit Notice(QWidget* parent = nullptr);

    void setContent(const Content& content);

private:
    void changeEvent(QEvent* event) override;
    void updateIcon();

    Content m_content;
    QLabel* m_icon;
    QLabel* m_title;
    QLabel* m_text;
    QHBoxLayout* m_steps;
};

} // namespace accelscope
