// ONNX nodes that stand for several layers: fused attention, loops and sequences. And the rarer recurrent ones.

#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_inputs.h"
#include "core/workload/import/workload_file.h"
#include "simulators/simulators.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace accelscope::testing::onnx_writer;

namespace {

const std::string fourHeads = domain("com.microsoft") + integer("num_heads", 4);

Workload imported(const std::string& graph)
{
    const InputFile file = model(graph);
    return importWorkload(file, {.batch = onnx_import::savedBatch(onnx_import::parseGraph(file))});
}

TensorShape shapeOf(const std::string& graph, const std::string& tensor)
{
    return imported(graph + node("Relu", {tensor}, {"probe"})).layers.back().output;
}

std::string warningsOf(const std::string& graph)
{
    return joined(imported(graph).warnings, "\n");
}

/// Of two samples with five queries in four heads.
std::int64_t attentionMacs(std::int64_t keys, std::int64_t keySize = 16, std::int64_t valueSize = 16)
{
    return keys * (keySize + valueSize) * 2 * 4 * 5;
}

/// A loop that multiplies `x` by `w` in each pass. `rest` has its other nodes, and makes `again` and `w` if need be.
std::string loopOver(const std::string& limit, const std::string& rest)
{
    const std::string body = input("i", {}) + input("go", {}) + input("h", {}) + rest +
                             node("MatMul", {"h", "w"}, {"next"}) + output("again") + output("next") + output("next");
    return input("x", {"1", "8"}) + scalar("yes", 1) + scalar("three", 3) +
           node("Loop", {limit, "yes", "x"}, {"last", "each"}, subgraph("body", body));
}

} // namespace

class WorkloadExpansionTest : public QObject {
    Q_OBJECT

private slots:
    void standardAttentionTakesHeadsOrWidths()
    {
        const std::string byHeads = input("q", {"2", "4", "5", "16"}) + input("k", {"2", "2", "9", "16"}) +
                                    input("v", {"2", "2", "9", "8"}) + node("Attention", {"q", "k", "v"}, {"y"});
        QCOMPARE(imported(byHeads).macs(), attentionMacs(9, 16, 8));
        QCOMPARE(shapeOf(byHeads, "y"), (TensorShape{2, 4, 5, 8}));
        QCOMPARE(warningsOf(byHeads), "");

        const std::string cached =
            input("q", {"2", "5", "64"}) + input("k", {"2", "5", "32"}) + input("past", {"2", "2", "7", "16"}) +
            node("Attention", {"q", "k", "k", "", "past", "past"}, {"y", "keys", "values", "scores"},
                 integer("q_num_heads", 4) + integer("kv_num_heads", 2));
        QCOMPARE(imported(cached).macs(), attentionMacs(12));
        QCOMPARE(shapeOf(cached, "y"), (TensorShape{2, 5, 64}));
        QCOMPARE(shapeOf(cached, "keys"), (TensorShape{2, 2, 12, 16}));
        QCOMPARE(shapeOf(cached, "scores"), (TensorShape{2, 4, 5, 12}));
    }

    void attentionThatProjectsHasWeights()
    {
        const std::string x = input("x", {"2", "5", "24"});
        const std::string uneven =
            x + weights("w", {24, 160}) + weights("b", {160}) +
            node("Attention", {"x", "w", "b"}, {"y"}, fourHeads + integers("qkv_hidden_sizes", {64, 64, 32}));
        QCOMPARE(imported(uneven).macs(), 38'400 + attentionMacs(5, 16, 8));
        QCOMPARE(imported(uneven).parameters(), 24 * 160 + 160);
        QCOMPARE(shapeOf(uneven, "y"), (TensorShape{2, 5, 32}));

        const std::string cached =
            x + weights("w", {24, 192}) + weights("b", {192}) + weights("scale", {1}) +
            input("past", {"2", "2", "4", "7", "16"}) +
            node("QAttention", {"x", "w", "b", "scale", "scale", "", "", "", "past"}, {"y", "present"}, fourHeads);
        QCOMPARE(imported(cached).macs(), 46'080 + attentionMacs(12));
        QCOMPARE(shapeOf(cached, "present"), (TensorShape{2, 2, 4, 12, 16}));
    }

    void multiHeadAttentionTakesEachPacking()
    {
        const std::string operands = input("q", {"2", "5", "64"}) + input("k", {"2", "9", "64"}) +
                                     input("heads", {"2", "4", "9", "16"}) + input("kv", {"2", "9", "4", "2", "16"}) +
                                     input("qkv", {"2", "5", "4", "3", "16"}) + weights("b", {192}) + scalar("used", 2);
        const auto with = [&](const Names& inputs) {
            return imported(operands + node("MultiHeadAttention", inputs, {"y"}, fourHeads));
        };
        QCOMPARE(with({"q", "k", "k", "b"}).macs(), attentionMacs(9));
        QCOMPARE(with({"q", "k", "k", "b"}).parameters(), 192);
        QCOMPARE(with({"q", "heads", "heads"}).macs(), attentionMacs(9));
        QCOMPARE(with({"q", "kv"}).macs(), attentionMacs(9));
        QCOMPARE(with({"qkv"}).macs(), attentionMacs(5));
        QCOMPARE(with({"q", "q", "q", "", "", "", "heads", "heads"}).macs(), attentionMacs(14));
        QCOMPARE(with({"q", "q", "q", "", "", "", "heads", "heads", "used"}).macs(), attentionMacs(7));
    }

    void groupQueryAttentionReadsOnlyTheUsedPartOfABuffer()
    {
        const std::string graph = input("qkv", {"2", "5", "128"}) + input("buffer", {"2", "2", "40", "16"}) +
                                  input("lengths", {"2"}) + scalar("total", 11) +
                                  node("GroupQueryAttention", {"qkv", "", "", "buffer", "buffer", "lengths", "total"},
                                       {"y", "keys", "values"}, fourHeads + integer("kv_num_heads", 2));
        QCOMPARE(imported(graph).macs(), attentionMacs(11));
        QCOMPARE(shapeOf(graph, "values"), (TensorShape{2, 2, 40, 16}));
    }

    void aFusedDecoderCostsWhatTheBuiltInOneDoes()
    {
        const auto dense = [](const std::string& name, const std::string& from, std::int64_t in, std::int64_t out) {
            return weights(name + ".w", {in, out}) + node("MatMul", {from, name + ".w"}, {name});
        };
        const InputFile file = model(
            input("x", {"batch", "sequence_length", "64"}) +
            input("past", {"batch", "2", "past_sequence_length", "16"}) + weights("g1", {64}) + weights("g2", {64}) +
            node("RMSNormalization", {"x", "g1"}, {"n"}) + dense("q", "n", 64, 64) + dense("k", "n", 64, 32) +
            dense("v", "n", 64, 32) +
            node("GroupQueryAttention", {"q", "k", "v", "past", "past"}, {"a", "keys", "values"},
                 fourHeads + integer("kv_num_heads", 2) + integer("do_rotary", 1)) +
            dense("o", "a", 64, 64) + node("Add", {"o", "x"}, {"s"}) + node("RMSNormalization", {"s", "g2"}, {"m"}) +
            dense("gate", "m", 64, 96) + node("Swish", {"gate"}, {"silu"}) + dense("up", "m", 64, 96) +
            node("Mul", {"silu", "up"}, {"f"}) + dense("down", "f", 96, 64) + node("Add", {"down", "s"}, {"y"}));
        for (const char* tokens : {"sequence_length=1", "sequence_length=30"}) {
            const Simulator& systolic = builtInCatalog().at("systolic");
            const Result fused =
                simulate(systolic, {"workload=model.onnx", "batch=3", tokens, "kv_length=500"}, {file});
            const Result builtIn =
                simulate(systolic, {"workload=transformer", "block_style=llama", "depth=1", "width=64", "heads=4",
                                    "kv_heads=2", "ffn_width=96", "batch=3", tokens, "kv_length=500"});
            for (const char* metric : {"macs", "total_cycles", "dram_bytes"}) {
                QVERIFY2(fused.metrics[metric].isNumber(), metric);
                QCOMPARE(fused.metrics[metric].number(), builtIn.metrics[metric].number());
            }
        }
    }

    void attentionThatDoesNotAgreeIsNamedAndAStrangersIsNotGuessed()
    {
        const std::string operands = input("q", {"1", "4", "5", "16"}) + input("k", {"1", "3", "5", "16"});
        VERIFY_REFUSED(imported(operands + node("Attention", {"q", "k", "k"}, {"y"})),
                       "node 'y' (Attention) cannot be resolved: its 3 heads of keys do not divide its 4");
        VERIFY_CONTAINS(warningsOf(operands + node("Attention", {"q", "k", "k"}, {"y"}, domain("org.example")) +
                                   storedShape("y", {"1", "4", "5", "16"})),
                        "'Attention' is not costed");
    }

    void fusedEmbeddingsCountTheirTables()
    {
        const std::string ids = input("ids", {"2", "5"});
        const std::string bert = ids + weights("words", {30, 8}) + weights("places", {10, 8}) +
                                 weights("parts", {2, 8}) + weights("g", {8}) + weights("b", {8}) +
                                 node("EmbedLayerNormalization", {"ids", "ids", "words", "places", "parts", "g", "b"},
                                      {"y", "lengths"}, domain("com.microsoft"));
        QCOMPARE(shapeOf(bert, "y"), (TensorShape{2, 5, 8}));
        QCOMPARE(shapeOf(bert, "lengths"), TensorShape{2});
        QCOMPARE(imported(bert).parameters(), 44 * 8);

        for (const std::int64_t storedWidth : {32, 64}) { // packed into bytes, and not
            QCOMPARE(
                shapeOf(ids + weights("table", {30, storedWidth}) + weights("scales", {30, 2}) +
                            node("GatherBlockQuantized", {"table", "ids", "scales"}, {"y"}, integer("block_size", 32)),
                        "y"),
                (TensorShape{2, 5, 64}));
        }
    }

    void aLoopIsWrittenOutAndSharesItsWeights()
    {
        const std::string graph = loopOver("three", weights("w", {8, 8}) + node("Identity", {"go"}, {"again"}));
        QCOMPARE(imported(graph).macs(), 3 * 64);
        QCOMPARE(imported(graph).weights(), 64);
        QCOMPARE(shapeOf(graph, "each"), (TensorShape{3, 1, 8}));
        QCOMPARE(warningsOf(graph), "");
    }

    void aLoopEndsByAConditionThatFolds()
    {
        const std::string graph = loopOver("", weights("w", {8, 8}) + node("Less", {"i", "three"}, {"again"}));
        QCOMPARE(imported(graph).macs(), 4 * 64);
        QCOMPARE(warningsOf(graph), "");
    }

    void aLoopThatTheDataEndSaysWhatWasCosted()
    {
        const std::string rest = weights("w", {8, 8}) + node("ReduceMax", {"h"}, {"again"});
        QCOMPARE(imported(loopOver("three", rest)).macs(), 3 * 64);
        VERIFY_CONTAINS(warningsOf(loopOver("three", rest)), "costed for its limit of 3 passes");
        QCOMPARE(imported(loopOver("", rest)).macs(), 64);
        VERIFY_CONTAINS(warningsOf(loopOver("", rest)), "costed 1 time(s)");
    }

    void passesThatPickOtherWeightsDoNotShareThem()
    {
        const std::string stack = weights("stack", {3, 8, 8});
        QCOMPARE(imported(stack + loopOver("three",
                                           node("Gather", {"stack", "i"}, {"w"}) + node("Identity", {"go"}, {"again"})))
                     .weights(),
                 3 * 64);

        const std::string body =
            input("h", {}) + input("w", {}) + node("MatMul", {"h", "w"}, {"next"}) + output("next") + output("next");
        const std::string scan =
            input("x", {"1", "8"}) + stack +
            node("Scan", {"x", "stack"}, {"last", "each"},
                 subgraph("body", body) + integer("num_scan_inputs", 1) + integers("scan_output_axes", {2}));
        QCOMPARE(imported(scan).macs(), 3 * 64);
        QCOMPARE(imported(scan).weights(), 3 * 64);
        QCOMPARE(shapeOf(scan, "each"), (TensorShape{1, 8, 3}));
    }

    void aLoopThatCannotBeFollowedIsListedOrNamed()
    {
        const std::string x = input("x", {"1", "8"}) + weights("w", {8, 8}) + node("MatMul", {"x", "w"}, {"p"});
        VERIFY_CONTAINS(warningsOf(x + node("Loop", {"", "", "p"}, {"y"})), "'Loop' is not costed");

        const std::string body =
            input("i", {}) + input("go", {}) + node("NonZero", {"p"}, {"found"}) + output("go") + output("found");
        const std::string vague = x + scalar("two", 2) + node("Loop", {"two", ""}, {"y"}, subgraph("body", body)) +
                                  node("MatMul", {"y", "w"}, {"z"});
        VERIFY_REFUSED(imported(vague), "node 'found' (NonZero) cannot be resolved");
        QCOMPARE(imported(vague + storedShape("y", {"2", "8"})).macs(), 3 * 64);
    }

    void sequencesKeepShapesValuesAndProducers()
    {
        const std::string start = input("x", {"2", "5", "8"}) + scalar("one", 1) + scalar("two", 2) + scalar("end", -1);
        const auto piece = [&](const Names& inputs, const std::string& attributes = "") {
            return shapeOf(start + indices("sizes", {1, 4}) +
                               node("SplitToSequence", inputs, {"list"}, integer("axis", 1) + attributes) +
                               node("Identity", {"list"}, {"same"}) + node("SequenceAt", {"same", "end"}, {"y"}),
                           "y");
        };
        QCOMPARE(piece({"x"}), (TensorShape{2, 1, 8}));
        QCOMPARE(piece({"x", "one"}, integer("keepdims", 0)), (TensorShape{2, 8}));
        QCOMPARE(piece({"x", "two"}, integer("keepdims", 0)), (TensorShape{2, 1, 8}));
        QCOMPARE(piece({"x", "sizes"}), (TensorShape{2, 4, 8}));

        // As PyTorch builds the target of a reshape: 3, then 3 and 2, then 1, 3 and 2, and at last without the 3.
        QCOMPARE(shapeOf(input("x", {"2"}) + scalar("zero", 0) + scalar("one", 1) + scalar("two", 2) +
                             scalar("three", 3) + node("SequenceConstruct", {"three"}, {"a"}) +
                             node("SequenceInsert", {"a", "two"}, {"b"}) +
                             node("SequenceInsert", {"b", "one", "zero"}, {"c"}) +
                             node("SequenceErase", {"c", "one"}, {"d"}) +
                             node("ConcatFromSequence", {"d"}, {"target"}, integer("new_axis", 1)) +
                             node("Reshape", {"x", "target"}, {"y"}),
                         "y"),
                 (TensorShape{1, 2}));

        const Workload passed = imported(start + node("Relu", {"x"}, {"r"}) + node("Tanh", {"x"}, {"t"}) +
                                         node("SequenceConstruct", {"t", "r"}, {"list"}) +
                                         node("SequenceAt", {"list", "one"}, {"y"}) + node("Exp", {"y"}, {"e"}));
        QCOMPARE(passed.layers.back().inputs.front().producer, 0);
    }

    void plainAndQuantisedRecurrentLayersAreCosted()
    {
        const std::string x = input("x", {"5", "batch", "3"});
        const InputFile plain =
            model(x + weights("w", {2, 6, 3}) + weights("r", {2, 6, 6}) + node("RNN", {"x", "w", "r"}, {"y"}));
        QCOMPARE(importWorkload(plain, {.batch = 2}).macs(), 2 * 5 * 2 * 6 * 9);
        QCOMPARE(
            importWorkload(InputFile::fromBytes("a.yaml", "input: [5, 3]\nlayers: [{type: rnn, hidden: 6}]")).macs(),
            5 * 6 * 9);
        QCOMPARE(simulate(builtInCatalog().at("batching"), {"network=model.onnx", "requests=50"}, {plain}).status,
                 Status::Ok);

        const Workload quantised = imported(x + weights("w", {1, 3, 24}) + weights("r", {1, 6, 24}) +
                                            node("DynamicQuantizeLSTM", {"x", "w", "r"}, {"y"}));
        QCOMPARE(quantised.macs(), 5 * 24 * 9);
        QCOMPARE(quantised.weights(), 24 * 9);
    }

    void aGraphLaidOutForOneProcessorIsRefusedWithAdvice()
    {
        VERIFY_REFUSED(imported(input("x", {"1", "3", "8", "8"}) +
                                node("ReorderInput", {"x"}, {"y"}, domain("com.microsoft.nchwc"))),
                       "ORT_ENABLE_EXTENDED");
    }
};

QTEST_APPLESS_MAIN(WorkloadExpansionTest)
#include "workload_expansion_test.moc"
