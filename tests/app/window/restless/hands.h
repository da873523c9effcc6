#pragma once

#include "tests/app/window/window_driver.h"

#include <QPointer>
#include <QTimer>

#include <random>

class QFileDialog;

namespace accelscope::testing {

/// Seeded choices, and the mouse and keys that carry them out. Events enter through the window system, so popups,
/// modal dialogs, shortcuts and the focus take them as they would a user's. Nothing here waits for work to end.
///
/// While it lives, the working directory is a scratch folder with a file of each kind. It answers every menu and dialog
/// that blocks, and file dialogs with paths in that folder.
class Hands {
public:
    /// A point of a widget. It is null if there was no such widget in view.
    struct Spot {
        QPointer<QWidget> widget;
        QPoint at;

        explicit operator bool() const { return !widget.isNull(); }
        [[nodiscard]] QString name() const;
    };
    using Filter = std::function<bool(const QWidget&)>;

    Hands(const WindowDriver& driver, unsigned seed, std::function<void(const QString&, const QString&)> note);
    ~Hands();
    Hands(const Hands&) = delete;
    Hands& operator=(const Hands&) = delete;

    [[nodiscard]] int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<quint64>(count)); }
    [[nodiscard]] bool oneIn(int count) { return below(count) == 0; }
    template <typename List>
    [[nodiscard]] auto oneOf(const List& list)
    {
        return *std::next(std::begin(list), below(std::ssize(list)));
    }
    [[nodiscard]] Qt::KeyboardModifiers someModifiers();
    /// Good or bad for any field, and never a path.
    [[nodiscard]] QString someText();
    [[nodiscard]] QString someFile();

    /// The popup, dialog or window that takes input.
    [[nodiscard]] QWidget& front() const;
    /// In the front window. Each class of widget is as likely as another, however many there are of it.
    [[nodiscard]] Spot spot(const Filter& isWanted = {});
    [[nodiscard]] Spot spotIn(QWidget& widget);

    static void click(const Spot& spot, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers keys = {});
    static void doubleClick(const Spot& spot);
    static void hover(const Spot& spot);
    static void wheel(const Spot& spot, int notches, Qt::KeyboardModifiers keys);
    /// `meanwhile` is called with the button still down.
    void drag(const Spot& spot, Qt::MouseButton button, Qt::KeyboardModifiers keys,
              const std::function<void()>& meanwhile);
    void press(QKeyCombination key) const;
    /// Into whatever has the focus, with \r for Return. No result arrives between its letters.
    static void type(const QString& text);

    /// Picks an entry of the menu in front. False if there is none.
    [[nodiscard]] bool chooseFromMenu();
    /// Closes the popup or dialog in front. False if there is none.
    [[nodiscard]] bool dismiss() const;
    /// Lets the window take its events, and readies it for the next action.
    void breathe() const;

private:
    void answerDialog();
    void chooseFile(QFileDialog& dialog);

    const WindowDriver& m_driver;
    std::function<void(const QString&, const QString&)> m_note; ///< takes an action's kind and details
    std::mt19937 m_random;
    QString m_formerFolder;
    QTimer m_answering;
};

} // namespace accelscope::testing
