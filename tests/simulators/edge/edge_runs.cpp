#include "tests/simulators/edge/edge_runs.h"

#include "core/base/text.h"
#include "simulators/edge/edge_simulator.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

namespace accelscope::testing {

Result runEdge(const Arguments& arguments, const std::vector<InputFile>& files)
{
    return simulate(*edge::makeSimulator(), arguments, files);
}

Result runEdgeOn(const std::string& name, const std::string& content, Arguments arguments)
{
    arguments.push_back("measurements=" + name);
    return runEdge(arguments, {InputFile::fromBytes(name, content)});
}

Result runEdgeOnReference(const std::string& path, Arguments arguments)
{
    arguments.push_back("measurements=" + referencePath("etbench/" + path));
    return runEdge(arguments);
}

std::string rowsOf(const Result& result, std::string_view table, const std::vector<std::string>& columns)
{
    const Table& found = *result.findTable(table);
    std::vector<std::string> rows;
    for (std::size_t row = 0; row < found.rowCount(); ++row) {
        std::vector<std::string> cells;
        for (const std::string& column : columns) {
            const Value& value = found.at(row, column);
            cells.push_back(value.isNumber() && !value.isInteger() ? fmt::format("{:.5g}", value.number())
                                                                   : value.toString());
        }
        rows.push_back(joined(cells, ","));
    }
    return joined(rows, "; ");
}

std::string warningWith(const Result& result, std::string_view words)
{
    for (const std::string& warning : result.warnings) {
        if (warning.find(words) != std::string::npos) {
            return warning;
        }
    }
    return "none of: " + joined(result.warnings, " | ");
}

} // namespace accelscope::testing
