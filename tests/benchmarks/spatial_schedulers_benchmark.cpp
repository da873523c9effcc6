// Schedulers on the 40 pairs of layer and architecture in the reference's mapper.csv, on one thread.
//
//     spatial_schedulers_benchmark [pairs=TEXT] [every=N] [seeds=N] KEY=VALUE...
//
// The other keys are the simulator's, as in "scheduler=exact objective=edp seconds=10". It prints CSV: a row for each
// pair and seed, with the objective over the best known and over Timeloop's mapper, and then their geometric means.

#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>

namespace accelscope::testing {
namespace {

struct Pair {
    std::string name;
    std::string architecture;
    std::string problem;
    std::map<std::string, double> known;  ///< by objective
    std::map<std::string, double> mapper; ///< its best in 10 s
};

std::vector<Pair> readPairs()
{
    const TextTable table = referenceTable("timeloop/mapper.csv");
    std::vector<Pair> pairs;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](const char* column) { return std::string(table.cell(row, table.column(column))); };
        const auto objectives = [&](const std::string& prefix) {
            const double cycles = table.number(row, table.column(prefix + "cycles"));
            const double energyPj = table.number(row, table.column(prefix + "energy_pj"));
            return std::map<std::string, double>{{"latency", cycles}, {"energy", energyPj}, {"edp", cycles * energyPj}};
        };
        const std::string name = text("layer") + "@" + replacedAll(text("arch"), ".yaml", "");
        const auto same = std::ranges::find(pairs, name, &Pair::name);
        if (same == pairs.end()) {
            std::vector<std::string> sizes;
            for (const char* key :
                 {"R", "S", "P", "Q", "C", "K", "N", "Wstride", "Hstride", "Wdilation", "Hdilation"}) {
                sizes.push_back(fmt::format("{}: {}", key, text(key)));
            }
            pairs.push_back(
                {name, text("arch"), "problem: {" + joined(sizes, ", ") + "}", objectives("known_"), objectives("")});
        } else if (text("budget_s") == "10") {
            for (const auto& [objective, value] : objectives("")) {
                same->mapper[objective] = std::min(same->mapper[objective], value);
            }
        }
    }
    return pairs;
}

/// When the search had proved its best, to the next round number, or nothing.
std::string proofSeconds(const Result& result)
{
    const Table* progress = result.findTable("progress_time");
    for (std::size_t row = 0; progress != nullptr && row < progress->rowCount(); ++row) {
        if (progress->at(row, "best") == progress->at(row, "bound")) {
            return progress->at(row, "time_s").toString();
        }
    }
    return {};
}

struct Tally {
    double logSum = 0;
    double worst = 0;
    int count = 0;

    void add(double ratio)
    {
        logSum += std::log(ratio);
        worst = std::max(worst, ratio);
        ++count;
    }
    [[nodiscard]] std::string text() const
    {
        return fmt::format("{:.4f} (worst {:.4f})", std::exp(logSum / count), worst);
    }
};

void measure(const std::vector<Pair>& pairs, int seeds, const Arguments& settings)
{
    const std::unique_ptr<Simulator> simulator = spatial::makeSimulator();
    Tally toKnown;
    Tally toMapper;
    int proved = 0;
    fmt::print("pair,seed,value,over_known,over_mapper,gap,steps,cpu_s,proved_by_s\n");
    for (const Pair& pair : pairs) {
        for (int seed = 1; seed <= seeds; ++seed) {
            Arguments arguments = settings;
            arguments.insert(arguments.end(), {"arch=" + referencePath("timeloop/arch/" + pair.architecture),
                                               "workload=layer.yaml", fmt::format("seed={}", seed)});
            const RunSpec spec = makeSpec(*simulator, arguments, {InputFile::fromBytes("layer.yaml", pair.problem)});
            LocalContext context;
            const std::clock_t start = std::clock();
            const Result result = simulator->run(spec, context);
            const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            const std::string& objective = spec.text("objective");
            const double value =
                result.metrics[objective == "edp" ? "edp" : (objective == "energy" ? "energy_pj" : "cycles")].number();
            const double gap = result.metrics["optimality_gap"].number();
            fmt::print("{},{},{:.10g},{:.5f},{:.4f},{:.2g},{},{:.3f},{}\n", pair.name, seed, value,
                       value / pair.known.at(objective), value / pair.mapper.at(objective), gap,
                       result.metrics["evaluations"].integer(), seconds, proofSeconds(result));
            toKnown.add(value / pair.known.at(objective));
            toMapper.add(value / pair.mapper.at(objective));
            proved += gap == 0 ? 1 : 0;
        }
    }
    fmt::print("# over the best known {}; over the mapper {}; proved {} of {}\n", toKnown.text(), toMapper.text(),
               proved, toKnown.count);
}

} // namespace
} // namespace accelscope::testing

int main(int argc, char** argv)
{
    using namespace accelscope::testing;
    if (!hasReferenceData()) {
        fmt::print("The reference data (../shared/reference) is not beside this checkout.\n");
        return 0;
    }
    std::map<std::string, std::string> own{{"pairs", ""}, {"every", "1"}, {"seeds", "1"}};
    Arguments settings;
    for (const std::string& argument : Arguments(argv + 1, argv + argc)) {
        const std::size_t sign = argument.find('=');
        if (own.contains(argument.substr(0, sign))) {
            own[argument.substr(0, sign)] = argument.substr(sign + 1);
        } else if (!argument.starts_with("--")) {
            settings.push_back(argument);
        }
    }
    std::vector<Pair> pairs;
    int count = 0;
    for (const Pair& pair : readPairs()) {
        if (pair.name.find(own["pairs"]) != std::string::npos && count++ % std::stoi(own["every"]) == 0) {
            pairs.push_back(pair);
        }
    }
    measure(pairs, std::stoi(own["seeds"]), settings);
}
