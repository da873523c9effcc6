#include "simulators/edge/report/table_builder.h"

namespace accelscope::edge {

std::vector<Value> rowOf(const Setup& setup, std::initializer_list<Value> rest)
{
    std::vector<Value> row;
    row.reserve(setupTexts.size() + 1 + rest.size());
    for (const SetupText& text : setupTexts) {
        row.emplace_back(setup.*text.member);
    }
    if (setup.threads > 0) {
        row.emplace_back(setup.threads);
    } else {
        row.emplace_back();
    }
    row.insert(row.end(), rest);
    return row;
}

std::vector<Value> SetupRows::rowOf(std::size_t setup, std::initializer_list<Value> rest)
{
    if (m_start.empty() || setup != m_last) {
        m_start = edge::rowOf(m_setups[setup], {});
        m_last = setup;
    }
    std::vector<Value> row;
    row.reserve(m_start.size() + rest.size());
    row.insert(row.end(), m_start.begin(), m_start.end());
    row.insert(row.end(), rest);
    return row;
}

} // namespace accelscope::edge
