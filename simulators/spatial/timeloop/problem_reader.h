#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/model/problem.h"
#include "simulators/spatial/sparsity/density.h"

namespace accelscope::spatial {

struct NamedProblem {
    Problem problem;
    ProblemNames names;
    std::int64_t depth = 1;  ///< the outputs along a third axis, which are part of N
    bool isUnrolled = false; ///< a window along a third axis became part of C, so its overlap is lost
    Densities densities{};

    [[nodiscard]] std::int64_t batch() const { return problem.sizes[N] / depth; }
};

/// Reads a Timeloop `problem` section. Its dimensions and tensors are recognised by their projections, whatever their
/// names, so any matrix product, and any convolution or pooling in up to three dimensions, will do. Other shapes are
/// refused.
[[nodiscard]] NamedProblem readProblem(const YamlNode& section);

} // namespace accelscope::spatial
