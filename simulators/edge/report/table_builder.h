#pragma once

#include "simulators/edge/analysis/slice.h"
#include "simulators/edge/edge_descriptor.h"

namespace accelscope::edge {

/// Missing if it is empty.
template <typename T>
[[nodiscard]] Value cell(const std::optional<T>& value)
{
    return value ? Value(*value) : Value();
}

/// A row that starts with device, processor, engine, precision and threads.
[[nodiscard]] std::vector<Value> rowOf(const Setup& setup, std::initializer_list<Value> rest);

} // namespace accelscope::edge
