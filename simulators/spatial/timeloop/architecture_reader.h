#pragma once

#include "simulators/spatial/timeloop/directives.h"

#include <optional>

namespace accelscope::spatial {

/// An architecture with the constraints that come with it.
struct Hardware {
    Architecture architecture;
    std::vector<Directive> constraints;
    std::optional<double> clockMhz;
    std::vector<std::string> warnings;
    bool asksForRemainders = false; ///< its mapspace is Ruby's, which only a search needs to know
};

/// Reads any of Timeloop's forms: the flat form, the tree of v0.2 and v0.3, or the nodes of v0.4.
[[nodiscard]] Hardware readHardware(const YamlNode& root);

} // namespace accelscope::spatial
