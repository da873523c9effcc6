#pragma once

#include <string>
#include <string_view>

namespace accelscope {

struct Letter {
    char32_t code = 0;
    std::string_view bytes;
};

/// Takes the first letter off UTF-8 text, which must not be empty.
Letter takeLetter(std::string_view& text);

/// Escapes text so that LaTeX sets it as typed. Greek letters and mathematical signs become commands.
[[nodiscard]] std::string latexText(std::string_view text);

/// Names the letters of a LaTeX source that pdflatex cannot set without further packages, and the remedy. It is empty
/// if there are none.
[[nodiscard]] std::string latexWarning(std::string_view source);

} // namespace accelscope
