#pragma once

#include <QFrame>

class QLabel;
class QToolButton;

namespace accelscope {

/// The tool bar over a study: a way back, its title, and the tools. These give up their words before the title does.
class TitleBar final : public QFrame {
    Q_OBJECT

public:
    /// `main` gets the one accented button.
    TitleBar(const QList<QAction*>& tools, QAction* main, QWidget* parent = nullptr);

    void setTitle(const QString& title, const QString& description);

signals:
    void backWanted();

private:
    void resizeEvent(QResizeEvent* event) override;
    void fitTools();

    QLabel* m_title;
    std::vector<QToolButton*> m_tools;
};

} // namespace accelscope
