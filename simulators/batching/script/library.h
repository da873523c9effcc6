#pragma once

struct lua_State;

namespace accelscope::batching {

/// The name of the library's chunk, with which its messages start.
constexpr const char* libraryChunk = "library";

/// Opens what a script may use of Lua's standard library, and pushes the two arguments that portableSource describes.
/// The global function `charge(instructions)` must exist: the library takes it, to pay for work that is done in C.
void openScriptLibrary(lua_State* lua);

} // namespace accelscope::batching
