// Fused runs of the simulator: against worked cases, brute force, AccelForge, and the same runs without fusion.

#include "core/base/collections.h"
#include "core/io/table_reader.h"
#include "core/model/machine_details.h"
#include "core/model/schedule_details.h"
#include "core/run/local_context.h"
#include "simulators/spatial/fusion/search/stage_cost.h"
#include "simulators/spatial/fusion/settings.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <fmt/core.h>

#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::spatial::fusion;
using namespace accelscope::testing;

namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// The workloads of the worked cases. Each group runs from a to z.
const std::map<std::string, std::string> workloads{
    {"mm", "{input: [64, 32], layers: [{name: a, type: dense, outputs: 48}, {name: z, type: dense, outputs: 16}]}"},
    {"conv", "{input: [4, 20, 20], layers: [{name: a, type: conv, filters: 8, kernel: 3}, "
             "{name: z, type: conv, filters: 4, kernel: 3}]}"},
    {"residual", "{input: [8, 16, 16], layers: [{name: a, type: conv, filters: 8, kernel: 3, padding: 1}, "
                 "{name: b, type: conv, filters: 8, kernel: 3, padding: 1}, {name: z, type: add, from: [b, input]}]}"},
    {"attention", "layers: [{name: q, type: reshape, input: [128, 16], shape: [128, 16]}, "
                  "{name: k, type: reshape, input: [128, 16], shape: [128, 16]}, "
                  "{name: v, type: reshape, input: [128, 16], shape: [128, 16]}, "
                  "{name: a, type: matmul, from: [q, k], transpose: true}, {name: b, type: softmax}, "
                  "{name: z, type: matmul, from: [b, v]}]"}};

std::vector<InputFile> filesFor(const std::string& workload, std::int64_t bufferWords)
{
    return {InputFile::fromBytes("w.yaml", workload), InputFile::fromBytes("a.yaml", fmt::format(R"(arch:
  arithmetic: {{name: MAC, instances: 16, word-bits: 8, energy: 1}}
  storage:
  - {{name: Registers, instances: 16, entries: 16, word-bits: 8, vector-access-energy: 0.5}}
  - {{name: Buffer, instances: 1, entries: {}, word-bits: 8, vector-access-energy: 4}}
  - {{name: DRAM, instances: 1, technology: DRAM, word-bits: 8, bandwidth: 0.5, vector-access-energy: 100}}
)",
                                                                                                 bufferWords))};
}

/// On one buffer that keeps all three tensors.
Result runOn(const std::string& workload, Arguments arguments, std::int64_t bufferWords = 8192)
{
    arguments.insert(arguments.begin(), {"arch=a.yaml", "workload=w.yaml", "links=false"});
    return runSpatial(arguments, filesFor(workload, bufferWords));
}

/// The words that flows take from DRAM, and to it.
std::array<double, 2> dramFlows(const Result& result, double bytesInWord = 1)
{
    std::array<double, 2> words{};
    const Table& flows = *result.findTable("flows");
    for (std::size_t row = 0; row < flows.rowCount(); ++row) {
        words[0] += flows.at(row, "from").text() == "DRAM" ? flows.at(row, "bytes").number() / bytesInWord : 0;
        words[1] += flows.at(row, "to").text() == "DRAM" ? flows.at(row, "bytes").number() / bytesInWord : 0;
    }
    return words;
}

/// Tries every way to cut a network, with every choice of the outputs that stay.
class BruteForce {
public:
    BruteForce(const Site& site, const StepGraph& graph) : m_site(site), m_graph(graph), m_book(site, m_context) {}

    /// The least traffic, cycles and energy, each on its own, from a step on.
    std::array<double, 3> from(int first, const std::vector<int>& staying)
    {
        std::array<double, 3> least{never, never, never};
        for (int last = first; last < std::ssize(m_graph.steps); ++last) {
            const int result = m_graph.steps[last].result;
            for (const bool stays : {false, true}) {
                if ((stays && m_graph.maps[result].lastReader < 0) || findOutsider(m_graph, first, last) >= 0) {
                    continue;
                }
                std::vector<int> held = staying;
                held.insert(held.end(), stays ? 1 : 0, result);
                const std::array<double, 3> own = ofStage(first, last, held);
                std::erase_if(held, [&](int map) { return m_graph.maps[map].lastReader <= last; });
                const auto rest = last + 1 < std::ssize(m_graph.steps) ? from(last + 1, held) : std::array<double, 3>();
                for (std::size_t at = 0; at < least.size(); ++at) {
                    least[at] = std::min(least[at], own[at] + rest[at]);
                }
            }
        }
        return least;
    }

private:
    std::array<double, 3> ofStage(int first, int last, const std::vector<int>& held)
    {
        std::vector<int> maps;
        const Group group = groupOf(m_graph, first, last, maps);
        const TilingSpace space{group, slicingsOf(group)};
        Stage stage{&space};
        for (int slot = 0; slot < std::ssize(maps); ++slot) {
            stage.staying.insert(stage.staying.end(), accelscope::contains(held, maps[slot]) ? 1 : 0, slot);
        }
        const double room = m_site.capacity() - sumOf<double>(held, [this](int map) {
                                return static_cast<double>(m_graph.maps[map].values);
                            });
        const bool isAlone = first == last && stage.staying.empty();
        std::array<double, 3> least{never, never, never};
        std::vector<const Tiling*> tilings;
        if (isAlone && room > 0) {
            least[0] =
                sumOf<double>(group.maps, [](const GroupMap& slot) { return static_cast<double>(slot.box.values()); });
            tilings.push_back(nullptr);
        } else if (!isAlone) {
            space.forEach({}, [&](const Tiling& tiling, const Counts& counts) {
                const Footprint footprint = footprintOf(group, counts, {}, stage.staying);
                least[0] = footprint.buffer <= room ? std::min(least[0], footprint.traffic()) : least[0];
                stage.fronts.add(group, {}, tiling, counts, footprint);
            });
            tilings = mapped<const Tiling*>(stage.fronts.fitting(room),
                                            [](const TilingOption* option) { return &option->tiling; });
        }
        for (const Tiling* tiling : tilings) {
            const StageRun run(m_site, m_book, stage, tiling, room);
            m_book.schedule(run.nests());
            if (const std::optional<StageCost> cost = run.cost(m_book)) {
                least = {least[0], std::min(least[1], cost->performance.cycles),
                         std::min(least[2], cost->performance.energyPj)};
            }
        }
        return least;
    }

    const Site& m_site;
    const StepGraph& m_graph;
    LocalContext m_context;
    NestBook m_book;
};

std::string smallNetwork(Random& random)
{
    const auto conv = [&](const char* name) {
        return fmt::format("{{name: {}, type: conv, filters: 4, kernel: {}, padding: same}}", name,
                           1 + 2 * random.between(0, 1));
    };
    const std::array<std::string, 3> layers{conv("a"), conv("b"), conv("c")};
    const std::int64_t side = 4 * random.between(1, 2);
    return fmt::format("{{input: [2, {0}, {0}], layers: [{1}, {2}, {3}, {4}]}}", side, layers[0], layers[1],
                       random.chance(0.5) ? "{type: add, from: [a, b]}" : "{type: max_pool, kernel: 2}", layers[2]);
}

} // namespace

class FusionSearchTest : public QObject {
    Q_OBJECT

private slots:
    void theWorkedCasesAreExact()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, std::string> tilings{
            {"mm-rows", "rows: 8, slice: 48, weights: keep"},
            {"mm-rows-uneven", "rows: 24, slice: 48, weights: keep"},
            {"mm-streamed", "rows: 16, slice: 4, weights: reread"},
            {"conv-rows-retain", "rows: 4, columns: 16, halos: retain"},
            {"conv-line-buffer", "rows: 1, columns: 16, halos: retain"},
            {"conv-rows-recompute", "rows: 4, columns: 16, halos: recompute"},
            {"conv-rows-mixed", "rows: 4, columns: 16, halos: recompute, inputs: retain"},
            {"conv-squares-recompute", "rows: 4, columns: 4, halos: recompute"},
            {"conv-uneven-recompute", "rows: 6, columns: 16, halos: recompute"},
            {"residual-retain", "rows: 4, columns: 16, halos: retain"},
            {"residual-recompute", "rows: 4, columns: 16, halos: recompute"},
            {"attention-rows", "rows: 8, slice: 128, weights: keep"},
            {"attention-flash", "rows: 32, slice: 16, weights: reread"},
            {"attention-flash-causal", "rows: 32, slice: 16, weights: reread"}};
        const TextTable cases = referenceTable("fusion/cases.csv");
        std::size_t checked = 0;
        for (std::size_t row = 0; row < cases.rowCount(); ++row) {
            const std::string name(cases.cell(row, 0));
            if (!tilings.contains(name)) {
                continue;
            }
            const Result result = runOn(workloads.at(name.substr(0, name.find('-'))),
                                        {fmt::format("fusion_groups=[{{layers: a..z, {}}}]", tilings.at(name)),
                                         name.ends_with("causal") ? "causal_mask=true" : "causal_mask=false"});
            QVERIFY2(result.status == Status::Ok, result.reason.c_str());
            for (const char* column : {"dram_reads", "dram_writes", "buffer_words", "macs"}) {
                const std::int64_t ours = result.findTable("groups")->at(0, column).integer();
                QVERIFY2(ours == cases.integer(row, cases.column(column)),
                         fmt::format("{} {} {}", name, column, ours).c_str());
            }
            QCOMPARE(dramFlows(result)[0], cases.number(row, cases.column("dram_reads")));
            QCOMPARE(dramFlows(result)[1], cases.number(row, cases.column("dram_writes")));
            QCOMPARE(result.metrics["macs"].integer(), cases.integer(row, cases.column("macs")));
            ++checked;
        }
        QCOMPARE(checked, tilings.size());
    }

    // The other five rows of the worked cases. A layer on its own counts its padding, so those of the residual block
    // are marked as groups of one.
    void layersOnTheirOwnMoveEachOperandOnce()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, std::string> groups{{"mm-unfused", "[]"},
                                                        {"conv-unfused", "[]"},
                                                        {"attention-unfused", "[]"},
                                                        {"residual-unfused", "[a, b]"},
                                                        {"residual-add-folded", "[a, b..z]"}};
        const TextTable cases = referenceTable("fusion/cases.csv");
        std::size_t checked = 0;
        for (std::size_t row = 0; row < cases.rowCount(); ++row) {
            if (const std::string name(cases.cell(row, 0)); groups.contains(name)) {
                const Result result = runOn(workloads.at(name.substr(0, name.find('-'))),
                                            {"vector_lanes=4", "objective=energy", "fusion_groups=" + groups.at(name)});
                QCOMPARE(dramFlows(result)[0], cases.number(row, cases.column("dram_reads")));
                QCOMPARE(dramFlows(result)[1], cases.number(row, cases.column("dram_writes")));
                QCOMPARE(result.metrics["macs"].integer(), cases.integer(row, cases.column("macs")));
                ++checked;
            }
        }
        QCOMPARE(checked, groups.size());
    }

    void theVectorUnitRunsWhatIsOtherwiseLeftOut()
    {
        const std::string network = "{input: [64, 32], layers: [{name: a, type: dense, outputs: 48, activation: relu}, "
                                    "{name: z, type: softmax}]}";
        const Result without = runOn(network, {"level.DRAM.bandwidth=1000"});
        const Result with = runOn(network, {"level.DRAM.bandwidth=1000", "vector_lanes=4"});
        QCOMPARE(without.metrics["layers_left_out"].integer(), 2);
        VERIFY_CONTAINS(without.details.machine->network.remark, "2 layers without MACs");
        QCOMPARE(with.metrics["layers_left_out"].integer(), 0);
        // The activation takes one operation a value and moves nothing. Softmax takes five, and reads and writes each.
        constexpr std::int64_t values = 3072;
        QCOMPARE(with.metrics["cycles"].integer() - without.metrics["cycles"].integer(), 6 * values / 4);
        QCOMPARE(with.metrics["dram_words"].integer() - without.metrics["dram_words"].integer(), 2 * values);
        QCOMPARE(flowBytes(with, "DRAM", "Vector unit"), 1.0 * values);
        QCOMPARE(with.findTable("layers")->at(1, "limited_by").text(), "Vector unit");
        QVERIFY(ofBlock(with, "Vector unit", "energy_pj").number() > 0);
        QVERIFY(with.metrics["area_mm2"].number() > without.metrics["area_mm2"].number());
    }

    void anOutputThatFitsStaysAndTakesItsRoom()
    {
        const Arguments arguments{"fusion=auto", "fusion_layers=1"};
        const Result roomy = runOn(workloads.at("mm"), arguments);
        QCOMPARE(dramFlows(roomy), (std::array{4352.0, 1024.0}));
        QVERIFY(roomy.findTable("groups")->at(0, "output_stays") == Value(true));
        // T has 3,072 words. With little room beside it, the slices are thin, and their sums take more accesses.
        const Result tight = runOn(workloads.at("mm"), arguments, 3300);
        QCOMPARE(dramFlows(tight), dramFlows(roomy));
        QCOMPARE(tight.findTable("groups")->at(0, "buffer_words").integer(), 3072 + 2 * (64 + 48));
        QVERIFY(tight.metrics["energy_pj"].number() > roomy.metrics["energy_pj"].number());
        QCOMPARE(runOn(workloads.at("mm"), arguments, 3072).findTable("groups")->rowCount(), 0U);
    }

    void aMaskSavesTimeWithAnyBuffer()
    {
        for (const char* buffer : {"global_buffer_words=64KiB", "global_buffer_words=16MiB"}) {
            const auto cyclesWith = [&](const char* mask) {
                return runSpatial({"workload=transformer", "depth=1", "sequence_length=2048", buffer, mask,
                                   "fusion_groups=block0.attention.scores..block0.attention.context"})
                    .findTable("groups")
                    ->at(0, "cycles")
                    .number();
            };
            QVERIFY(cyclesWith("causal_mask=true") < 0.65 * cyclesWith("causal_mask=false"));
        }
    }

    void theSearchEqualsBruteForceOnSmallGraphs()
    {
        const std::unique_ptr<Simulator> simulator = makeSimulator();
        Random random(1);
        int fused = 0;
        for (int trial = 0; trial < 24; ++trial) {
            const std::string network = smallNetwork(random);
            const std::vector<InputFile> files = filesFor(network, random.between(100, 900));
            const bool isLatency = trial % 2 == 0;
            const Arguments arguments{"arch=a.yaml",
                                      "workload=w.yaml",
                                      "fusion=auto",
                                      "vector_lanes=4",
                                      "scheduler=greedy",
                                      "fusion_slack=0",
                                      isLatency ? "objective=latency" : "objective=energy"};
            const RunSpec spec = makeSpec(*simulator, arguments, files);
            LocalContext context;
            const Config config = configOf(spec, context);
            NetworkPlan plan(config, context);
            QCOMPARE(searchNetwork(plan, context), "");
            const StepGraph graph = stepsOf(*config.network, mapped<NestUse>(plan.taskOfLayer, [](std::size_t task) {
                return NestUse{static_cast<int>(task)};
            }));
            const Site site(plan, "", settingsOf(spec).vectorUnit);
            const auto [traffic, cycles, energyPj] = BruteForce(site, graph).from(0, {});
            const Record found = runSpatial(arguments, files).metrics;
            VERIFY_CONTAINS(found["proof_space"].text(), "all groups");
            QCOMPARE(found["least_dram_words"].number(), traffic);
            QCOMPARE(found[isLatency ? "cycles" : "energy_pj"].number(), isLatency ? cycles : energyPj);
            QVERIFY(found["dram_words"].number() >= traffic);
            fused += found["fused_groups"].integer() > 0 ? 1 : 0;
        }
        QVERIFY(fused > 12);
    }

    void fusionNeverLosesAndItsPartsAddUp_data()
    {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("metric");
        for (const auto& [setting, metric] : std::vector<std::pair<const char*, const char*>>{
                 {"workload=mobilenetv2 vector_lanes=64", "cycles"},
                 {"workload=squeezenet arch=eyeriss objective=energy", "energy_pj"},
                 {"workload=resnet18 dram=ddr4 batch=2 weight_bits=4 objective=edp", "edp"},
                 {"workload=transformer depth=1 kv_heads=4 block_style=llama causal_mask=true vector_lanes=16",
                  "cycles"},
                 {"workload=deepspeech2 sequence_length=20 vector_lanes=8", "cycles"}}) {
            QTest::newRow(setting) << setting << metric;
        }
    }

    void fusionNeverLosesAndItsPartsAddUp()
    {
        QFETCH(QString, setting);
        QFETCH(QString, metric);
        Arguments arguments =
            mapped<std::string>(setting.split(' '), [](const QString& word) { return word.toStdString(); });
        arguments.emplace_back("scheduler=greedy");
        const Result unfused = runSpatial(arguments);
        arguments.emplace_back("fusion=auto");
        const Result fused = runSpatial(arguments); // which checks that the blocks add up
        QVERIFY(fused.metrics[metric.toStdString()].number() <= unfused.metrics[metric.toStdString()].number());
        QVERIFY(fused.metrics["least_dram_words"].number() <= fused.metrics["dram_words"].number());
        for (const char* column : {"cycles", "energy_pj", "macs"}) {
            QCOMPARE(columnSum(fused, "layers", column), fused.metrics[column].number());
        }
        const auto sharesNs = sumOf<double>(fused.details.machine->whole.shares, &CostShare::ns);
        QVERIFY(std::abs(sharesNs / 1e6 / fused.metrics["latency_ms"].number() - 1) < 1e-9);
        QVERIFY(fused.details.schedules->isSound());
        const bool isEyeriss = setting.contains("eyeriss");
        QCOMPARE(sumOf<double>(dramFlows(fused, isEyeriss ? 2 : 1)), fused.metrics["dram_words"].number());
        const Table& groups = *fused.findTable("groups");
        for (std::size_t row = 0; row < groups.rowCount(); ++row) {
            QVERIFY(groups.at(row, "buffer_words").integer() <= (isEyeriss ? 55296 : 65536));
        }
    }

    void matrixChainsMoveWhatAccelForgesDo()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable runs = referenceTable("fusion/accelforge.csv");
        int checked = 0;
        for (std::size_t row = 0; row < runs.rowCount(); ++row) {
            const std::string_view workload = runs.cell(row, runs.column("workload"));
            if (workload.starts_with("gpt3")) {
                continue;
            }
            const std::string chain =
                fmt::format("{{input: [{0}, {0}], layers: [{{type: dense, outputs: {0}, repeat: {1}}}]}}",
                            workload == "matmuls" ? 64 : 128, workload == "matmuls" ? 2 : 3);
            const std::string arch(runs.cell(row, runs.column("arch")));
            const std::int64_t bytes = runs.integer(row, runs.column("global_buffer_bytes"));
            Arguments arguments{"objective=edp",
                                runs.cell(row, runs.column("mode")) == "fused" ? "fusion=auto" : "fusion=none"};
            if (arch != "tpu_v4i") {
                arguments.insert(arguments.end(), {"arch=" + arch, fmt::format("global_buffer_words={}B", bytes),
                                                   "weight_bits=8", "activation_bits=8"});
            }
            const auto [reads, writes] = dramFlows(runOn(chain, arguments, bytes));
            QCOMPARE(8 * reads, runs.number(row, runs.column("dram_read_bits")));
            QCOMPARE(8 * writes, runs.number(row, runs.column("dram_write_bits")));
            ++checked;
        }
        QCOMPARE(checked, 12);
    }

    // Our block has norms and residual sums too.
    void aPrefillOfGpt3MovesNoMoreThanAccelForges()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable runs = referenceTable("fusion/accelforge.csv");
        std::size_t row = 0;
        while (runs.cell(row, runs.column("workload")) != "gpt3_175B") {
            ++row;
        }
        const double theirs =
            runs.number(row, runs.column("dram_read_bits")) + runs.number(row, runs.column("dram_write_bits"));
        for (const char* objective : {"objective=edp", "objective=latency"}) {
            Arguments arguments{
                "workload=transformer", "depth=1",        "width=12288",        "heads=96",
                "sequence_length=2048", "weight_bits=16", "activation_bits=16", "global_buffer_words=128MiB",
                "vector_lanes=128",     objective,        "fusion=auto"};
            const Result result = runSpatial(arguments);
            QVERIFY2(8 * sumOf<double>(dramFlows(result)) <= theirs, objective);
            // The MACs decide the objective, so this takes some of the slack, and the gap says so.
            arguments.emplace_back("fusion_slack=0");
            const Record strict = runSpatial(arguments).metrics;
            const char* metric = objective == std::string_view("objective=edp") ? "edp" : "cycles";
            const double loss = result.metrics[metric].number() / strict[metric].number() - 1;
            QVERIFY(loss <= 0.0201 && result.metrics["optimality_gap"].number() >= loss - 1e-12);
        }
    }

    void aGroupThatCannotRunIsNamed()
    {
        const std::string& block = workloads.at("residual");
        VERIFY_CONTAINS(runOn(block, {"fusion_groups=a..z"}, 200).reason, "the group a..z does not fit Buffer");
        VERIFY_CONTAINS(runOn(block, {"fusion_groups=a..z", "fusion_level=Registers"}).reason, "16 instances");
        VERIFY_CONTAINS(
            runSpatial({"workload=resnet18", "scheduler=greedy", "fusion_groups=layer2.0.conv1..layer2.0.downsample"})
                .reason,
            "no later layer of it reads 'layer2.0.conv2'");
        VERIFY_REFUSED(runOn(block, {"fusion_groups=a..y"}), "unknown layer 'y'");
        VERIFY_REFUSED(runOn(block, {"fusion_groups=[a..b, b..z]"}), "'b' is already in another group");
        VERIFY_REFUSED(runOn(block, {"fusion_groups={layers: a..b, row: 2}"}), "Did you mean 'rows'");
        VERIFY_REFUSED(runOn(block, {"fusion_groups={layers: a..b, rows: 0}"}), "at least 1");
        VERIFY_REFUSED(runOn(block, {"fusion=auto", "fusion_level=Bufer"}), "Did you mean 'Buffer'");
    }
};

QTEST_APPLESS_MAIN(FusionSearchTest)
#include "fusion_search_test.moc"
