// Are Timeloop projects read as people keep them?

#include "core/base/text.h"
#include "simulators/spatial/timeloop/parsing/arithmetic.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"
#include "tests/support/measured_program.h"

#include <QTest>

#include <fmt/core.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

// A sanitizer reserves terabytes of address space for itself.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t capMib = 0;
#else
constexpr std::size_t capMib = 1024;
#endif

using Files = std::vector<std::pair<std::string, std::string>>;

const std::string flatArch = R"(arch:
  arithmetic: {name: MAC, instances: 4, energy: 1}
  storage:
    - {name: Buffer, entries: 256, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM, vector-access-energy: 100}
)";
const std::string convLayer = "problem: {shape: cnn-layer, instance: {R: 3, S: 3, P: 4, Q: 4, C: 4, K: 8, N: 1}}\n";
const std::string nodes = R"(architecture:
  version: 0.4
  nodes:
    - !Container {name: chip, attributes: {technology: "45nm", global_cycle_seconds: 5e-9}}
    - !Component {name: DRAM, class: DRAM, attributes: {width: 64, datawidth: 8}}
    - !Component {name: Buffer, class: SRAM, attributes: {depth: 512, width: 8, datawidth: 8}}
    - !Container {name: PE, spatial: {meshX: 4}}
    - !Component {name: MAC, class: intmac, attributes: {datawidth: 8}}
)";
const std::string dumped = R"(dumped_by_timeloop_front_end: true
architecture:
  version: '0.4'
  subtree:
    - name: top
      attributes: {version: '0.4', technology: 45nm}
      local:
        - {name: "DRAM[1..1]", class: DRAM, attributes: {width: 64, datawidth: 8}}
        - {name: "Buffer[1..1]", class: SRAM, attributes: {depth: 128, width: 8, datawidth: 8}}
        - {name: "MAC[1..4]", class: intmac, attributes: {datawidth: 8, meshX: 4}}
problem: {shape: cnn-layer, instance: {P: 8, C: 2, K: 4}}
mapping:
  - {target: Buffer, type: spatial, factors: K=4}
  - {target: Buffer, type: temporal, factors: C=2 K=1}
  - {target: DRAM, type: temporal, factors: P=8}
)";
const std::string base = R"(base_ignore: &base
  version: 0.4
  instance: {C: 1, M: 1, R: 3, P: 1, Wstride: 1}
  shape:
    dimensions: [C, M, R, P]
    coefficients: [{name: Wstride, default: 1}]
    data_spaces:
      - {name: Weights, projection: [[[C]], [[M]], [[R]]]}
      - {name: Inputs, projection: [[[C]], [[R], [P, Wstride]]]}
      - {name: Outputs, projection: [[[M]], [[P]]], read_write: true}
)";
const std::string includer =
    "{{include_text('../base.yaml')}}\nproblem:\n  <<<: *base\n  instance: {C: 2, M: 4, P: 10}\n";
const std::string pooling = R"(problem:
  shape:
    dimensions: [C, R, S, P, Q]
    coefficients: [{name: Wstride, default: 2}, {name: Hstride, default: 2}]
    data-spaces:
      - {name: Inputs, projection: [[[C]], [[R], [P, Wstride]], [[S], [Q, Hstride]]]}
      - {name: Outputs, projection: [[[C]], [[P]], [[Q]]], read-write: true}
  instance: {C: 4, R: 2, S: 2, P: 3, Q: 3}
)";
const std::string volume = R"(problem:
  shape:
    dimensions: [C, K, R, S, T, P, Q, F]
    data-spaces:
      - {name: Weights, projection: [[[C]], [[K]], [[R]], [[S]], [[T]]]}
      - {name: Inputs, projection: [[[C]], [[T], [F]], [[R], [P]], [[S], [Q]]]}
      - {name: Outputs, projection: [[[K]], [[P]], [[Q]], [[F]]], read-write: true}
  instance: {C: 2, K: 4, R: 3, S: 3, T: 3, P: 4, Q: 4, F: 2}
)";

Result runPair(const std::string& arch, const std::string& layer, Arguments arguments = {})
{
    arguments.insert(arguments.begin(), {"arch=a.yaml", "workload=w.yaml"});
    return runSpatial(arguments, {InputFile::fromBytes("a.yaml", arch), InputFile::fromBytes("w.yaml", layer)});
}

Result runWhole(const std::string& text)
{
    return runPair(text, text, {"mapping=a.yaml"});
}

void writeAll(const ScratchFolder& folder, const Files& files)
{
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories(std::filesystem::path(folder.at(name)).parent_path());
        folder.write(name, text);
    }
}

/// In the arguments, "@" stands for the folder that holds the files.
Result runOnDisk(const Files& files, Arguments arguments)
{
    const ScratchFolder folder;
    writeAll(folder, files);
    for (std::string& argument : arguments) {
        argument = replacedAll(argument, "@", folder.at(""));
    }
    return runSpatial(arguments);
}

Result runLayer(const std::string& layer, const std::string& included = base)
{
    return runOnDisk({{"a.yaml", flatArch}, {"base.yaml", included}, {"net/l.yaml", layer}},
                     {"arch=@a.yaml", "workload=@net/l.yaml"});
}

QString macsAndCycles(const Result& result)
{
    return QString::fromStdString(result.metrics["macs"].toString() + " " + result.metrics["cycles"].toString() +
                                  result.reason);
}

/// The exported file states every size and energy that the model uses.
std::string exported(const Result& result)
{
    return result.details.files.at(0).content;
}

} // namespace

class SpatialProjectsTest : public QObject {
    Q_OBJECT

private slots:
    void aLayerMayIncludeItsShapeAndMergeIt()
    {
        QCOMPARE(macsAndCycles(runLayer(includer)), "240 60");
        QCOMPARE(macsAndCycles(runLayer("\xEF\xBB\xBF" + replacedAll(replacedAll(includer, "\n", "\r\n"),
                                                                     "('../base.yaml')", "( \"../base.yaml\" ) "))),
                 "240 60");
        VERIFY_CONTAINS(exported(runLayer(replacedAll(includer, "P: 10", "P: 10, WStride: 2"))), "Wstride: 2");
    }

    void errorsNameTheFileAndLineThatTheyComeFrom()
    {
        VERIFY_REFUSED(runLayer(includer, replacedAll(base, "[[M]], [[R]]", "[[M]], [[X]]")),
                       "../base.yaml:8: 'X' is not among");
        VERIFY_REFUSED(runLayer(replacedAll(includer, "C: 2", "C: 0")), "l.yaml:4: 'C' is 0");
        VERIFY_REFUSED(runLayer(replacedAll(includer, "../base", "../bass")),
                       "l.yaml:1: there is no file '../bass.yaml'");
    }

    void otherTemplatesAreRefusedByName()
    {
        VERIFY_REFUSED(runPair(flatArch, "problem:\n  P: {{ size }}"),
                       "w.yaml:2: the Jinja template '{{ size }}' is not read");
        VERIFY_REFUSED(runPair("{% if fast %}\n" + flatArch, convLayer), "the Jinja template '{% if fast %}'");
        VERIFY_REFUSED(runPair("arch: {{include('b.yaml', 'arch')}}", convLayer), "the Jinja template '{{include(");
        QCOMPARE(macsAndCycles(runPair("# {{ a comment }}\n" + flatArch, convLayer)), "4608 1152");
    }

    void aFileThatWasStoredAloneNeverReadsTheDisk()
    {
        const ScratchFolder folder;
        const std::string path = folder.write("base.yaml", base);
        VERIFY_REFUSED(runPair(flatArch, replacedAll(includer, "../base.yaml", path)), "to include");
    }

    void includedFilesAreStoredForReplay()
    {
        const ScratchFolder folder;
        writeAll(folder, {{"in/design/a.yaml", "{{include_text('../arch.yaml')}}"},
                          {"in/arch.yaml", flatArch},
                          {"in/base.yaml", "{{include_text('more/shape.yaml')}}"},
                          {"in/more/shape.yaml", base},
                          {"in/net/l.yaml", includer}});
        const Arguments run{"run", "spatial", "arch=in/design", "workload=in/net/l.yaml"};
        VERIFY_CONTAINS(runMeasured(folder, run).errors, "1 computed");
        VERIFY_CONTAINS(runMeasured(folder, run).errors, "1 reused");
        folder.write("in/more/shape.yaml", replacedAll(base, "R: 3", "R: 5"));
        VERIFY_CONTAINS(runMeasured(folder, run).errors, "1 computed");

        std::filesystem::remove_all(folder.at("in"));
        QCOMPARE(runMeasured(folder, {"replay", "--all"}).status, 0);
        VERIFY_CONTAINS(runMeasured(folder, {"run", "--from", "1", "objective=energy"}).errors, "1 computed");
    }

    void includesPastTheLimitsAreRefusedUnderACap_data()
    {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("message");
        const auto include = [](const std::string& name) { return "{{include_text('" + name + ".yaml')}}\n"; };
        QTest::newRow("itself") << Files{{"0.yaml", include("0")}} << "loop: 0.yaml includes 0.yaml";
        QTest::newRow("a circle") << Files{{"0.yaml", include("a/1")}, {"a/1.yaml", include("../0")}}
                                  << "a/1.yaml includes 0.yaml";
        Files doubling{{"40.yaml", "# x\n"}};
        Files chain{{"100.yaml", flatArch}};
        for (int level = 0; level < 100; ++level) {
            const std::string next = include(std::to_string(level + 1));
            chain.emplace_back(fmt::format("{}.yaml", level), next);
            if (level < 40) {
                doubling.emplace_back(fmt::format("{}.yaml", level), next + next);
            }
        }
        QTest::newRow("doubling") << doubling << "limit of 1000 in all";
        QTest::newRow("a long chain") << chain << "64 deep";
        const std::string comment = "#" + std::string(9 << 20, 'x') + "\n";
        QTest::newRow("bytes") << Files{{"0.yaml", include("1") + include("1")}, {"1.yaml", comment}}
                               << "limit of 16 MiB";
        QTest::newRow("large files") << Files{{"0.yaml", include("1") + include("2")},
                                              {"1.yaml", comment},
                                              {"2.yaml", comment}}
                                     << "16 MiB";
        std::string merges = "a0_ignore: &a0 {x: [1]}\n";
        for (int level = 0; level < 60; ++level) {
            merges += fmt::format("a{0}_ignore: &a{0} {{<<<: [*a{1}, *a{1}]}}\n", level + 1, level);
        }
        QTest::newRow("merges") << Files{{"0.yaml", include("1")}, {"1.yaml", merges}} << "aliases expanded";
    }
    void includesPastTheLimitsAreRefusedUnderACap()
    {
        QFETCH(Files, files);
        QFETCH(QString, message);
        const ScratchFolder folder;
        writeAll(folder, files);
        const Measured ended = runMeasured(folder, {"run", "spatial", "arch=0.yaml"}, {.memoryMib = capMib});
        VERIFY_CONTAINS(ended.errors, message.toStdString());
        QCOMPARE(ended.status, 2);
    }

    void aFolderThatGrowsThroughItsIncludesIsRefused()
    {
        Files files{{"large.yaml", "#" + std::string(9 << 20, 'x')}};
        for (int layer = 0; layer < 100; ++layer) {
            files.emplace_back(fmt::format("net/{}.yaml", layer), "{{include_text('../large.yaml')}}\n" + convLayer);
        }
        VERIFY_REFUSED(runOnDisk(files, {"workload=@net"}), "limit of 64 MiB in all");
    }

    void fewerJobsAreAdvisedOnlyIfThereAreSeveral()
    {
        if (capMib == 0) {
            QSKIP("a sanitizer cannot run under a cap on address space");
        }
        const ScratchFolder folder;
        std::filesystem::resize_file(folder.write("large.onnx", ""), std::uint64_t{1500} << 20);
        for (const std::string jobs : {"1", "2"}) {
            const std::string errors =
                runMeasured(folder, {"run", "spatial", "workload=large.onnx", "--jobs", jobs}, {.memoryMib = capMib})
                    .errors;
            VERIFY_CONTAINS(errors, "out of memory");
            QCOMPARE(errors.find("--jobs") != std::string::npos, jobs == "2");
        }
    }

    void variablesAndArithmeticGiveTheSameDesign()
    {
        std::string text = replacedAll(nodes, "depth: 512, width: 8, datawidth: 8",
                                       "datawidth: BITS, width: datawidth, depth: DEPTH * 1024 // width");
        text = replacedAll(replacedAll(text, "meshX: 4", "meshX: 'Buffer.attributes[\"depth\"] / 2**7'"),
                           ", global_cycle_seconds: 5e-9", "");
        const std::string variables =
            "variables: {version: 0.4, BITS: 8, DEPTH: BITS / 2, global_cycle_seconds: 5e-9, unused: f(x)}\n";
        const Result plain = runPair(nodes, convLayer);
        const Result result = runPair(variables + text, convLayer);
        QCOMPARE(macsAndCycles(result), "4608 1152");
        QCOMPARE(exported(result), exported(plain)); // DEPTH did not become the depth of DRAM
        QVERIFY(result.metrics == plain.metrics && result.warnings == plain.warnings);
        VERIFY_REFUSED(runPair(text, convLayer), "'BITS' is not defined. Define it under 'variables'");
        VERIFY_REFUSED(runPair(replacedAll(nodes, "512", "512 / 3"), convLayer), "must be a whole number");
        QCOMPARE(
            macsAndCycles(runPair(flatArch, "variables: {SIDE: 4}\nproblem: {instance: {P: SIDE, Q: P + 1, K: 4}}")),
            "80 20");
    }

    void arithmeticIsPythons()
    {
        const auto valueOf = [](const std::string& text) {
            return spatial::evaluateArithmetic(
                text, [](const std::string& name) { return static_cast<double>(name.size()); });
        };
        const std::vector<std::pair<std::string, double>> cases{{"2 + 3 * 4 - 6 / 4", 12.5},
                                                                {"-7 // 2", -4},
                                                                {"-7 % 4", 1},
                                                                {"-2 ** 2", -4},
                                                                {"2 ** 3 ** 2", 512},
                                                                {"2 ** -1", 0.5},
                                                                {"1 << 2 + 1", 8},
                                                                {"ceil(log2(1024))", 10},
                                                                {"ceil(log(1025, 2))", 11},
                                                                {"max(1, abc, 2) * 1e-1", 3 * 0.1},
                                                                {"round(2.5)", 2},
                                                                {"3 > 2 > 1", 1},
                                                                {"8 if order > 5 or not True else 1_024", 1024},
                                                                {"4 if 1 else 1 / 0", 4}};
        for (const auto& [text, value] : cases) {
            QVERIFY2(valueOf(text) == value, text.c_str());
        }
        VERIFY_REFUSED(valueOf("1 / 0"), "not a finite number");
        VERIFY_REFUSED(valueOf("2 ^ 3"), "unexpected '^ 3'");
        VERIFY_REFUSED(valueOf("mine(1)"), "the function 'mine'");
        VERIFY_REFUSED(valueOf(std::string(100'000, '(')), "limit of 1000 characters");
    }

    void whatChangesNothingIsPassedOver()
    {
        const Result plain = runWhole(dumped);
        QCOMPARE(macsAndCycles(plain), "64 16");
        for (const std::string& text :
             {dumped + "mapspace: {version: '0.4', template: ruby}",
              dumped + "sparse_optimizations: {version: 0.4, targets: []}",
              replacedAll(dumped, "45nm", "45nm, SUM_BITS: 24, DEPTH: 1, BANDWIDTH: 0.01, mine: 2"),
              replacedAll(dumped, "depth: 128",
                          "depth: 128, metadata_storage_width: 16, tile_partition_supported: true"),
              replacedAll(dumped, "class: SRAM", "class: SRAM, area_share: 1, energy_scale: 1"),
              replacedAll(dumped, "C: 2", "C: 2, P: 8"),
              replacedAll(dumped, "K: 4}",
                          "K: 4, densities: {Inputs: {distribution: fixed_structured, density: 1}}}")}) {
            const Result result = runWhole(text);
            QVERIFY2(result.metrics == plain.metrics && result.warnings == plain.warnings, text.c_str());
        }
        VERIFY_REFUSED(runWhole(replacedAll(dumped, "C: 2", "C: 2, P: 9")), "'P' is given twice");
        QVERIFY(hasWarning(runPair(dumped + "mapspace: {template: ruby}", convLayer), "remainders"));
    }

    void whatTimeloopPassesOverGetsAWarning()
    {
        const std::string text =
            replacedAll(nodes, "    - !Container {name: PE",
                        "    - !Component {name: Decoder, class: bitwise}\n    - !Container {name: PE");
        const Result result = runPair(replacedAll(text, "depth: 512", "depth: 512, colour: red"), convLayer);
        QVERIFY(result.metrics == runPair(nodes, convLayer).metrics);
        QVERIFY(hasWarning(result, "'Decoder' (class 'bitwise')") && hasWarning(result, "'colour'"));
        VERIFY_REFUSED(runPair(replacedAll(nodes, "depth", "dept"), convLayer), "Did you mean 'depth'?");
    }

    void refusalsNeverAdviseRemovingWhatTheFileNeeds()
    {
        const std::vector<std::pair<std::string, std::string>> cases{
            {dumped + "ERT: {tables: [{name: top.DRAM, actions: []}]}", "Add it, with its 'energy'"},
            {replacedAll(dumped, "K: 4}", "K: 4, densities: {Inputs: {distribution: banded}}}"), "Modelled are"},
            {"arch:\n  nodes:\n    - !Memory {name: Main, size: inf}\n    - !Compute {name: MAC}",
             "AccelForge's form"}};
        for (const auto& [text, phrase] : cases) {
            const std::string message = inputErrorOf([&, file = text] { (void)runWhole(file); });
            VERIFY_CONTAINS(message, phrase);
            QVERIFY2(lowerCase(message).find("remove") == std::string::npos, message.c_str());
        }
        VERIFY_REFUSED(runPair(flatArch, "workload: {einsums: []}"), "AccelForge's form");
    }

    void poolingMovesNoWeights()
    {
        const Result result = runPair(flatArch, pooling, {"objective=energy"});
        QCOMPARE(macsAndCycles(runPair(flatArch, pooling)), "144 36");
        QCOMPARE(result.metrics["dram_words"].integer(), 4 * 6 * 6 + 4 * 3 * 3);
        QCOMPARE(countsOf(result, "DRAM", "Weights").c_str(), "bypassed");
        QCOMPARE(runPair(flatArch, pooling, {"batch=3"}).metrics["macs"].integer(), 3 * 144);
        const Result again = runPair(exported(result), exported(result), {"mapping=a.yaml", "links=false"});
        QCOMPARE(again.metrics["edp"], result.metrics["edp"]);
        QCOMPARE(runWhole(exported(result)).metrics["macs"].integer(), 144);
        QCOMPARE(runSpatial({"workload=w.yaml"}, {InputFile::fromBytes("w.yaml", pooling)})
                     .metrics["optimality_gap"]
                     .number(),
                 0.0);
    }

    void aThirdAxisIsUnrolledAsInAListOfLayers()
    {
        const Result result = runPair(flatArch, volume);
        QCOMPARE(macsAndCycles(result), "6912 1728");
        QVERIFY(hasWarning(result, "unrolled"));
        VERIFY_CONTAINS(exported(result), "R: 3, S: 3, P: 4, Q: 4, C: 6, K: 4, N: 2");
        QCOMPARE(runPair(flatArch, volume, {"batch=5"}).metrics["macs"].integer(), 5 * 6912);
        const std::string mapping =
            "mapping:\n- {target: Buffer, type: spatial, factors: K=4, permutation: CTK, split: 3}\n"
            "- {target: Buffer, type: temporal, factors: C=2 T=3}\n"
            "- {target: DRAM, type: temporal, factors: R=3 S=3 P=4 Q=4 F=2, permutation: TCRSPQF}";
        QCOMPARE(macsAndCycles(runPair(flatArch, volume + mapping, {"mapping=w.yaml"})), "6912 1728");
    }

    void aDotProductMayHaveAnOutputDimensionOfOne()
    {
        const std::string dot = "problem:\n  instance: {K: 16, M: 1}\n  shape: {dimensions: [K, M], data_spaces: "
                                "[{name: A, projection: [[[K]]]}, "
                                "{name: B, projection: [[[K]]]}, {name: Z, projection: [[[M]]], read_write: true}]}";
        QCOMPARE(macsAndCycles(runPair(flatArch, dot)), "16 4");
        VERIFY_REFUSED(runPair(flatArch, replacedAll(dot, "M: 1", "M: 2")), "Write the layer as");
    }

    void aDesignMayBeAFolderOrAListOfIncludes()
    {
        Files files{{"d/arch/chip.yaml", replacedAll(nodes, "meshX: 4", "meshX: LANES")},
                    {"d/arch/components/a.yaml", "compound_components: {classes: [{name: a}]}"},
                    {"d/arch/components/b.yaml", "compound_components: {classes: [{name: b}]}"},
                    {"d/variables.yaml", "variables: {LANES: 4}"},
                    {"d/constraints/c.yaml",
                     "constraints: {targets: [{target: PE, type: spatial, factors: K=2 C=1 P=1 Q=1 R=1 S=1}]}"},
                    {"d/prob/conv.yaml", convLayer},
                    {"d/mapper.yaml", "mapper: {timeout: 100}"},
                    {"d/out/parsed-processed-input.yaml", dumped},
                    {"d/README.md", "# {{ notes"}};
        std::string list;
        for (std::size_t index = 0; index < 7; ++index) {
            list += "{{include_text('" + files[index].first + "')}}\n";
        }
        files.emplace_back("all.yaml", list);
        QCOMPARE(macsAndCycles(runOnDisk(files, {"arch=@d", "workload=@d"})), "4608 2304");
        QCOMPARE(macsAndCycles(runOnDisk(files, {"arch=@all.yaml", "workload=@all.yaml"})), "4608 2304");
        QCOMPARE(macsAndCycles(runOnDisk(files, {"arch=@d/out", "workload=@d/out", "scheduler=given"})), "64 16");
        files.emplace_back("d/arch/other.yaml", flatArch);
        VERIFY_REFUSED(runOnDisk(files, {"arch=@d"}), "a different 'architecture' is given in arch/other.yaml:1 too");
    }

    void aFolderOfProblemsIsANetwork()
    {
        const Files files{{"base.yaml", base},
                          {"net/0.yaml", includer},
                          {"net/1.yaml", pooling},
                          {"net/2.yaml", replacedAll(convLayer, "N: 1", "N: 2")}};
        const Result result = runOnDisk(files, {"workload=@net", "batch=2"});
        QCOMPARE(result.metrics["macs"].integer(), 2 * (240 + 144 + 2 * 4608));
        QCOMPARE(result.findTable("layers")->at(1, "layer").text().c_str(), "1");
    }
};

QTEST_APPLESS_MAIN(SpatialProjectsTest)
#include "spatial_projects_test.moc"
