// Three of the spaces, with a few seeds. search_benchmark measures them all with ten.

#include "core/base/collections.h"
#include "tests/core/search/enumerated_spaces.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

class SearchQualityTest : public QObject {
    Q_OBJECT

private slots:
    void threeHundredRunsComeNearTheTruth_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"systolic-resnet18", "batching-speech", "ipu-bert"}) {
            QTest::newRow(name) << name;
        }
    }

    void threeHundredRunsComeNearTheTruth()
    {
        QFETCH(QString, name);
        const SpaceCase& one = *findBy(spaceCases(), name.toStdString(), &SpaceCase::name);
        const EnumeratedSpace space(one.study);
        QVERIFY(space.size() >= 5000);
        for (const auto& [search, seeds, allowed] : {std::tuple(one.best, 3, 0.02), {one.front, 1, 0.03}}) {
            const Shortfalls shortfalls = space.measure(search, seeds);
            QVERIFY2(median(shortfalls.search) <= allowed, search.c_str());
            QVERIFY2(mean(shortfalls.search) < mean(shortfalls.random), search.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(SearchQualityTest)
#include "search_quality_test.moc"
