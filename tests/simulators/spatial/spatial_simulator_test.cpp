// Does the simulator take what users give it, and tell them what to change when it cannot?

#include "core/base/text.h"
#include "core/plot/schedule/nest_words.h"
#include "core/run/local_context.h"
#include "simulators/spatial/setup/config.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <algorithm>

using namespace accelscope;
using namespace accelscope::testing;

#define VERIFY_SAYS(text, part) QCOMPARE(excerpt(text, part).c_str(), part)

namespace {

const std::string tiny = R"(arch:
  arithmetic: {name: MAC, instances: 4, energy: 1}
  storage:
    - {name: Buffer, entries: 64, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM, vector-access-energy: 100}
problem: {P: 8, C: 2, K: 4}
mapping:
  - {target: Buffer, type: spatial, factors: K4}
  - {target: Buffer, type: temporal, factors: C2}
  - {target: DRAM, type: temporal, factors: P8}
)";

/// The part, if the text has it, or else the whole text to show in its place.
std::string excerpt(const std::string& text, const std::string& part)
{
    return text.find(part) != std::string::npos ? part : text;
}

Result runText(const std::string& text, Arguments arguments = {"mapping=t.yaml"})
{
    arguments.insert(arguments.begin(), {"arch=t.yaml", "workload=t.yaml"});
    return runSpatial(arguments, {InputFile::fromBytes("t.yaml", text)});
}

std::string errorOf(const std::string& text, const Arguments& arguments = {"mapping=t.yaml"})
{
    return inputErrorOf([&] { (void)runText(text, arguments); });
}

std::string withProblem(const std::string& problem)
{
    return tiny.substr(0, tiny.find("problem:")) + problem;
}

/// Lists all that the first layer's picture allows: each move, and each change of what a level keeps.
std::vector<DiagramEdit> editsOf(const Result& result)
{
    const SchedulePanel panel(result.details.schedules, result.details.schedules->layers.front());
    std::vector<DiagramEdit> edits;
    for (std::size_t level = 0; level < panel.nest.levels.size(); ++level) {
        std::ranges::move(editsOfLevel(panel, level), std::back_inserter(edits));
        for (std::size_t loop = 0; loop < panel.nest.levels[level].loops.size(); ++loop) {
            for (const LoopMove& move : panel.loop({level, loop}).moves) {
                if (move.effect.isAllowed()) {
                    edits.push_back(editOf(panel, {level, loop}, move));
                }
            }
        }
    }
    return edits;
}

const Diagram& diagramOf(const Result& result, std::string_view name)
{
    return *std::ranges::find(result.details.diagrams, name, &Diagram::name);
}

InputFile folderOf(const Result& result)
{
    std::vector<InputFile> members;
    for (const OutputFile& file : result.details.files) {
        members.push_back(InputFile::fromBytes(file.name, file.content));
    }
    return InputFile::fromMembers("maps", members);
}

} // namespace

class SpatialSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void aProductCanBeCheckedOnPaper()
    {
        // 16 cycles of 4 MACs. Buffer: 64 + 8 weights, 16 + 16 inputs, 64 + 32 outputs. DRAM: 8 + 16 + 32.
        const Result result = runText(tiny, {"mapping=t.yaml", "links=false", "clock_mhz=1"});
        QCOMPARE(result.metrics["cycles"].integer(), 16);
        QCOMPARE(result.metrics["latency_ms"].number(), 0.016);
        QCOMPARE(result.metrics["energy_pj"].number(), 64.0 + 2 * 200 + 100 * 56);
        QCOMPARE(result.metrics["utilization"].number(), 1.0);
        QCOMPARE(countsOf(result, "Buffer", "Outputs").c_str(), "4 1 32 0 64");
    }

    void theModelRunsWithoutParameters()
    {
        using namespace spatial;
        const YamlNode file = parseYaml("t.yaml", tiny);
        const Config config{.hardware = readHardware(file),
                            .network = std::make_shared<Network>(Network{{{"layer", readProblem(file.at("problem"))}}}),
                            .search = {.scheduler = &schedulerNamed("exact"), .steps = 10'000}};
        LocalContext context;
        QCOMPARE(simulateNetwork(config, context, {}).metrics["cycles"].integer(), 8 * 2 * 4 / 4);
    }

    void messagesSayWhatToChange()
    {
        VERIFY_SAYS(errorOf(replacedAll(tiny, "target: DRAM", "target: DRMA")),
                    "t.yaml:10: unknown level 'DRMA'. Did you mean 'DRAM'?");
        VERIFY_SAYS(runText(replacedAll(tiny, "factors: P8", "factors: P4")).reason,
                    "the factors of P (4 at DRAM) multiply to 4, but the layer has P = 8. Multiply one of them by 2");
        VERIFY_SAYS(runText(replacedAll(tiny, "entries: 64", "entries: 13")).reason,
                    "Buffer needs a capacity of 14 words (Weights 8, Inputs 2, Outputs 4), but has 13. Move a factor");
        const std::string cramped = replacedAll(tiny, "entries: 64", "entries: 2");
        VERIFY_SAYS(runText(cramped).reason, "too small for any tile");
        VERIFY_SAYS(
            runText(cramped + "constraints: [{target: Buffer, type: bypass, keep: [Weights, Inputs, Outputs]}]", {})
                .reason,
            "Buffer is too small for any tile: it must keep Weights, Inputs, Outputs, which takes at least 3 words");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "entries", "entires")),
                    "t.yaml:4: unknown key 'entires'. Did you mean 'entries'?");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "K4", "Z4")), "unknown dimension 'Z'");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "entries: 64", "entries: 64, instances: 3")), "do not divide evenly");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "P: 8, C: 2", "P: 2000000000, C: 2000000000")), "too large");
        VERIFY_SAYS(inputErrorOf([] { (void)runSpatial({"scheduler=given"}); }), "Set mapping");
        VERIFY_SAYS(inputErrorOf([] { (void)runSpatial({"schedule.conv_1={}"}); }), "Did you mean 'conv1'?");
    }

    void whatIsNotModelledIsRefusedByName()
    {
        VERIFY_SAYS(errorOf(replacedAll(tiny, "entries: 64", "entries: 64, addr-gen-energy: 0.1")),
                    "'addr-gen-energy' other than 0");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "K4}", "K4, no_link_transfer: [Inputs]}")),
                    "'no_link_transfer' is not modelled");
        VERIFY_SAYS(errorOf(replacedAll(tiny, "type: spatial", "type: skew")), "'skew' is not modelled");
    }

    void aMatrixProductKeepsItsOwnNames()
    {
        const std::string product = withProblem(R"(problem:
  shape:
    dimensions: [M, N, K]
    data_spaces:
      - {name: B, projection: [[[N]], [[K]]]}
      - {name: A, projection: [[[M]], [[K]]]}
      - {name: Z, projection: [[[M]], [[N]]], read_write: true}
  instance: {M: 8, N: 4, K: 2}
)");
        const Result result =
            runText(product, {"schedule={DRAM: {temporal: M8}, Buffer: {keep: [A, B, Z], temporal: K2, x: N4}}"});
        QCOMPARE(result.metrics["energy_pj"], runText(tiny).metrics["energy_pj"]);
        VERIFY_SAYS(result.findTable("layers")->at(0, "loop_nest").text(), "temporal: M8");
        VERIFY_SAYS(errorOf(replacedAll(product, "[[[M]], [[N]]]", "[[[M], [N]]]"), {}), "a shape other than");
    }

    void batchSetsATimeloopProblemsN()
    {
        const std::string three = replacedAll(tiny, "K: 4}", "K: 4, N: 3}");
        QCOMPARE(runText(three, {"scheduler=greedy"}).metrics["macs"].integer(), 64 * 3);
        QCOMPARE(runText(three, {"scheduler=greedy", "batch=5"}).metrics["macs"].integer(), 64 * 5);
    }

    void presetsAreTheReferenceArchitectures()
    {
        REQUIRE_REFERENCE_DATA();
        const Arguments simba{"mac_pj=1",
                              "register_pj=0.02",
                              "output_buffer_pj=0.6",
                              "weight_buffer_pj=0.75",
                              "input_buffer_pj=0.4",
                              "global_buffer_pj=1.75",
                              "dram_pj=64"};
        const Arguments eyeriss{
            "arch=eyeriss",        "mac_pj=1",           "output_buffer_pj=0.3", "weight_buffer_pj=1",
            "input_buffer_pj=0.2", "global_buffer_pj=6", "dram_pj=200"};
        const std::vector<std::pair<std::string, Arguments>> pairs{
            {"simba", simba}, {"simba64", simba}, {"eyeriss", eyeriss}};
        for (auto [name, arguments] : pairs) {
            arguments.insert(arguments.end(), {"scheduler=greedy", name == "simba64" ? "scale=64" : "scale=1"});
            const Result preset = runSpatial(arguments);
            const Result file =
                runSpatial({"arch=" + referencePath("timeloop/arch/" + name + ".yaml"), "scheduler=greedy"});
            QCOMPARE(preset.metrics["cycles"], file.metrics["cycles"]);
            QCOMPARE(preset.metrics["energy_pj"], file.metrics["energy_pj"]);
            QVERIFY(preset.warnings.empty() && hasWarning(file, "links as off"));
        }
    }

    void publishedConstraintsShapeTheSchedule()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string folder = referencePath("timeloop/public/");
        const Result eyeriss =
            runSpatial({"arch=" + folder + "v0.3/eyeriss.arch.yaml", "workload=" + folder + "v0.3/eyeriss.prob.yaml",
                        "constraints=" + folder + "v0.3/eyeriss.constraints.yaml", "scheduler=greedy"});
        const std::string nest = eyeriss.findTable("layers")->at(0, "loop_nest").text();
        VERIFY_SAYS(nest, "DummyBuffer: {keep: [], y: S3");
        VERIFY_SAYS(nest, "ifmap_spad: {keep: [Inputs]}");
        const Result later =
            runSpatial({"arch=" + folder + "v0.4/eyeriss.arch.yaml", "workload=alexnet", "scheduler=greedy"});
        QCOMPARE(countsOf(later, "ifmap_spad", "Weights").c_str(), "bypassed");
        const Result simba = runSpatial({"arch=" + folder + "cosa/simba.arch.yaml",
                                         "constraints=" + folder + "cosa/simba.mapspace.yaml", "scheduler=greedy"});
        QCOMPARE(countsOf(simba, "GlobalBuffer", "Weights").c_str(), "bypassed");
    }

    void rowStationaryKeepsAFilterRowInEachElement()
    {
        const Result result =
            runSpatial({"arch=eyeriss", "workload=alexnet", "constraints=row-stationary", "scheduler=greedy"});
        const std::string nest = result.findTable("layers")->at(0, "loop_nest").text();
        VERIFY_SAYS(nest, "y: S11");
        VERIFY_SAYS(nest, "WeightSpad: {keep: [Weights], temporal: R11}");
        VERIFY_SAYS(runSpatial({"constraints=row-stationary"}).reason, "arch=eyeriss");
    }

    void layersOfOneShapeAreCostedOnce()
    {
        const Result result = runSpatial({"scheduler=greedy"});
        const Table& layers = *result.findTable("layers");
        QCOMPARE(layers.rowCount(), 54U);
        QCOMPARE(result.metrics["evaluations"].integer(), 24);
        std::int64_t cycles = 0;
        for (std::size_t row = 0; row < layers.rowCount(); ++row) {
            cycles += layers.at(row, "cycles").integer();
        }
        QCOMPARE(cycles, result.metrics["cycles"].integer());
    }

    void exportedFilesCostTheSameWhenReadBack()
    {
        const Result first = runSpatial({"arch=eyeriss", "workload=mobilenetv2", "scheduler=greedy"});
        const InputFile folder = folderOf(first);
        QCOMPARE(runSpatial({"arch=eyeriss", "workload=mobilenetv2", "mapping=maps"}, {folder}).metrics["edp"],
                 first.metrics["edp"]);

        const OutputFile& depthwise = first.details.files[1];
        VERIFY_SAYS(depthwise.content, "G: 32");
        QCOMPARE(runText(depthwise.content, {"mapping=t.yaml", "links=false"}).metrics["energy_pj"].number(),
                 first.findTable("layers")->at(1, "energy_pj").number());
    }

    /// Timeloop v3.0.3 stops at a MAC's energy with a decimal point, and at more than 32 bits of entries.
    void exportedNumbersAreOfTheKindsThatTimeloopReads()
    {
        const auto exported = [](const std::string& setting) {
            return runSpatial({"workload=alexnet", "scheduler=greedy", setting});
        };
        const std::string whole = exported("mac_pj=2").details.files[0].content;
        VERIFY_SAYS(whole, "word-bits: 8, energy: 2}");
        QVERIFY(whole.find("name: compute") == std::string::npos);

        const Result fractional = exported("mac_pj=0.37");
        const std::string file = fractional.details.files[0].content;
        VERIFY_SAYS(file, "word-bits: 8}");
        VERIFY_SAYS(file, "- {name: MAC, actions: [{name: compute, energy: 0.37}]}");
        QCOMPARE(runText(file, {"mapping=t.yaml", "links=false"}).metrics["energy_pj"].number(),
                 fractional.findTable("layers")->at(0, "energy_pj").number());

        QVERIFY(exported("global_buffer_words=9000000000").details.files[0].content.find("entries: 9000000000") ==
                std::string::npos);
    }

    void aTreeMayCountItsInstancesAndListItsMacUnitsAnywhere()
    {
        const std::string tree = R"(
architecture:
  version: 0.2
  subtree:
    - name: chip
      local:
        - {name: DRAM, class: DRAM}
        - {name: MAC, class: intmac, attributes: {instances: 8}}
        - {name: "Buffer[0..3]", class: SRAM, attributes: {entries: 64, instances: 2}}
problem: {shape: cnn-layer, R: 1, S: 1, P: 8, Q: 1, C: 2, K: 4, N: 1}
)";
        const Result result = runText(tree, {});
        QCOMPARE(result.metrics["cycles"].integer(), 64 / 8);
        QCOMPARE(result.findTable("levels")->at(0, "instances").integer(), 2);
        VERIFY_SAYS(errorOf(replacedAll(tree, "class: DRAM", "class: fpmac"), {}), "a second kind of MAC unit ('MAC')");
    }

    void aRowsWidthGivesItsWordsAsInTimeloop()
    {
        const auto written = [](const std::string& attributes) {
            return runText(replacedAll(tiny, "entries: 64", "depth: 32, " + attributes)).details.files[0].content;
        };
        VERIFY_SAYS(written("width: 512, datawidth: 8, cluster_size: 16"),
                    "entries: 128\n      word-bits: 8\n      block-size: 4");
        VERIFY_SAYS(written("width: 64"), "entries: 128\n      word-bits: 16\n      block-size: 4");
        VERIFY_SAYS(written("word_width: 4, n_words: 3"), "entries: 96\n      word-bits: 4\n      block-size: 3");
        VERIFY_SAYS(inputErrorOf([&] { written("width: 64, datawidth: 8, cluster_size: 3"); }),
                    "for each of a cluster of 3");
    }

    void aClusterPaysOnceForAnAccess()
    {
        const auto bufferPj = [](const std::string& attributes) {
            const std::string text = replacedAll(tiny, "entries: 64", "entries: 64, instances: 4" + attributes);
            const Result result = runText(text, {"schedule={DRAM: {temporal: P8, x: K4}, Buffer: {temporal: C2}}"});
            return ofBlock(result, "Buffer", "energy_pj").number();
        };
        QCOMPARE(bufferPj(", cluster-size: 2"), bufferPj("") / 2);
    }

    void whatTimeloopsFrontEndWritesIsRead()
    {
        const Result result = runText(R"(
dumped_by_timeloop_front_end: true
architecture:
  version: '0.4'
  subtree:
    - name: top
      attributes: {version: '0.4', power_gated_at: null}
      local:
        - {name: "DRAM[1..1]", class: DRAM, enabled: true, attributes: {power_gated_at: DRAM}}
        - {name: "Spare[1..1]", class: SRAM, enabled: false}
        - {name: "mac[1..4]", class: intmac, enabled: true}
problem: {instance: {P: 8, C: 2, K: 4, densities: {}}}
mapping: []
)",
                                      {});
        QCOMPARE(result.metrics["cycles"].integer(), 16);
        QCOMPARE(result.findTable("levels")->rowCount(), 3U);
    }

    void aLevelsConstraintsMayStandTogether()
    {
        const Result result = runText(tiny.substr(0, tiny.find("mapping:")) + R"(
mapspace:
  targets:
    - name: Buffer
      constraints:
        - {type: spatial, attributes: {factors: P=1 C=2 K=1}}
        - {type: bypassing, bypass: [Weights]}
)",
                                      {});
        QCOMPARE(result.metrics["cycles"].integer(), 32);
        VERIFY_SAYS(result.details.files[0].content, "bypass: [Weights");
    }

    void whatAnEmptyBranchKeepsPassesTheOthersBy()
    {
        const Result result = runText(R"(
architecture:
  nodes:
    - !Component {name: DRAM, class: DRAM}
    - !Parallel
      nodes:
        - !Component {name: Buffer, class: SRAM, attributes: {entries: 64}}
        - !Nothing {constraints: {dataspace: {keep: [Inputs]}}}
    - !Component {name: mac, class: intmac}
problem: {P: 8, C: 2, K: 4}
)",
                                      {"objective=energy"});
        VERIFY_SAYS(result.details.files[0].content,
                    "{target: Buffer, type: datatype, keep: [Weights, Outputs], bypass: [Inputs]}");
    }

    void aNameChoosesOneListOfConstraints()
    {
        const auto cycles = [](const std::string& name) {
            return runText(tiny.substr(0, tiny.find("mapping:")) + R"(
mapspace:
  constraints_serial: [{target: Buffer, type: spatial, factors: P1 C1 K1}]
  constraints_free: []
  constraints: )" + name,
                           {})
                .metrics["cycles"]
                .integer();
        };
        QCOMPARE(cycles("serial"), 4 * cycles("free"));
        VERIFY_SAYS(inputErrorOf([&] { cycles("other"); }), "constraints_other");
    }

    void theLibconfigFormIsNamed()
    {
        VERIFY_SAYS(errorOf("# A chip\narch = { arithmetic = { instances = 4; }; };"), "libconfig");
    }

    void anEnergyTableIsReadAsTimeloopReadsIt()
    {
        const auto macEnergy = [&](const std::string& name, const std::string& actions) {
            const std::string table =
                "ERT: {version: 0.4, tables: [{name: '" + name + "', actions: [" + actions + "]}]}\n";
            const Result result = runText(tiny + table, {"mapping=t.yaml"});
            return result.findTable("energy")->at(0, "energy_pj").number() / result.metrics["macs"].number();
        };
        QCOMPARE(
            macEnergy("chip.PE[0..15].MAC[1..64]",
                      "{name: compute, energy: 9}, {name: mac_random, energy: 0.5}, {name: mac_random, energy: 0.25}"),
            0.5);
        VERIFY_SAYS(inputErrorOf([&] { macEnergy("MAC", "{name: leak, energy: 1}"); }), "no action 'compute'");
        VERIFY_SAYS(inputErrorOf([&] { macEnergy("chip.DRAM", "{name: read, energy: 1}"); }), "no action 'write'");

        const InputFile apart = InputFile::fromBytes("c.yaml", "ERT: {version: 0.3, tables: []}");
        VERIFY_SAYS(inputErrorOf([&] { static_cast<void>(runSpatial({"constraints=c.yaml"}, {apart})); }),
                    "only in the architecture's file");
    }

    void aFolderIsMatchedBySizesWhenNamesDoNotHelp()
    {
        const Result first = runSpatial({"workload=alexnet", "scheduler=greedy"});
        std::vector<InputFile> members{InputFile::fromBytes("notes.txt", "from another tool")};
        for (const OutputFile& file : first.details.files) {
            members.push_back(InputFile::fromBytes(std::to_string(members.size()) + "/map_16.yaml",
                                                   file.content.substr(file.content.find("mapping:"))));
        }
        const auto run = [&] {
            return runSpatial({"workload=alexnet", "mapping=maps"}, {InputFile::fromMembers("maps", members)});
        };
        QCOMPARE(run().metrics["edp"], first.metrics["edp"]);
        members.pop_back();
        VERIFY_SAYS(inputErrorOf(run), "none of the folder's 7 mappings is for layer");
    }

    void everyEditDoesWhatItsLabelSays()
    {
        const Arguments base{"arch=eyeriss", "workload=t.yaml", "scheduler=greedy"};
        const InputFile layer = InputFile::fromBytes("t.yaml", "problem: {R: 3, P: 12, C: 16, K: 32}");
        const Result first = runSpatial(base, {layer});
        int edits = 0;
        for (const DiagramEdit& edit : editsOf(first)) {
            Arguments arguments = base;
            arguments.push_back(edit.assignments[0].first + "=" + edit.assignments[0].second);
            const Result edited = runSpatial(arguments, {layer});
            QCOMPARE(edited.status, Status::Ok);
            QCOMPARE(edit.label.find("breaks the constraints") != std::string::npos,
                     hasWarning(edited, "breaks the constraints"));
            const auto change = [&](const char* metric) {
                return changeInWords(first.metrics[metric].number(), edited.metrics[metric].number());
            };
            const std::string effect = "(cycles " + change("cycles") + ", energy " + change("energy_pj");
            VERIFY_SAYS(edit.label, effect.c_str());
            QCOMPARE(edited.findTable("layers")->at(0, "loop_nest").text(), edit.assignments[0].second);
            ++edits;
        }
        QVERIFY(edits > 20);
    }

    void anEditThatBeatsTheProofSaysThatItLeftItsSpace()
    {
        const Arguments base{"workload=t.yaml", "objective=energy"};
        const InputFile layer = InputFile::fromBytes("t.yaml", "problem: {P: 28, Q: 28, C: 128, K: 512}");
        const Result proved = runSpatial(base, {layer});
        QCOMPARE(proved.metrics["optimality_gap"].number(), 0.0);
        QCOMPARE(proved.metrics["proof_space"].text().c_str(), "fixed bypasses");
        VERIFY_SAYS(proved.details.schedules->nests.front().remark, "Proved best with fixed bypasses");
        int gains = 0;
        for (const DiagramEdit& edit : editsOf(proved)) {
            if (edit.label.find("energy −") == std::string::npos) {
                continue;
            }
            VERIFY_SAYS(edit.label, "breaks the constraints");
            const Result edited = runSpatial({base[0], base[1], "schedule.t=" + edit.assignments[0].second}, {layer});
            QVERIFY(hasWarning(edited, "may beat their proved optimum") && edited.metrics["proof_space"].isMissing());
            ++gains;
        }
        QVERIFY(gains > 0);
        QCOMPARE(runText(tiny, {}).metrics["proof_space"].text().c_str(), "no constraints");
    }

    void theEnergyTableMarksWhatTheFormMarks()
    {
        const auto estimated = [](Arguments arguments) {
            arguments.insert(arguments.end(), {"arch=eyeriss", "workload=alexnet", "scheduler=greedy"});
            const Result result = runSpatial(arguments);
            const Table& table = *result.findTable("energy");
            std::string marks;
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                if (table.at(row, "tensor").text() != "Leakage") {
                    marks += table.at(row, "estimated").boolean() ? "e" : "-";
                }
            }
            return QString::fromStdString(marks);
        };
        // The rows are the MAC, three scratchpads, two tensors of the global buffer, three of DRAM, wires and clock.
        QCOMPARE(estimated({}), "eeeeeeeeeee");
        QCOMPARE(estimated({"mac_pj=2", "global_buffer_pj=5"}), "-eee--eeeee");
        QCOMPARE(estimated({"mac_pj=2", "global_buffer_pj=5", "scale=4"}), "-eeeeeeeeee");
    }

    void diagramsShowOccupancyAndTheUnitsInUse()
    {
        const Result result = runText(replacedAll(replacedAll(tiny, "K4", "K2"), "P8", "P8 K2"));
        QCOMPARE(diagramOf(result, "array").cells, (std::vector<int>{0, 0, -1, -1}));
        const std::vector<TreeNode>& nodes = diagramOf(result, "hierarchy").nodes;
        QCOMPARE(std::ranges::find(nodes, "Buffer", &TreeNode::label)->fill, 8.0 / 64);
    }
};

QTEST_APPLESS_MAIN(SpatialSimulatorTest)
#include "simulators/spatial/fusion/settings.h"
#include "spatial_simulator_test.moc"
