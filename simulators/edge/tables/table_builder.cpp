#include "simulators/edge/tables/table_builder.h"

#include "simulators/edge/edge_descriptor.h"

namespace accelscope::edge {

Table declaredTable(std::string_view name)
{
    std::vector<std::string> columns;
    for (const Metric& column : edgeDescriptor().findTable(name)->columns) {
        columns.push_back(column.name);
    }
    return {std::string(name), std::move(columns)};
}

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
