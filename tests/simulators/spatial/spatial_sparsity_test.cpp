// Do zeros save what Sparseloop says they do, and what counting them one by one does?

#include "core/base/text.h"
#include "core/io/files.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/lower_bound.h"
#include "simulators/spatial/sparsity/sparse_model.h"
#include "simulators/spatial/timeloop/parsing/project.h"
#include "simulators/spatial/timeloop/problem_reader.h"
#include "tests/simulators/spatial/spatial_enumeration.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> recorded(const std::string& name, const std::string& run = {})
{
    const std::string text = readFile(referencePath("fusion/sparse/" + name));
    const std::vector<std::string_view> lines = split(trimmed(text), '\n');
    const std::vector<std::string_view> header = split(trimmed(lines.front()), ',');
    std::vector<Row> rows;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> cells = split(trimmed(line), ',');
        if (run.empty() || cells.front() == run) {
            Row& row = rows.emplace_back();
            for (std::size_t column = 0; column < header.size(); ++column) {
                row[std::string(header[column])] = cells.at(column);
            }
        }
    }
    return rows;
}

double numberIn(const Row& row, const std::string& column)
{
    return parseNumber(row.at(column)).value();
}

InputFile energyTableOf(const std::string& run)
{
    std::map<std::string, std::string> actions;
    for (const Row& row : recorded("energy.csv", run)) {
        actions[row.at("component")] += fmt::format("    - {{name: {}, energy: {}}}\n", row.at("action"), row.at("pj"));
    }
    std::string text = "ERT:\n  tables:\n";
    for (const auto& [component, list] : actions) {
        text += fmt::format("  - name: {}\n    actions:\n{}", component, list);
    }
    return InputFile::fromBytes("ert.yaml", text);
}

/// A cell of the table sparse_levels, or -1 if it has no such row.
double sparseCell(const Result& result, std::string_view level, std::string_view tensor, std::string_view part,
                  std::string_view column)
{
    const Table& table = *result.findTable("sparse_levels");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.at(row, "level").text() == level && table.at(row, "tensor").text() == tensor &&
            table.at(row, "part").text() == part) {
            return table.at(row, column).number();
        }
    }
    return -1;
}

/// Lists the counts of a run that differ from Sparseloop's by more than 1.
std::string countsThatDiffer(const Result& result, const std::string& run, const ProblemNames& names)
{
    std::string faults;
    const auto compare = [&](const Row& row, const std::string& part) {
        const char* tensor = tensorNames.at(
            static_cast<std::size_t>(std::ranges::find(names.tensors, row.at("tensor")) - names.tensors.begin()));
        for (const auto& [column, text] : row) {
            if (column == "stored" || column.ends_with("_actual") || column.ends_with("_gated") ||
                column.ends_with("_skipped")) {
                const double ours = std::max(0.0, sparseCell(result, row.at("level"), tensor, part, column));
                if (std::abs(ours - numberIn(row, column)) > 1) {
                    faults +=
                        fmt::format("{} {} {} {}: {} for {}\n", row.at("level"), tensor, part, column, ours, text);
                }
            }
        }
    };
    for (const Row& row : recorded("counts.csv", run)) {
        compare(row, "data");
    }
    for (const Row& row : recorded("formats.csv", run)) {
        // For this tile, Sparseloop prints 2.6 times as many run lengths as it has nonzeros.
        if (!run.starts_with("v0.4/04.2.3") || row.at("level") != "DRAM" || row.at("tensor") != "Inputs") {
            compare(row, fmt::format("rank {} ({})", row.at("rank"), row.at("format")));
        }
    }
    return faults;
}

/// Calls `visit` with each way to place so many nonzeros among `total` values, as bits, and returns their number.
double forEachPlacement(int total, int nonzeros, const std::function<void(unsigned)>& visit)
{
    double count = 0;
    for (unsigned bits = 0; bits < 1U << total; ++bits) {
        if (std::popcount(bits) == nonzeros) {
            visit(bits);
            ++count;
        }
    }
    return count;
}

bool isNear(double a, double b)
{
    return std::abs(a - b) <= 1e-9 * std::max(1.0, std::abs(b));
}

/// 4 x 4 weights, and 1,820 outputs for each, so that the means over the 1,820 placements of 4 nonzeros are whole.
const std::string product = R"(arch:
  arithmetic: {name: MAC, instances: 1, energy: 1}
  storage:
    - {name: Buffer, entries: 64, word-bits: 8, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM, word-bits: 8, vector-access-energy: 100}
problem: {C: 4, K: 4, P: 1820, densities: {Weights: {distribution: hypergeometric, density: 0.25}}}
mapping: {DRAM: {temporal: C4 P1820}, Buffer: {temporal: K4}}
)";

std::string withTargets(const std::string& targets)
{
    return product + "sparse_optimizations: {targets: [" + targets + "]}\n";
}

Result runFile(const std::string& text, Arguments arguments = {})
{
    arguments.insert(arguments.begin(), {"arch=a.yaml", "workload=a.yaml", "mapping=a.yaml"});
    return runSpatial(arguments, {InputFile::fromBytes("a.yaml", text)});
}

Result runConvolution(Arguments arguments)
{
    arguments.insert(arguments.begin(), "workload=w.yaml");
    return runSpatial(arguments, {InputFile::fromBytes("w.yaml", "problem: {R: 3, S: 3, P: 8, Q: 8, C: 16, K: 32}")});
}

SparseFeatures anyFeatures(Random& random, const Architecture& architecture, const Densities& densities)
{
    const std::size_t levels = architecture.levels.size();
    if (random.below(2) == 0) {
        return featuresFor(random.below(2) == 0 ? Saving::Gating : Saving::Skipping, levels, densities);
    }
    SparseFeatures features{.convention = static_cast<SparseFeatures::Convention>(1 + random.below(2)),
                            .formats = std::vector<std::array<Format, tensorCount>>(levels),
                            .ofMacs = static_cast<Saving>(random.below(3))};
    for (int index = 0; index < 3; ++index) {
        features.rules.push_back({static_cast<Saving>(1 + random.below(2)), random.below(levels),
                                  allTensors[random.below(3)], static_cast<Mask>(1 + random.below(3))});
        features.formats[random.below(levels)][random.below(3)].ranks.push_back(
            {.kind = static_cast<Rank::Kind>(random.below(rankNames.size()))});
    }
    return features;
}

} // namespace

class SpatialSparsityTest : public QObject {
    Q_OBJECT

private slots:
    void sparseloopsRunsAreMatched()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<Row> runs = recorded("runs.csv");
        QCOMPARE(runs.size(), 18U);
        std::string faults;
        for (const Row& row : runs) {
            const std::string& run = row.at("run");
            const std::string input = referencePath("fusion/sparse/" + run + "/input.yaml");
            const Result result = runSpatial({"arch=" + input, "workload=" + input, "ert=ert.yaml",
                                              "mapping=" + referencePath("fusion/sparse/" + run + "/map.txt")},
                                             {energyTableOf(run)});
            QVERIFY2(result.status == Status::Ok, (run + ": " + result.reason).c_str());
            const double error = metric(result, "energy_pj") / numberIn(row, "energy_pj") - 1;
            qInfo("%s: energy %+.4f%%", run.c_str(), 100 * error);
            // That run's table lacks the gated actions that Sparseloop charged.
            const double tolerance = run == "v0.3/01.2.2-SUDU-dot-product-gating" ? 0.015 : 0.001;
            std::string own = std::abs(error) > tolerance ? "energy\n" : "";
            own += std::abs(metric(result, "cycles") - numberIn(row, "cycles")) > 1 ? "cycles\n" : "";
            own += isNear(columnSum(result, "blocks", "energy_pj"), metric(result, "energy_pj")) ? "" : "blocks\n";
            if (row.at("macs_actual") != row.at("macs_dense")) {
                for (const char* column : {"macs_actual", "macs_gated", "macs_skipped"}) {
                    own += columnSum(result, "sparse_layers", column) != numberIn(row, column) ? column : "";
                }
                const YamlNode root = parseTimeloop(InputFile::fromBytes("input.yaml", readFile(input)));
                own += countsThatDiffer(result, run, readProblem(root.at("problem")).names);
            }
            faults += own.empty() ? "" : run + ":\n" + own;
        }
        QVERIFY2(faults.empty(), faults.c_str());
    }

    void spatialSkippingHoldsForItsOwnMappingAndInASearch()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string text = readFile(referencePath("fusion/sparse/v0.3/tensor-core-2of4/input.yaml"));
        QCOMPARE(metric(runFile(text), "cycles"), 65'536.0);
        QCOMPARE(metric(runFile(text), "utilization"), 1.0);
        QCOMPARE(runFile(text, {"weight_density=0.75"}).status, Status::Infeasible);
        const Result searched = runFile(text, {"scheduler=annealing", "steps=3000"});
        QVERIFY(metric(searched, "cycles") >= 65'536 && metric(searched, "utilization") <= 1);
        VERIFY_REFUSED(runFile(replacedAll(text, "stream:\n      []", "stream: [A]")), "'stream' below the outermost");
    }

    void aComponentMayHoldItsOwnOptimisations()
    {
        const Result result = runFile(R"(architecture:
  version: 0.4
  nodes:
    - !Component
      name: Buffer
      class: SRAM
      attributes: {depth: 64, width: 8, datawidth: 8}
      sparse_optimizations:
        action_optimization: [{type: skipping, options: [{target: Inputs, condition_on: [Weights]}]}]
    - !Component {name: MAC, class: intmac}
problem: {C: 16, densities: {Weights: 0.25}}
mapping: {Buffer: {temporal: C16}}
)");
        QCOMPARE(metric(result, "cycles"), 4.0);
        QCOMPARE(countsOf(result, "Buffer", "Inputs"), "16 1 4 0 0");
    }

    void uniformDensityAgreesWithEnumeration()
    {
        constexpr int total = 12;
        for (int nonzeros = 0; nonzeros <= total; ++nonzeros) {
            const Density density{nonzeros / double{total}};
            for (int values = 1; values <= total; ++values) {
                double filled = 0;
                double blocks = 0;
                const double count = forEachPlacement(total, nonzeros, [&](unsigned bits) {
                    const int inTile = std::popcount(bits & ((1U << values) - 1));
                    filled += inTile > 0 ? 1 : 0;
                    blocks += std::ceil(inTile / 3.0);
                });
                QVERIFY(isNear(density.chanceOfAny(values, total), filled / count));
                QVERIFY(isNear(density.meanBlocks(values, total, 3), blocks / count));
            }
        }
        // One nonzero lies in a tenth of the tensor with a chance of a tenth.
        QVERIFY(std::abs(Density{1e-6}.chanceOfAny(100'000, 1'000'000) - 0.1) < 1e-4);
    }

    void bitmasksAndConditionsOnTilesAgreeWithEnumeration()
    {
        // Over all placements: the fibres of 4 weights along K that hold a nonzero. An input serves one such fibre.
        double fibres = 0;
        const double placements = forEachPlacement(16, 4, [&](unsigned bits) {
            for (unsigned channel = 0; channel < 4; ++channel) {
                fibres += (bits >> (4 * channel) & 15U) != 0 ? 1 : 0;
            }
        });
        QCOMPARE(placements, 1820.0);
        const Result result = runFile(
            withTargets("{name: DRAM, action-optimization: [{type: skipping, target: Inputs, condition-on: [Weights]}],"
                        " representation-format: {data-spaces: [{name: Weights, ranks: [{format: B}, {format: B}]}]}},"
                        "{name: MAC, compute-optimization: [{type: gating}]}"));
        QCOMPARE(sparseCell(result, "DRAM", "Inputs", "data", "reads_actual"), fibres);
        QCOMPARE(sparseCell(result, "DRAM", "Inputs", "data", "reads_skipped"), 4 * placements - fibres);
        QCOMPARE(sparseCell(result, "Buffer", "Inputs", "data", "fills_actual"), fibres);
        QCOMPARE(sparseCell(result, "DRAM", "Weights", "data", "reads_actual"), 4 * placements);
        QCOMPARE(sparseCell(result, "DRAM", "Weights", "rank 1 (B)", "reads_actual"), 4 * placements);
        QCOMPARE(sparseCell(result, "DRAM", "Weights", "rank 0 (B)", "reads_actual"), 4 * fibres);
        // The zeros within those fibres reach the MAC unit, which idles for them.
        QCOMPARE(columnSum(result, "sparse_layers", "macs_actual"), 4 * placements);
        QCOMPARE(columnSum(result, "sparse_layers", "macs_gated"), 4 * fibres - 4 * placements);
        QCOMPARE(metric(result, "cycles"), 4 * fibres);
    }

    void gatingSavesEnergyButNoCycles()
    {
        const Result dense = runFile(product);
        const Result gated = runFile(product, {"sparsity=gating"});
        QVERIFY(hasWarning(dense, "the densities change nothing"));
        QVERIFY(gated.warnings.empty());
        QCOMPARE(metric(gated, "cycles"), metric(dense, "cycles"));
        // Three in four of the 29,120 MACs save 1 pJ, and 2 pJ for the read of their input.
        QCOMPARE(metric(dense, "energy_pj") - metric(gated, "energy_pj"), 21'840.0 * 3);

        const std::string own = withTargets(
            "{name: Buffer, action-optimization: [{type: gating, target: Inputs, condition-on: [Weights]}]}");
        QCOMPARE(metric(runFile(own), "cycles"), 7280.0);
        QVERIFY(hasWarning(runFile(own), "real gating saves no cycles"));
        QCOMPARE(runFile(own, {"sparsity=gating"}).metrics, gated.metrics);
        QVERIFY(hasWarning(runFile(own, {"sparsity=gating"}), "takes the place of"));
    }

    void skippingSavesCyclesAndMovesMasks()
    {
        const Result result = runFile(product, {"sparsity=skipping", "input_density=0.5"});
        QCOMPARE(metric(result, "cycles"), 29'120.0 / 8);
        QCOMPARE(metric(result, "utilization"), 1.0);
        // A quarter of the 29,120 weights and half of the 7,280 inputs, a bit for each of all, and 7,280 outputs.
        const double words = 7280 + 3640 + (29'120.0 + 7280) / 8 + 7280;
        QCOMPARE(metric(result, "dram_words"), words);
        const Table& flows = *result.findTable("flows");
        double bytes = 0;
        for (std::size_t row = 0; row < flows.rowCount(); ++row) {
            const bool isOfDram = flows.at(row, "from").text() == "DRAM" || flows.at(row, "to").text() == "DRAM";
            bytes += isOfDram ? flows.at(row, "bytes").number() : 0;
        }
        QCOMPARE(bytes, words);
        QCOMPARE(ofBlock(result, "DRAM", "energy_pj").number(), 100 * words);
    }

    void aTileMayFitOnlyWhenCompressed()
    {
        const std::string small = replacedAll(product, "entries: 64", "entries: 7");
        VERIFY_CONTAINS(runFile(small, {"sparsity=gating"}).reason, "Buffer needs a capacity of 9 words");
        QCOMPARE(runFile(small, {"sparsity=skipping"}).status, Status::Ok);
        VERIFY_CONTAINS(runFile(small, {"sparsity=skipping", "weight_density=0.5"}).reason, "a capacity of 8 words");
        const std::string masked = withTargets(
            "{name: Buffer, representation-format: {data-spaces: [{name: Weights, ranks: [{format: B}]}]}}");
        VERIFY_CONTAINS(runFile(replacedAll(masked, "entries: 64",
                                            "entries: 64, metadata_storage_depth: 1, metadata_storage_width: 2"))
                            .reason,
                        "Buffer needs 4 bits of metadata, but has room for 2");
    }

    void withoutZerosNothingChanges()
    {
        const Result dense = runConvolution({});
        QVERIFY(dense.findTable("sparse_layers") == nullptr);
        QCOMPARE(runConvolution({"sparsity=skipping", "weight_density=1"}).metrics, dense.metrics);
        QCOMPARE(runConvolution({"weight_density=0.5"}).metrics, dense.metrics);
        QVERIFY(hasWarning(runConvolution({"sparsity=gating"}), "no layer has zeros"));
    }

    void aLayerMayHaveItsOwnDensity()
    {
        const Arguments network{"workload=resnet18", "scheduler=greedy", "sparsity=gating", "input_density=0.5"};
        const Result plain = runSpatial(network);
        const Table& layers = *plain.findTable("layers");
        const std::size_t twin = 2; // it has the shape of the layer before it
        QCOMPARE(layers.at(twin, "energy_pj"), layers.at(twin - 1, "energy_pj"));
        Arguments arguments = network;
        arguments.push_back("input_density." + layers.at(twin, "layer").text() + "=0.1");
        const Result own = runSpatial(arguments);
        QVERIFY(own.findTable("layers")->at(twin, "energy_pj").number() < layers.at(twin, "energy_pj").number());
        QCOMPARE(own.findTable("layers")->at(twin - 1, "energy_pj"), layers.at(twin - 1, "energy_pj"));
    }

    void searchesUseTheSparseCostsAndClaimOnlyWhatHolds()
    {
        const Result dense = runConvolution({"objective=energy"});
        const Arguments sparse{"objective=energy", "sparsity=skipping", "weight_density=0.1", "input_density=0.3"};
        Arguments given = sparse;
        given.push_back("schedule=" + dense.findTable("layers")->at(0, "loop_nest").text());
        const Result searched = runConvolution(sparse);
        QVERIFY(metric(searched, "energy_pj") < metric(runConvolution(given), "energy_pj"));
        QVERIFY(metric(searched, "optimality_gap") > 0);

        const Result gated = runConvolution({"arch=eyeriss", "sparsity=gating", "input_density=0.3"});
        QCOMPARE(metric(gated, "cycles"), metric(runConvolution({"arch=eyeriss"}), "cycles"));
        QCOMPARE(metric(gated, "optimality_gap"), 0.0);
    }

    void energyAddsUpWithEverySchedulerAndOption()
    {
        for (Arguments arguments : std::vector<Arguments>{{"scheduler=ceiba", "steps=40"},
                                                          {"scheduler=ppo", "steps=40"},
                                                          {"scheduler=cosa"},
                                                          {"scheduler=gamma", "steps=500"},
                                                          {"steps=1"},
                                                          {"steps=500", "dram=lpddr4"},
                                                          {"steps=500", "weight_bits=4"},
                                                          {"steps=500", "weight_density=0"}}) {
            arguments.insert(arguments.end(), {"sparsity=skipping", "input_density=0.4"});
            const Result result = runConvolution(arguments);
            QVERIFY2(result.status == Status::Ok, result.reason.c_str());
            QVERIFY(isNear(columnSum(result, "blocks", "energy_pj"), metric(result, "energy_pj")));
            QVERIFY(isNear(columnSum(result, "energy", "energy_pj"), metric(result, "energy_pj")));
            QVERIFY(metric(result, "utilization") <= 1);
        }
    }

    void noScheduleBeatsTheBound()
    {
        Random random(23);
        int checked = 0;
        for (int trial = 0; trial < 400; ++trial) {
            Architecture architecture = smallArchitecture(random, 3);
            addDetailedCosts(random, architecture);
            const Problem problem = smallProblem(random, 6);
            Densities densities;
            for (Density& density : densities) {
                density = {static_cast<double>(random.below(11)) / 10,
                           static_cast<Density::Distribution>(random.below(2))};
            }
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false), {},
                                    std::make_shared<Sparsity>(architecture, problem, densities,
                                                               anyFeatures(random, architecture, densities)));
            if (!space.obstacle().empty()) {
                continue;
            }
            const Performance bound = simpleBound(space);
            SparseModel model(architecture, problem, space.sparsity());
            Draft draft(space);
            for (int attempt = 0; attempt < 30; ++attempt) {
                const Schedule schedule = randomSchedule(space, draft, random);
                if (const Cost& cost = model.evaluate(schedule);
                    cost.isBuildable() && space.findBreach(schedule).empty()) {
                    QVERIFY2(static_cast<double>(cost.cycles) >= bound.cycles &&
                                 cost.energyPj >= bound.energyPj * (1 - 1e-9),
                             fmt::format("trial {}: {} < {} or {} < {}", trial, cost.cycles, bound.cycles,
                                         cost.energyPj, bound.energyPj)
                                 .c_str());
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 3000);
    }

    void whatWeLackIsRefusedByName()
    {
        const auto withRank = [](const std::string& rank) {
            return withTargets("{name: DRAM, representation-format: {data-spaces: [{name: Weights, ranks: [" + rank +
                               "]}]}}");
        };
        const auto withRule = [](const std::string& rule) {
            return withTargets("{name: DRAM, action-optimization: [" + rule + "]}");
        };
        const std::vector<std::pair<std::string, std::string>> cases{
            {replacedAll(product, "0.25", "1.5"), "'density' is 1.5, but must be from 0 to 1"},
            {replacedAll(product, "hypergeometric", "banded"), "the distribution 'banded' is not modelled"},
            {replacedAll(product, "Weights: {", "Wieghts: {"), "'Wieghts'"},
            {withRank("{format: CSR}"), "the format 'CSR' is not modelled"},
            {withRank("{format: CP, payload-word-bits: 4}"), "'payload-word-bits' other than 0 for CP"},
            {withRank("{format: CP, colour: red}"), "'colour'"},
            {withRule("{type: pruning, target: Inputs, condition-on: [Weights]}"), "the optimisation 'pruning'"},
            {withRule("{type: gating, target: Inputs, condition-on: [Outputs]}"), "a condition on the output"},
            {withRule("{type: gating, target: Inputs}"), "needs 'condition-on'"},
            {withTargets("{name: Bufer, action-optimization: [{type: gating}]}"), "'Bufer'"},
            {withTargets("{name: DRAM, compute-optimization: [{type: gating}]}"), "'compute-optimization'"}};
        for (const auto& [text, phrase] : cases) {
            VERIFY_REFUSED(runFile(text), phrase);
        }
        VERIFY_CONTAINS(runSpatial({"workload=resnet18", "sparsity=gating", "input_density=0.5", "fusion=auto"}).reason,
                        "sparsity is not modelled together with fusion");
        VERIFY_REFUSED(runFile(product, {"weight_density=1.1"}), "weight_density");
        VERIFY_REFUSED(runFile(product, {"input_density.a=-0.1"}), "input_density.a");
        VERIFY_REFUSED(runFile(product, {"input_density.b=0.1"}), "unknown layer 'b'");
        VERIFY_REFUSED(runSpatial({"workload=w.yaml"},
                                  {InputFile::fromBytes(
                                      "w.yaml", "problem: {C: 4}\nsparse_optimizations: {targets: [{name: DRAM}]}")}),
                       "is read only with the architecture");
    }
};

QTEST_APPLESS_MAIN(SpatialSparsityTest)
#include "spatial_sparsity_test.moc"
