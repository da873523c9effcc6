#include "tests/fuzz/accounts.h"

#include "core/compare/run_tables.h"
#include "core/formats/json.h"
#include "core/formats/table_writers.h"
#include "core/plot/kind_traits.h"
#include "core/plot/output/plot_formats.h"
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

std::string accountOf(const Comparison& comparison, ResultSource& source)
{
    std::string account = TextLayout().format(summaryTable(comparison, comparison.headlineMetrics(), Headings::Labels));
    for (const Figure& figure : comparison.figures()) {
        const Plot plot = buildPlot(comparison, figure, source);
        account += plot.problem;
        if (plot.problem.empty()) {
            account += orRefused([&] { return toCsv(plottedNumbers(plot)) + plotAsLatex(plot); });
            account += orRefused([&] { return matplotlibScript(plot, 3.5, 2, "stamp"); });
            if (const auto trace = traitsOf(figure.kind).trace) {
                account += trace(plot);
            }
        }
    }
    return account;
}

} // namespace accelscope::fuzz
