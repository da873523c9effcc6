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

/// The flat form has no attributes of the user's own, so any unknown key is refused.
void checkFlatKeys(const YamlNode& component, bool isStorage);

/// Returns the attributes that may mean something to Timeloop, and refuses those of features that we do not model.
/// As in Timeloop, a node of the later forms may have any others. `unknown` gets those that nothing uses.
[[nodiscard]] YamlNode timeloopAttributes(const YamlNode& attributes, std::vector<const YamlNode*>& unknown);

/// Refuses an unknown attribute of a storage level if it looks like a slip for one that the level lacks.
void refuseSlip(const YamlNode& unknown, const YamlNode& attributes);

// These two say where a file's energies differ from Timeloop's and Accelergy's.
void warnOfEstimates(const Architecture& architecture, std::vector<std::string>& warnings);
void warnOfClusters(const Architecture& architecture, std::vector<std::string>& warnings);

} // namespace accelscope::spatial
