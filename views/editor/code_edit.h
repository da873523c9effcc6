#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace accelscope {

/// Edits code: it numbers the lines, indents, and marks a line that is at fault. It is Qt's own text widget, so that it
/// follows the theme and needs no other library.
class CodeEdit final : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEdit();

    /// Highlights the language of files with this extension, if it knows it.
    void setLanguage(const std::string& extension);
    /// As one step that can be undone, and without moving the view.
    void replaceText(const QString& text);

    /// Lines count from 1, and 0 clears the mark. It stays with its text while the user types.
    void markLine(int line);
    [[nodiscard]] int markedLine() const { return m_mark.isNull() ? 0 : m_mark.blockNumber() + 1; }
    void goToMark();

signals:
    void saveWanted();
    void left();

private:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    void placeGutter();
    void paintGutter();
    void showMark();
    void startLine();
    void indent(bool isDeeper);

    QWidget* m_gutter;
    QSyntaxHighlighter* m_highlighter = nullptr;
    QTextCursor m_mark;
};

} // namespace accelscope
