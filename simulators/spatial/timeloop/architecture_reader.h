#pragma once

#include "simulators/spatial/timeloop/directives.h"
#include "simulators/spatial/timeloop/sparse_reader.h"

#include <optional>

namespace accelscope::spatial {

/// An architecture with the constraints that come with it.
struct Hardware {
    Architecture architecture;
    std::vector<Directive> constraints;
    std::optional<double> clockMhz;
    std::vector<std::string> warnings;
    std::vector<Units> others;      ///< components that have only an area
    bool asksForRemainders = false; ///< its mapspace is Ruby's, which only a search needs to know
    SparseDirectives sparse;

    /// The node of the outermost part that states one, or 0.
    [[nodiscard]] double nodeNm() const;
};

/// Reads any of Timeloop's forms: the flat form, the tree of v0.2 and v0.3, or the nodes of v0.4.
[[nodiscard]] Hardware readHardware(const YamlNode& root);

} // namespace accelscope::spatial
