#pragma once

#include "simulators/batching/engine/policy.h"

namespace accelscope::batching {

/// The script that `policy=script` runs unless it is given another, as a resource.
constexpr const char* exampleScript = "presets/batching/my-policy.lua";

/// Runs a script's top level, and gives the parameters that it declares or shares with a built-in policy. Throws
/// InputError, with the line, for any fault of the script that shows by then.
[[nodiscard]] std::vector<Parameter> parametersOfScript(const InputFile& script);

/// One run's script, as a kind of policy. docs/new-policy.md describes what the script sees.
class ScriptedRun {
public:
    ScriptedRun(const RunSpec& spec, RunContext& context);
    ScriptedRun(const ScriptedRun&) = delete;
    ScriptedRun& operator=(const ScriptedRun&) = delete;

    /// For the run's own requests.
    [[nodiscard]] const PolicyKind& policy() const { return m_policy; }
    /// For tuning and for finding the capacity. It prints nothing, since other runs share what those find.
    [[nodiscard]] const PolicyKind& trialPolicy() const { return m_trialPolicy; }

    /// Adds what the script printed to the warnings and, with details, the script to the files for other tools.
    void addTo(Result& result, bool wantsDetails) const;

private:
    InputFile m_script;
    std::vector<std::string> m_printed;
    PolicyKind m_policy;
    PolicyKind m_trialPolicy;
};

} // namespace accelscope::batching
