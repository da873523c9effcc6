// Does the picture of a schedule show what the loops do, and does a dropped loop do what the picture promised?

#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/plot/kinds/diagram.h"
#include "core/plot/schedule/nest_words.h"
#include "core/run/local_context.h"
#include "simulators/simulators.h"
#include "simulators/spatial/report/loop_nest.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/simulators/spatial/spatial_walker.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/export/animation.h"
#include "views/export/figure_files.h"
#include "views/figures/plot_view.h"
#include "views/gallery/thumbnail.h"
#include "views/kinds/schedule/loop_drag.h"

#include <QPainter>
#include <QTest>

#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// P 28, Q 28, C 128 and K 128, under a filter of 3 x 3.
const std::string oneLayer = "workload: resnet18, layer: layer2.0.conv2, arch: eyeriss, ";
const std::string byHand = "{DRAM: {temporal: C8 P2 K2}, GlobalBuffer: {temporal: Q28 P2 K2, x: P7 K2, y: R3 C4}, "
                           "WeightSpad: {temporal: S3 C2 K16}, PsumSpad: {temporal: C2}}";

struct Drawn {
    explicit Drawn(const std::string& parameters, const PlotFocus& focus = {}, const std::string& cases = {})
        : comparison(runInMemory("simulator: spatial\nparameters: {" + parameters + "}\n" + cases, builtInCatalog()))
    {
        WholeResults source;
        plot = buildPlot(comparison, {.kind = FigureKind::Schedule}, source, focus);
    }

    [[nodiscard]] const SchedulePanel& panel(std::size_t index = 0) const
    {
        return plot.panels.at(index).as<SchedulePanel>();
    }
    [[nodiscard]] const Result& result() const { return *comparison.runs().at(0).whole; }

    Comparison comparison;
    Plot plot;
};

Drawn drawnWith(const std::string& schedule)
{
    return Drawn(oneLayer + "schedule: '" + schedule + "'");
}

std::string loopsAt(const SchedulePanel& panel, std::size_t level, LoopWay way = LoopWay::InTime)
{
    std::string names;
    for (const std::size_t loop : panel.loopsOf(level, way)) {
        names += (names.empty() ? "" : "|") + loopName(panel, {level, loop});
    }
    return names;
}

/// The hand-made schedule on screen, under a real mouse.
struct Shown {
    Shown()
    {
        view.resize(700, 700);
        view.setPlot(std::make_shared<const Plot>(drawn.plot));
        view.show();
        view.grab();
        sheet = schedule::nestSheetOf(drawn.panel(), view.canvas().view(0).frame.rect, view.canvas().scene().theme);
        QObject::connect(&view, &PlotView::editChosen, [this](const DiagramEdit& edit) { edits.push_back(edit); });
    }

    [[nodiscard]] const schedule::Lane& lane(std::size_t level, LoopWay way = LoopWay::InTime) const
    {
        return *findBy(sheet.lanes, std::pair(level, way),
                       [](const schedule::Lane& one) { return std::pair(one.level, one.way); });
    }

    /// Returns what is written while the loop is held.
    QString drag(const schedule::Chip& chip, QPointF to, Qt::KeyboardModifiers keys = {})
    {
        QTest::mousePress(&view, Qt::LeftButton, keys, chip.rect.center().toPoint());
        QTest::mouseMove(&view, to.toPoint());
        TextRecorder page(view.size());
        QPainter painter(&page);
        view.renderer().paintFeedback(painter, view.canvas().layout(), view.canvas().scene().theme,
                                      Pointer{to, to, chip.rect.center(), Qt::LeftButton, keys, true});
        QTest::mouseRelease(&view, Qt::LeftButton, keys, to.toPoint());
        QString text;
        for (const TextRecorder::Text& one : page.texts()) {
            text += one.text + "\n";
        }
        return text;
    }

    [[nodiscard]] Drawn edited() const { return drawnWith(edits.back().assignments.at(0).second); }

    Drawn drawn = drawnWith(byHand);
    PlotView view;
    schedule::NestSheet sheet;
    std::vector<DiagramEdit> edits;
};

TileCorners cornersOf(const std::vector<IndexRange>& tile, spatial::Tensor tensor)
{
    constexpr std::array<std::array<std::size_t, 5>, 3> axes{{{2, 3, 0, 1, 4}, {0, 1, 2, 3, 4}, {0, 1, 3, 2, 4}}};
    TileCorners corners;
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
        const IndexRange range = tile.at(axes.at(tensor).at(axis));
        corners.first.at(axis) = range.first;
        corners.second.at(axis) = range.first + range.count - 1;
    }
    return corners;
}

/// Gives the picture's tile in the middle of each step.
std::vector<TileCorners> tilesOverTime(const SchedulePanel& panel, std::size_t level, spatial::Tensor tensor,
                                       bool isLast)
{
    const std::int64_t steps = panel.walk.iterations(panel.walk.loopCount());
    std::vector<TileCorners> tiles;
    for (std::int64_t step = 0; step < steps; ++step) {
        auto indices =
            panel.indicesAt((static_cast<double>(step) + 0.5) / static_cast<double>(steps) * panel.durationNs());
        for (std::size_t above = 0; isLast && above < level; ++above) {
            indices = panel.walk
                          .ofUnit(indices, above, panel.spread(above, LoopWay::AlongX) - 1,
                                  panel.spread(above, LoopWay::AlongY) - 1)
                          .value();
        }
        tiles.push_back(cornersOf(panel.walk.tile(indices, level, tensor), tensor));
    }
    return tiles;
}

QString faultOnPage(const Plot& plot, const PageSize& size)
{
    TextRecorder page(printedSize(plot, size) * 10);
    printFigure(page, plot, size, 720);
    for (const TextRecorder::Text& text : page.texts()) {
        if (text.text.contains(u'…')) {
            return text.text;
        }
    }
    return page.fault();
}

} // namespace

class ScheduleTest : public QObject {
    Q_OBJECT

private slots:
    void theTilesAtEveryMomentAgreeWithTheLoopWalker()
    {
        Random random(19);
        for (int trial = 0; trial < 60; ++trial) {
            const spatial::Architecture architecture = smallArchitecture(random, 4);
            const spatial::Problem problem = smallProblem(random, 6);
            const std::size_t levels = architecture.levels.size();
            const spatial::Schedule loops = anySchedule(random, problem, levels);
            const spatial::Cost cost{.cycles = 1000, .levels = std::vector<spatial::LevelCost>(levels)};
            const auto details = std::make_shared<const ScheduleDetails>(
                ScheduleDetails{{spatial::loopNestOf({architecture, problem, {}, loops, cost})}, {{"layer"}}});
            QVERIFY(details->isSound());
            const SchedulePanel panel(details, details->layers[0]);
            for (std::size_t level = 0; level < levels; ++level) {
                for (const spatial::Tensor tensor : spatial::allTensors) {
                    for (const bool isLast : {false, true}) {
                        QVERIFY(tilesOverTime(panel, levels - 1 - level, tensor, isLast) ==
                                walkTiles(problem, loops, level, tensor, isLast));
                    }
                }
            }
        }
    }

    /// Timeloop writes these loops as P=3 and P=4,3.
    void theLastTileMayBeShorter()
    {
        const LoopNest nest{.dimensions = {{"P", 11}, {"K", 2}},
                            .tensors = {{"Outputs", {{"P", {{0, 1}}}}}},
                            .levels = {{"DRAM", {{0, 3}}, {{true}}}, {"Buffer", {{1, 2}, {0, 4}}, {{true}}}},
                            .cycles = 22};
        const auto details = std::make_shared<const ScheduleDetails>(ScheduleDetails{{nest}, {{"layer"}}});
        QVERIFY(details->isSound());
        const SchedulePanel panel(details, details->layers[0]);
        QCOMPARE(loopsAt(panel, 1), "K 2|P 4,3");
        QCOMPARE(panel.walk.iterations(3), 22);
        std::string places;
        for (int cycle = 14; cycle < 22; ++cycle) {
            places += std::to_string(panel.walk.tile(panel.indicesAt(cycle), 2, 0)[0].first) + " ";
            QCOMPARE(panel.walk.iterationsBefore(panel.indicesAt(cycle), 3), cycle);
        }
        QCOMPARE(places, "6 7 8 9 10 8 9 10 ");
        QCOMPARE(tileInWords(panel, panel.indicesAt(16), 1, 0), "P 8–10");
        QCOMPARE(captionOf(panel, 16), "At 16 ns: Buffer's tile 3 of 3");
    }

    void tilesAndEnergiesAreThoseOfTheTableOfLevels()
    {
        const Drawn drawn = drawnWith(byHand);
        const SchedulePanel& panel = drawn.panel();
        const Table& table = *drawn.result().findTable("levels");
        std::map<std::string, double> energies;
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            const NestLevel* level = findBy(panel.nest.levels, table.at(row, "level").text(), &NestLevel::name);
            const auto tensor =
                static_cast<std::size_t>(findBy(panel.nest.tensors, table.at(row, "tensor").text(), &NestTensor::name) -
                                         panel.nest.tensors.data());
            double words = 1;
            for (const IndexRange range :
                 panel.walk.tile(panel.indicesAt(1e5), level - panel.nest.levels.data(), tensor)) {
                words *= static_cast<double>(range.count);
            }
            QCOMPARE(words, table.at(row, "tile").number());
            energies[level->name] += table.at(row, "energy_pj").number();
        }
        for (const NestLevel& level : panel.nest.levels) {
            QCOMPARE(level.energyPj, energies.at(level.name));
        }
        QCOMPARE(*panel.fill(3), 3.0 * 4 * 16 / static_cast<double>(panel.nest.levels[3].capacity));
        QCOMPARE(drawn.plot.durationNs, drawn.result().metrics["latency_ms"].number() * 1e6);
        // X 9 is the second K and the third P, and Y 4 the second C and the second R.
        VERIFY_CONTAINS(describeUnit(panel, 1, 9, 4, {}), "Weights: C 4–7 × K 16–31 × R 1 × S 0–2");
        VERIFY_CONTAINS(describeUnit(panel, 1, 9, 4, {}), "Outputs: P 2 × Q 0 × K 16–31");
    }

    void aTileIsPaintedWhereItLies()
    {
        Shown shown;
        // The global buffer holds a half of the outputs' P, and DRAM's loop over P is in its second iteration at 3/8.
        const QRectF face = shown.sheet.maps.at(2).strips.at(0).rect;
        const auto isHeld = [&](double across) {
            return shown.view.grab()
                       .toImage()
                       .pixelColor(qRound(face.left() + across * face.width()), qRound(face.bottom() - 4))
                       .hsvSaturation() > 40;
        };
        QVERIFY(isHeld(0.25) && !isHeld(0.75));
        shown.view.setMoment(shown.drawn.plot.durationNs * 3 / 8);
        QVERIFY(!isHeld(0.25) && isHeld(0.75));
    }

    void aDraggedLoopShowsItsEffectAndThenHasIt()
    {
        Shown shown;
        const schedule::Lane& dram = shown.lane(0);
        QCOMPARE(loopsAt(shown.drawn.panel(), 0), "K 2|P 2|C 8");
        const QString note = shown.drag(dram.chips[2], dram.chips[0].rect.topLeft() + QPointF(2, 5));
        const Drawn edited = shown.edited();
        QCOMPARE(loopsAt(edited.panel(), 0), "C 8|K 2|P 2");
        QCOMPARE(shown.edits.back().assignments[0].first, "schedule.layer2.0.conv2");
        QVERIFY(edited.panel().nest.energyPj > shown.drawn.panel().nest.energyPj);
        VERIFY_CONTAINS(note.toStdString(), "Move C 8 outside K 2");
        VERIFY_CONTAINS(note.toStdString(),
                        "energy " + changeInWords(shown.drawn.result().metrics["energy_pj"].number(),
                                                  edited.result().metrics["energy_pj"].number()));
    }

    void aLoopMovesToItsPlaceInAnotherLevel()
    {
        Shown shown;
        shown.drag(shown.lane(1).chips[2], shown.lane(0).chips[1].rect.topLeft() + QPointF(2, 5));
        QCOMPARE(loopsAt(shown.edited().panel(), 0), "K 2|Q 28|P 2|C 8");
        QCOMPARE(loopsAt(shown.edited().panel(), 1), "K 2|P 2");
        shown.drag(shown.lane(3).chips[0], shown.lane(0).rect.center(), Qt::ShiftModifier);
        QCOMPARE(loopsAt(shown.edited().panel(), 0), "K 4|P 2|C 8");
        QCOMPARE(loopsAt(shown.edited().panel(), 3), "K 8|C 2|S 3");
    }

    void onlyWhatFitsIsMoved()
    {
        Shown shown;
        const QPointF end = shown.lane(1).chips.back().rect.bottomRight() + QPointF(5, -5);
        VERIFY_CONTAINS(shown.drag(shown.lane(0).chips[2], end).toStdString(), "Move 2 of C 8 to GlobalBuffer");
        QCOMPARE(loopsAt(shown.edited().panel(), 1), "K 2|P 2|Q 28|C 2");
        VERIFY_CONTAINS(shown.drag(shown.lane(0).chips[2], shown.lane(3).rect.center()).toStdString(),
                        "WeightSpad would need 1,536 words, and has 224");
        VERIFY_CONTAINS(shown.drag(shown.lane(1).chips[2], shown.lane(1, LoopWay::AlongX).rect.center()).toStdString(),
                        "too few units");
        shown.drag(shown.lane(0).chips[0], shown.sheet.maps[0].title.center());
        QCOMPARE(shown.edits.size(), 1U);
    }

    void differencesAreMarkedAndLevelsLineUp()
    {
        const Drawn drawn(oneLayer + "schedule: '" + byHand + "'", {.runs = {1, 0}},
                          "cases: [{name: a}, {name: b, parameters: {schedule: '" +
                              replacedAll(byHand, "C8 P2 K2", "P2 K2 C8") + "'}}]");
        QCOMPARE(drawn.plot.panels[0].run, 1U);
        const std::vector<int>& trends = drawn.panel(1).energyTrends;
        QCOMPARE(std::vector(trends.begin(), trends.begin() + 5), (std::vector{-1, 0, 0, 0, 0}));
        for (const std::size_t index : {0, 1}) {
            QCOMPARE(drawn.panel(index).differingLoops.size(), 1U);
            QCOMPARE(loopName(drawn.panel(index), drawn.panel(index).differingLoops[0]), "C 8");
        }
        VERIFY_CONTAINS(drawn.panel(1).comparison, "most of all in DRAM");

        const Drawn searched("workload: alexnet, scheduler: [random, greedy], steps: 20");
        VERIFY_CONTAINS(searched.plot.footnote(), "the most different");
        const auto topsOf = [&](std::size_t index) {
            return mapped<double>(
                schedule::nestSheetOf(searched.panel(index), {0, 0, 2000, 0}, Theme::forPaper(80)).cards,
                [](const schedule::Card& card) { return card.rect.top(); });
        };
        QCOMPARE(topsOf(0), topsOf(1));
    }

    void theEnergiesAddUpAndIdleUnitsCostLeakage()
    {
        const Drawn drawn(
            "workload: resnet18, layer: layer4.0.conv2, arch: eyeriss, constraints: [none, row-stationary]");
        for (const std::size_t index : {0, 1}) {
            std::map<std::string, double> ofRows;
            const Table& energy = *drawn.comparison.runs()[index].whole->findTable("energy");
            for (std::size_t row = 0; row < energy.rowCount(); ++row) {
                const std::string level = energy.at(row, "level").text();
                const bool isStandby = level == "Clock" || energy.at(row, "tensor") == Value("Leakage");
                ofRows[isStandby ? "Leakage and clock"
                                 : (level == "MAC" || level == "Wires" ? "Arithmetic and wires" : level)] +=
                    energy.at(row, "energy_pj").number();
            }
            QCOMPARE(drawn.panel(index).energies.size(), ofRows.size());
            for (const NestEnergy& part : drawn.panel(index).energies) {
                QVERIFY2(std::abs(part.pj / ofRows.at(part.name) - 1) < 1e-9, part.name.c_str());
            }
            VERIFY_CONTAINS(captionOf(drawn.panel(index), std::nullopt), " µJ");
        }
        VERIFY_CONTAINS(drawn.panel(1).comparison, "most of all in leakage and clock");
        VERIFY_CONTAINS(drawn.plot.footnote(), "R is filter width, S filter height, P output width, Q output height, C "
                                               "input channels and K output channels.");
    }

    void aRunWithoutPicturesLeavesItsEditsToThePicture()
    {
        struct Abridged final : ResultSource {
            std::shared_ptr<const Result> withTables(const Run& run) override { return run.whole; }
            std::shared_ptr<const Details> details(const Run& /*run*/) override { return stored; }
            std::shared_ptr<const Details> unabridged(const Run& run) override
            {
                return {run.whole, &run.whole->details};
            }
            std::shared_ptr<const Details> stored;
        } source;
        const Drawn drawn = drawnWith(byHand);
        LocalContext context({.details = true, .pictures = false});
        const Job job = jobToRepeat(drawn.comparison.runs()[0], {}, builtInCatalog(), true);
        source.stored = std::make_shared<const Details>(
            decodeDetails(encodeDetails(job.simulator->run(job.spec, context).details)));
        QVERIFY(source.stored->schedules->nests.at(0).phrases.empty());
        const Plot plot = buildPlot(drawn.comparison, {.kind = FigureKind::Schedule}, source, {});
        QVERIFY(!editsOfLoop(plot.panels.at(0).as<SchedulePanel>(), {1, 0}).empty());
    }

    void aLayerThatSharesItsScheduleIsShownAndEditedByItsOwnName()
    {
        const Drawn drawn("workload: resnet18, scheduler: greedy", {.subject = "layer1.1.conv2"});
        QCOMPARE(drawn.plot.subject, "layer1.1.conv2");
        QCOMPARE(editsOfLevel(drawn.panel(), 1).at(0).assignments.at(0).first, "schedule.layer1.1.conv2");
        QCOMPARE(editsOfLevel(drawn.panel(), 1).at(0).caseName.find("energy"), std::string::npos);
        VERIFY_CONTAINS(editsOfLevel(drawn.panel(), 1).at(0).caseName, " (layer1.1.conv2)");
    }

    void itIsLegibleOnEveryPage()
    {
        for (const char* parameters :
             {"workload: resnet50", "workload: bert-base, arch: eyeriss", "workload: gnmt, scale: 64",
              "workload: mobilenetv2, batch: 4, arch: [simba, eyeriss]"}) {
            Drawn drawn(std::string("scheduler: greedy, ") + parameters);
            for (const std::optional<double> moment :
                 {std::optional<double>(), std::optional(drawn.plot.durationNs / 3)}) {
                drawn.plot.focus.momentNs = moment;
                for (const PageSize& size : {PageSize{240}, PageSize{516}}) {
                    QCOMPARE(faultOnPage(drawn.plot, size), "");
                }
            }
            QVERIFY(figureAsSvg(drawn.plot, {}, {}).find("<image") == std::string::npos);
            QVERIFY(animatedMoments(drawn.plot).size() > 1);
        }
    }

    void itHasAThumbnailWithoutWords()
    {
        const std::string svg = thumbnailOf(drawnWith(byHand).plot);
        QVERIFY(svg.find("<rect") != std::string::npos && svg.find("<text") == std::string::npos);
    }

    void storedSchedulesDrawTheSameAndBadOnesAreRefused()
    {
        const Drawn drawn = drawnWith(byHand);
        Details details = decodeDetails(encodeDetails(drawn.result().details));
        const SchedulePanel read(details.schedules, details.schedules->layers[0]);
        QCOMPARE(describeLevel(read, 1, 1e5), describeLevel(drawn.panel(), 1, 1e5));
        QCOMPARE(mapped<std::string>(editsOfLoop(read, {1, 0}), &DiagramEdit::label),
                 mapped<std::string>(editsOfLoop(drawn.panel(), {1, 0}), &DiagramEdit::label));
        ScheduleDetails bad = *details.schedules;
        bad.nests[0].levels[0].loops[0].count = 0;
        details.schedules = std::make_shared<const ScheduleDetails>(bad);
        QVERIFY_THROWS_EXCEPTION(std::exception, (void)decodeDetails(encodeDetails(details)));
    }

    void theDiagramLoopsAndTheScheduleStandForEachOther()
    {
        struct StoredTree final : ResultSource {
            std::shared_ptr<const Result> withTables(const Run& run) override { return run.whole; }
            std::shared_ptr<const Details> details(const Run& /*run*/) override
            {
                return std::make_shared<const Details>(Details{.diagrams = {{.name = "loops", .nodes = {{"DRAM"}}}}});
            }
        } stored;
        WholeResults source;
        const Drawn drawn = drawnWith(byHand);
        QCOMPARE(buildPlot(drawn.comparison, {.kind = FigureKind::Diagram, .table = "loops"}, source).figure.kind,
                 FigureKind::Schedule);
        const Plot tree = buildPlot(drawn.comparison, {.kind = FigureKind::Schedule}, stored);
        QCOMPARE(tree.figure.kind, FigureKind::Diagram);
        QCOMPARE(tree.panels.at(0).as<DiagramPanel>().diagram->nodes.at(0).label, "DRAM");
    }
};

QTEST_MAIN(ScheduleTest)
#include "schedule_test.moc"
