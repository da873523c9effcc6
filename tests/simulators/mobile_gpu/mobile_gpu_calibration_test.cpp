// Does a sweep give back the costs that made it, and does it say when it cannot?

#include "core/base/random.h"
#include "core/io/files.h"
#include "simulators/mobile_gpu/calibration/calibration.h"
#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/mobile_gpu_simulator.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::mobile_gpu;
using namespace accelscope::testing;

namespace {

constexpr LaunchCosts given{.enqueueNs = 15'000,
                            .flushNs = 60'000,
                            .flushPerKernelNs = 5'000,
                            .submitNs = 100'000,
                            .batchNs = 30'000,
                            .waitNs = 100'000,
                            .fixedNs = 3'000'000};
/// Each is far from the given one.
constexpr LaunchCosts truth{.enqueueNs = 45'000, .flushNs = 200'000, .batchNs = 90'000, .fixedNs = 1'000'000};

std::vector<Kernel> kernelsAround(std::int64_t meanNs, std::size_t count = 96)
{
    Random random(7);
    std::vector<Kernel> kernels(count);
    for (Kernel& kernel : kernels) {
        kernel.timeNs = random.between(meanNs / 2, meanNs * 3 / 2);
    }
    return kernels;
}

/// Five rows for each period, from the simulation.
std::string rowsOf(const Inference& inference, const std::vector<std::size_t>& periods, double noise, Random& random,
                   const std::string& tail = "")
{
    std::string csv;
    for (const std::size_t period : periods) {
        const double ms =
            milliseconds(simulateInference(inference, periodicSchedule(inference.kernelCount(), period)).totalNs);
        for (int repeat = 0; repeat < 5; ++repeat) {
            csv += std::to_string(period) + "," + std::to_string(ms * random.normal(1, noise)) + tail + "\n";
        }
    }
    return csv;
}

const std::vector<std::size_t> widePeriods{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96};

Calibration calibrated(const std::string& csv, const std::vector<Kernel>& kernels)
{
    return calibrate(readSweep(InputFile::fromBytes("s.csv", csv), kernels), given, [] {});
}

Calibration ofNetwork(const std::vector<Kernel>& kernels, const LaunchCosts& costs,
                      const std::vector<std::size_t>& periods, double noise, std::uint64_t seed = 1)
{
    Random random(seed);
    return calibrated("period,latency_ms\n" + rowsOf({kernels, costs}, periods, noise, random), kernels);
}

double errorOf(std::int64_t fitted, std::int64_t actual)
{
    return std::abs(static_cast<double>(fitted) / static_cast<double>(actual) - 1);
}

bool covers(const Calibration& calibration, Unknown cost, std::int64_t actualNs)
{
    const CostEstimate& estimate = calibration.estimates.at(cost);
    const double us = static_cast<double>(actualNs) / 1e3;
    return estimate.low <= us && us <= estimate.high;
}

bool warns(const Calibration& calibration, std::string_view part)
{
    return std::ranges::any_of(calibration.warnings,
                               [&](const std::string& text) { return text.find(part) != text.npos; });
}

struct Outcome {
    int status = 0;
    QString output;
};

Outcome measure(const QStringList& arguments, const QString& driversFolder = {})
{
    const QTemporaryDir cache;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("POCL_CACHE_DIR", cache.path());
    environment.insert("ASAN_OPTIONS", "detect_leaks=0"); // the driver keeps its compiler until the process ends
    if (!driversFolder.isEmpty()) {
        environment.insert("OCL_ICD_VENDORS", driversFolder);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(QString::fromStdString(builtPath("accelscope-measure")), arguments);
    const bool hasEnded = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {hasEnded ? process.exitCode() : -1, process.readAll()};
}

} // namespace

class MobileGpuCalibrationTest : public QObject {
    Q_OBJECT

private slots:
    void anExactSweepGivesItsCostsBack()
    {
        const Calibration fit = ofNetwork(kernelsAround(70'000), truth, widePeriods, 0);
        QVERIFY(errorOf(fit.costs.perKernelNs(), truth.perKernelNs()) < 1e-3);
        QVERIFY(errorOf(fit.costs.flushNs, truth.flushNs) < 1e-3);
        QVERIFY(errorOf(fit.costs.batchNs, truth.batchNs) < 1e-3);
        QVERIFY(errorOf(fit.costs.onceNs(), truth.onceNs()) < 1e-3);
        QVERIFY(fit.error < 1e-5);
        QVERIFY(fit.warnings.empty());
    }

    void noisySweepsGiveTheirCostsBackWithinTheirIntervals()
    {
        constexpr int sweeps = 40;
        std::array<double, 3> worst{};
        int covered = 0;
        for (int seed = 0; seed < sweeps; ++seed) {
            const Calibration fit = ofNetwork(kernelsAround(70'000), truth, widePeriods, 0.02, seed);
            worst = {std::max(worst[0], errorOf(fit.costs.perKernelNs(), truth.perKernelNs())),
                     std::max(worst[1], errorOf(fit.costs.flushNs, truth.flushNs)),
                     std::max(worst[2], errorOf(fit.costs.batchNs, truth.batchNs))};
            covered += covers(fit, PerKernel, truth.perKernelNs()) + covers(fit, Flush, truth.flushNs) +
                       covers(fit, Batch, truth.batchNs);
            QVERIFY(fit.error > 0.003 && fit.error < 0.02);
        }
        qInfo("worst errors: per kernel %.3f, flush %.3f, batch %.3f; %d of %d intervals hold the truth", worst[0],
              worst[1], worst[2], covered, 3 * sweeps);
        QVERIFY(worst[0] < 0.15 && worst[1] < 0.15 && worst[2] < 0.5);
        QVERIFY(covered >= 3 * sweeps * 85 / 100);
    }

    void shortAndLongKernelsTogetherPinEveryCost()
    {
        std::array<double, 3> worst{};
        for (int seed = 0; seed < 20; ++seed) {
            Random random(seed);
            std::string csv = "period,latency_ms,kernels,kernel_us\n";
            for (const std::int64_t us : {10, 200}) {
                csv += rowsOf({std::vector<Kernel>(96, {.timeNs = us * 1000}), truth}, widePeriods, 0.02, random,
                              ",96," + std::to_string(us));
            }
            const Calibration fit = calibrated(csv, kernelsAround(500'000, 7));
            worst = {std::max(worst[0], errorOf(fit.costs.perKernelNs(), truth.perKernelNs())),
                     std::max(worst[1], errorOf(fit.costs.flushNs, truth.flushNs)),
                     std::max(worst[2], errorOf(fit.costs.batchNs, truth.batchNs))};
            QVERIFY(fit.warnings.empty());
            QCOMPARE(fit.costs.onceNs(), given.onceNs());
        }
        qInfo("worst errors: per kernel %.3f, flush %.3f, batch %.3f", worst[0], worst[1], worst[2]);
        QVERIFY(std::ranges::max(worst) < 0.15);
    }

    void theKernelFactorIsFittedOnlyWhenTheDataRejectIt()
    {
        LaunchCosts faster = truth;
        faster.kernelFactor = 0.7;
        const Calibration fit = ofNetwork(kernelsAround(100'000), faster, widePeriods, 0);
        QVERIFY(std::abs(fit.costs.kernelFactor - 0.7) < 0.01);
        QCOMPARE(ofNetwork(kernelsAround(100'000), truth, widePeriods, 0).costs.kernelFactor, 1.0);
    }

    void itWarnsWhenTheDataCannotTellCostsApart()
    {
        // Long kernels hide every flush but the first, which then acts as a fixed cost.
        const Calibration gpuBound = ofNetwork(kernelsAround(1'000'000), truth, widePeriods, 0.002);
        QVERIFY(warns(gpuBound, "cannot tell") && warns(gpuBound, "the cost of a flush may be"));
        QVERIFY(covers(gpuBound, Flush, truth.flushNs));
        QVERIFY(errorOf(gpuBound.costs.batchNs, truth.batchNs) < 0.05);

        // Short ones hide every batch's start but the last.
        QVERIFY(warns(ofNetwork(kernelsAround(5'000), truth, widePeriods, 0.002), "the GPU's cost of a batch may be"));

        QVERIFY(warns(ofNetwork(kernelsAround(70'000), truth, {8}, 0), "cannot tell"));
        QVERIFY(warns(ofNetwork(kernelsAround(70'000), truth, {24, 32, 48}, 0.02), "cannot tell"));
    }

    void itWarnsWhenTheModelDoesNotFit()
    {
        QVERIFY(warns(calibrated("period,latency_ms\n1,10\n2,30\n4,9\n8,35\n16,10\n32,31\n", kernelsAround(70'000)),
                      "misses the calibration sweep"));
    }

    void aSweepIsReadInAnySpelling()
    {
        for (const std::string csv :
             {"period,latency_ms\n4,9.5\n96,12\n", "Flush period;Latency (us)\nend;12000\n4;9500\n", "4,9.5\n0,12\n",
              "period,latency\n4,9500 us\n96,12 ms\n", "latency,period\n9.5,4\n9,4\n70,4\n12,500\n"}) {
            const Sweep sweep = readSweep(InputFile::fromBytes("s.csv", csv), kernelsAround(70'000));
            const std::vector<SweepSeries::Point>& points = sweep.series.at(0).points;
            QCOMPARE(points.size(), 2U);
            QCOMPARE(std::pair(points[0].period, points[0].latencyNs), std::pair(std::size_t{4}, 9.5e6));
            QCOMPARE(std::pair(points[1].period, points[1].latencyNs), std::pair(std::size_t{96}, 12e6));
        }
    }

    void aBadSweepIsRefusedWithItsCause()
    {
        for (const auto& [csv, cause] : {std::pair{"period,latency_ms\n1,9\n2,-9\n", "s.csv:3:"},
                                         {"period,latency_ms\n1,9\n-2,9\n", "s.csv:3:"},
                                         {"period,latency_ms\n", "no rows"},
                                         {"period,latnecy_x\n1,9\n", "latency_ms"},
                                         {"period,latency\n1,9500\n", "no unit"}}) {
            const std::string text = csv;
            const std::string message = inputErrorOf([&] { calibrated(text, kernelsAround(70'000)); });
            QVERIFY2(message.find(cause) != message.npos, message.c_str());
        }
    }

    void aCalibratedRunFollowsTheSweep()
    {
        const std::unique_ptr<Simulator> simulator = makeSimulator();
        const Result device = simulate(*simulator, {"enqueue_us=70", "flush_us=250", "fixed_us=500", "period=best"});
        const Table& curve = *device.findTable("curve");
        std::string csv = "period,latency_ms\n";
        for (std::size_t row = 0; row < curve.rowCount(); ++row) {
            csv += curve.at(row, "flush_period").toString() + "," + curve.at(row, "simulated_ms").toString() + "\n";
        }
        const Result result =
            simulate(*simulator, {"calibration=s.csv", "period=best"}, {InputFile::fromBytes("s.csv", csv)});
        QCOMPARE(result.metrics["best_period"].integer(), device.metrics["best_period"].integer());
        QVERIFY(std::abs(result.metrics["latency_ms"].number() - device.metrics["latency_ms"].number()) < 0.01);
        QCOMPARE(result.findTable("calibration")->rowCount(), curve.rowCount());
    }

    void aSweepMeasuredOnOpenClCalibratesARun()
    {
        if (const Outcome devices = measure({"flush", "--list"}); devices.status == 1 && !isUnderCi()) {
            QSKIP(qPrintable(devices.output));
        }
        const QTemporaryDir folder;
        const QString path = folder.filePath("sweep.csv");
        const QStringList sweep{"flush", "--kernels", "8", "--kernel-us", "50", "--repeats", "3", "-o", path};
        writeFile(path.toStdString(), "an earlier sweep");
        QCOMPARE(measure(sweep).status, 2);
        QCOMPARE(readFile(path.toStdString()), "an earlier sweep");
        const Outcome outcome = measure(sweep + QStringList{"--force"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.output));

        const Result result = simulate(*makeSimulator(), {"calibration=" + path.toStdString()});
        const Table& points = *result.findTable("calibration");
        std::vector<std::int64_t> periods;
        for (std::size_t row = 0; row < points.rowCount(); ++row) {
            periods.push_back(points.at(row, "flush_period").integer());
        }
        QCOMPARE(periods, (std::vector<std::int64_t>{1, 2, 3, 4, 6, 8}));
        QVERIFY(points.at(0, "sweep").text().starts_with("8 kernels of"));
    }

    void theMeasuringProgramExplainsWhatIsWrong()
    {
        const QTemporaryDir noDrivers;
        const Outcome outcome = measure({"flush"}, noDrivers.path());
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.output.contains("apt-get install"), qPrintable(outcome.output));
        QCOMPARE(measure({"flush", "--periods", "0"}).status, 2);
        QCOMPARE(measure({"flsuh"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(MobileGpuCalibrationTest)
#include "mobile_gpu_calibration_test.moc"
