#pragma once

#include "core/base/random.h"
#include "core/io/yaml.h"
#include "simulators/spatial/search/search_space.h"
#include "simulators/spatial/timeloop/architecture_reader.h"
#include "tests/support/simulate.h"

// Inputs that the spatial simulator's tests and benchmarks share.
namespace accelscope::testing {

/// One run of the spatial simulator.
[[nodiscard]] Result runSpatial(const Arguments& arguments, const std::vector<InputFile>& files = {});

/// The row of the table `levels` for that level and tensor, as "tile instances reads fills updates", or "bypassed".
[[nodiscard]] std::string countsOf(const Result& result, std::string_view level, std::string_view tensor);

[[nodiscard]] bool hasWarning(const Result& result, std::string_view part);

/// A line of cases.jsonl.
struct TimeloopCase {
    YamlNode record;
    InputFile file; ///< architecture, problem and mapping in one

    [[nodiscard]] bool hasTag(std::string_view tag) const;
};

[[nodiscard]] std::vector<TimeloopCase> timeloopCases();

/// One of the reference's architectures, such as "simba.yaml".
[[nodiscard]] spatial::Hardware timeloopHardware(const std::string& name);

/// Any schedule is valid on it.
[[nodiscard]] spatial::Architecture roomyArchitecture(std::size_t levels);

/// Two to `mostLevels` levels, with fan-outs, bandwidths, block sizes and small buffers.
[[nodiscard]] spatial::Architecture smallArchitecture(Random& random, std::size_t mostLevels);

/// Adds, each by chance: a price for each kind of access, wires, leakage, clusters, packed values and a DRAM device.
void addDetailedCosts(Random& random, spatial::Architecture& architecture);

/// With so many prime factors in all, of which many fall on the window. Some have strides and dilations.
[[nodiscard]] spatial::Problem smallProblem(Random& random, int primes);

/// Any factors, orders and bypasses, whether they fit or not.
[[nodiscard]] spatial::Schedule anySchedule(Random& random, const spatial::Problem& problem, std::size_t levels);

} // namespace accelscope::testing
