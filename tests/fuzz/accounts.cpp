#include "tests/fuzz/accounts.h"

#include "core/compare/answer/answer.h"
#include "core/compare/run_tables.h"
#include "core/formats/json.h"
#include "core/formats/table_writers.h"
#include "core/plot/kind_traits.h"
#include "core/plot/output/plot_formats.h"
#include "simulators/simulators.h"
#include "tests/fuzz/targets.h"

namespace accelscope::fuzz {

std::string accountOf(const Result& result)
{
    std::string account = std::string(statusName(result.status)) + toJson(result.metrics);
    for (const Table& table : result.tables) {
        account += "\n" + toJson(table);
    }
    return account;
}

std::string accountOfRun(const std::string& simulator, const testing::Arguments& arguments, const InputFile& file)
{
    const InputFile machine = InputFile::fromBytes("machine.yaml", R"(
arch:
  arithmetic: {instances: 4}
  storage: [{name: Buffer, entries: 64}, {name: DRAM, technology: DRAM}]
problem: {P: 8, C: 2, K: 4})");
    return accountOf(testing::simulate(builtInCatalog().at(simulator), arguments,
                                       {file, machine, InputFile::fromBytes("small.csv", "a,16,8,4\nb,8,8,8\n")}));
}

std::function<std::string(std::string_view)> running(const std::string& simulator, const std::string& name,
                                                     const testing::Arguments& arguments)
{
    return [=](std::string_view bytes) {
        return accountOfRun(simulator, arguments, InputFile::fromBytes(name, std::string(bytes)));
    };
}

std::string accountOf(const Plot& plot)
{
    if (!plot.problem.empty()) {
        return plot.problem;
    }
    const auto trace = traitsOf(plot.figure.kind).trace;
    return orRefused([&] { return toCsv(plottedNumbers(plot)) + plotAsLatex(plot); }) +
           orRefused([&] { return matplotlibScript(plot, 3.5, 2, "stamp"); }) + (trace != nullptr ? trace(plot) : "");
}

std::string accountOf(const Comparison& comparison, ResultSource& source)
{
    std::string account = TextLayout().format(summaryTable(comparison, comparison.headlineMetrics(), Headings::Labels));
    account += answerOf(comparison, [&](const Run& run) { return source.withTables(run); }).sentence;
    for (const Figure& figure : comparison.figures()) {
        account += accountOf(buildPlot(comparison, figure, source));
    }
    return account;
}

} // namespace accelscope::fuzz
