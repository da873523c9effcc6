#include "core/run/local_context.h"
#include "core/workload/network_builder.h"
#include "core/workload/workload_parameters.h"
#include "tests/support/simulate.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Workload load(const std::string& name, const std::map<std::string, Value>& values = {})
{
    RunSpec spec;
    for (const Parameter& parameter : workloadParameters()) {
        if (!parameter.fallback.isMissing()) {
            spec.parameters.set(parameter.name, parameter.fallback);
        }
    }
    spec.parameters.set("workload", name);
    for (const Setting& setting : std::vector<Setting>(workloadParameters().front().findChoice(name)->settings)) {
        spec.parameters.set(setting.parameter, setting.value);
    }
    for (const auto& [key, value] : values) {
        spec.parameters.set(key, value);
    }
    LocalContext context;
    return *loadWorkload(spec, context);
}

} // namespace

class WorkloadNetworksTest : public QObject {
    Q_OBJECT

private slots:
    void classifiersHaveTheirKnownSizes_data()
    {
        QTest::addColumn<std::int64_t>("macs");
        QTest::addColumn<std::int64_t>("weights");
        QTest::newRow("alexnet") << std::int64_t{654'560'384} << std::int64_t{60'954'656};
        QTest::newRow("vgg16") << std::int64_t{15'470'264'320} << std::int64_t{138'344'128};
        QTest::newRow("resnet18") << std::int64_t{1'814'073'344} << std::int64_t{11'678'912};
        QTest::newRow("resnet50") << std::int64_t{4'089'184'256} << std::int64_t{25'502'912};
        QTest::newRow("resnext50") << std::int64_t{4'230'479'872} << std::int64_t{24'959'680};
        QTest::newRow("squeezenet") << std::int64_t{349'151'936} << std::int64_t{1'231'552};
        QTest::newRow("mobilenetv1") << std::int64_t{568'740'352} << std::int64_t{4'209'088};
        QTest::newRow("mobilenetv2") << std::int64_t{300'774'272} << std::int64_t{3'469'760};
    }

    void classifiersHaveTheirKnownSizes()
    {
        QFETCH(std::int64_t, macs);
        QFETCH(std::int64_t, weights);
        const Workload workload = load(QTest::currentDataTag());
        QCOMPARE(workload.macs(), macs);
        QCOMPARE(workload.weights(), weights);
    }

    void transformersHaveTheirPublishedParameterCounts()
    {
        QCOMPARE(load("gpt2").parameters(), 124'439'808);
        QCOMPARE(load("vit-b").parameters(), 86'567'656);
        QCOMPARE(load("llama3-8b-decode").parameters(), 8'030'261'248);
    }

    void bertCostsItsProjectionsAndAttentionOn512Tokens()
    {
        // A token costs 12 width^2 in the dense layers of a block, and 2 x tokens x width in its attention.
        QCOMPARE(load("bert-base").macs(), 12 * 512 * (12L * 768 * 768 + 2L * 512 * 768));
        QCOMPARE(load("bert-large", {{"sequence_length", 128}}).macs(),
                 24 * 128 * (12L * 1024 * 1024 + 2L * 128 * 1024));
        QCOMPARE(load("transformer").macs(), load("bert-base").macs());
    }

    void everyNetworkIsAConnectedGraphThatGrowsWithItsBatch()
    {
        for (const BuiltInNetwork& network : builtInNetworks()) {
            Workload one = load(network.name);
            const Workload three = load(network.name, {{"batch", 3}});
            QCOMPARE(three.macs(), 3 * one.macs());
            QCOMPARE(three.parameters(), one.parameters());
            if (network.name == "transcyclegan" || network.name == "deepbench") {
                continue; // several networks side by side
            }

            multiplyBatch(one, 3);
            std::set<std::string> names;
            const auto consumers = three.consumers();
            for (std::size_t index = 0; index < three.layers.size(); ++index) {
                const Layer& layer = three.layers[index];
                QVERIFY2(names.insert(layer.name).second && layer.name.find('#') == std::string::npos,
                         layer.name.c_str());
                QVERIFY2(consumers[index].empty() == (index + 1 == three.layers.size()), layer.name.c_str());
                QCOMPARE(layer.macs() > 0, layer.isCompute());
                QCOMPARE(one.layers[index].output, layer.output);
                QVERIFY2(one.layers[index].product == layer.product, layer.name.c_str());
            }
        }
    }

    void groupsDivideAConvolutionsWork()
    {
        // 8 x 8 outputs x 4 filters x 9 taps of one channel.
        QCOMPARE(convLayer({.shape = {1, 4, 10, 10}}, 4, {.kernel = {3}}, 4).macs(), 2304);
    }

    void outputSizesRoundDown()
    {
        const Operand image{.shape = {1, 3, 224, 224}};
        QCOMPARE(convLayer(image, 8, {.kernel = {11}, .stride = {4}}).output, (TensorShape{1, 8, 54, 54}));
        QCOMPARE(convLayer(image, 8, {.kernel = {3}, .dilation = {2, 3}}).output, (TensorShape{1, 8, 220, 218}));
        QCOMPARE(convLayer(image, 8, {.kernel = {4}, .stride = {3}, .padsToSame = true}).output[2], 75);
    }

    void aTransposedConvolutionCostsEachInputOnce()
    {
        const Layer layer =
            convTransposeLayer({.shape = {1, 6, 5, 5}}, 4, {.kernel = {4}, .stride = {2}, .padding = {1}});
        QCOMPARE(layer.output, (TensorShape{1, 4, 10, 10}));
        QCOMPARE(layer.macs(), 6 * 25 * 4 * 16);
    }

    void weightsComeSecondInAProduct()
    {
        const Layer layer = matMulLayer(NetworkBuilder::constant({7, 5}), {.shape = {2, 5, 3}});
        QCOMPARE(layer.output, (TensorShape{2, 7, 3}));
        QVERIFY(layer.product == (MatrixProduct{.count = 1, .m = 6, .n = 7, .k = 5}));
        QCOMPARE(layer.weights, 35);
    }

    void sizesThatContradictEachOtherNameTheParameter()
    {
        QVERIFY(inputErrorOf([] { load("transformer", {{"heads", 7}}); }).starts_with("heads: 7"));
        QVERIFY(inputErrorOf([] { load("transformer", {{"kv_heads", 5}}); }).starts_with("kv_heads: 5"));
    }

    void aCacheHoldsAtLeastTheNewTokens()
    {
        const Workload raised = load("gpt2", {{"kv_length", 8}});
        QCOMPARE(raised.macs(), load("gpt2").macs());
        QCOMPARE(raised.warnings.size(), 1U);
        QCOMPARE(load("llama3-8b-prefill", {{"sequence_length", 1}, {"kv_length", 2048}}).macs(),
                 load("llama3-8b-decode").macs());
    }

    void countsPast63BitsAreRefused()
    {
        QVERIFY(inputErrorOf([] { load("vgg16", {{"batch", 1'000'000'000}}); }).find("2^63") != std::string::npos);
    }
};

QTEST_APPLESS_MAIN(WorkloadNetworksTest)
#include "workload_networks_test.moc"
