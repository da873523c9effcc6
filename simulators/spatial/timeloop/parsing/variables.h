#pragma once

#include "core/io/yaml.h"

namespace accelscope::spatial {

/// Replaces the expressions in the architecture and the problem by their values. As in Timeloop's front end, an
/// expression sees the `variables`, the attributes of the containers around it, and the attributes before it.
/// An expression that fails is an error only if its number is needed, since it may be a word or feed only Accelergy.
void evaluateExpressions(YamlNode& root);

/// Returns why the node's expression has no value, or nothing.
[[nodiscard]] std::string_view expressionFault(const YamlNode& node);

/// Returns whether the attribute is known to be the user's own: an expression uses it, or the front end wrote it.
[[nodiscard]] bool isUsersVariable(const YamlNode& attribute);

} // namespace accelscope::spatial
