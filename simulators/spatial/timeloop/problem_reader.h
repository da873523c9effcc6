#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/model/problem.h"

namespace accelscope::spatial {

struct NamedProblem {
    Problem problem;
    ProblemNames names;
};

/// Reads a Timeloop `problem` section. Its dimensions and tensors are recognised by their projections, whatever their
/// names, so any convolution in one or two dimensions or matrix product will do. Other shapes are refused.
[[nodiscard]] NamedProblem readProblem(const YamlNode& section);

} // namespace accelscope::spatial
