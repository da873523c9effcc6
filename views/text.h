#pragma once

#include <QStringList>

#include <algorithm>
#include <string>

namespace accelscope {

[[nodiscard]] inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A tooltip guesses whether its text is markup. This makes it show as typed, with its line breaks, and wraps.
[[nodiscard]] inline QString tooltipText(std::string_view text)
{
    return "<qt>" + toQt(text).toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// Buttons, tabs and menus take "&" for a shortcut, so this escapes it.
[[nodiscard]] inline QString buttonText(std::string_view text)
{
    return toQt(text).replace('&', "&&");
}

/// Whether each word of the search is somewhere in the text, in any letter case.
[[nodiscard]] inline bool holdsEveryWord(const QString& text, const QString& search)
{
    return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace accelscope
