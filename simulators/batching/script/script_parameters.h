#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/batching/script/lua_values.h"

namespace accelscope::batching {

/// The parameter that names a run's script. With a dot, it is the family of those that the script declares.
constexpr const char* scriptParameter = "script";

/// Serves a script's function `parameter`, which declares one of its own, or names one of the simulator's.
class ScriptParameters {
public:
    /// Without a spec, each has its default.
    explicit ScriptParameters(const RunSpec* spec) : m_spec(spec) {}

    /// Gives its value. Throws InputError for a bad declaration.
    [[nodiscard]] Value declare(const LuaArguments& arguments);
    /// Its own, and those that it shares with a built-in policy.
    [[nodiscard]] const std::vector<Parameter>& declared() const { return m_declared; }

private:
    [[nodiscard]] Value share(const std::string& name);

    const RunSpec* m_spec;
    std::vector<Parameter> m_declared;
};

} // namespace accelscope::batching
