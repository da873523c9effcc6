#pragma once

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/model/run_context.h"
#include "simulators/batching/script/lua_values.h"

#include <chrono>
#include <deque>
#include <exception>

struct lua_Debug; // NOLINT(readability-identifier-naming): Lua names it

namespace accelscope::batching {

/// Runs one Lua script that may be a stranger's. The script reaches only library.cpp and what is defined here, gives
/// the same results on every machine, and is stopped at its limits. Every failure is an InputError with the script's
/// line, after which the sandbox may only be destroyed.
class Sandbox {
public:
    /// A script starts with this many instructions, and can never save up more.
    static constexpr std::int64_t mostInstructions = 50'000'000;
    static constexpr std::size_t firstBytes = 64 << 20;
    static constexpr std::size_t firstKeys = 1 << 16; ///< of one table, beside its list
    // What each grant adds.
    static constexpr std::int64_t instructionsPerItem = 100'000;
    static constexpr std::size_t bytesPerItem = 256;
    static constexpr std::size_t keysPerItem = 2;
    /// One instruction can be made to take milliseconds, as by copying a long list of arguments. This limit on one
    /// call's processor time stops what the count would let run for hours. It can only refuse a run, not change one.
    static constexpr int mostSeconds = 2;

    using Arguments = LuaArguments;
    /// It may throw InputError, without a place.
    using Function = std::function<Value(const Arguments&)>;

    /// A function of the script.
    struct Callback {
        int reference = 0;
        int line = 0;
    };

    struct Options {
        Random random{0};                            ///< for math.random
        const RunContext* context = nullptr;         ///< for cancelling
        std::vector<std::string>* printed = nullptr; ///< gets the first lines that the script prints
    };

    Sandbox(const InputFile& script, const Options& options);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    /// A name with dots makes its tables: "machine.layers.1.load_ns".
    void define(const std::string& name, Function function);
    void set(const std::string& name, const Value& value);
    /// Makes reading a field that the table lacks an error, which gives the advice or else lists the table's fields.
    void refuseOtherFields(const std::string& table, const std::string& advice = {});

    void runTopLevel();
    /// None if the script has not set that global.
    [[nodiscard]] std::optional<Callback> find(const char* name);
    /// Returns its first result.
    Value call(const Callback& callback, std::initializer_list<std::int64_t> arguments);

    /// For one more item of work, and for one more to remember. So the limits grow with a simulation's length.
    void grantInstructions();
    void grantMemory();
    [[nodiscard]] InputError errorAt(int line, std::string_view message) const;

private:
    static Sandbox& of(lua_State* lua);
    static void* allocate(void* sandbox, void* block, std::size_t before, std::size_t after);
    static void onInstructions(lua_State* lua, lua_Debug* event);
    static int onCall(lua_State* lua);

    /// Runs C++ on behalf of the script. False if it threw; the caller then raises a Lua error.
    template <typename Work>
    bool serve(const Work& work) noexcept;
    void inspectLargeBlock(bool isString, std::size_t bytes) noexcept;
    void spend(std::int64_t instructions);
    void watch();
    void print(const Arguments& arguments);
    [[nodiscard]] Value draw(const Arguments& arguments);

    void pushTable(const std::string& name);
    void pushFunction(Function function);
    /// Pops a value into it.
    void store(const std::string& name);
    Value resume(int argumentCount, int line);
    [[noreturn]] void fail(int status, int line);
    /// Of the innermost function of the script that is running, or that was when it failed; 0 if there is none.
    [[nodiscard]] int currentLine() const;

    const InputFile& m_script;
    Options m_options;
    std::deque<Function> m_functions;
    std::exception_ptr m_fault;

    std::int64_t m_instructions = mostInstructions;
    std::size_t m_bytes = 0;
    std::size_t m_mostBytes = firstBytes;
    std::size_t m_mostKeys = firstKeys;
    bool m_isLimited = false; ///< only while the script runs, so that Lua never raises an error through C++
    std::chrono::steady_clock::time_point m_nextWatch;
    std::optional<double> m_callSeconds; ///< the thread's time at the first watch during this call

    std::unique_ptr<lua_State, void (*)(lua_State*)> m_lua;
    /// The script runs as a coroutine, whose frames outlast an error. So even a lack of memory has a line.
    lua_State* m_thread = nullptr;
};

} // namespace accelscope::batching
