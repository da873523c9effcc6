#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/model/architecture.h"

// One storage level or the MAC units, from attributes as any of Timeloop's versions spells them. The caller sets the
// instances and the mesh. Energy and area that the attributes do not give are left to the technology model.
namespace accelscope::spatial {

struct Component {
    std::string name;
    const YamlNode& attributes;
    const YamlNode& inherited; ///< it may give a key that `attributes` lacks
    std::string classes;       ///< its class and subclass, in lower case
};

[[nodiscard]] Level readStorage(const Component& component);
[[nodiscard]] Units readArithmetic(const Component& component);

/// The `type` of DRAM that has this energy, or empty.
[[nodiscard]] std::string_view dramTypeName(double pjPerBit);
/// The name of the level that Timeloop's front end makes for a container's fan-out.
[[nodiscard]] std::string fanOutName(std::string_view container);

/// Returns 168 for "PE[0..167]", and 1 for a name without a range. An error points at `place`.
[[nodiscard]] std::int64_t instancesInRange(const YamlNode& place, std::string_view name);

/// The flat form has no attributes of the user's own, so any unknown key is refused.
void checkFlatKeys(const YamlNode& component, bool isStorage);

/// Returns the attributes that may mean something to Timeloop, and refuses those of features that we do not model.
/// As in Timeloop, a node of the later forms may have any others. `unknown` gets those that nothing uses.
[[nodiscard]] YamlNode timeloopAttributes(const YamlNode& attributes, std::vector<const YamlNode*>& unknown);

/// Refuses an unknown attribute of a storage level if it looks like a slip for one that the level lacks.
void refuseSlip(const YamlNode& unknown, const YamlNode& attributes);

} // namespace accelscope::spatial
