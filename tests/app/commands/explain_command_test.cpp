#include "core/io/files.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

double sumOfParts(const QJsonDocument& explanation)
{
    double sum = 0;
    for (const QJsonValue part : explanation["parts"].toArray()) {
        sum += part["difference"].toDouble();
    }
    return sum;
}

} // namespace

class ExplainCommandTest : public QObject {
    Q_OBJECT

private slots:
    void itsJsonHasTheBlocksOfTheDifference()
    {
        const ScratchFolder folder;
        // A sweep this large stores no details.
        const QJsonDocument runs =
            callIn(folder, "run systolic workload=alexnet rows=8..64:8 dataflow=ws,os,is --format json").json();
        const auto metric = [&](int run, const char* name) {
            return runs["runs"][run - 1]["metrics"][name].toDouble();
        };
        for (const char* name : {"energy_pj", "latency_ms", "area_mm2", "total_cycles"}) {
            const QJsonDocument why =
                callIn(folder, QString("explain 1 --runs 1,23 --format json --metric ") + name).json();
            QCOMPARE(why["difference"].toDouble(), metric(23, name) - metric(1, name));
            QCOMPARE(sumOfParts(why), why["difference"].toDouble());
            QVERIFY(why["sentence"].toString().contains(why["parts"][0]["name"].toString()));
        }
        QCOMPARE(callIn(folder, "explain 1 --runs 1,23 --metric area_mm2 --format json")
                     .json()["parts"][0]["name"]
                     .toString(),
                 "Array");

        const QJsonDocument steps =
            callIn(folder, "explain 1 --runs 1,23 --by parameter --metric utilization --format json").json();
        QCOMPARE(steps["parts"].toArray().size(), 2);
        QCOMPARE(sumOfParts(steps), metric(23, "utilization") - metric(1, "utilization"));
        VERIFY_CONTAINS(callIn(folder, "explain 1 --limits --runs 1").out, "the bound is fill and drain");
    }

    void whatCannotBeExplainedIsRefusedByName()
    {
        const ScratchFolder folder;
        callIn(folder, "run systolic workload=alexnet dataflow=ws,os");
        callIn(folder, "run systolic workload=alexnet");
        for (const auto& [arguments, message] : {std::pair("1 --runs 1,3", "from 1 to 2"),
                                                 {"1 --runs 1", "two runs"},
                                                 {"1 --metric latncy_ms", "Did you mean 'latency_ms'"},
                                                 {"1 --by blok", "Did you mean 'block'"},
                                                 {"1 --layer cnv1", "Did you mean 'conv1'"},
                                                 {"1 --metric area_mm2 --by tensor", "Allowed: block, parameter"},
                                                 {"1 --effects --factor 1", "--factor"},
                                                 {"1 --effects --limits", "does not go with"},
                                                 {"2", "--limits or --effects"},
                                                 {"2 --survival", "no winner"}}) {
            const Finished refused = callIn(folder, QString("explain ") + arguments);
            VERIFY_CONTAINS(refused.err, message);
            QCOMPARE(refused.status, 2);
        }
    }

    void trialsAreStoredRunsThatOutliveTheirFilesAndReplay()
    {
        const ScratchFolder folder;
        writeFile(folder.at("net.csv"), "Layer,M,N,K\none,64,96,128\ntwo,256,32,64\n");
        QCOMPARE(callIn(folder, "run systolic workload=net.csv dataflow=ws,os bandwidth=8").status, 0);
        QFile::remove(QString::fromStdString(folder.at("net.csv")));
        const Finished effects = callIn(folder, "explain 1 --effects -o effects.csv");
        VERIFY_CONTAINS(effects.out, "What matters most to ");
        VERIFY_CONTAINS(effects.err, "1 reused");
        VERIFY_CONTAINS(callIn(folder, "explain 1 --survival -o survival.tex").out, "survives");
        QCOMPARE(callIn(folder, "explain 1 --by layer -o why.py").status, 0);
        const Finished replayed = callIn(folder, "replay --all --figures again");
        QVERIFY2(replayed.status == 0, (replayed.out + replayed.err).c_str());
    }

    void aValueThatTheSimulatorRefusesIsOneInfeasibleTrial()
    {
        const ScratchFolder folder;
        // Half of 3 heads is 1 and twice is 6, which does not divide the width.
        callIn(folder, "run systolic workload=transformer depth=1 width=9 heads=3 sequence_length=8");
        const Finished effects = callIn(folder, "explain 1 --effects --format json");
        QVERIFY2(effects.status == 0, effects.err.c_str());
        VERIFY_CONTAINS(callIn(folder, "show 2 --format json").out, "\"infeasible\"");
        QCOMPARE(callIn(folder, "replay 2").status, 0);
        QCOMPARE(callIn(folder, "run systolic workload=transformer depth=1 width=9 heads=6 sequence_length=8").status,
                 2);
    }
};

QTEST_GUILESS_MAIN(ExplainCommandTest)
#include "explain_command_test.moc"
