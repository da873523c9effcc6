// Is each policy compared at its own best settings?

#include "core/base/text.h"
#include "core/run/local_context.h"
#include "simulators/batching/batching_simulator.h"
#include "tests/simulators/batching/toy_machine.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// Runs share a context, as those of a sweep do.
Record translate(const Arguments& arguments, const Arguments& changes = {})
{
    static const auto simulator = batching::makeSimulator();
    static LocalContext context;
    const Arguments load{"network=gnmt", "requests=10000", "timeline_spans=0"};
    return simulator->run(makeSpec(*simulator, overridden(overridden(load, arguments), changes)), context).metrics;
}

/// Gives the metric for each of a dense range of values, leaving out the runs that are not `kept`.
std::vector<double> sweep(const Arguments& arguments, const std::string& parameter, const char* metric,
                          const char* kept = "completed")
{
    std::vector<double> found;
    for (int value = 1; value < 120; value += 1 + value / 4) {
        const Record metrics = translate(arguments, {parameter + "=" + std::to_string(value)});
        if (metrics[kept] != Value(false)) {
            found.push_back(metrics[metric].number());
        }
    }
    return found;
}

} // namespace

class BatchingTuningTest : public QObject {
    Q_OBJECT

private slots:
    void bestIsNearTheBestOfADenseSweep_data()
    {
        QTest::addColumn<QString>("policy");
        QTest::addColumn<QString>("parameter");
        QTest::newRow("padding") << "padding" << "queue_delay_ms";
        QTest::newRow("bucketing") << "bucketing" << "bucket_width";
        QTest::newRow("cellular") << "cellular" << "cell_steps";
        QTest::newRow("ebatch") << "ebatch" << "max_steps";
    }
    void bestIsNearTheBestOfADenseSweep()
    {
        QFETCH(QString, policy);
        QFETCH(QString, parameter);
        const std::string name = parameter.toStdString();
        const auto at = [&](const Arguments& load, const char* metric) {
            return translate(load, {name + "=best"})[metric].number();
        };
        for (const std::string accelerator : {"epur", "tpu"}) {
            const Arguments system{"policy=" + policy.toStdString(), "accelerator=" + accelerator,
                                   "latency_target_ms=200"};
            const Arguments energy = overridden(system, {"best_for=energy"});
            const Arguments full = overridden(system, {"arrivals=saturated"});
            const Arguments search = overridden(system, {"find_max_load=true"});
            QVERIFY(at(system, "latency_p99_ms") <= 1.05 * std::ranges::min(sweep(system, name, "latency_p99_ms")));
            QVERIFY(translate(energy, {name + "=best"})["meets_target"].boolean());
            QVERIFY(at(energy, "energy_pj") <=
                    1.05 * std::ranges::min(sweep(energy, name, "energy_pj", "meets_target")));
            QVERIFY(at(full, "throughput_rps") >= 0.97 * std::ranges::max(sweep(full, name, "throughput_rps")));
            QVERIFY(at(search, "max_load_rps") >= 0.97 * std::ranges::max(sweep(search, name, "max_load_rps")));
        }
    }

    void aRunLongerThanThePilotIsStillNearItsBest_data() { bestIsNearTheBestOfADenseSweep_data(); }
    void aRunLongerThanThePilotIsStillNearItsBest()
    {
        QFETCH(QString, policy);
        QFETCH(QString, parameter);
        const std::string name = parameter.toStdString();
        for (const auto& [accelerator, target] :
             {std::pair("accelerator=epur", 150), std::pair("accelerator=tpu", 300)}) {
            const Arguments load{"policy=" + policy.toStdString(),
                                 accelerator,
                                 "requests=50000",
                                 "load_rps=1500",
                                 "best_for=energy",
                                 "latency_target_ms=" + std::to_string(target)};
            const Arguments search = overridden(load, {"find_max_load=true"});
            const Arguments aim = overridden(load, {"latency_target_ms=" + std::to_string(0.95 * target)});
            const Record best = translate(search, {name + "=best"});
            QVERIFY(best["meets_target"].boolean());
            QVERIFY(best["energy_pj"].number() <=
                    1.05 * std::ranges::min(sweep(aim, name, "energy_pj", "meets_target")));
            QVERIFY(best["max_load_rps"].number() >= 0.97 * std::ranges::max(sweep(search, name, "max_load_rps")));
        }
    }

    void theLadderGoesOnWhileItsRungsWin()
    {
        // The best limit is four halvings below the longest request.
        const Arguments light{"accelerator=tpu", "load_rps=500"};
        QVERIFY(translate(light, {"max_steps=best"})["latency_p99_ms"].number() <=
                1.02 * std::ranges::min(sweep(light, "max_steps", "latency_p99_ms")));
    }

    void aSearchFindsTheSameAloneAsAfterAnother()
    {
        const Arguments open{"network=gnmt", "requests=10000", "max_steps=best", "wait_ms=best", "load_rps=3100"};
        for (const char* objective : {"best_for=latency", "best_for=energy"}) {
            const Record alone = simulate(*batching::makeSimulator(), overridden(open, {objective})).metrics;
            QVERIFY(translate(open, {objective})["best_settings"] == alone["best_settings"]);
        }
    }

    void bestIsNotOverloadedWhereAnotherValueKeepsUp()
    {
        // In a run this short, a step limit whose capacity is just under the load has the lowest tail.
        QVERIFY(translate({"max_steps=best", "wait_ms=best", "load_rps=4500"})["meets_target"].boolean());

        // Where none keeps up, the lowest tail still wins.
        const Arguments over{"policy=cellular", "load_rps=2900"};
        QVERIFY(translate(over, {"cell_steps=best"})["latency_p99_ms"].number() <=
                1.05 * std::ranges::min(sweep(over, "cell_steps", "latency_p99_ms")));
    }

    void theReportedSettingsRepeatTheRunAndAreTheSameForEverySeed()
    {
        const Arguments open{"max_steps=best", "wait_ms=best", "find_max_load=true"};
        const Record tuned = translate(open);
        const auto with = [&](const char* settings) {
            const std::vector<std::string_view> words = split(tuned[settings].text(), ' ');
            return translate(open, Arguments(words.begin(), words.end()));
        };
        QVERIFY(with("best_settings")["energy_pj"] == tuned["energy_pj"]);
        QVERIFY(with("max_load_settings")["max_load_rps"] == tuned["max_load_rps"]);
        QVERIFY(!with("best_settings").has("best_settings"));

        // This run has a context of its own, so it searches again.
        const Record other =
            simulate(*batching::makeSimulator(), overridden(open, {"network=gnmt", "requests=10000", "seed=2"}))
                .metrics;
        QVERIFY(other["best_settings"] == tuned["best_settings"]);
        QVERIFY(other["energy_pj"] != tuned["energy_pj"]);
    }

    void theAutomaticBucketWidthIsNearTheBestFixedOneUnderATarget()
    {
        // These are the studies' targets. One that a full batch of long requests barely meets favours no buckets at
        // all.
        for (const auto& [accelerator, target] : {std::pair("accelerator=epur", "latency_target_ms=150"),
                                                  std::pair("accelerator=tpu", "latency_target_ms=300")}) {
            const Arguments search{"policy=bucketing", accelerator, target, "find_max_load=true"};
            QVERIFY(translate(search)["max_load_rps"].number() >=
                    0.95 * std::ranges::max(sweep(search, "bucket_width", "max_load_rps")));
        }
    }
};

QTEST_APPLESS_MAIN(BatchingTuningTest)
#include "batching_tuning_test.moc"
