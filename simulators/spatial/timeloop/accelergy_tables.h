#pragma once

#include "simulators/spatial/timeloop/architecture_reader.h"

// Accelergy's tables of energy (`ERT`) and area (`ART`), as Timeloop reads them. An entry replaces whatever its
// component had before.
namespace accelscope::spatial {

/// Entries are pJ for one access to a row, one MAC, or a cycle's leakage.
void readEnergyTable(const YamlNode& table, Hardware& hardware);

/// Entries are the square micrometres of one instance. Those of other components than levels and MAC units go into
/// Hardware::others.
void readAreaTable(const YamlNode& table, Hardware& hardware);

} // namespace accelscope::spatial
