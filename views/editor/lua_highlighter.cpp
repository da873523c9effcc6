#include "views/editor/lua_highlighter.h"

#include "views/look.h"

#include <QRegularExpression>

namespace accelscope {

// A line's state is -1, or else tells the long bracket that it leaves open: twice its level, plus 1 for a comment.

int LuaHighlighter::finishLongBracket(const QString& text, int start, int from, int state)
{
    const QString closing = ']' + QString(state / 2, '=') + ']';
    const qsizetype found = text.indexOf(closing, from);
    const auto end = static_cast<int>(found < 0 ? text.size() : found + closing.size());
    setFormat(start, end - start, colourOf(state % 2 == 1 ? Role::Quiet : Role::Good));
    setCurrentBlockState(found < 0 ? state : -1);
    return end;
}

void LuaHighlighter::highlightBlock(const QString& text)
{
    static const QRegularExpression tokens(
        R"((?<dashes>--)?\[(?<level>=*)\[|(?<comment>--.*)|(?<string>"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?))"
        R"(|(?<keyword>\b(?:and|break|do|elseif|else|end|for|function|goto|if|in|local|not|or|repeat|return|then)"
        R"(|until|while)\b)|(?<constant>\b(?:nil|true|false)\b|\.?\b\d(?:[eE][-+]|[\w.])*))");
    setCurrentBlockState(-1);
    int at = previousBlockState() < 0 ? 0 : finishLongBracket(text, 0, 0, previousBlockState());
    for (QRegularExpressionMatch token; (token = tokens.match(text, at)).hasMatch();) {
        const auto is = [&](const char* kind) { return token.capturedStart(kind) >= 0; };
        const auto start = static_cast<int>(token.capturedStart());
        at = static_cast<int>(token.capturedEnd());
        if (is("level")) {
            at = finishLongBracket(text, start, at,
                                   2 * static_cast<int>(token.capturedLength("level")) + (is("dashes") ? 1 : 0));
            continue;
        }
        for (const auto& [kind, role] : {std::pair("comment", Role::Quiet),
                                         {"string", Role::Good},
                                         {"keyword", Role::Accent},
                                         {"constant", Role::Warning}}) {
            if (is(kind)) {
                setFormat(start, at - start, colourOf(role));
            }
        }
    }
}

} // namespace accelscope
