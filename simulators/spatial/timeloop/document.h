#pragma once

#include "core/io/yaml.h"
#include "core/model/input_file.h"

#include <initializer_list>

// Timeloop's versions spell a key with hyphens or with underscores, so everything here takes both.
namespace accelscope::spatial {

using Keys = std::initializer_list<std::string_view>;

/// Parses a Timeloop file, and checks its sections.
[[nodiscard]] YamlNode parseTimeloop(const InputFile& file);

/// Refuses sections that are unknown, or that we do not model.
void checkSections(const YamlNode& root);

[[nodiscard]] bool isOneOf(std::string_view key, Keys spellings);

/// Returns the map's entry under the first of the spellings that it has, or null.
[[nodiscard]] const YamlNode* findKey(const YamlNode& map, Keys spellings);
/// An entry without a value gives null too.
[[nodiscard]] const YamlNode* findValue(const YamlNode& map, Keys spellings);

/// Refuses every other key, as a feature that we do not model or else as a typing error.
void checkKeys(const YamlNode& map, Keys allowed, Keys alsoAllowed = {});

/// "FEATURE is not modelled ...", at the node's line.
[[nodiscard]] InputError notModelled(const YamlNode& node, std::string_view feature);

[[nodiscard]] std::int64_t integerFrom(const YamlNode& node, std::int64_t least, std::int64_t most);
[[nodiscard]] double numberFrom(const YamlNode& node, double least, double most);

} // namespace accelscope::spatial
