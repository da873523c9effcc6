#pragma once

#include <QSyntaxHighlighter>

namespace accelscope {

/// Colours Lua's keywords, strings, numbers and comments by the theme's roles.
class LuaHighlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& text) override;
    /// Colours a long string or comment from `start`, looking for its end from `from`. Returns where it ends.
    int finishLongBracket(const QString& text, int start, int from, int state);
};

} // namespace accelscope
