#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/workload/import/workload_file.h"
#include "core/workload/workload_report.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace accelscope::testing::onnx_writer;

namespace {

Result report(const Arguments& arguments)
{
    return simulate(*makeWorkloadReport(), arguments);
}

Result report(const InputFile& file, Arguments arguments = {})
{
    arguments.push_back("workload=" + file.name);
    return simulate(*makeWorkloadReport(), arguments, {file});
}

std::int64_t macsOf(const InputFile& file, const Arguments& arguments = {})
{
    return report(file, arguments).metrics["macs"].integer();
}

QString errorOf(const InputFile& file, const Arguments& arguments = {})
{
    return QString::fromStdString(inputErrorOf([&] { report(file, arguments); }));
}

QString warningsOf(const Result& result)
{
    return QString::fromStdString(joined(result.warnings, "\n"));
}

InputFile referenceFile(const std::string& path)
{
    return InputFile::fromBytes(path.substr(path.rfind('/') + 1), readFile(referencePath(path)));
}

std::string cell(const TextTable& table, std::size_t row, std::string_view column)
{
    return std::string(table.cell(row, table.column(column)));
}

/// Sorted, since a twin may order parallel branches differently.
std::vector<std::string> layerSummaries(const Result& result)
{
    const Table& layers = *result.findTable("layers");
    std::vector<std::string> summaries;
    for (std::size_t row = 0; row < layers.rowCount(); ++row) {
        summaries.push_back(layers.at(row, "output_shape").text() + " " + layers.at(row, "macs").toString());
    }
    std::ranges::sort(summaries);
    return summaries;
}

InputFile csv(const std::string& text)
{
    return InputFile::fromBytes("net.csv", text);
}

InputFile yaml(const std::string& text)
{
    return InputFile::fromBytes("net.yaml", text);
}

const std::string convHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,";

#define VERIFY_HAS(text, part) QVERIFY2((text).contains(part), qPrintable(text))

} // namespace

class WorkloadImportTest : public QObject {
    Q_OBJECT

private slots:
    void publicGraphsGiveTheExpectedLayers()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable graphs = referenceTable("onnx/expected.csv");
        const TextTable expected = referenceTable("onnx/layers.csv");
        QCOMPARE(graphs.rowCount(), 13U);
        std::size_t next = 0;
        for (std::size_t graph = 0; graph < graphs.rowCount(); ++graph) {
            Arguments arguments;
            for (const std::string_view binding : split(graphs.cell(graph, graphs.column("bind")), ' ')) {
                arguments.insert(arguments.end(), binding.empty() ? 0 : 1, "bind." + std::string(binding));
            }
            const Result result = report(referenceFile("onnx/" + cell(graphs, graph, "file")), arguments);
            QCOMPARE(warningsOf(result), "");
            for (const char* metric : {"compute_layers", "macs", "weight_params"}) {
                QCOMPARE(result.metrics[metric].integer(), graphs.integer(graph, graphs.column(metric)));
            }
            const Table& layers = *result.findTable("layers");
            for (std::size_t row = 0; row < layers.rowCount(); ++row, ++next) {
                QCOMPARE(layers.at(row, "op").text(), cell(expected, next, "op"));
                QCOMPARE(layers.at(row, "output_shape").text(), cell(expected, next, "out_shape"));
                QCOMPARE(layers.at(row, "macs").toString(), cell(expected, next, "macs"));
            }
        }
        QCOMPARE(next, expected.rowCount());
    }

    void hybridTransformersGiveTheExpectedLayers()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string name :
             {"EMO_1M", "LeViT_128S", "SwiftFormer_XS", "edgenext_xx_small", "efficientformerv2_s0",
              "mobilenetv3_large_100", "mobilevit_xx_small", "mobilevitv2_050", "resnet50"}) {
            const Result result = report(referenceFile("etbench/graphs/" + name + ".onnx"));
            const TextTable table = referenceTable("etbench/layers/" + name + ".csv");
            std::vector<std::string> expected;
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                if (cell(table, row, "macs") != "0") {
                    expected.push_back(cell(table, row, "out_shapes") + " " + cell(table, row, "macs"));
                }
            }
            std::ranges::sort(expected);
            QCOMPARE(warningsOf(result), "");
            QVERIFY2(layerSummaries(result) == expected, name.c_str());
        }
    }

    void builtInNetworksAgreeWithTheirTwinsLayerByLayer()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string file : {"alexnet_int8", "squeezenet_int8", "resnet18", "resnet50", "mobilenetv2"}) {
            const Result builtIn = report(Arguments{"workload=" + file.substr(0, file.find('_')), "batch=3"});
            const Result twin = report(referenceFile("onnx/" + file + ".onnx"), {"batch=3"});
            QVERIFY2(layerSummaries(builtIn) == layerSummaries(twin), file.c_str());
            QCOMPARE(builtIn.metrics["weight_params"].integer(), twin.metrics["weight_params"].integer());
        }
    }

    void aDamagedGraphIsReadOrRefusedButNeverCrashes()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string intact = reduceWorkloadFile(referenceFile("onnx/silero_vad_lstm.onnx"));
        int refused = 0;
        for (std::size_t at = 0; at < intact.size(); at += 61) {
            std::string bytes = intact;
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << (at % 7)));
            refused +=
                inputErrorOf([&] { static_cast<void>(importWorkload({"a.onnx", bytes})); }) != "no error" ? 1 : 0;
        }
        QVERIFY(refused > 0);
        VERIFY_HAS(errorOf(InputFile::fromBytes("cut.onnx", intact.substr(0, 999))), "cut short");
    }

    void weightsAreStrippedAndChangeNothing()
    {
        const InputFile full =
            model(input("x", {"1", "300"}) + weights("w", {300, 200}) + node("MatMul", {"x", "w"}, {"y"}));
        const InputFile bare = InputFile::fromBytes("model.onnx", reduceWorkloadFile(full));
        QVERIFY(full.content.size() > 240'000 && bare.content.size() < 200);
        QCOMPARE(reduceWorkloadFile(bare), bare.content);
        QCOMPARE(importWorkload(bare).macs(), 60'000);
    }

    void symbolicSizesComeFromTheSharedParametersOrFromBindings()
    {
        const InputFile file =
            model(input("x", {"N", "seq_len", "width"}) + node("Transpose", {"x"}, {"t"}, integers("perm", {0, 2, 1})) +
                  node("MatMul", {"x", "t"}, {"y"}));
        QCOMPARE(macsOf(file, {"batch=2", "sequence_length=5", "bind.width=7"}), 2 * 5 * 5 * 7);
        QCOMPARE(macsOf(file, {"bind.N=3", "bind.seq_len=2", "bind.width=7"}), 3 * 2 * 2 * 7);
        VERIFY_HAS(errorOf(file), "bind.seq_len=N bind.width=N");
        VERIFY_HAS(errorOf(file, {"bind.widht=7"}), "Did you mean 'width'");
        VERIFY_HAS(errorOf(file, {"batch=2", "bind.N=3"}), "contradicts batch=2");
    }

    void aSavedBatchIsTheDefaultAndCanBeChanged()
    {
        const InputFile file =
            model(input("x", {"4", "10"}) + weights("w", {10, 10}) + node("MatMul", {"x", "w"}, {"y"}));
        QCOMPARE(macsOf(file), 400);
        QCOMPARE(macsOf(file, {"batch=8"}), 800);
        QCOMPARE(macsOf(file, {"batch=1"}), 100);
    }

    void anUnknownOperatorIsListedOrNamed()
    {
        const std::string start = input("x", {"1", "10"}) + weights("w", {10, 10}) + node("Mystery", {"x"}, {"m"});
        const std::string product = node("MatMul", {"m", "w"}, {"y"});
        const Result hinted = report(model(start + product + storedShape("m", {"1", "10"})));
        QCOMPARE(hinted.metrics["macs"].integer(), 100);
        QCOMPARE(hinted.metrics["uncosted_layers"].integer(), 1);
        VERIFY_HAS(warningsOf(hinted), "'Mystery' is not costed");
        VERIFY_HAS(errorOf(model(start + product)), "node 'm' (Mystery) cannot be resolved");
        VERIFY_HAS(warningsOf(report(model(start + node("MatMul", {"x", "w"}, {"y"})))), "node 'm' (Mystery)");
    }

    void operandsThatDoNotAgreeNameTheNode()
    {
        const QString error = errorOf(
            model(input("x", {"1", "3", "8", "8"}) + weights("w", {4, 2, 3, 3}) + node("Conv", {"x", "w"}, {"y"})));
        VERIFY_HAS(error, "node 'y' (Conv)");
        VERIFY_HAS(error, "4x3x3x3");
    }

    void dequantisedAndSharedWeightsCountOnce()
    {
        const Result result =
            report(model(input("x", {"1", "10"}) + weights("w", {10, 10}) + weights("scale", {}) +
                         node("DequantizeLinear", {"w", "scale"}, {"d"}) + node("MatMul", {"x", "d"}, {"y"}) +
                         node("Transpose", {"d"}, {"t"}) + node("MatMul", {"y", "t"}, {"z"})));
        QCOMPARE(result.metrics["macs"].integer(), 200);
        QCOMPARE(result.metrics["weight_params"].integer(), 100);
    }

    void einsumBranchesAndFunctionsAreCosted()
    {
        const std::string operands = input("q", {"1", "2", "5", "8"}) + input("k", {"1", "2", "7", "8"});
        QCOMPARE(macsOf(model(operands + node("Einsum", {"q", "k"}, {"s"}, text("equation", "...id,...jd->...ij")))),
                 560);

        const std::string start = input("x", {"1", "10"}) + weights("a", {10, 2}) + weights("b", {10, 3});
        const std::string branches = subgraph("then_branch", node("MatMul", {"x", "a"}, {"p"}) + output("p")) +
                                     subgraph("else_branch", node("MatMul", {"x", "b"}, {"q"}) + output("q"));
        QCOMPARE(macsOf(model(start + indices("c", {0}) + node("If", {"c"}, {"y"}, branches))), 30);
        QCOMPARE(macsOf(model(start + node("Linear", {"x", "a"}, {"y"}), function("Linear", {"in", "w"}, "MatMul"))),
                 20);
    }

    void aResizeCanKeepItsAspectRatio()
    {
        const auto resized = [](const std::string& policy) {
            const std::string attributes = integers("axes", {2, 3}) + text("keep_aspect_ratio_policy", policy);
            return importWorkload(model(input("x", {"1", "1", "2", "4"}) + indices("sizes", {6, 6}) +
                                        node("Resize", {"x", "", "", "sizes"}, {"y"}, attributes)))
                .layers[0]
                .output;
        };
        QCOMPARE(resized("stretch"), (TensorShape{1, 1, 6, 6}));
        QCOMPARE(resized("not_larger"), (TensorShape{1, 1, 3, 6}));
        QCOMPARE(resized("not_smaller"), (TensorShape{1, 1, 6, 12}));
    }

    void rarerOperatorsHaveTheirShapes()
    {
        const std::string image = input("x", {"1", "4", "6", "6"});
        const auto layerOf = [](const std::string& graph) { return importWorkload(model(graph)).layers.back(); };
        QCOMPARE(layerOf(input("c", {"1", "45", "36"}) + indices("image", {8, 8}) + indices("block", {3, 3}) +
                         node("Col2Im", {"c", "image", "block"}, {"y"}))
                     .output,
                 (TensorShape{1, 5, 8, 8}));
        QCOMPARE(layerOf(image + node("MaxUnpool", {"x", "x"}, {"y"},
                                      integers("kernel_shape", {3, 3}) + integers("strides", {2, 2})))
                     .output,
                 (TensorShape{1, 4, 13, 13}));
        QCOMPARE(layerOf(image + input("offsets", {"1", "18", "4", "4"}) + weights("w", {5, 4, 3, 3}) +
                         node("DeformConv", {"x", "w", "offsets"}, {"y"}))
                     .macs(),
                 16 * 5 * 4 * 9);
        const Layer spectrogram = layerOf(input("s", {"1", "800", "1"}) + scalar("hop", 16) + weights("window", {64}) +
                                          node("STFT", {"s", "hop", "window"}, {"y"}));
        QCOMPARE(spectrogram.output, (TensorShape{1, 47, 33, 2}));
        QCOMPARE(spectrogram.kind, LayerKind::Unknown);
    }

    void publicTopologiesBehaveAsExpected()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable table = referenceTable("scalesim/public/expected.csv");
        QCOMPARE(table.rowCount(), 15U);
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            const InputFile file = referenceFile("scalesim/public/" + cell(table, row, "file"));
            const std::string badLines = replacedAll(cell(table, row, "bad_lines"), " ", ", ");
            if (!badLines.empty()) {
                VERIFY_HAS(errorOf(file), QString::fromStdString(" " + badLines + "."));
            }
            if (cell(table, row, "layers") == "0") {
                VERIFY_HAS(errorOf(file, {"skip_bad_rows=true"}), "No row is a layer");
                continue;
            }
            const Result result = report(file, {badLines.empty() ? "skip_bad_rows=false" : "skip_bad_rows=true"});
            QCOMPARE(result.metrics["compute_layers"].toString(), cell(table, row, "layers"));
            QCOMPARE(result.metrics["macs"].toString(), cell(table, row, "macs_floor"));
            const bool isSparse = file.name == "sparse_gemm.csv";
            QCOMPARE(result.warnings.size(), isSparse || !badLines.empty() ? 1U : 0U);
            VERIFY_HAS(warningsOf(result), isSparse ? "costed as dense" : badLines.c_str());
        }
    }

    void aTopologyNeedsNoHeader()
    {
        QCOMPARE(macsOf(csv("a,8,8,3,3,2,4,1,\nb,8,8,1,1,2,4,2,\n")), 36 * 18 * 4 + 16 * 2 * 4);
        QCOMPARE(macsOf(csv("a,2,3,4\n")), 24);
    }

    void namedColumnsMayComeInAnyOrder()
    {
        const Result result = report(csv("K,name,N,M\n4,a,3,2\n"));
        QCOMPARE(result.findTable("layers")->at(0, "output_shape").text(), "2x3");
        QCOMPARE(result.findTable("layers")->at(0, "name").text(), "a");
    }

    void aTitleInAnyColumnIsNotALayer()
    {
        QCOMPARE(macsOf(csv("M,N,K,name\n,,,Block 1\n2,3,4,a\n")), 24);
        QCOMPARE(macsOf(csv("name,M,N,K\nBlock 1 of 12 in 2 parts\na,2,3,4\n")), 24);
    }

    void dpInANameMakesALayerDepthwise()
    {
        QCOMPARE(macsOf(csv(convHeader + "\nConv_DP,10,10,3,3,4,1,1,\n")), 2304);
        QCOMPARE(macsOf(csv(convHeader + "\nConv_DP,10,10,3,3,4,4,1,\n")), 9216);
    }

    void aFurtherColumnCountsByItsName()
    {
        const std::string row = "\na,9,9,1,1,1,1,1,2,\n";
        QCOMPARE(macsOf(csv(convHeader + "Batch Size" + row)), 162);
        QCOMPARE(macsOf(csv(convHeader + "Batch Size" + row), {"batch=3"}), 243);
        QCOMPARE(macsOf(csv(convHeader + "Stride Width" + row)), 45);
        QCOMPARE(macsOf(csv(convHeader + "Padding" + row)), 169);
        VERIFY_HAS(warningsOf(report(csv(convHeader + row))), "(line 2) is ignored");
    }

    void rowsMayNameTheirOwnForm()
    {
        const std::string conv = "conv, 12, 12, 3, 3, 2, 4, 1\n";
        const Result mixed = report(csv(conv + "gemm, 6, 7, 8\ngemm, 2, 3, 4\n"));
        QCOMPARE(mixed.metrics["macs"].integer(), 7200 + 336 + 24);
        QCOMPARE(warningsOf(mixed), "");
        QCOMPARE(macsOf(csv("GEMM, 6, 7, 8\n" + conv + "activation, relu\n" + conv)), 336 + 2 * 7200);
        QCOMPARE(macsOf(csv("conv, 12, 12, 3, 3, 2, 4, 1, 3\n")), 10 * 4 * 9 * 2 * 4);
        QCOMPARE(macsOf(csv("conv, 6, 7, 8\n")), 336);
        VERIFY_HAS(errorOf(csv(conv + "activation, swish\n")), "must be relu, tanh, batch_norm or softmax");
        VERIFY_HAS(warningsOf(report(csv("stem, 12, 12, 3, 3, 2, 4, 1\na, 6, 7, 8\nb, 2, 3, 4\n"))),
                   "(line 1) are read as M, N and K");
    }

    void anOverlongNameIsRefusedWithItsFileAndLine()
    {
        const std::string name(1001, 'n');
        VERIFY_HAS(errorOf(csv("Layer,M,N,K\n" + name + ",1,2,3\n")), "net.csv:2");
        VERIFY_HAS(errorOf(yaml("layers:\n  - {name: " + name + ", type: gemm, m: 1, n: 2, k: 3}")), "net.yaml:2");
    }

    void aBadRowNamesItsLine()
    {
        const std::string good = convHeader + "\na,8,8,3,3,2,4,1,\n";
        for (const char* bad : {"b,8,8,3,3,0,4,1,", "b,8,8,9,9,2,4,1,", "b,8,8,3,3,2,4", "b,8.5,8,3,3,2,4,1,",
                                "b 8 8 3 3 2 4 1", "b,4000000000,4000000000,1,1,4000000000,1,1,"}) {
            VERIFY_HAS(errorOf(csv(good + bad)), "net.csv:3:");
            VERIFY_HAS(warningsOf(report(csv(good + bad), {"skip_bad_rows=true"})), "line 3 was skipped");
        }
    }

    void aLayerListDescribesAGraph()
    {
        const InputFile file =
            yaml("input: [3, side, side]\n"
                 "layers:\n"
                 "  - {name: stem, type: conv, filters: 8, kernel: 3, padding: same, activation: relu}\n"
                 "  - {name: body, type: depthwise, kernel: 3, padding: 1, repeat: 2, weight_bits: 4}\n"
                 "  - {type: add, from: [stem, body]}\n"
                 "  - {type: max_pool, kernel: 2}\n"
                 "  - {type: reshape, shape: [8, -1]}\n"
                 "  - {type: lstm, hidden: 5}\n"
                 "  - {type: flatten}\n"
                 "  - {type: dense, outputs: 10}\n");
        const Result result = report(file, {"bind.side=4", "batch=2"});
        QCOMPARE(result.metrics["macs"].integer(), 2 * (16 * 8 * 27 + 2 * 16 * 8 * 9 + 8 * 4 * 5 * (4 + 5) + 400));
        QCOMPARE(result.metrics["weight_bytes"].integer(), 216 + 72 + 180 + 400);
        VERIFY_HAS(errorOf(file), "net.yaml:1:");
    }

    void aListedTransformerEqualsTheBuiltInOne()
    {
        const InputFile file = yaml("input: [sequence_length, 64]\n"
                                    "layers: [{type: transformer, heads: 4, kv_heads: 2, style: llama, repeat: 3}]");
        const Result builtIn = report({"workload=transformer", "sequence_length=9", "width=64", "heads=4", "kv_heads=2",
                                       "depth=3", "block_style=llama"});
        QCOMPARE(layerSummaries(report(file, {"sequence_length=9"})), layerSummaries(builtIn));
    }

    void slipsInALayerListGetTheirLineAndASuggestion()
    {
        const std::string start = "input: [3, 8, 8]\nlayers:\n  - ";
        VERIFY_HAS(errorOf(yaml(start + "{type: cnov}")), "Did you mean 'conv'");
        VERIFY_HAS(errorOf(yaml(start + "{type: conv, filters: 4, kernal: 3}")), "Did you mean 'kernel'");
        VERIFY_HAS(errorOf(yaml(start + "{type: add, from: [input, later]}")), "net.yaml:3:");
        VERIFY_HAS(errorOf(yaml(start + "{type: conv, filters: 4, kernel: 3, groups: 2}")), "net.yaml:3:");
        VERIFY_HAS(errorOf(yaml(start + "{type: softmax, repeat: 1000000000}")), "at most 200000 layers");
    }
};

QTEST_APPLESS_MAIN(WorkloadImportTest)
#include "workload_import_test.moc"
