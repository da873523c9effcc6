// Are Timeloop's files read as Timeloop reads them, and written so that it can?

#include "core/base/text.h"
#include "tests/simulators/spatial/schedulers/cases.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/simulators/spatial/tiny_design.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"

#include <QTest>

#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

std::string withProblem(const std::string& problem)
{
    return tiny.substr(0, tiny.find("problem:")) + problem;
}

InputFile folderOf(const Result& result)
{
    std::vector<InputFile> members;
    for (const OutputFile& file : result.details.files) {
        members.push_back(InputFile::fromBytes(file.name, file.content));
    }
    return InputFile::fromMembers("maps", members);
}

std::vector<std::string> layerNames(const Config& config)
{
    std::vector<std::string> names;
    for (const NetworkLayer& layer : config.network->layers) {
        names.push_back(layer.name);
    }
    return names;
}

} // namespace

class SpatialTimeloopTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsNotModelledIsRefusedByName()
    {
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "entries: 64", "entries: 64, addr-gen-energy: 0.1")),
                        "'addr-gen-energy' other than 0");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "K4}", "K4, no_link_transfer: [Inputs]}")),
                        "'no_link_transfer' is not modelled");
        VERIFY_CONTAINS(errorOf(replacedAll(tiny, "type: spatial", "type: skew")), "'skew' is not modelled");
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
        VERIFY_CONTAINS(result.findTable("layers")->at(0, "loop_nest").text(), "temporal: M8");
        VERIFY_CONTAINS(errorOf(replacedAll(product, "[[[M]], [[N]]]", "[[[M], [N]]]"), {}), "a shape other than");
    }

    void batchSetsATimeloopProblemsN()
    {
        const std::string three = replacedAll(tiny, "K: 4}", "K: 4, N: 3}");
        QCOMPARE(runText(three, {"scheduler=greedy"}).metrics["macs"].integer(), 64 * 3);
        QCOMPARE(runText(three, {"scheduler=greedy", "batch=5"}).metrics["macs"].integer(), 64 * 5);
    }

    void publishedConstraintsShapeTheSchedule()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string folder = referencePath("timeloop/public/");
        const Result eyeriss =
            runSpatial({"arch=" + folder + "v0.3/eyeriss.arch.yaml", "workload=" + folder + "v0.3/eyeriss.prob.yaml",
                        "constraints=" + folder + "v0.3/eyeriss.constraints.yaml", "scheduler=greedy"});
        const std::string nest = eyeriss.findTable("layers")->at(0, "loop_nest").text();
        VERIFY_CONTAINS(nest, "DummyBuffer: {keep: [], y: S3");
        VERIFY_CONTAINS(nest, "ifmap_spad: {keep: [Inputs]}");
        const Result later =
            runSpatial({"arch=" + folder + "v0.4/eyeriss.arch.yaml", "workload=alexnet", "scheduler=greedy"});
        QCOMPARE(countsOf(later, "ifmap_spad", "Weights").c_str(), "bypassed");
        const Result simba = runSpatial({"arch=" + folder + "cosa/simba.arch.yaml",
                                         "constraints=" + folder + "cosa/simba.mapspace.yaml", "scheduler=greedy"});
        QCOMPARE(countsOf(simba, "GlobalBuffer", "Weights").c_str(), "bypassed");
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
        VERIFY_CONTAINS(errorOf(replacedAll(tree, "class: DRAM", "class: fpmac"), {}),
                        "a second kind of MAC unit ('MAC')");
    }

    void aRowsWidthGivesItsWordsAsInTimeloop()
    {
        const auto written = [](const std::string& attributes) {
            return runText(replacedAll(tiny, "entries: 64", "depth: 32, " + attributes)).details.files[0].content;
        };
        VERIFY_CONTAINS(written("width: 512, datawidth: 8, cluster_size: 16"),
                        "entries: 128\n      word-bits: 8\n      block-size: 4");
        VERIFY_CONTAINS(written("width: 64"), "entries: 128\n      word-bits: 16\n      block-size: 4");
        VERIFY_CONTAINS(written("word_width: 4, n_words: 3"), "entries: 96\n      word-bits: 4\n      block-size: 3");
        VERIFY_CONTAINS(inputErrorOf([&] { written("width: 64, datawidth: 8, cluster_size: 3"); }),
                        "for each of a cluster of 3");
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
        VERIFY_CONTAINS(result.details.files[0].content, "bypass: [Weights");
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
        VERIFY_CONTAINS(result.details.files[0].content,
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
        VERIFY_CONTAINS(inputErrorOf([&] { cycles("other"); }), "constraints_other");
    }

    void theLibconfigFormIsNamed()
    {
        VERIFY_CONTAINS(errorOf("# A chip\narch = { arithmetic = { instances = 4; }; };"), "libconfig");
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
        VERIFY_CONTAINS(inputErrorOf([&] { macEnergy("MAC", "{name: leak, energy: 1}"); }), "no action 'compute'");
        VERIFY_CONTAINS(inputErrorOf([&] { macEnergy("chip.DRAM", "{name: read, energy: 1}"); }), "no action 'write'");

        const InputFile apart = InputFile::fromBytes("c.yaml", "ERT: {version: 0.3, tables: []}");
        VERIFY_CONTAINS(inputErrorOf([&] { static_cast<void>(runSpatial({"constraints=c.yaml"}, {apart})); }),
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
        VERIFY_CONTAINS(inputErrorOf(run), "none of the folder's 7 mappings is for layer");
    }

    void aListOfLayersSetsTheirOrderAndRepeats()
    {
        const auto withList = [](const std::string& list) {
            return configWith({"workload=net"}, {InputFile::fromMembers(
                                                    "net", {InputFile::fromBytes("layers.yaml", list),
                                                            InputFile::fromBytes("conv.2.yaml", "problem: {C: 2}"),
                                                            InputFile::fromBytes("conv.11.yml", "problem: {C: 11}"),
                                                            InputFile::fromBytes("notes.yaml", "variables: {A: 1}")})});
        };
        const Config config = withList("- conv.2\n- conv.11\n- conv.2.yaml\n");
        QCOMPARE(layerNames(config), (std::vector<std::string>{"conv.2", "conv.11", "conv.2#2"}));
        QCOMPARE(config.network->layers[1].shape.problem.sizes[C], 11);
        QCOMPARE(layerNames(withList("[conv.11]")), std::vector<std::string>{"conv.11"});
        for (const auto& [list, message] : std::map<std::string, std::string>{
                 {"- conv.2\n- conv.12", "layers.yaml:2: the layer 'conv.12' has no file"},
                 {"- notes", "notes.yaml:1: there is no 'problem' section"},
                 {"conv.2: 3", "layers.yaml:1: it must list the files"},
                 {"[]", "layers.yaml:1: it must list the files"}}) {
            const std::string error = inputErrorOf([&, &list = list] { withList(list); });
            QVERIFY2(error.find(message) != std::string::npos, error.c_str());
        }
    }

    void exportedFilesCostTheSameWhenReadBack()
    {
        const Result first = runSpatial({"arch=eyeriss", "workload=mobilenetv2", "scheduler=greedy"});
        const InputFile folder = folderOf(first);
        QCOMPARE(runSpatial({"arch=eyeriss", "workload=mobilenetv2", "mapping=maps"}, {folder}).metrics["edp"],
                 first.metrics["edp"]);

        const OutputFile& depthwise = first.details.files[1];
        VERIFY_CONTAINS(depthwise.content, "G: 32");
        QCOMPARE(runText(depthwise.content, {"mapping=t.yaml", "links=false"}).metrics["energy_pj"].number(),
                 first.findTable("layers")->at(1, "energy_pj").number());
    }

    /// Timeloop v3.0.3 stops at a MAC's energy with a decimal point, and at more than 32 bits of entries.
    void exportedNumbersAreOfTheKindsThatTimeloopReads()
    {
        const auto exported = [](const std::string& setting) {
            return runSpatial({"workload=alexnet", "scheduler=greedy", setting});
        };
        const std::string integral = exported("mac_pj=2").details.files[0].content;
        VERIFY_CONTAINS(integral, "word-bits: 8, energy: 2}");
        QVERIFY(integral.find("name: compute") == std::string::npos);

        const Result fractional = exported("mac_pj=0.37");
        const std::string file = fractional.details.files[0].content;
        VERIFY_CONTAINS(file, "word-bits: 8}");
        VERIFY_CONTAINS(file, "- {name: MAC, actions: [{name: compute, energy: 0.37}]}");
        QCOMPARE(runText(file, {"mapping=t.yaml", "links=false"}).metrics["energy_pj"].number(),
                 fractional.findTable("layers")->at(0, "energy_pj").number());

        QVERIFY(exported("global_buffer_words=9000000000").details.files[0].content.find("entries: 9000000000") ==
                std::string::npos);
    }
};

QTEST_APPLESS_MAIN(SpatialTimeloopTest)
#include "spatial_timeloop_test.moc"
