#pragma once

#include "simulators/edge/analysis/dataset.h"

namespace accelscope::edge {

/// The `only_` parameters. Each text holds words, with "|" between alternatives. What is empty or 0 keeps all.
struct SliceFilter {
    Setup setup;
    std::string model;
};

/// The part of the dataset that a filter keeps, as indices in their first order. It limits what is shown:
/// fits and speed-ups still use all measurements.
struct Slice {
    std::vector<std::size_t> setups;
    std::vector<bool> hasModel;
    std::vector<std::size_t> measurements;
    std::vector<std::string> labels; ///< for each setup of the dataset; empty outside the slice
};

/// Throws InputError for a word that matches nothing at all. Words that merely exclude each other give no setups.
[[nodiscard]] Slice selectSlice(const Dataset& dataset, const SliceFilter& filter);

/// Names all that is stated of the setup.
[[nodiscard]] std::string setupName(const Setup& setup);

/// Short names that tell the setups apart, without what they have in common. Equal setups get equal names.
[[nodiscard]] std::vector<std::string> labelSetups(const std::vector<Setup>& setups);

} // namespace accelscope::edge
