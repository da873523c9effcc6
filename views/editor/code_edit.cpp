#include "views/editor/code_edit.h"

#include "views/editor/lua_highlighter.h"
#include "views/look.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace accelscope {
namespace {

constexpr int indentWidth = 2;

QString indentOf(const QString& line)
{
    static const QRegularExpression blanks("^[ \t]*");
    return blanks.match(line).captured();
}

} // namespace

CodeEdit::CodeEdit() : m_gutter(new QWidget(this))
{
    QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    code.setStyleHint(QFont::Monospace);
    code.setPixelSize(QFontInfo(fontOf(Type::Small)).pixelSize());
    setFont(code);
    setTabStopDistance(2 * indentWidth * QFontMetricsF(code).horizontalAdvance(' '));
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEdit::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
}

void CodeEdit::setLanguage(const std::string& extension)
{
    if ((extension == ".lua") != (m_highlighter != nullptr)) {
        delete m_highlighter;
        m_highlighter = extension == ".lua" ? new LuaHighlighter(document()) : nullptr;
    }
}

void CodeEdit::replaceText(const QString& text)
{
    const int scrolled = verticalScrollBar()->value();
    QTextCursor cursor = textCursor();
    const int position = cursor.position();
    cursor.select(QTextCursor::Document);
    cursor.insertText(text);
    cursor.setPosition(std::min(position, cursor.position()));
    setTextCursor(cursor);
    verticalScrollBar()->setValue(scrolled);
}

void CodeEdit::markLine(int line)
{
    m_mark = line > 0 ? QTextCursor(document()->findBlockByNumber(std::min(line, blockCount()) - 1)) : QTextCursor();
    showMark();
}

void CodeEdit::goToMark()
{
    if (!m_mark.isNull()) {
        setTextCursor(m_mark);
        centerCursor();
        setFocus();
    }
}

void CodeEdit::showMark()
{
    QTextEdit::ExtraSelection line{m_mark, {}};
    line.format.setBackground(between(colourOf(Role::Bad), colourOf(Role::Surface), 0.82));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections(m_mark.isNull() ? QList<QTextEdit::ExtraSelection>() : QList{line});
    m_gutter->update();
}

bool CodeEdit::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save)) {
        event->accept();
        return true;
    }
    const bool isHandled = QPlainTextEdit::event(event);
    if (event->type() == QEvent::Resize) {
        placeGutter();
        if (hasFocus()) {
            ensureCursorVisible(); // a message below may have taken its room
        }
    } else if (event->type() == QEvent::FocusOut) {
        emit left();
    } else if (event->type() == QEvent::PaletteChange && m_highlighter != nullptr) {
        m_highlighter->rehighlight();
        showMark();
    }
    return isHandled;
}

bool CodeEdit::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_gutter && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEdit::placeGutter()
{
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99))) + space::small;
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void CodeEdit::paintGutter()
{
    QPainter painter(m_gutter);
    QFont numbers = font();
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const int top = qRound(blockBoundingGeometry(block).translated(contentOffset()).top());
        if (top > m_gutter->height()) {
            break;
        }
        const bool isMarked = block.blockNumber() + 1 == markedLine();
        numbers.setBold(isMarked);
        painter.setFont(numbers);
        painter.setPen(isMarked ? colourOf(Role::Bad) : between(colourOf(Role::Quiet), colourOf(Role::Surface), 0.3));
        painter.drawText(QRect(0, top, m_gutter->width() - space::small, fontMetrics().height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

/// Tab indents, so Ctrl+Tab is the way out for the keyboard, as in any text widget of Qt.
void CodeEdit::keyPressEvent(QKeyEvent* event)
{
    const bool isPlain = !event->modifiers().testFlag(Qt::ControlModifier) && !isReadOnly();
    if (event->matches(QKeySequence::Save)) {
        emit saveWanted();
    } else if (isPlain && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        startLine();
    } else if (isPlain && (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab)) {
        indent(event->key() == Qt::Key_Tab);
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeEdit::startLine()
{
    QTextCursor cursor = textCursor();
    cursor.insertText('\n' + indentOf(cursor.block().text().left(cursor.positionInBlock())));
    ensureCursorVisible();
}

void CodeEdit::indent(bool isDeeper)
{
    QTextCursor cursor = textCursor();
    if (isDeeper && !cursor.hasSelection()) {
        cursor.insertText(QString(indentWidth, ' '));
        return;
    }
    const QTextBlock first = document()->findBlock(cursor.selectionStart());
    const QTextBlock end = document()->findBlock(std::max(cursor.selectionStart(), cursor.selectionEnd() - 1)).next();
    cursor.beginEditBlock();
    for (QTextBlock block = first; block.isValid() && block != end; block = block.next()) {
        QTextCursor line(block);
        const auto removed = isDeeper ? 0 : std::min(static_cast<int>(indentOf(block.text()).size()), indentWidth);
        line.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor, removed);
        line.insertText(QString(isDeeper ? indentWidth : 0, ' '));
    }
    cursor.endEditBlock();
}

} // namespace accelscope
