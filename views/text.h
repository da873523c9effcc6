#pragma once

#include <QString>

#include <string>

namespace accelscope {

[[nodiscard]] inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For tooltips, which guess whether text is markup. It shows as typed, with its line breaks, and wraps.
[[nodiscard]] inline QString tooltipText(std::string_view text)
{
    return "<qt>" + toQt(text).toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// For buttons, tabs and menus, which take "&" for a shortcut.
[[nodiscard]] inline QString buttonText(std::string_view text)
{
    return toQt(text).replace('&', "&&");
}

} // namespace accelscope
