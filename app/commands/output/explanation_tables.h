#pragma once

#include "core/plot/explain/bounds.h"
#include "core/plot/explain/contrast.h"

// The tables that `explain` prints.
namespace accelscope {

[[nodiscard]] Table exactParts(const explaining::Difference& difference, const std::string& name);
/// Parts past the first `most` are joined.
[[nodiscard]] Table readableParts(const explaining::Difference& difference, const std::string& unit, std::size_t most);

[[nodiscard]] Table causeTable(const explaining::Bounds& bounds);
[[nodiscard]] Table layerTable(const explaining::Bounds& bounds);

/// A row for each trial: its effect, or the winner's lead in it.
[[nodiscard]] Table trialTable(const Comparison& comparison, const std::string& metric, bool isOfLeads);
/// Writes the shares of those columns in per cent.
[[nodiscard]] Table inPercent(const Table& exact, const std::vector<std::string>& columns);

} // namespace accelscope
