#include "views/form/controls/value_line.h"

#include "views/look.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QScopedValueRollback>

#include <utility>

namespace accelscope {
namespace {

constexpr int bareLinePadding = 14;

} // namespace

ValueLine::ValueLine(bool isBare) : m_isBare(isBare)
{
    if (isBare) {
        setRole(this, "value");
        setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
        connect(this, &QLineEdit::textChanged, this, [this] {
            if (!m_isSteady || std::min(sizeHint().width(), maximumWidth()) > width()) {
                updateGeometry();
            }
        });
    }
}

void ValueLine::holdListButton(QWidget* button)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 3, 0);
    row->addWidget(button, 0, Qt::AlignRight | Qt::AlignVCenter);
    button->setCursor(Qt::ArrowCursor);
    setTextMargins(0, 0, button->maximumWidth(), 0);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::ArrowCursor);
}

void ValueLine::setValue(const QString& readable, const QString& editable)
{
    const bool isNew = readable != m_readable || editable != m_editable;
    m_readable = readable;
    m_editable = editable;
    if (isNew) {
        revert();
    }
}

void ValueLine::setSteady(bool isSteady)
{
    if (std::exchange(m_isSteady, isSteady) && !isSteady) {
        updateGeometry();
    }
}

void ValueLine::revert()
{
    if (m_isEarly) {
        m_settled = text();
        return;
    }
    const int room = m_isBare ? maximumWidth() - bareLinePadding : width() - 2 * space::medium - textMargins().right();
    setText(hasFocus() ? m_editable : fontMetrics().elidedText(m_readable.simplified(), Qt::ElideRight, room));
    m_settled = text();
    setCursorPosition(hasFocus() ? static_cast<int>(text().size()) : 0);
    emit reverted();
}

void ValueLine::offerEarly()
{
    const QScopedValueRollback early(m_isEarly, true);
    emit entered(text());
}

QSize ValueLine::sizeHint() const
{
    const QSize usual = QLineEdit::sizeHint();
    const int needed = fontMetrics().horizontalAdvance(text().isEmpty() ? placeholderText() : text()) + bareLinePadding;
    return {m_isBare ? std::max(needed, (hasFocus() ? 6 : 2) * fontInfo().pixelSize()) : usual.width(), usual.height()};
}

QSize ValueLine::minimumSizeHint() const
{
    return m_isBare ? sizeHint() : QLineEdit::minimumSizeHint();
}

void ValueLine::finish()
{
    if (isPending()) {
        emit entered(text());
    }
}

bool ValueLine::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (!isPending() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
            return true; // edits apply at once, so Undo means the study's last edit, not the line's last letter
        }
        if (isPending() && key->key() == Qt::Key_Escape) {
            event->accept();
            return true;
        }
    }
    return QLineEdit::event(event);
}

void ValueLine::focusInEvent(QFocusEvent* event)
{
    QLineEdit::focusInEvent(event);
    if (!isPending() && event->reason() != Qt::PopupFocusReason) {
        revert();
        selectAll();
        m_isJustClicked = m_isBare && event->reason() == Qt::MouseFocusReason;
    }
    updateGeometry();
}

void ValueLine::focusOutEvent(QFocusEvent* event)
{
    QLineEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason) {
        finish();
        if (!isPending()) {
            revert();
        }
    }
    updateGeometry();
}

void ValueLine::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        finish();
    } else if (key == Qt::Key_Escape && isPending()) {
        revert();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        emit stepped(key == Qt::Key_Up);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void ValueLine::mousePressEvent(QMouseEvent* event)
{
    if (layout() != nullptr && !hasFocus()) {
        emit listWanted();
    } else if (!std::exchange(m_isJustClicked, false)) { // the first click leaves all selected, ready to be typed over
        QLineEdit::mousePressEvent(event);
    }
}

void ValueLine::resizeEvent(QResizeEvent* event)
{
    QLineEdit::resizeEvent(event);
    if (!m_isBare && !hasFocus() && !isPending()) {
        revert();
    }
}

} // namespace accelscope
