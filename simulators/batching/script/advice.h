#pragma once

#include "core/model/input_file.h"

// For those who write Lua as they would write Python or C.
namespace accelscope::batching {

/// What to append to Lua's message about a syntax error in this line; empty if nothing in it is of another language.
[[nodiscard]] std::string adviceOnSyntax(const InputFile& script, int line);
/// What to append to Lua's message about a fault while the script ran, or nothing.
[[nodiscard]] std::string adviceOnFault(std::string_view message);

/// Throws InputError for a function that nothing calls, and that is one of `callbacks` but for its spelling or for
/// being local. The engine would do without it, and the run would seem to show what it does.
void refuseMissedCallbacks(const InputFile& script, const std::vector<std::string>& callbacks);

} // namespace accelscope::batching
