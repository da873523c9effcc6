// Lua is C, and raises its errors by longjmp. So no C++ object that has a destructor is alive in a frame that one can
// cross, and no exception crosses one of Lua's.

#include "simulators/batching/script/sandbox.h"

#include "core/base/text.h"
#include "simulators/batching/script/advice.h"
#include "simulators/batching/script/library.h"
#include "simulators/batching/script/lua_values.h"
#include "simulators/batching/script/portable_source.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdlib>
#include <ctime>

namespace accelscope::batching {
namespace {

constexpr std::string_view scriptChunk = "=script";
constexpr int instructionsBetweenHooks = 250;
constexpr int instructionsPerCall = 20;
/// Lua answers a refusal of memory by collecting all garbage, and asking again.
constexpr std::int64_t instructionsPerCollection = 5'000'000;

/// Lua compares strings and spells numbers by the thread's locale, and the window takes the user's.
class PlainLocale {
public:
    PlainLocale()
    {
        static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
        m_before = uselocale(plain);
    }
    ~PlainLocale() { uselocale(m_before); }
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;

private:
    locale_t m_before = nullptr;
};

/// Takes "CHUNK:LINE: " off the front of a message, and gives the line; 0 if it is not there.
int takePlace(std::string_view& message, std::string_view chunk)
{
    const std::size_t end = message.find(": ");
    if (!message.starts_with(std::string(chunk) + ':') || end == std::string_view::npos || end <= chunk.size()) {
        return 0;
    }
    const std::int64_t line = parseInteger(message.substr(chunk.size() + 1, end - chunk.size() - 1)).value_or(0);
    message.remove_prefix(end + 2);
    return static_cast<int>(std::clamp<std::int64_t>(line, 0, maxScriptBytes));
}

} // namespace

Sandbox::Sandbox(const InputFile& script, const Options& options)
    : m_script(script), m_options(options), m_lua(lua_newstate(allocate, this), lua_close)
{
    lua_State* lua = m_lua.get();
    if (lua == nullptr) {
        throw std::bad_alloc();
    }
    *static_cast<Sandbox**>(lua_getextraspace(lua)) = this;
    m_thread = lua_newthread(lua);
    lua_sethook(m_thread, onInstructions, LUA_MASKCOUNT, instructionsBetweenHooks);
    define("charge", [this](const Arguments& count) {
        const double wanted = count[0].isNumber() ? count[0].number() : 0;
        spend(static_cast<std::int64_t>(std::clamp(wanted, 0.0, 2.0 * mostInstructions)));
        return Value();
    });
    const PlainLocale locale;
    openScriptLibrary(lua);
    for (const char* library : {"math", "string", "table"}) {
        lua_getglobal(lua, library);
        lua_setfield(lua, LUA_REGISTRYINDEX, library);
        refuseOtherFields(library);
    }
    define("math.random", [this](const Arguments& arguments) { return draw(arguments); });
    define("print", [this](const Arguments& arguments) {
        print(arguments);
        return Value();
    });
}

Sandbox& Sandbox::of(lua_State* lua)
{
    return **static_cast<Sandbox**>(lua_getextraspace(lua));
}

void* Sandbox::allocate(void* sandbox, void* block, std::size_t before, std::size_t after)
{
    Sandbox& self = *static_cast<Sandbox*>(sandbox);
    const std::size_t held = block != nullptr ? before : 0; // of a new object, `before` is its type
    if (after == 0) {
        std::free(block);
        self.m_bytes -= held;
        return nullptr;
    }
    if (self.m_isLimited && after > held) {
        if (constexpr std::size_t stringHeader = 32; block == nullptr && after > maxScriptBytes + stringHeader) {
            self.inspectLargeBlock(before == LUA_TSTRING, after);
        }
        if (self.m_fault || self.m_instructions < 0 || self.m_bytes + (after - held) > self.m_mostBytes) {
            self.m_instructions -= instructionsPerCollection;
            return nullptr;
        }
    }
    void* moved = std::realloc(block, after);
    self.m_bytes += moved != nullptr ? after - held : 0;
    return moved;
}

/// One instruction takes time in proportion to a string's length. One that enlarges a table takes the square of its
/// keys, if they were chosen to collide. Lua does not say what a block is for, but a table's keys are a power of two of
/// nodes, and no other large block is three times a power of two.
void Sandbox::inspectLargeBlock(bool isString, std::size_t bytes) noexcept
{
    constexpr std::size_t nodeBytes = 24;
    try {
        if (isString) {
            throw InputError(fmt::format("a string passes the limit of {} KiB", maxScriptBytes >> 10));
        }
        if (bytes % nodeBytes == 0 && std::has_single_bit(bytes / nodeBytes) && bytes / nodeBytes > m_mostKeys) {
            throw InputError(fmt::format("a table that is no list passes the limit of {} keys",
                                         readableNumber(static_cast<double>(std::bit_floor(m_mostKeys)), 9)));
        }
        watch();
    } catch (...) {
        m_fault = std::current_exception();
    }
}

template <typename Work>
bool Sandbox::serve(const Work& work) noexcept
{
    m_isLimited = false;
    try {
        work();
    } catch (...) {
        m_fault = std::current_exception();
        lua_pushnil(m_thread);
        return false;
    }
    m_isLimited = true;
    return true;
}

void Sandbox::onInstructions(lua_State* lua, lua_Debug* /*event*/)
{
    Sandbox& self = of(lua);
    const auto count = [&self] {
        self.spend(instructionsBetweenHooks);
        self.watch();
    };
    if (!self.serve(count)) {
        lua_error(lua);
    }
}

int Sandbox::onCall(lua_State* lua)
{
    const Function& function = *static_cast<const Function*>(lua_touserdata(lua, lua_upvalueindex(1)));
    return of(lua).serve([&] { pushValue(lua, function(Arguments(lua))); }) ? 1 : lua_error(lua);
}

void Sandbox::spend(std::int64_t instructions)
{
    m_instructions -= instructions;
    if (m_instructions < 0) {
        throw InputError(fmt::format("the script was stopped here, at its limit of {} million instructions. Is there "
                                     "a loop that never ends, or one over all waiting requests?",
                                     mostInstructions / 1'000'000));
    }
}

void Sandbox::watch()
{
    const auto now = std::chrono::steady_clock::now();
    if (now < m_nextWatch) {
        return;
    }
    m_nextWatch = now + std::chrono::milliseconds(20);
    if (m_options.context != nullptr) {
        m_options.context->throwIfCancelled();
    }
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    const double seconds = static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
    m_callSeconds = m_callSeconds.value_or(seconds);
    if (seconds - *m_callSeconds > mostSeconds) {
        throw InputError(fmt::format("the script was stopped here, at its limit of {} s for one call", mostSeconds));
    }
}

void Sandbox::grantInstructions()
{
    m_instructions = std::min(m_instructions + instructionsPerItem, mostInstructions);
}

void Sandbox::grantMemory()
{
    m_mostBytes += bytesPerItem;
    m_mostKeys += keysPerItem;
}

void Sandbox::print(const Arguments& arguments)
{
    constexpr std::size_t mostLines = 20;
    constexpr int mostValues = 50;
    if (m_options.printed == nullptr || m_options.printed->size() >= mostLines) {
        return;
    }
    std::string text;
    for (int index = 0; index < std::min(arguments.size(), mostValues); ++index) {
        text += " " + (arguments[index].isMissing() ? "nil" : arguments[index].toString());
    }
    m_options.printed->push_back(fmt::format("{}:{} printed:{}", m_script.name, currentLine(), tamedText(text)));
}

Value Sandbox::draw(const Arguments& arguments)
{
    if (arguments.size() == 0) {
        return m_options.random.uniform();
    }
    const std::optional<std::int64_t> low = arguments.size() > 1 ? wholeNumberIn(arguments[0]) : 1;
    const std::optional<std::int64_t> high = wholeNumberIn(arguments[arguments.size() > 1 ? 1 : 0]);
    if (!low || !high || *low > *high) {
        throw InputError("math.random takes nothing, a whole number from 1, or two whole numbers in rising order");
    }
    return m_options.random.between(*low, *high);
}

/// The registry holds each table by its name, since the script may use the global for something else.
void Sandbox::pushTable(const std::string& name)
{
    lua_State* lua = m_lua.get();
    if (name.empty()) {
        lua_pushglobaltable(lua);
    } else if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, name.c_str()) == 0) {
        lua_pushvalue(lua, -1);
        store(name);
    }
}

void Sandbox::store(const std::string& name)
{
    lua_State* lua = m_lua.get();
    const std::size_t dot = name.rfind('.');
    const std::string key = dot == std::string::npos ? name : name.substr(dot + 1);
    const std::optional<std::int64_t> index = parseInteger(key);
    pushTable(dot == std::string::npos ? "" : name.substr(0, dot));
    pushValue(lua, index ? Value(*index) : Value(key));
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

void Sandbox::pushFunction(Function function)
{
    lua_pushlightuserdata(m_lua.get(), &m_functions.emplace_back(std::move(function)));
    lua_pushcclosure(m_lua.get(), onCall, 1);
}

void Sandbox::define(const std::string& name, Function function)
{
    pushFunction(std::move(function));
    store(name);
}

void Sandbox::set(const std::string& name, const Value& value)
{
    pushValue(m_lua.get(), value);
    store(name);
}

void Sandbox::refuseOtherFields(const std::string& table, const std::string& advice)
{
    lua_State* lua = m_lua.get();
    pushTable(table);
    lua_newtable(lua);
    pushFunction([table, advice](const Arguments& arguments) -> Value {
        std::vector<std::string> names;
        for (const auto& field : arguments.fields(0)) {
            names.push_back(tamedText(field.first));
        }
        const std::string wanted = arguments[1].toString();
        throw InputError(advice.empty() ? unknownWord("field of " + table, wanted, names)
                                        : fmt::format("{}.{} {}", table, tamedText(wanted), advice));
    });
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

void Sandbox::runTopLevel()
{
    const std::string source = portableSource(m_script);
    const PlainLocale locale;
    if (const int status = luaL_loadbufferx(m_thread, source.data(), source.size(), scriptChunk.data(), "t");
        status != LUA_OK) {
        fail(status, 0);
    }
    lua_xmove(m_lua.get(), m_thread, 2); // from openScriptLibrary
    resume(2, 0);
}

std::optional<Sandbox::Callback> Sandbox::find(const char* name)
{
    lua_State* lua = m_lua.get();
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    const int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (type != LUA_TFUNCTION) {
        lua_pop(lua, 1);
        if (type != LUA_TNIL) {
            throw errorAt(0, fmt::format("the global '{}' must be a function, since the engine calls it. Make it "
                                         "local, or give it another name",
                                         name));
        }
        return std::nullopt;
    }
    lua_Debug about{};
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &about);
    return Callback{luaL_ref(lua, LUA_REGISTRYINDEX), about.source == scriptChunk ? about.linedefined : 0};
}

Value Sandbox::call(const Callback& callback, std::initializer_list<std::int64_t> arguments)
{
    m_instructions = std::max<std::int64_t>(0, m_instructions - instructionsPerCall);
    lua_rawgeti(m_thread, LUA_REGISTRYINDEX, callback.reference);
    for (const std::int64_t argument : arguments) {
        lua_pushinteger(m_thread, argument);
    }
    const PlainLocale locale;
    return resume(static_cast<int>(arguments.size()), callback.line);
}

Value Sandbox::resume(int argumentCount, int line)
{
    int resultCount = 0;
    m_callSeconds.reset();
    m_isLimited = true;
    const int status = lua_resume(m_thread, nullptr, argumentCount, &resultCount);
    m_isLimited = false;
    if (status != LUA_OK || m_fault) {
        fail(status, line);
    }
    Value result = resultCount > 0 ? valueAt(m_thread, -resultCount) : Value();
    lua_settop(m_thread, 0);
    return result;
}

int Sandbox::currentLine() const
{
    constexpr int deepest = 100; // only the library's own functions lie above the script's
    lua_Debug frame{};
    for (int level = 0; level < deepest && lua_getstack(m_thread, level, &frame) != 0; ++level) {
        lua_getinfo(m_thread, "Sl", &frame);
        if (frame.source == scriptChunk) {
            return frame.currentline;
        }
    }
    return 0;
}

/// `line` serves if no function of the script is running, as after a tail call.
void Sandbox::fail(int status, int line)
{
    line = currentLine() > 0 ? currentLine() : line;
    if (m_fault) {
        try {
            std::rethrow_exception(m_fault);
        } catch (const InputError& error) {
            throw errorAt(line, error.what());
        }
    }
    if (status == LUA_ERRMEM) {
        throw errorAt(line,
                      fmt::format("the script was stopped here, at its limit of {} MiB of memory", m_mostBytes >> 20));
    }
    const Value thrown = valueAt(m_thread, -1);
    const std::string text = thrown.isText() ? thrown.text() : inLuaWords(thrown);
    std::string_view message = text;
    takePlace(message, libraryChunk);
    const int named = takePlace(message, scriptChunk.substr(1));
    line = named > 0 ? named : line;
    const std::string advice = status == LUA_ERRSYNTAX ? adviceOnSyntax(m_script, line) : adviceOnFault(message);
    throw errorAt(line, tamedText(inScriptsOwnWords(message)) + advice);
}

InputError Sandbox::errorAt(int line, std::string_view message) const
{
    return InputError::inFile(m_script.name, static_cast<std::size_t>(line), message);
}

} // namespace accelscope::batching
