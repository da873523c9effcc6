#pragma once

#include "core/model/run_spec.h"
#include "simulators/edge/analysis/evidence.h"

namespace accelscope::edge {

/// The part of the evidence that the `only_` parameters keep, as indices in their first order. It limits what is shown:
/// fits and speed-ups still use all measurements.
struct Slice {
    std::vector<std::size_t> setups;
    std::vector<bool> hasModel;
    std::vector<std::size_t> measurements;
    std::vector<std::string> labels; ///< for each setup of the evidence; empty outside the slice
};

/// Throws InputError for a word that matches nothing at all. Words that merely exclude each other give no setups.
[[nodiscard]] Slice selectSlice(const Evidence& evidence, const RunSpec& spec);

/// All that is stated of it, in words.
[[nodiscard]] std::string setupName(const Setup& setup);

/// Short names that tell the setups apart, without what they have in common. Equal setups get equal names.
[[nodiscard]] std::vector<std::string> labelSetups(const std::vector<Setup>& setups);

} // namespace accelscope::edge
