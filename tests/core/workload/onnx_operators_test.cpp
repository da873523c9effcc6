// Do single ONNX operators, and their attributes, give the shapes and MACs that the specification defines?

#include "core/base/text.h"
#include "core/workload/import/workload_file.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace accelscope::testing::onnx_writer;

namespace {

/// The model is read as an experiment stores it.
Workload stored(const std::string& graph, const std::string& functions = "", const ImportOptions& options = {})
{
    const InputFile file = model(graph, functions);
    return importWorkload(InputFile::fromBytes(file.name, reduceWorkloadFile(file)), options);
}

/// The shape of the tensor `y`.
std::string resultOf(const std::string& graph)
{
    return shapeText(stored(graph + node("Relu", {"y"}, {"probe"})).layers.back().output);
}

/// The values of the list `sizes`, seen as the shape that they expand an input to.
std::string valuesOf(const std::string& graph)
{
    return resultOf(graph + input("one", {"1"}) + node("Expand", {"one", "sizes"}, {"y"}));
}

std::string einsum(const std::string& equation, const Names& a, const Names& b = {})
{
    return input("a", a) + (b.empty() ? "" : input("b", b)) +
           node("Einsum", b.empty() ? Names{"a"} : Names{"a", "b"}, {"y"}, text("equation", equation));
}

const std::string image = input("x", {"1", "3", "32", "32"});
const std::string channelsLast = domain("com.microsoft") + integer("channels_last", 1);

} // namespace

class OnnxOperatorsTest : public QObject {
    Q_OBJECT

private slots:
    void aFusedProductMovesItsBatchAxes()
    {
        const std::string graph = input("q", {"128", "12", "64"}) + input("k", {"128", "12", "64"}) +
                                  node("FusedMatMul", {"q", "k"}, {"y"},
                                       integer("transBatchA", 1) + integer("transBatchB", 1) + integer("transB", 1));
        QCOMPARE(stored(graph, "", {.batch = 128}).macs(), 12'582'912);
        QCOMPARE(stored(graph, "", {.batch = 128}).layers.back().output, (TensorShape{12, 128, 128}));
    }

    void aCallTakesItsFunctionsDefaultsAndOverload()
    {
        const std::string functions = stridedFunction("Down", "s2", 2) + stridedFunction("Down", "s1", 1);
        const auto call = [](const std::string& attributes) {
            return image + weights("w", {8, 3, 1, 1}) + node("Down", {"x", "w"}, {"y"}, attributes);
        };
        QCOMPARE(stored(call(overload("s2")), functions).macs(), 6144);
        QCOMPARE(stored(call(overload("s1")), functions).macs(), 24'576);
        QCOMPARE(stored(call(overload("s2") + integers("st", {4, 4})), functions).macs(), 1536);

        const std::string once = reduceWorkloadFile(model(call(overload("s2")), functions));
        QCOMPARE(reduceWorkloadFile(InputFile::fromBytes("model.onnx", once)), once);
    }

    void aGuessAtTheEncodersLengthIsReported()
    {
        const std::string graph = input("q", {"batch_size", "6", "decoder_sequence_length", "64"}) +
                                  input("k", {"batch_size", "6", "64", "encoder_sequence_length_out"}) +
                                  node("MatMul", {"q", "k"}, {"y"});
        VERIFY_CONTAINS(joined(stored(graph, "", {.sequenceLength = 1}).warnings, ""),
                        "bind.encoder_sequence_length_out=N");
        const Workload bound =
            stored(graph, "", {.sequenceLength = 1, .bindings = {{"encoder_sequence_length_out", 1500}}});
        QCOMPARE(bound.macs(), 576'000);
        QVERIFY(bound.warnings.empty());
    }

    void channelsMayComeLast()
    {
        const auto conv = [](const std::string& from, const std::string& filters, const std::string& to) {
            return node("QLinearConv", {from, "s", "s", filters, "s", "s", "s", "s"}, {to},
                        channelsLast + integers("pads", {1, 1, 1, 1}));
        };
        const std::string graph =
            input("x", {"1", "32", "32", "3"}) + scalar("s", 1) + weights("w1", {16, 3, 3, 3}) +
            weights("w2", {32, 16, 3, 3}) + conv("x", "w1", "a") +
            node("NhwcMaxPool", {"a"}, {"b"}, integers("kernel_shape", {2, 2}) + integers("strides", {2, 2})) +
            conv("b", "w2", "y");
        QCOMPARE(stored(graph).macs(), 1'622'016);
        QCOMPARE(resultOf(graph), "1x16x16x32");
        QCOMPARE(
            resultOf(input("x", {"1", "7", "7", "64"}) + node("QLinearGlobalAveragePool", {"x"}, {"y"}, channelsLast)),
            "1x1x1x64");
    }

    void einsumTakesImplicitResultsAndSums()
    {
        QCOMPARE(stored(einsum("ij,jk", {"4", "8"}, {"8", "16"})).macs(), 512);
        QCOMPARE(resultOf(einsum("kj,ji", {"4", "8"}, {"8", "16"})), "16x4");
        QCOMPARE(resultOf(einsum("...ij,jk", {"1", "4", "8"}, {"8", "16"})), "1x4x16");
        QCOMPARE(resultOf(einsum("bij->bji", {"1", "8", "4"})), "1x4x8");
        QCOMPARE(stored(einsum("bij->bji", {"1", "8", "4"})).macs(), 0);
        QCOMPARE(resultOf(einsum("bij,jk->bk", {"1", "4", "8"}, {"8", "16"})), "1x16");
        QCOMPARE(stored(einsum("bij,jk->bk", {"1", "4", "8"}, {"8", "16"})).macs(), 8 * 16);
        VERIFY_REFUSED(stored(einsum("ij,jk->ik", {"4", "8"}, {"9", "16"})), "8 and 9");
        VERIFY_REFUSED(stored(einsum("ij,jk->iz", {"4", "8"}, {"8", "16"})), "must name axes of its operands");
    }

    void roundingUpFitsAWindowToASmallerInput()
    {
        const std::string pool = integers("kernel_shape", {3, 3}) + integers("strides", {2, 2});
        const std::string small = input("x", {"1", "4", "2", "2"});
        QCOMPARE(resultOf(small + node("MaxPool", {"x"}, {"y"}, pool + integer("ceil_mode", 1))), "1x4x1x1");
        VERIFY_REFUSED(stored(small + node("MaxPool", {"x"}, {"y"}, pool)), "does not fit");
    }

    void shapesFollowFromAttributes()
    {
        QCOMPARE(stored(input("x", {"1", "64"}) + weights("w", {1024}) +
                        node("MatMulBnb4", {"x", "w"}, {"y"}, integer("K", 64) + integer("N", 32)))
                     .macs(),
                 64 * 32);
        QCOMPARE(resultOf(image + input("boxes", {"5", "4"}) + input("of", {"5"}) +
                          node("RoiAlign", {"x", "boxes", "of"}, {"y"},
                               integer("output_height", 7) + integer("output_width", 6))),
                 "5x3x7x6");
        QCOMPARE(resultOf(input("theta", {"1", "2", "3"}) + indices("size", {1, 3, 10, 20}) +
                          node("AffineGrid", {"theta", "size"}, {"y"})),
                 "1x10x20x2");
        QCOMPARE(resultOf(node("RandomNormal", {}, {"y"}, integers("shape", {1, 100}))), "1x100");
        QCOMPARE(resultOf(input("c", {"1", "5", "1"}) + input("a", {"1", "1", "6"}) + scalar("s", 1) +
                          node("QLinearWhere", {"c", "a", "s", "s", "a", "s", "s", "s", "s"}, {"y"})),
                 "1x5x6");
    }

    void indexingOfShapesIsFolded()
    {
        const std::string shape = image + node("Shape", {"x"}, {"shape"});
        QCOMPARE(valuesOf(shape + indices("at", {-1, 1}) + node("GatherElements", {"shape", "at"}, {"sizes"})), "32x3");
        const std::string update = indices("at", {2}) + indices("to", {7});
        QCOMPARE(valuesOf(shape + update + node("ScatterElements", {"shape", "at", "to"}, {"sizes"})), "1x3x7x32");
        QCOMPARE(valuesOf(shape + update + node("Unsqueeze", {"at"}, {"tuples"}, integers("axes", {1})) +
                          node("ScatterND", {"shape", "tuples", "to"}, {"sizes"})),
                 "1x3x7x32");
        QCOMPARE(valuesOf(indices("mask", {0, 0, 1, 0, 0, 9}) + node("NonZero", {"mask"}, {"found"}) +
                          node("Squeeze", {"found"}, {"sizes"})),
                 "2x5");
    }

    void halfPrecisionScalesAreRead()
    {
        for (const bool isRaw : {false, true}) {
            QCOMPARE(resultOf(input("x", {"1", "3", "8", "8"}) +
                              halfFloats("half", {0x3C00, 0x3C00, 0x4000, 0x3E00}, isRaw) +
                              node("Cast", {"half"}, {"scales"}, integer("to", 1)) +
                              node("Resize", {"x", "", "scales"}, {"y"})),
                     "1x3x16x12");
        }
    }

    void aRemainderTakesTheSignThatFmodAsksFor()
    {
        const auto magnitude = [](std::int64_t fmod) {
            return valuesOf(indices("a", {-1}) + indices("b", {4}) +
                            node("Mod", {"a", "b"}, {"rest"}, integer("fmod", fmod)) +
                            node("Abs", {"rest"}, {"sizes"}));
        };
        QCOMPARE(magnitude(0), "3");
        QCOMPARE(magnitude(1), "1");
    }

    void qonnxQuantisersKeepShapesAndWeights()
    {
        const std::string qonnx = domain("qonnx.custom_op.general");
        const Workload workload = stored(
            input("x", {"1", "3", "8", "8"}) + weights("w", {4, 3, 3, 3}) + weights("s", {1}) +
            node("Quant", {"x", "s", "s", "s"}, {"xq"}, qonnx) + node("BipolarQuant", {"w", "s"}, {"wq"}, qonnx) +
            node("Trunc", {"xq", "s", "s", "s", "s"}, {"xt"}, qonnx) + node("Conv", {"xt", "wq"}, {"y"}));
        QCOMPARE(workload.macs(), 3888);
        QCOMPARE(workload.layers.back().weights, 108);
        QVERIFY(workload.warnings.empty());
    }
};

QTEST_APPLESS_MAIN(OnnxOperatorsTest)
#include "onnx_operators_test.moc"
