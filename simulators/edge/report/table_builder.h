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

/// The same for a table with many rows to each setup, which then share its texts.
class SetupRows {
public:
    explicit SetupRows(const std::vector<Setup>& setups) : m_setups(setups) {}

    [[nodiscard]] std::vector<Value> rowOf(std::size_t setup, std::initializer_list<Value> rest);

private:
    const std::vector<Setup>& m_setups;
    std::size_t m_last = 0;
    std::vector<Value> m_start; ///< of that setup's rows
};

} // namespace accelscope::edge
