// Does the simulator take what users give it, and tell them what to change when it cannot?

#include "core/base/text.h"
#include "core/plot/schedule/nest_words.h"
#include "core/run/local_context.h"
#include "simulators/spatial/fusion/settings.h"
#include "simulators/spatial/setup/config.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/simulators/spatial/tiny_design.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <algorithm>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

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
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "target: DRAM", "target: DRMA")),
                        "t.yaml:10: unknown level 'DRMA'. Did you mean 'DRAM'?");
        VERIFY_CONTAINS(
            runText(replacedAll(tiny, "factors: P8", "factors: P4")).reason,
            "the factors of P (4 at DRAM) multiply to 4, but the layer has P = 8. Multiply one of them by 2");
        VERIFY_CONTAINS(
            runText(replacedAll(tiny, "entries: 64", "entries: 13")).reason,
            "Buffer needs a capacity of 14 words (Weights 8, Inputs 2, Outputs 4), but has 13. Move a factor");
        const std::string cramped = replacedAll(tiny, "entries: 64", "entries: 2");
        VERIFY_CONTAINS(runText(cramped).reason, "too small for any tile");
        VERIFY_CONTAINS(
            runText(cramped + "constraints: [{target: Buffer, type: bypass, keep: [Weights, Inputs, Outputs]}]", {})
                .reason,
            "Buffer is too small for any tile: it must keep Weights, Inputs, Outputs, which takes at least 3 words");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "entries", "entires")),
                        "t.yaml:4: unknown key 'entires'. Did you mean 'entries'?");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "K4", "Z4")), "unknown dimension 'Z'");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "entries: 64", "entries: 64, instances: 3")), "do not divide evenly");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "P: 8, C: 2", "P: 2000000000, C: 2000000000")), "too large");
        VERIFY_CONTAINS(inputErrorOf([] { (void)runSpatial({"scheduler=given"}); }), "Set mapping");
        VERIFY_CONTAINS(inputErrorOf([] { (void)runSpatial({"schedule.conv_1={}"}); }), "Did you mean 'conv1'?");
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

    void rowStationaryKeepsAFilterRowInEachElement()
    {
        const Result result =
            runSpatial({"arch=eyeriss", "workload=alexnet", "constraints=row-stationary", "scheduler=greedy"});
        const std::string nest = result.findTable("layers")->at(0, "loop_nest").text();
        VERIFY_CONTAINS(nest, "y: S11");
        VERIFY_CONTAINS(nest, "WeightSpad: {keep: [Weights], temporal: R11}");
        VERIFY_CONTAINS(runSpatial({"constraints=row-stationary"}).reason, "arch=eyeriss");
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

    void aClusterPaysOnceForAnAccess()
    {
        const auto bufferPj = [](const std::string& attributes) {
            const std::string text = replacedAll(tiny, "entries: 64", "entries: 64, instances: 4" + attributes);
            const Result result = runText(text, {"schedule={DRAM: {temporal: P8, x: K4}, Buffer: {temporal: C2}}"});
            return ofBlock(result, "Buffer", "energy_pj").number();
        };
        QCOMPARE(bufferPj(", cluster-size: 2"), bufferPj("") / 2);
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
            VERIFY_CONTAINS(edit.label, effect);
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
        VERIFY_CONTAINS(proved.details.schedules->nests.front().remark, "Proved best for energy with fixed bypasses");
        int gains = 0;
        for (const DiagramEdit& edit : editsOf(proved)) {
            if (edit.label.find("energy −") == std::string::npos) {
                continue;
            }
            VERIFY_CONTAINS(edit.label, "breaks the constraints");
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
#include "spatial_simulator_test.moc"
