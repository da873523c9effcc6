#pragma once

#include "core/model/value.h"

#include <map>

struct lua_State;

// Values between Lua and C++. Nothing here runs a metamethod, so only a lack of memory can raise a Lua error.
namespace accelscope::batching {

/// Nil is missing, and so is NaN. An infinity is the largest number, and a table or a function is its type's name.
[[nodiscard]] Value valueAt(lua_State* lua, int index);
void pushValue(lua_State* lua, const Value& value);

/// Of a script's call to a C++ function, counted from 0.
class LuaArguments {
public:
    explicit LuaArguments(lua_State* lua, int skipped = 0) : m_lua(lua), m_skipped(skipped) {}

    [[nodiscard]] int size() const;
    [[nodiscard]] Value operator[](int index) const { return valueAt(m_lua, m_skipped + index + 1); }
    [[nodiscard]] bool isTable(int index) const;
    /// A table's fields by name, each with its value, or with its first hundred items if it is a list.
    [[nodiscard]] std::map<std::string, std::vector<Value>> fields(int index) const;
    /// Lets batch:add(...) mean the same as batch.add(...).
    [[nodiscard]] LuaArguments withoutSelf() const { return LuaArguments(m_lua, isTable(0) ? 1 : 0); }

private:
    lua_State* m_lua;
    int m_skipped;
};

/// None unless it is a whole number, which may be spelt as 3.0.
[[nodiscard]] std::optional<std::int64_t> wholeNumberIn(const Value& value);
/// For messages.
[[nodiscard]] std::string inLuaWords(const Value& value);
/// A script's text as valid UTF-8, on one line of a few hundred letters at most.
[[nodiscard]] std::string tamedText(std::string_view text);

} // namespace accelscope::batching
