#pragma once

#include "core/model/input_file.h"
#include "simulators/spatial/model/constraints.h"
#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/timeloop/directives.h"
#include "simulators/spatial/timeloop/problem_reader.h"

#include <optional>

namespace accelscope::spatial {

/// A schedule as a file gives it, before it meets an architecture and a layer.
struct Mapping {
    std::vector<Directive> directives;
    std::optional<NamedProblem> problem; ///< if the file also says what it is for
};

/// Returns whether one of ownFiles(input) seems to hold a mapping. A tool's folder holds other files too.
[[nodiscard]] bool holdsMapping(const InputFile& file, const InputFile& input);

/// Reads Timeloop's YAML, the loop nest that Timeloop prints (map.txt), or the short form that shortForm() writes.
[[nodiscard]] Mapping readMapping(const InputFile& file, const InputFile& input);

/// Factors that the mapping leaves out are 1, and tensors that it does not mention are kept unless the constraints
/// bypass them. The result need not be valid. Last bounds that do not add up to the layer's size are a fault that
/// a schedule cannot show, so they are put into words in `misfit`.
[[nodiscard]] Schedule bindMapping(const Mapping& mapping, const Architecture& architecture, const NamedProblem& layer,
                                   const Constraints& constraints, std::string& misfit);

} // namespace accelscope::spatial
