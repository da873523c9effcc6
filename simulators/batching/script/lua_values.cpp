#include "simulators/batching/script/lua_values.h"

#include "core/base/text.h"
#include "core/io/text_decoding.h"

#include <lua.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace accelscope::batching {

Value valueAt(lua_State* lua, int index)
{
    constexpr double largest = std::numeric_limits<double>::max();
    switch (const int type = lua_type(lua, index)) {
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) != 0 ? Value(lua_tointeger(lua, index))
                                              : Value(std::clamp(lua_tonumber(lua, index), -largest, largest));
    case LUA_TNONE:
    case LUA_TNIL:
        return {};
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, index) != 0;
    case LUA_TSTRING:
        return std::string(lua_tostring(lua, index), lua_rawlen(lua, index));
    default:
        return lua_typename(lua, type);
    }
}

void pushValue(lua_State* lua, const Value& value)
{
    if (value.isInteger()) {
        lua_pushinteger(lua, value.integer());
    } else if (value.isNumber()) {
        lua_pushnumber(lua, value.number());
    } else if (value.isBoolean()) {
        lua_pushboolean(lua, value.boolean() ? 1 : 0);
    } else if (value.isText()) {
        lua_pushlstring(lua, value.text().data(), value.text().size());
    } else {
        lua_pushnil(lua);
    }
}

int LuaArguments::size() const
{
    return lua_gettop(m_lua) - m_skipped;
}

bool LuaArguments::isTable(int index) const
{
    return lua_istable(m_lua, m_skipped + index + 1);
}

std::map<std::string, std::vector<Value>> LuaArguments::fields(int index) const
{
    // A table may hold one long string a million times over, and each would be copied.
    constexpr std::size_t mostFields = 100;
    constexpr std::size_t mostItems = 100;
    constexpr std::size_t longestText = 1000;
    const auto shortValueAt = [this](int place) {
        const Value value = valueAt(m_lua, place);
        return value.isText() ? Value(value.text().substr(0, longestText)) : value;
    };
    std::map<std::string, std::vector<Value>> found;
    lua_pushnil(m_lua);
    for (; lua_next(m_lua, m_skipped + index + 1) != 0; lua_pop(m_lua, 1)) {
        if (found.size() == mostFields) {
            continue;
        }
        std::vector<Value>& values = found[shortValueAt(-2).toString()];
        if (!lua_istable(m_lua, -1)) {
            values = {shortValueAt(-1)};
            continue;
        }
        for (bool hasMore = true; hasMore && values.size() < mostItems; lua_pop(m_lua, 1)) {
            hasMore = lua_rawgeti(m_lua, -1, std::ssize(values) + 1) != LUA_TNIL;
            if (hasMore) {
                values.push_back(shortValueAt(-1));
            }
        }
    }
    return found;
}

std::optional<std::int64_t> wholeNumberIn(const Value& value)
{
    if (value.isInteger()) {
        return value.integer();
    }
    if (value.isNumber() && std::abs(value.number()) < 0x1p62 && value.number() == std::floor(value.number())) {
        return static_cast<std::int64_t>(value.number());
    }
    return std::nullopt;
}

std::string inLuaWords(const Value& value)
{
    if (value.isMissing()) {
        return "nil";
    }
    return value.isText() ? inQuotes(tamedText(value.text())) : value.toString();
}

std::string tamedText(std::string_view text)
{
    constexpr std::size_t longest = 300;
    std::string line(text.substr(0, longest));
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    return validUtf8(line) + (text.size() > longest ? "..." : "");
}

} // namespace accelscope::batching
