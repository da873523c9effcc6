#include "core/io/files.h"
#include "tests/support/expectations.h"
#include "tests/support/measured_program.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;

class FigureExportTest : public QObject {
    Q_OBJECT

private slots:
    /// With a random order of its two fonts, sixteen files would agree once in 32,768 times.
    void everyProcessWritesTheSamePdf()
    {
        const ScratchFolder folder;
        runToSuccess(folder, {"run", "spatial", "workload=resnet18", "scheduler=greedy"});
        std::set<std::string> files;
        for (int process = 0; process < 16; ++process) {
            const std::string name = std::to_string(process) + ".pdf";
            runToSuccess(folder, {"export", "1", "--figure", "loops", "-o", name});
            files.insert(readFile(folder.at(name)));
        }
        QCOMPARE(QByteArray::fromStdString(*files.begin()).count("/FontFile2"), 2);
        QCOMPARE(files.size(), 1U);
    }
};

QTEST_APPLESS_MAIN(FigureExportTest)
#include "figure_export_test.moc"
