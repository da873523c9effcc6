#pragma once

#include <QFrame>

#include <map>

class QLabel;
class QStackedWidget;

namespace accelscope {

/// A panel at the window's side that shows one of several panes, and takes no room when it is shut.
class Drawer final : public QFrame {
    Q_OBJECT

public:
    explicit Drawer(QWidget* parent = nullptr);

    void addPane(const QString& title, QWidget* pane);
    /// Shutting a pane that is not the open one does nothing.
    void setOpen(QWidget* pane, bool isOpen);
    /// Null while it is shut.
    [[nodiscard]] QWidget* openPane() const { return m_open; }

signals:
    void changed();

private:
    QLabel* m_title;
    QStackedWidget* m_panes;
    std::map<QWidget*, QString> m_titles;
    QWidget* m_open = nullptr;
};

} // namespace accelscope
