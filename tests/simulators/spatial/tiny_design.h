#pragma once

#include "tests/simulators/spatial/spatial_examples.h"

// A Timeloop file that is small enough to follow on paper, and runs of its variants.
namespace accelscope::testing {

inline const std::string tiny = R"(arch:
  arithmetic: {name: MAC, instances: 4, energy: 1}
  storage:
    - {name: Buffer, entries: 64, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM, vector-access-energy: 100}
problem: {P: 8, C: 2, K: 4}
mapping:
  - {target: Buffer, type: spatial, factors: K4}
  - {target: Buffer, type: temporal, factors: C2}
  - {target: DRAM, type: temporal, factors: P8}
)";

inline Result runText(const std::string& text, Arguments arguments = {"mapping=t.yaml"})
{
    arguments.insert(arguments.begin(), {"arch=t.yaml", "workload=t.yaml"});
    return runSpatial(arguments, {InputFile::fromBytes("t.yaml", text)});
}

inline std::string errorOf(const std::string& text, const Arguments& arguments = {"mapping=t.yaml"})
{
    return inputErrorOf([&] { (void)runText(text, arguments); });
}

} // namespace accelscope::testing
