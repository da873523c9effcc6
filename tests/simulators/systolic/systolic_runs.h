#pragma once

#include "simulators/systolic/systolic_simulator.h"
#include "tests/support/simulate.h"

// Runs that the systolic simulator's tests share.
namespace accelscope::testing {

inline const Simulator& systolicSimulator()
{
    static const std::unique_ptr<Simulator> made = systolic::makeSimulator();
    return *made;
}

inline Result run(const Arguments& arguments)
{
    return simulate(systolicSimulator(), arguments);
}

/// With the parameter set to a file of that name and content.
inline Result runFile(const std::string& parameter, const std::string& name, const std::string& content,
                      Arguments arguments)
{
    arguments.push_back(parameter + "=" + name);
    return simulate(systolicSimulator(), arguments, {InputFile::fromBytes(name, content)});
}

inline Result runYaml(const std::string& content, const Arguments& arguments = {})
{
    return runFile("workload", "net.yaml", content, arguments);
}

inline std::int64_t count(const Result& result, std::string_view metric)
{
    return result.metrics[metric].integer();
}

} // namespace accelscope::testing
