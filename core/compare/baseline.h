#pragma once

#include "core/compare/comparison.h"
#include "core/io/terms.h"

namespace accelscope {

/// For each run, the selected run that matches it on the axes that the selector leaves open. Selected runs of the same
/// case are preferred, and a selected run is its own baseline. An axis that one of the two lacks is not compared.
[[nodiscard]] std::vector<std::optional<std::size_t>> matchBaselines(const Comparison& comparison,
                                                                     const std::vector<Term>& selector);

struct Baselines {
    std::vector<std::optional<std::size_t>> ofRun; ///< empty without a selector
    std::string label;                             ///< empty if no run is a baseline
};

/// Throws InputError unless the selector is empty, "none", or terms such as policy=padding.
[[nodiscard]] Baselines selectBaselines(const Comparison& comparison, const std::string& selector);

/// The selector for a study that names none. It never compares one network with another, and may be empty.
[[nodiscard]] std::string defaultBaseline(const Comparison& comparison);

} // namespace accelscope
