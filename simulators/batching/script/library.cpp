// What a script has of Lua's standard library. A function is kept only if its result is the same on every machine, and
// its work is small or is counted as instructions. So these are left out or written anew:
//
//   pcall, xpcall, coroutine     they would catch the error that stops a script at its limits
//   find, match, gmatch, gsub    one match can take years, during which no instruction is counted
//   __gc, __close                they run where errors are ignored, or after the script has been stopped
//   __mode, collectgarbage       they show when the collector ran
//   next, pairs                  their order follows addresses and a random seed
//   sort                         its pivots follow the clock, and so does the order of ties
//   tostring, format             they print addresses
//   insert, remove, unpack, ...  they use Lua's own length of a table; see portable_source.h
//   exp, log, sin, ...           the C library's differ in their last bits

#include "simulators/batching/script/library.h"

#include "core/base/portable_math.h"
#include "simulators/batching/script/portable_source.h"

#include <lua.hpp>

#include <cmath>
#include <stdexcept>

namespace accelscope::batching {
namespace {

constexpr std::string_view librarySource = R"lua(
local length, longestString = ...
local charge, error, next, rawget, select, setmetatable, tostring, type =
      charge, error, next, rawget, select, setmetatable, tostring, type
local concat, move, unpack = table.concat, table.move, table.unpack
local find, format, gsub, rep = string.find, string.format, string.gsub, string.rep

local function keepOnly(library, names)
  for name in next, library do
    if not find(" " .. names .. " ", " " .. name .. " ", 1, true) then library[name] = nil end
  end
end
keepOnly(math, "abs ceil exp floor fmod huge log max maxinteger min mininteger modf pi sqrt tanh tointeger type ult")
keepOnly(string, "byte char len sub")
keepOnly(table, "pack")
keepOnly(_G, "_G assert error getmetatable ipairs math rawequal rawget rawset select string table tonumber type")
local ofStrings = getmetatable("")
keepOnly(ofStrings, "__index")
ofStrings.__metatable = false

local withheld = {}
local function withhold(reason, ...)
  for _, name in ipairs{...} do withheld[name] = "'" .. name .. "' is not available: " .. reason end
end
withhold("a script has no files, processes, environment or clock", "io", "os")
withhold("a script is one file of text, and loads no other code", "dofile", "load", "loadfile", "package", "require")
withhold("every error ends the run", "coroutine", "pcall", "xpcall")
withhold("a script cannot look into the interpreter", "collectgarbage", "debug", "rawlen")
setmetatable(_G, {__metatable = false, __index = function(_, name)
  if withheld[name] then error(withheld[name]) end
end})

local function expectTable(value, user)
  if type(value) ~= "table" then error(user .. " needs a table, and was given a " .. type(value) .. " value") end
end

-- The collector reads __mode whenever it runs, so a table gets a copy of its metatable, which the script cannot reach.
local allowed = {"__index", "__newindex", "__call", "__eq", "__lt", "__le", "__add", "__sub", "__mul", "__div", "__unm"}
local isAllowed = {}
for _, name in ipairs(allowed) do isAllowed[name] = true end
function _G.setmetatable(object, metatable)
  expectTable(metatable, "setmetatable")
  local copy, isEmpty = {__metatable = metatable}, true
  for name, method in next, metatable do
    if isAllowed[name] then
      copy[name], isEmpty = method, false
    elseif type(name) == "string" and find(name, "^__") then
      error("a metatable may have only " .. concat(allowed, ", "))
    end
  end
  if isEmpty then error("set the metatable's __index before setmetatable, which takes a copy of it") end
  return setmetatable(object, copy)
end

-- Keys come in this order: numbers, strings, false and true.
local ranks = {number = 1, string = 2, boolean = 3}
local function rankOf(key)
  return ranks[type(key)] or error("keys that are tables or functions have no fixed order, so pairs and next refuse them")
end
local function precedes(a, b)
  local rankA, rankB = rankOf(a), rankOf(b)
  if rankA ~= rankB then return rankA < rankB end
  if rankA == 3 then return b and not a end
  return a < b
end

local function mergeSort(items, spare, low, high, isLess)
  local middle = (low + high) // 2
  if low < middle then mergeSort(items, spare, low, middle, isLess) end
  if middle + 1 < high then mergeSort(items, spare, middle + 1, high, isLess) end
  if not isLess(items[middle + 1], items[middle]) then return end
  move(items, low, middle, 1, spare)
  local left, right, last = 1, middle + 1, middle - low + 1
  for at = low, high do
    if right <= high and isLess(items[right], spare[left]) then
      items[at], right = items[right], right + 1
    else
      items[at], left = spare[left], left + 1
      if left > last then return end
    end
  end
end
local function isBelow(a, b) return a < b end
local function sort(items, isLess)
  expectTable(items, "table.sort")
  local count = length(items)
  if count > 1 then mergeSort(items, {}, 1, count, isLess or isBelow) end
end
table.sort = sort

function _G.pairs(object)
  expectTable(object, "pairs")
  local keys, count, at = {}, 0, 0
  for key in next, object do
    count = count + 1
    keys[count] = rankOf(key) and key
  end
  sort(keys, precedes)
  return function()
    while at < count do
      at = at + 1
      local value = rawget(object, keys[at])
      if value ~= nil then return keys[at], value end
    end
  end
end

function _G.next(object, last)
  expectTable(object, "next")
  local first
  for key in next, object do
    if rankOf(key) and (last == nil or precedes(last, key)) and (first == nil or precedes(key, first)) then
      first = key
    end
  end
  if first == nil then return nil end
  return first, rawget(object, first)
end

local function paidMove(from, first, last, to, into)
  charge(last + 0.0 - first)
  return move(from, first, last, to, into)
end
table.move = paidMove

function table.insert(items, ...)
  expectTable(items, "table.insert")
  local count = length(items)
  if select("#", ...) == 1 then
    items[count + 1] = ...
    return
  end
  local at, value = ...
  if at < 1 or at > count + 1 then error("table.insert: the position is out of bounds") end
  paidMove(items, at, count, at + 1)
  items[at] = value
end

function table.remove(items, at)
  expectTable(items, "table.remove")
  local count = length(items)
  at = at or count
  if at ~= count and (at < 1 or at > count + 1) then error("table.remove: the position is out of bounds") end
  local value = items[at]
  if at < count then
    paidMove(items, at + 1, count, at)
    at = count
  end
  items[at] = nil
  return value
end

function table.concat(items, separator, first, last)
  first, last = first or 1, last or length(items)
  charge(last + 0.0 - first)
  return concat(items, separator, first, last)
end

function table.unpack(items, first, last)
  first, last = first or 1, last or length(items)
  charge(last + 0.0 - first)
  return unpack(items, first, last)
end

local function plain(value)
  if value == nil or ranks[type(value)] then return value end
  return type(value)
end
function _G.tostring(value) return tostring(plain(value)) end

function string.format(form, ...)
  if find(gsub(form, "%%%%", ""), "%%[-+ #.%d]*p") then error("string.format has no %p, since addresses vary") end
  local values, count = {...}, select("#", ...)
  for at = 1, count do values[at] = plain(values[at]) end
  return format(form, unpack(values, 1, count))
end

-- Past this count the result is empty, or too long.
function string.rep(text, count, separator)
  return rep(text, count > longestString and 2 * longestString or count, separator)
end
)lua";

// An error leaves these functions by longjmp, so they hold nothing that has a destructor.

/// Of the last argument. For a table it is one of the borders that Lua allows, and depends only on the table's content.
int portableLength(lua_State* lua)
{
    const int subject = lua_gettop(lua);
    if (lua_type(lua, subject) == LUA_TSTRING) {
        lua_len(lua, subject);
        return 1;
    }
    if (!lua_istable(lua, subject)) {
        return luaL_error(lua, "attempt to get length of a %s value", luaL_typename(lua, subject));
    }
    const auto has = [&](lua_Integer index) {
        const bool isThere = lua_rawgeti(lua, subject, index) != LUA_TNIL;
        lua_pop(lua, 1);
        return isThere;
    };
    lua_Integer present = 0;
    lua_Integer absent = 1;
    for (constexpr lua_Integer farthest = lua_Integer{1} << 40; absent < farthest && has(absent); absent *= 2) {
        present = absent;
    }
    while (absent - present > 1) {
        const lua_Integer middle = (present + absent) / 2;
        (has(middle) ? present : absent) = middle;
    }
    lua_pushinteger(lua, present);
    return 1;
}

/// `a ^ POWER ^ b` calls it twice: with POWER and b, which POWER then holds, and with a and POWER.
int portablePower(lua_State* lua)
{
    const int operand = lua_isuserdata(lua, 1) != 0 ? 2 : 1;
    if (lua_type(lua, operand) != LUA_TNUMBER) {
        return luaL_error(lua, "attempt to perform arithmetic on a %s value", luaL_typename(lua, operand));
    }
    double& exponent = *static_cast<double*>(lua_touserdata(lua, 3 - operand));
    const double number = lua_tonumber(lua, operand);
    if (operand == 2) {
        exponent = number;
        lua_pushvalue(lua, 1);
    } else {
        lua_pushnumber(lua, exponent == 2 ? number * number : portable::pow(number, exponent));
    }
    return 1;
}

template <double (*Function)(double)>
int portableFunction(lua_State* lua)
{
    lua_pushnumber(lua, Function(luaL_checknumber(lua, 1)));
    return 1;
}

/// It is exact for a whole power of the base.
int portableLogarithm(lua_State* lua)
{
    const double number = luaL_checknumber(lua, 1);
    double result = portable::log(number);
    if (!lua_isnoneornil(lua, 2)) {
        const double base = luaL_checknumber(lua, 2);
        result /= portable::log(base);
        result = portable::pow(base, std::round(result)) == number ? std::round(result) : result;
    }
    lua_pushnumber(lua, result);
    return 1;
}

void setLuaFunction(lua_State* lua, const char* name, lua_CFunction function)
{
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

void pushPowerObject(lua_State* lua, lua_CFunction metamethod)
{
    *static_cast<double*>(lua_newuserdatauv(lua, sizeof(double), 0)) = 0;
    lua_newtable(lua);
    setLuaFunction(lua, "__pow", metamethod);
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

} // namespace

void openScriptLibrary(lua_State* lua)
{
    luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
    setLuaFunction(lua, "exp", portableFunction<portable::exp>);
    setLuaFunction(lua, "tanh", portableFunction<portable::tanh>);
    setLuaFunction(lua, "log", portableLogarithm);
    lua_pop(lua, 4);

    const std::string name = std::string("=") + libraryChunk;
    int status = luaL_loadbufferx(lua, librarySource.data(), librarySource.size(), name.c_str(), "t");
    if (status == LUA_OK) {
        lua_pushcfunction(lua, portableLength);
        lua_pushinteger(lua, static_cast<lua_Integer>(maxScriptBytes));
        status = lua_pcall(lua, 2, 0, 0);
    }
    if (status != LUA_OK) {
        throw std::logic_error(lua_tostring(lua, -1));
    }
    pushPowerObject(lua, portablePower);
    pushPowerObject(lua, portableLength);
}

} // namespace accelscope::batching
