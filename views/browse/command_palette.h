#pragma once

#include <QDialog>

#include <functional>

class QLineEdit;
class QListWidget;

namespace accelscope {

/// Finds a command by any words of its name, and runs it. It deletes itself when it closes.
class CommandPalette final : public QDialog {
    Q_OBJECT

public:
    struct Command {
        QString kind; ///< such as "Action" or "Setting"
        QString title;
        QString hint; ///< shown after the title: a shortcut, or the name on the command line
        std::function<void()> run;
        QString moreWords; ///< searched too, but not shown
        /// If set, typing the hint, "=" and a value gives that value.
        std::function<void(const QString&)> assign;
    };

    /// Without a search they are listed in this order.
    CommandPalette(std::vector<Command> commands, QWidget* window);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void search();
    void runCurrent();

    std::vector<Command> m_commands;
    std::vector<std::function<void()>> m_listed;
    QLineEdit* m_search;
    QListWidget* m_list;
};

} // namespace accelscope
