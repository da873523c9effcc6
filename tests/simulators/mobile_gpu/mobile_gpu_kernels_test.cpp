// Do profiles and workloads become the right kernels?

#include "core/workload/network_builder.h"
#include "simulators/mobile_gpu/presets.h"
#include "simulators/mobile_gpu/profile/profile.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::mobile_gpu;
using accelscope::testing::inputErrorOf;

namespace {

KernelList read(const std::string& text, const ProfileOptions& options = {})
{
    return readProfile(InputFile::fromBytes("p.txt", text), options);
}

QString described(const KernelList& list, bool withTimes = true)
{
    QStringList parts;
    for (const Kernel& kernel : list.kernels) {
        parts << QString::fromStdString(kernel.name + (withTimes ? "=" + std::to_string(kernel.timeNs) : "") +
                                        (kernel.endsLayer ? "" : "+"));
    }
    return parts.join("|");
}

bool has(const std::string& text, const std::string& part)
{
    return text.find(part) != std::string::npos;
}

KernelList lowered(Workload workload, Engine engine, GpuFamily family = GpuFamily::Adreno)
{
    for (Layer& layer : workload.layers) {
        layer.weightBits = 16;
        layer.activationBits = 16;
    }
    return predictKernels(workload, {engine, family}, fittedGpu(family).kernelTimes);
}

Workload residualNetwork()
{
    NetworkBuilder net("residual", 1);
    const Operand x =
        net.activation(net.conv("stem", net.input({3, 56, 56}), 64, {.kernel = {2}, .stride = {2}}), "Relu");
    const Operand y = net.norm("bn", net.conv("body", x, 64, {.kernel = {3}, .padding = {1}}), "BatchNormalization");
    const Operand sum = net.activation(net.add("add", y, x), "Relu");
    const Operand both = net.concat("concat", {sum, x});
    net.softmax("softmax", net.dense("fc", net.flatten(net.globalPool("pool", both)), 10));
    return net.finish();
}

} // namespace

class MobileGpuKernelsTest : public QObject {
    Q_OBJECT

private slots:
    void everySpellingGivesTheSameKernels_data()
    {
        QTest::addColumn<QString>("text");
        const QString footer = "--------------------\nAccumulated time per operation type:\n  conv(x1) - 1.5 ms\n"
                               "--------------------\nIdeal total time: 1.52\n";
        const QString plain = "Per kernel timing(2 kernels):\n  conv - 1.500000 ms\n  pool - 0.020000 ms\n";
        QTest::newRow("TensorFlow Lite") << "Loaded - 5 ms\nother output\n" + plain + footer + "Total time - 2.1ms\n";
        QTest::newRow("LiteRT") << "Per kernel timing(2 kernels):\n  conv - 1.5 ms, 3.1 Gbyte/s, 9.2 Gflops\n"
                                   "  pool - 0.02 ms, 4.0 Gbyte/s\n" +
                                       footer;
        QTest::newRow("ML Drift") << "Per kernel timing(2 kernels):\n  conv; 1.5 ms; 3.1 Gb/s; 9.2 Gflops\n"
                                     "  pool; 0.02 ms; 4.0 Gb/s\n--------------------\nIdeal total time: 1.52\n";
        QTest::newRow("no heading") << "  conv - 1.5 ms\n\n  pool - 0.02 ms\n" + footer;
        QTest::newRow("CRLF, decimal commas") << QString(plain).replace("\n", "\r\n").replace(".", ",");
        QTest::newRow("Android's log")
            << "12:00:01.5 I tflite: Per kernel timing(2 kernels):\n"
               "12:00:01.6 I tflite:   conv - 1.5 ms\n12:00:01.6 I tflite:   pool - 0.02 ms\n";
        QTest::newRow("the median of three reports")
            << QString(plain).replace("1.5", "9.5") + footer + plain + footer + QString(plain).replace("1.5", "1.2");
        QTest::newRow("ACL timestamps past 2^53, sorted by name")
            << "  OpenCLTimestamps/Now OpenCL:    AVG=5 ns\n"
               "  OpenCLTimestamps/[end]conv GWS[8,8,1] #9:    AVG=1121306920001500001.0000 ns\n"
               "  OpenCLTimestamps/[end]pool GWS[8,8,1] #10:    AVG=1121306920001620001 ns\n"
               "  OpenCLTimestamps/[queued]conv GWS[8,8,1] #9:    AVG=1121306919000000001 ns\n"
               "  OpenCLTimestamps/[start]conv GWS[8,8,1] #9:    AVG=1121306920000000001 ns\n"
               "  OpenCLTimestamps/[start]pool GWS[8,8,1] #10:    AVG=1121306920001600001 ns\n";
        QTest::newRow("ACL timer")
            << "OpenCLTimer/pool #1:  AVG=20.0 us, STDDEV=1.0 %\nOpenCLTimer/conv #0:  AVG=1.5 ms\n";
        QTest::newRow("CSV") << "name,time_us\nconv,1500\npool,20\n";
        QTest::newRow("spreadsheet") << "My profile\n\nKernel;Duration (ms);GB/s\nconv;1,5;3\npool;0,02;4\n";
        QTest::newRow("units in cells") << "name,time\nconv,1.5 ms\npool,20us\n";
        QTest::newRow("units after thousands") << "name;time\nconv;1.500 us\npool;20,0 us\n";
        QTest::newRow("units after a number") << "index;name;time\n1;conv;1,5 ms\n2;pool;20 us\n";
        QTest::newRow("ML Drift, no heading") << "conv; 1.5 ms; 3.1 Gb/s\npool; 0.02 ms; 4.0 Gb/s\n";
        QTest::newRow("pasted") << "\x1b[1;32m" + QString(plain).replace(" - ", "\u00a0\u2013 ") + "\x1b[0m";
        QTest::newRow("numbered") << "index,op,avgUs,max_us\n2,pool,20,99\n1,conv,1500,9999\n";
        QTest::newRow("start and end") << "name,start_ms,end_ms\npool,4,4.02\nconv,1,2.5\n";
    }

    void everySpellingGivesTheSameKernels()
    {
        QFETCH(QString, text);
        const KernelList list = read(text.toStdString());
        QCOMPARE(described(list), "conv=1500000|pool=20000");
        QVERIFY(list.warnings.empty());
    }

    void namesKeepTheirArrowsAndLayersTheirKernels()
    {
        QCOMPARE(
            described(read("Per kernel timing(3 kernels):\n dw->conv 3 -> add 4; 1 ms; 2 Gb/s\n"
                           " winograd_4x4_to_36 5 - 2 ms\n convolution_winograd 5 linked : relu 6 - 3 ms\n")),
            "dw->conv 3 -> add 4=1000000|winograd_4x4_to_36 5=2000000+|convolution_winograd 5 linked : relu 6=3000000");
        const KernelList acl = read("OpenCLTimer/C1/gemm GWS[8,3136,1] LWS[4,1,1] #1: AVG=2 us\n"
                                    "OpenCLTimer/C1/im2col GWS[2,64,1] #0: AVG=1 us\n");
        QCOMPARE(described(acl), "C1/im2col=1000+|C1/gemm=2000");
        QCOMPARE(acl.kernels[1].workGroups, 6272);
    }

    void kernelsInsideADelegateAreKernels()
    {
        QCOMPARE(described(read("name,time_us\nDelegate/conv,8\n")), "Delegate/conv=8000");
    }

    void doubtfulProfilesAreReadWithAWarning()
    {
        QVERIFY(has(read("Per kernel timing(84 kernels):\n  a - 1 ms\n").warnings.at(0), "announces 84"));

        const KernelList ends = read("OpenCLTimestamps/[end]b #2: AVG=1121306921 ms\n"
                                     "OpenCLTimestamps/[end]a #1: AVG=1121306919 ms\n");
        QCOMPARE(described(ends), "a=0|b=2000000");
        QVERIFY(has(ends.warnings.at(0), "no [start] rows"));
        QVERIFY(has(ends.warnings.at(1), "whole milliseconds"));

        const KernelList unitless = read("name,time\na,0.25\nb,0.5\n");
        QCOMPARE(described(unitless), "a=250000|b=500000");
        QVERIFY(has(unitless.warnings.at(0), "read as ms"));
    }

    void optionsSettleAnAmbiguousTable()
    {
        QCOMPARE(described(read("name,time\na,2\n", {.unit = "us"})), "a=2000");
        const std::string twoGpus = "name,adreno640_us,malig76_us\na,1,2\n";
        QCOMPARE(described(read(twoGpus, {.gpu = "malig76"})), "a=2000");
        QCOMPARE(described(read(twoGpus, {.column = "adreno640_us", .gpu = "malig76"})), "a=1000");
        QVERIFY(has(inputErrorOf([&] { read(twoGpus, {.gpu = "adreno650"}); }), "profile_column"));
    }

    void aProfileWithoutKernelsSaysWhatToCapture_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("benchmark_model") << "==== Run Order ====\n\t[node type]\t[first]\t[avg ms]\t[Name]\n"
                                            "\tTfLiteGpuDelegateV2\t8.1\t8.0\t[output]:31\n"
                                         << "one delegate row";
        QTest::newRow("delegate in a CSV") << "name,time_us\nGPU delegate,8000\nsoftmax,9\n" << "one delegate row";
        QTest::newRow("delegate in a report") << "Per kernel timing(1 kernels):\n TfLiteGpuDelegateV2 - 8 ms\n"
                                              << "one delegate row";
        QTest::newRow("empty") << "" << "no kernels";
        QTest::newRow("blank") << " \n\n" << "no kernels";
        QTest::newRow("header alone") << "name,time_us\n" << "no kernels";
        QTest::newRow("empty report") << "Per kernel timing(0 kernels):\n--------------------\nIdeal total time: 0\n"
                                      << "no kernels";
        QTest::newRow("a log") << "INFO: Initialized TensorFlow Lite runtime.\nInference (avg): 8000\n" << "no kernels";
        QTest::newRow("sums by type") << "OperatorType Avg(ms) CalledTimes\nconv2d 2.8 13\n" << "sums by type";
        QTest::newRow("zeros") << "name,time_us\na,0\nb,0\n" << "time is 0";
    }

    void aProfileWithoutKernelsSaysWhatToCapture()
    {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const std::string message = inputErrorOf([&] { read(text.toStdString()); });
        QVERIFY2(has(message, cause.toStdString()) && has(message, "performance_profiling") && has(message, "p.txt"),
                 message.c_str());
    }

    void aBadRowIsNamedByItsLine_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("garbled") << "Per kernel timing(3 kernels):\n a - 1 ms\n b - x ms\n c - 1 ms\n";
        QTest::newRow("negative") << "Per kernel timing(2 kernels):\n a - 1 ms\n b - -1 ms\n";
        QTest::newRow("huge") << "name,time_s\na,1\nb,1e300\n";
        QTest::newRow("a word") << "name,time_us\na,1\nb,fast\n";
        QTest::newRow("two networks") << "model,name,time_us\nx,a,1\ny,b,1\n";
        QTest::newRow("no start") << "OpenCLTimestamps/[end]a #0: AVG=2 us\nOpenCLTimestamps/[start]a #0: AVG=1 us\n"
                                     "OpenCLTimestamps/[end]b #1: AVG=3 us\n";
    }

    void aBadRowIsNamedByItsLine()
    {
        QFETCH(QString, text);
        const std::string message = inputErrorOf([&] { read(text.toStdString()); });
        QVERIFY2(message.starts_with("p.txt:3:"), message.c_str());
    }

    void tensorFlowLiteLinksWorkOnSingleValues()
    {
        const KernelList list = lowered(residualNetwork(), Engine::TfLite);
        QCOMPARE(described(list, false), "stem|body|concat|pool|fc|softmax");
        QCOMPARE(list.inputBytes, 3 * 56 * 56 * 4);
        QCOMPARE(list.outputBytes, 10 * 4);
        QCOMPARE(described(lowered(residualNetwork(), Engine::TfLite, GpuFamily::Mali), false),
                 "stem|body (input transform)+|body (Winograd)+|body (output transform)|concat|pool|fc|softmax");
    }

    void armComputeLibrarySplitsMoreAndFusesLess()
    {
        QCOMPARE(described(lowered(residualNetwork(), Engine::Acl), false),
                 "stem (im2col)+|stem (GEMM)|body (input transform)+|body (Winograd)+|body (output transform)|add|"
                 "concat (part)+|concat (part)|pool|fc|softmax (exponentials)+|softmax (division)");
    }

    void aTensorWithTwoReadersIsNotFusedAway()
    {
        NetworkBuilder net("fork", 1);
        const Operand x = net.conv("conv", net.input({8, 8, 8}), 8, {});
        const Operand gate = net.activation(x, "Sigmoid");
        net.elementwise("mul", "Mul", x, gate);
        QCOMPARE(lowered(net.finish(), Engine::TfLite).kernels.size(), 2U);
    }

    void recurrentLayersUnrollUpToTheLimit()
    {
        const auto ofSteps = [](std::int64_t steps) {
            NetworkBuilder net("lstm", 1);
            net.recurrent("lstm", net.input({steps, 32}), LayerKind::Lstm, 32);
            return lowered(net.finish(), Engine::TfLite);
        };
        QCOMPARE(ofSteps(7).kernels.size(), 14U);
        QVERIFY(has(ofSteps(7).warnings.at(0), "extrapolated"));
        QVERIFY(has(inputErrorOf([&] { ofSteps(1'000'000'000); }), "limit of 50,000 kernels"));
    }

    void aKernelsTimeIsTheSumOfItsTerms()
    {
        KernelTimeModel model;
        model.costsNs[static_cast<std::size_t>(KernelClass::Conv)] = Terms{1000, 2, 3, 4, 5, 6};
        const KernelWork work{KernelClass::Conv, 100, 10, 20, 30, 40};
        QCOMPARE(model.timeNs(work), 1000.0 + 200 + 30 + 80 + 150 + 240);
        QCOMPARE(model.timeNs(work, {.compute = 2, .memory = 10}), 1000.0 + 100 + 30 + 8 + 15 + 24);
        QCOMPARE(model.timeNs(work, {.bandwidthGbs = 0.01}), 4000.0);
    }
};

QTEST_APPLESS_MAIN(MobileGpuKernelsTest)
#include "mobile_gpu_kernels_test.moc"
