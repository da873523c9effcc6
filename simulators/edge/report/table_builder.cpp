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

} // namespace accelscope::edge
