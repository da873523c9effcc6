#pragma once

#include <cstddef>

// What an imported network may not exceed. Shapes and names are copied from layer to layer, so without these a short
// file could ask for any amount of memory.
namespace accelscope {

constexpr std::size_t maxLayerNameLength = 1000;

/// Throws InputError if a tensor may not have this many axes.
void checkAxisCount(std::size_t axes);

/// Throws InputError if a workload may not have this many layers.
void checkLayerCount(std::size_t layers);

} // namespace accelscope
