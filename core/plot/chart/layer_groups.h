#pragma once

#include "core/figure/figure.h"

#include <map>

namespace accelscope::plot {

/// Names the group of each layer, going by names such as "block3.attention.query". The parts up to the last numbered
/// one are its block, "block3", and the rest is its kind, "32 × attention.query". A layer outside any block is its own
/// group.
[[nodiscard]] std::map<std::string, std::string> groupLayers(const std::vector<std::string>& layers, LayerGroup group);

} // namespace accelscope::plot
