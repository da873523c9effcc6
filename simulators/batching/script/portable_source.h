#pragma once

#include "core/model/input_file.h"

namespace accelscope::batching {

/// The longest script, and the longest string in one.
constexpr std::size_t maxScriptBytes = 100 << 10;

/// Two of Lua's operators do not give the same result everywhere: `^` is the C library's pow, and `#` of a table with
/// holes depends on the table's layout in memory. This gives the script's text, line for line, with both turned into
/// powers of two objects that the chunk takes as its arguments, and whose metamethods do the work:
///
///     a ^ b   becomes   a ^ POWER ^ b        #t   becomes   LENGTH ^ t
///
/// No expression needs parsing, because `^` binds to the right and more tightly than any other operator.
/// Throws InputError for a file that is too long or is no text.
[[nodiscard]] std::string portableSource(const InputFile& script);

/// Turns a message about that text into one about the script's own.
[[nodiscard]] std::string inScriptsOwnWords(std::string_view message);

/// The length of the comment, string or word that the text starts with, or else 1.
[[nodiscard]] std::size_t luaTokenLength(std::string_view text);

} // namespace accelscope::batching
