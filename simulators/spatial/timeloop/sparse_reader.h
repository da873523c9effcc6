#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/sparsity/sparsity.h"

// Sparseloop's additions to Timeloop's files.
namespace accelscope::spatial {

/// An architecture's `sparse_optimizations`. They name tensors, so each layer binds them anew.
struct SparseDirectives {
    std::vector<YamlNode> targets; ///< each a map with the `name` of a level or of the MAC units
    bool isVersion3 = true;        ///< or earlier

    /// Takes a section with `targets`.
    void addSection(const YamlNode& section);
    /// Takes what a node of v0.4 says of itself.
    void addOwn(const YamlNode& name, YamlNode body);
};

/// Throws InputError for an unknown name, and for a format or an optimisation that we lack.
[[nodiscard]] SparseFeatures bindSparseFeatures(const SparseDirectives& directives, const Architecture& architecture,
                                                const ProblemNames& names);

/// Reads a problem's `densities`: one for each tensor that it names, or one for all.
void readDensities(const YamlNode& entry, const ProblemNames& names, Densities& densities);

} // namespace accelscope::spatial
