#pragma once

#include "core/model/run_spec.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// Applies the members of the family `level.`, such as "GlobalBuffer.words". A size in bytes or a rate in bytes a
/// second is turned into the level's words. Throws InputError, naming the parameter.
void applyLevelSettings(const Record& settings, double clockMhz, Hardware& hardware);

/// How a part's instances stand within one instance of the level above. Part 0 is the MAC units, and the levels follow
/// from the innermost.
[[nodiscard]] FanOut meshOf(const Architecture& architecture, std::size_t part);
/// Returns whether a member of that family names no level or group of the architecture.
[[nodiscard]] bool namesMissingPart(std::string_view member, const Architecture& architecture);

// A preset's parameter, which may hold a size in bytes or a rate.
[[nodiscard]] std::int64_t wordsOf(const RunSpec& spec, const std::string& parameter, std::int64_t wordBits);
[[nodiscard]] double wordsPerCycleOf(const RunSpec& spec, const std::string& parameter, std::int64_t wordBits);

/// Returns whether one of the settings is the bandwidth of this level.
[[nodiscard]] bool setsBandwidth(const Record& settings, const Level& level);

} // namespace accelscope::spatial
