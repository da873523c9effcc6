#pragma once

#include "core/model/result.h"
#include "simulators/edge/slice.h"

namespace accelscope::edge {

/// An empty table with the columns that the descriptor declares for it.
[[nodiscard]] Table declaredTable(std::string_view name);

/// Missing if it is empty.
template <typename T>
[[nodiscard]] Value cell(const std::optional<T>& value)
{
    return value ? Value(*value) : Value();
}

/// A row that starts with device, processor, engine, precision and threads.
[[nodiscard]] std::vector<Value> rowOf(const Setup& setup, std::initializer_list<Value> rest);

} // namespace accelscope::edge
