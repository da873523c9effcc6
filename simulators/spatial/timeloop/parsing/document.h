#pragma once

#include "core/io/yaml.h"

#include <initializer_list>

// Timeloop's versions spell a key with hyphens or with underscores, so everything here takes both.
namespace accelscope::spatial {

using Keys = std::initializer_list<std::string_view>;

[[nodiscard]] bool isOneOf(std::string_view key, Keys spellings);

/// Returns the map's entry under the first of the spellings that it has, or null.
[[nodiscard]] const YamlNode* findKey(const YamlNode& map, Keys spellings);
/// An entry without a value gives null too.
[[nodiscard]] const YamlNode* findValue(const YamlNode& map, Keys spellings);

/// Refuses every other key, as a feature that we do not model or else as a typing error.
void checkKeys(const YamlNode& map, Keys allowed, Keys alsoAllowed = {});
void checkKey(const YamlNode& entry, Keys allowed, Keys alsoAllowed = {});
/// Refuses the entry if it asks for a feature that we do not model. Returns whether its key is that of such a feature.
bool checkFeature(const YamlNode& entry);
/// Returns whether the entry holds nothing but a version, empty values and switches that are off.
[[nodiscard]] bool asksForNothing(const YamlNode& entry);

[[nodiscard]] bool isConstraintsKey(std::string_view key);

/// The error says "FEATURE is not modelled ..." at the node's line. A remedy must leave the design what it is.
[[nodiscard]] InputError notModelled(const YamlNode& node, std::string_view feature, std::string_view remedy = {});

[[nodiscard]] std::int64_t integerFrom(const YamlNode& node, std::int64_t least, std::int64_t most);
[[nodiscard]] double numberFrom(const YamlNode& node, double least, double most);
/// A comparison's 1 and 0 are true and false.
[[nodiscard]] bool flagFrom(const YamlNode& node);

} // namespace accelscope::spatial
