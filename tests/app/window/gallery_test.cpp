// The ways into the window: the gallery, a user's own file, and the first minutes of a newcomer.

#include "core/io/files.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/output/stamp.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"
#include "views/gallery/gallery.h"
#include "views/gallery/thumbnail.h"
#include "views/gallery/tile.h"
#include "views/text.h"

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QTest>
#include <QTimer>
#include <QWindow>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// The names of the tiles in view that start with the prefix, without it.
QString tilesShown(const WindowDriver& user, const QString& prefix, bool areEnabled = true)
{
    QStringList names;
    for (const Tile* tile : user.window().findChildren<Tile*>()) {
        if (tile->isVisible() && tile->isEnabled() == areEnabled && tile->objectName().startsWith(prefix)) {
            names << tile->objectName().mid(prefix.size());
        }
    }
    return names.join(' ');
}

/// Knows only what the screen says, clicks only on what is in view, and counts each click and each line typed.
class Newcomer {
public:
    explicit Newcomer(const WindowDriver& driver) : m_driver(driver) {}

    void click(const QString& words)
    {
        QWidget* window =
            QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &m_driver.window();
        QAbstractButton* topmost = nullptr;
        const auto centreOf = [window](const QWidget* widget) {
            return widget->mapTo(window, widget->rect().center());
        };
        for (QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
            const QString text = button->text().isEmpty() ? button->accessibleName() : button->text().remove('&');
            if (text == words && button->isEnabled() && window->childAt(centreOf(button)) == button &&
                (topmost == nullptr || centreOf(button).y() < centreOf(topmost).y())) {
                topmost = button;
            }
        }
        if (topmost == nullptr) {
            throw std::runtime_error("no button in view says " + words.toStdString());
        }
        ++m_actions;
        QTest::mouseClick(window->windowHandle(), Qt::LeftButton, {}, centreOf(topmost));
        m_driver.settle();
    }

    /// Into the file dialog that the next click opens.
    void willChoose(const QString& path)
    {
        m_actions += 2; // the file, and Open
        auto* watch = new QTimer(&m_driver.window());
        watch->callOnTimeout([path, watch] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                watch->stop();
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                dialog->accept();
            }
        });
        watch->start(1);
    }

    [[nodiscard]] int actions() const { return m_actions; }

private:
    const WindowDriver& m_driver;
    int m_actions = 0;
};

} // namespace

class GalleryTest : public QObject {
    Q_OBJECT

private slots:
    void aPdfOfTwoPoliciesOnOnesOwnTraceTakesAtMostTenActions()
    {
        const WindowDriver driver(builtInCatalog());
        std::string trace = "TIMESTAMP,GeneratedTokens\n";
        for (int row = 0; row < 60; ++row) {
            trace += QString("2024-05-10 09:00:00.%1,%2\n").arg(100 + 3 * row).arg(5 + row * 37 % 90).toStdString();
        }
        writeFile(driver.path("mine.csv").toStdString(), trace);
        const QString before = QDir::currentPath();
        QDir::setCurrent(driver.path(""));
        const auto goBack = qScopeGuard([&] { QDir::setCurrent(before); });

        Newcomer user(driver);
        user.willChoose(driver.path("mine.csv"));
        user.click("Run my model");
        user.click("RNN batching");
        user.click("Padding");
        user.click("Export");
        user.click("Save");

        QVERIFY(user.actions() <= 10);
        const Comparison& shown = driver.comparison();
        QCOMPARE(shown.runs().size(), 2U);
        for (const std::size_t run : {0U, 1U}) {
            QCOMPARE(shown.field(run, "arrivals").toString(), "trace");
            QCOMPARE(shown.field(run, "completed").integer(), 60);
        }
        QVERIFY(shown.field(0, "policy") != shown.field(1, "policy"));
        const QStringList written = QDir(driver.path("")).entryList({"*.pdf"});
        QCOMPARE(written.size(), 1);
        QCOMPARE(digestInStamp(readFile(driver.path(written[0]).toStdString())), shown.experiment().summary.digest);
        const Panel& drawn = driver.figure(written[0].chopped(4)).canvas().scene().plot->panels.at(0);
        QCOMPARE(std::max(drawn.x.categories.size(), drawn.as<Chart>().series.size()), 2U);
    }

    void everyBundledStudyHasAThumbnail()
    {
        for (const BundledStudy& bundled : bundledStudies(builtInCatalog())) {
            QVERIFY2(bundledThumbnail(bundled.name).starts_with("<svg"),
                     ("scripts/make-pictures draws that of " + bundled.name).c_str());
        }
    }

    void aThumbnailsBarsAreAsHighAsTheResults()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 8]}\nfigures: [{name: s, kind: bar, x: size, y: speed}]");
        std::vector<double> heights;
        for (const auto& match : QRegularExpression("height=\"([0-9.]+)")
                                     .globalMatch(toQt(thumbnailOf(*user.figure("s").canvas().scene().plot)))) {
            heights.push_back(match.captured(1).toDouble());
        }
        QCOMPARE(heights.size(), 2U);
        QVERIFY(std::abs(heights[1] / heights[0] - 4) < 0.02);
    }

    void theFirstPageIsShortAndItsFirstRowsCoverTheSimulators()
    {
        const WindowDriver user(builtInCatalog());
        const QStringList shown = tilesShown(user, "study:").split(' ');
        const std::vector<FrontStudy> front = frontStudies();
        QVERIFY(shown.size() <= 16);
        QCOMPARE(shown.size(), std::ssize(front));
        std::set<std::string> covered;
        for (std::size_t place = 0; place < front.size(); ++place) {
            QCOMPARE(shown[static_cast<qsizetype>(place)], toQt(front[place].name));
            const Study study = findStudy(front[place].name, builtInCatalog());
            QVERIFY2(std::ranges::any_of(
                         study.figures, [&](const Figure& one) { return kindName(one.kind) == front[place].pictured; }),
                     front[place].name.c_str());
            if (place < builtInCatalog().ids().size()) {
                covered.insert(study.simulator);
            }
        }
        QCOMPARE(covered.size(), builtInCatalog().ids().size());

        auto& groups = user.find<QListWidget>("groups");
        QStringList grouped;
        for (int row = 3; row < groups.count(); ++row) {
            groups.setCurrentRow(row);
            grouped << tilesShown(user, "study:").split(' ');
        }
        QCOMPARE(grouped.size(), std::ssize(bundledStudies(builtInCatalog())));
    }

    void theSearchFindsAStudyByItsWorkload()
    {
        const WindowDriver user(builtInCatalog());
        for (const char* words : {"GNMT", "bert-base", "MobileNet V2"}) {
            user.type("gallerySearch", words);
            QVERIFY2(tilesShown(user, "study:").contains("systolic-dataflows"), words);
            QVERIFY2(!tilesShown(user, "study:").contains("memory-sram"), words);
        }
    }

    void groupsAndTheSearchNarrowTheStudies()
    {
        const WindowDriver user(builtInCatalog());
        user.type("gallerySearch", "MALI flush");
        QVERIFY(tilesShown(user, "study:").contains("flush-malig76"));
        QVERIFY(!tilesShown(user, "study:").contains("ebatch"));
        user.type("gallerySearch", "zebra");
        QVERIFY(tilesShown(user, "").isEmpty() && user.find<QLabel>("nothingFound").isVisible());
        user.type("gallerySearch", "");
        auto& groups = user.find<QListWidget>("groups");
        groups.setCurrentItem(groups.findItems("SRAM and DRAM", Qt::MatchExactly).at(0));
        QCOMPARE(tilesShown(user, ""), "study:memory-dram study:memory-sram simulator:memory");
    }

    void recentExperimentsOpenAtTheirLatestRevision()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2}");
        user.type("field:size", "3");
        user.start("simulator: toy\nparameters: {size: 9}");
        user.click("gallery");
        QCOMPARE(tilesShown(user, "experiment:"), "3 2");
        user.click("experiment:2");
        QCOMPARE(user.comparison().field(0, "size").integer(), 3);
    }

    void aDesignStartsFromAPreset()
    {
        const WindowDriver user(builtInCatalog());
        user.click("designAccelerator");
        auto& designs = user.find<QMenu>("designs");
        const QList<QAction*> actions = designs.actions();
        const auto tpu =
            std::ranges::find_if(actions, [](const QAction* one) { return one->text().contains("TPU v1\tSystolic"); });
        QVERIFY(tpu != actions.end());
        QTest::mouseClick(&designs, Qt::LeftButton, {}, designs.actionGeometry(*tpu).center());
        user.settle();
        QCOMPARE(user.comparison().field(0, "config").toString(), "tpu-v1");
    }

    void aDroppedModelShowsItsLayersAndTheSimulatorsThatCanRunIt()
    {
        const WindowDriver user(builtInCatalog());
        writeFile(user.path("net.csv").toStdString(), "Layer,M,N,K,\nbig,4,4,4,\nsmall,2,2,2,\n");
        user.drop(user.path("net.csv"));
        QCOMPARE(user.column("fileContent", "Layer"), "big|small");
        QVERIFY(user.find<QLabel>("fileSummary").text().startsWith("2 compute layers, 72 MACs"));
        const QStringList offered = tilesShown(user, "offer:").split(' ');
        QVERIFY(offered.contains("systolic") && offered.contains("spatial") && offered.contains("mobile-gpu"));
        QVERIFY(!offered.contains("batching") && !offered.contains("import"));
        user.click("offer:systolic");
        QCOMPARE(user.comparison().field(0, "macs").integer(), 72);

        user.click("gallery");
        user.drop(user.path("net.csv"));
        user.click("offer:"); // several, side by side
        QVERIFY(user.comparison().descriptors().size() >= 3);
    }

    void aBrokenModelIsRefusedWithTheReason()
    {
        const WindowDriver user(builtInCatalog());
        writeFile(user.path("net.onnx").toStdString(), "not a model");
        user.drop(user.path("net.onnx"));
        QCOMPARE(tilesShown(user, "offer:"), "");
        VERIFY_CONTAINS(user.find<Tile>("offer:systolic").content().detail.toStdString(), "net.onnx");
        QVERIFY(user.find<QLabel>("fileAdvice").text().startsWith("Nothing can run it"));
    }
};

QTEST_MAIN(GalleryTest)
#include "gallery_test.moc"
