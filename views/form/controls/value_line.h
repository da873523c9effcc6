#pragma once

#include <QLineEdit>

namespace accelscope {

/// A line that shows a value as people read it, and with the focus as they type it. What the user has typed stays until
/// it is taken, Escape drops it, or the value changes by other means.
class ValueLine final : public QLineEdit {
    Q_OBJECT

public:
    /// A bare line has no frame until it is used, and is as wide as its text.
    explicit ValueLine(bool isBare);

    /// Puts the button at its end. A first click on the line then asks for the list too.
    void holdListButton(QWidget* button);
    void setValue(const QString& readable, const QString& editable);
    /// A steady line does not shrink with its text, since each change of width lays out the whole form again.
    void setSteady(bool isSteady);
    /// Whether it holds text that the user typed, and that no value has replaced.
    [[nodiscard]] bool isPending() const { return text() != m_settled; }
    /// Drops what was typed.
    void revert();
    /// Offers the text while the user is still typing, and leaves it as it is if that changes the value.
    void offerEarly();

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void entered(const QString& text);
    void reverted();
    void stepped(bool isUp);
    /// Only if it is a list's, and does not have the focus.
    void listWanted();

private:
    bool event(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    void finish();

    QString m_readable;
    QString m_editable;
    QString m_settled; ///< the last text that stood for the value
    bool m_isBare;
    bool m_isSteady = false;
    bool m_isEarly = false;
    bool m_isJustClicked = false;
};

} // namespace accelscope
