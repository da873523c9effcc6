#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/model/architecture.h"

// One storage level or the MAC units, from attributes as any of Timeloop's versions spells them. The caller sets the
// instances and the mesh. Where `attributes` lacks a key, `inherited` may give it. Energy that neither gives is our
// estimate, and is marked so.
namespace accelscope::spatial {

[[nodiscard]] Level readStorage(std::string name, const YamlNode& attributes, const YamlNode& inherited, bool isDram);
[[nodiscard]] Units readArithmetic(std::string name, const YamlNode& attributes, const YamlNode& inherited);

/// Takes the MAC units' energy from Accelergy's table (`ERT`). Entries for storage are refused: they price reads and
/// writes apart, and our levels have one energy.
void readEnergyTable(const YamlNode& table, Units& arithmetic);

/// Refuses what a container's attributes cannot mean for the components inside it.
void checkSharedAttributes(const YamlNode& attributes);

} // namespace accelscope::spatial
