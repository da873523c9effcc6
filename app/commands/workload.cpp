#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/study/resolver.h"
#include "core/workload/workload_report.h"

#include <algorithm>

namespace accelscope {
namespace {

int describeWorkload(const Invocation& invocation)
{
    const std::unique_ptr<Simulator> report = makeWorkloadReport();
    Assignments assignments{{"workload", invocation.arguments[0]}};
    std::transform(invocation.arguments.begin() + 1, invocation.arguments.end(), std::back_inserter(assignments),
                   parseAssignment);
    const Record given = parseValues(report->descriptor(), assignments);
    InputLibrary inputs;
    const RunSpec spec = Resolver(report->descriptor(), inputs).resolve(given);
    warnOfIdleParameters(report->descriptor(), given, spec);
    const Run run = runJob(Job(*report, spec, false), {});
    for (const std::string& warning : run.warnings) {
        warn(warning);
    }
    if (invocation.format == Format::Json) {
        std::string json = toJson(run.metrics);
        addJsonField(json, "parameters", run.parameters);
        addJsonField(json, "warnings", run.warnings);
        for (const Table& table : run.whole->tables) {
            addJsonField(json, table.name(), table);
        }
        writeStdout(json + "\n");
        return 0;
    }
    std::vector<Table> tables = run.whole->tables;
    tables.emplace_back("totals", std::vector<std::string>{"total", "value"});
    for (std::size_t index = 0; index < run.metrics.size(); ++index) {
        tables.back().addRow({run.metrics.nameAt(index), run.metrics.valueAt(index)});
    }
    invocation.print(tables);
    return 0;
}

} // namespace

Command workloadCommand()
{
    return {"workload",      "NAME|FILE [key=value ...]", "Show a network's layers and MACs", {1, anyNumber}, {},
            describeWorkload};
}

} // namespace accelscope
