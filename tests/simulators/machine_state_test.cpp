#include "core/base/collections.h"
#include "core/plot/machine/machine_state.h"
#include "simulators/simulators.h"
#include "tests/simulators/systolic/cell_array.h"
#include "tests/support/expectations.h"
#include "tests/support/simulate.h"

#include <QTest>

#include <fmt/core.h>

#include <array>
#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

MachinePanel machineOf(const std::string& simulator, const Arguments& arguments,
                       const std::vector<InputFile>& files = {})
{
    const Result result = simulate(builtInCatalog().at(simulator), arguments, files);
    return readMachine(result, std::make_shared<const Details>(result.details), "");
}

int indexOf(const MachinePanel& panel, const std::string& name)
{
    return static_cast<int>(findBy(panel.blocks, name, &MachineBlock::name) - panel.blocks.data());
}

const Span* spanHolding(const Track& track, std::int64_t ns)
{
    const auto found =
        std::ranges::find_if(track.spans, [&](const Span& span) { return span.startNs <= ns && ns < span.endNs; });
    return found == track.spans.end() ? nullptr : &*found;
}

std::vector<std::int64_t> momentsOf(const MachinePanel& panel)
{
    std::vector<std::int64_t> moments;
    for (int step = 0; step < 97; ++step) {
        moments.push_back(static_cast<std::int64_t>(panel.durationNs * step / 97));
    }
    for (const Span& span : std::span(panel.details->timelines[0].tracks[0].spans).first(3)) {
        moments.push_back(span.endNs);
    }
    return moments;
}

/// The tiles of an m x k x n product, in the order of docs/simulators/systolic.md.
std::deque<TileData> tilesOf(std::array<std::size_t, 3> rowsColumnsTime, std::size_t rows, std::size_t columns,
                             std::size_t piece)
{
    const auto [alongRows, alongColumns, inTime] = rowsColumnsTime;
    std::deque<TileData> tiles;
    for (std::size_t time = 0; time < inTime; time += piece) {
        for (std::size_t column = 0; column < alongColumns; column += columns) {
            for (std::size_t row = 0; row < alongRows; row += rows) {
                const std::size_t steps = std::min(piece, inTime - time);
                const std::vector<std::int64_t> down(std::min(rows, alongRows - row), 1);
                const std::vector<std::int64_t> across(std::min(columns, alongColumns - column), 1);
                tiles.push_back({Matrix(steps, down), Matrix(steps, across), Matrix(down.size(), across)});
            }
        }
    }
    return tiles;
}

} // namespace

class MachineStateTest : public QObject {
    Q_OBJECT

private slots:
    void theWavefrontIsThatOfTheArrayOfRegisters_data()
    {
        QTest::addColumn<QString>("dataflow");
        QTest::addColumn<bool>("overlaps");
        QTest::addColumn<int>("piece");
        for (const char* dataflow : {"ws", "os", "is"}) {
            QTest::addRow("%s", dataflow) << dataflow << false << 0;
        }
        QTest::newRow("overlapped") << "ws" << true << 0;
        QTest::newRow("in pieces") << "ws" << false << 4;
        QTest::newRow("overlapped, in short pieces") << "ws" << true << 3;
    }

    void theWavefrontIsThatOfTheArrayOfRegisters()
    {
        QFETCH(QString, dataflow);
        QFETCH(bool, overlaps);
        QFETCH(int, piece);
        constexpr std::size_t rows = 4;
        constexpr std::size_t columns = 5;
        Arguments arguments{"workload=gemm.csv", "rows=4", "cols=5", "clock_mhz=1000",
                            "dataflow=" + dataflow.toStdString()};
        if (dataflow == "ws") {
            arguments.insert(arguments.end(), {overlaps ? "overlap_weights=true" : "overlap_weights=false",
                                               fmt::format("max_stream={}", piece > 0 ? piece : 64)});
        }
        const MachinePanel panel =
            machineOf("systolic", arguments, {InputFile::fromBytes("gemm.csv", "Layer,M,N,K\nproduct,11,7,9\n")});
        using Sizes = std::array<std::size_t, 3>;
        const Sizes sizes = dataflow == "ws" ? Sizes{9, 7, 11} : (dataflow == "os" ? Sizes{11, 7, 9} : Sizes{9, 11, 7});
        std::deque<TileData> tiles = tilesOf(sizes, rows, columns, piece > 0 ? static_cast<std::size_t>(piece) : 64);
        CellArray reference({rows, columns}, dataflow == "os", overlaps);
        for (TileData& tile : tiles) {
            reference.enqueue(tile);
        }
        const std::array array{indexOf(panel, "Array")};
        int cycle = 0;
        int macs = 0;
        for (; reference.isBusy(); ++cycle) {
            reference.tick();
            const MachineState state(panel, cycle + 0.5);
            for (std::size_t cell = 0; cell < rows * columns; ++cell) {
                const UnitState own = state.unit(
                    array, {static_cast<std::int64_t>(cell / columns), static_cast<std::int64_t>(cell % columns)});
                const TileData* shown =
                    own.activity == UnitActivity::Working ? &tiles.at(static_cast<std::size_t>(own.item)) : nullptr;
                QVERIFY2(shown == reference.multiplying(cell / columns, cell % columns),
                         fmt::format("cycle {}, cell {}", cycle, cell).c_str());
                macs += shown != nullptr ? 1 : 0;
            }
        }
        QCOMPARE(macs, 11 * 7 * 9);
        QCOMPARE(panel.durationNs, 1.0 * cycle);
    }

    void stallsStopTheWavefrontAndLoseNoWork()
    {
        const Arguments arguments{"workload=gemm.csv", "rows=4", "cols=5", "clock_mhz=1000", "bandwidth=1"};
        const std::vector files{InputFile::fromBytes("gemm.csv", "Layer,M,N,K\nproduct,11,7,9\n")};
        const MachinePanel panel = machineOf("systolic", arguments, files);
        int macs = 0;
        std::int64_t stalls = 0;
        for (int cycle = 0; cycle < qRound(panel.durationNs); ++cycle) {
            const MachineState state(panel, cycle + 0.5);
            stalls += state.caption().ends_with("stalled") ? 1 : 0;
            for (int cell = 0; cell < 20; ++cell) {
                macs += state.unit(std::array{indexOf(panel, "Array")}, {cell / 5, cell % 5}).activity ==
                                UnitActivity::Working
                            ? 1
                            : 0;
            }
        }
        QCOMPARE(macs, 11 * 7 * 9);
        QVERIFY(stalls > 0);
        QCOMPARE(stalls, simulate(builtInCatalog().at("systolic"), arguments, files).metrics["stall_cycles"].integer());
    }

    void theFoldsOfEveryLayerTakeItsComputeCycles()
    {
        for (const Arguments& arguments : {Arguments{"workload=gnmt", "overlap_weights=true"},
                                           Arguments{"workload=bert-base", "max_stream=100", "overlap_weights=true"}}) {
            const Result result = simulate(builtInCatalog().at("systolic"), arguments);
            const MachineDetails& machine = *result.details.machine;
            const MachinePanel panel = readMachine(result, nullptr, "");
            const MachineBlock& array = panel.block(indexOf(panel, "Array"));
            for (std::size_t layer = 0; layer < machine.layers.size(); ++layer) {
                const Folds& folds = machine.works[static_cast<std::size_t>(machine.layers[layer].work)].folds;
                QCOMPARE(Wavefront(folds, array.rows, array.columns, 0).computeCycles(),
                         result.findTable("layers")->at(layer, "compute_cycles").number());
            }
        }
    }

    void lanesHoldWhatTheTimelineSaysAndTheQueueHoldsTheRest_data()
    {
        QTest::addColumn<QString>("policy");
        for (const char* policy : {"padding", "cellular", "ebatch"}) {
            QTest::addRow("%s", policy) << policy;
        }
    }

    void lanesHoldWhatTheTimelineSaysAndTheQueueHoldsTheRest()
    {
        QFETCH(QString, policy);
        const MachinePanel panel =
            machineOf("batching", {"policy=" + policy.toStdString(), "lanes=8", "requests=60", "load_rps=400"});
        const Timeline& timeline = panel.details->timelines.at(0);
        std::map<int, std::pair<std::int64_t, std::int64_t>> served; // from the first step to the last
        for (const Track& track : timeline.tracks) {
            for (const Span& span : track.spans) {
                auto& [first, last] = served.try_emplace(span.item, span.startNs, span.endNs).first->second;
                first = std::min(first, span.startNs);
                last = std::max(last, span.endNs);
            }
        }
        std::size_t mostWaiting = 0;
        for (const std::int64_t ns : momentsOf(panel)) {
            const MachineState state(panel, static_cast<double>(ns));
            const auto waiting = mapped<int>(state.waiting(), &Wait::item);
            QCOMPARE(std::set(waiting.begin(), waiting.end()).size(), waiting.size());
            mostWaiting = std::max(mostWaiting, waiting.size());
            for (std::size_t lane = 0; lane < 8; ++lane) {
                const Span* span = spanHolding(timeline.tracks[lane], ns);
                const UnitState own = state.unit(std::array{indexOf(panel, "Lane")}, {static_cast<std::int64_t>(lane)});
                QCOMPARE(own.activity, span == nullptr
                                           ? UnitActivity::Idle
                                           : (span->item < 0 ? UnitActivity::Waste : UnitActivity::Working));
                QCOMPARE(own.item, span == nullptr ? -1 : span->item);
                QVERIFY(!contains(waiting, own.item));
                QVERIFY(own.item < 0 || state.caption().ends_with("computing"));
            }
            for (const int request : waiting) {
                QVERIFY(timeline.isCut || served.at(request).second > ns);
            }
        }
        QVERIFY(mostWaiting > 0);
    }

    void kernelsWaitFromTheirEnqueueUntilTheyRun()
    {
        const MachinePanel panel = machineOf("mobile-gpu", {"period=10"});
        const Timeline& timeline = panel.details->timelines.at(0);
        const auto isOf = [&](const Span& span, const char* name) {
            return timeline.categories[static_cast<std::size_t>(span.category)].name == name;
        };
        bool hasHeld = false;
        for (const std::int64_t ns : momentsOf(panel)) {
            std::vector<int> queued;
            std::size_t flushed = 0;
            for (const Span& span : timeline.tracks[0].spans) {
                if (span.endNs <= ns && isOf(span, "Enqueue")) {
                    queued.push_back(span.item);
                }
                flushed = span.endNs <= ns && isOf(span, "Flush") ? queued.size() : flushed;
            }
            const auto held = static_cast<std::ptrdiff_t>(queued.size() - flushed);
            for (const Span& span : timeline.tracks[1].spans) {
                std::erase(queued, span.startNs <= ns ? span.item : -1);
            }
            const MachineState state(panel, static_cast<double>(ns));
            QCOMPARE(mapped<int>(state.waiting(), &Wait::item), queued);
            QCOMPARE(std::ranges::count_if(state.waiting(), [&](const Wait* wait) { return state.isHeld(*wait); }),
                     held);
            QCOMPARE(state.span(indexOf(panel, "CPU thread")), spanHolding(timeline.tracks[0], ns));
            QCOMPARE(state.span(indexOf(panel, "GPU")), spanHolding(timeline.tracks[1], ns));
            hasHeld = hasHeld || held > 0;
        }
        QVERIFY(hasHeld);
    }

    void eachIpuHoldsTheMicroBatchOfItsTrack()
    {
        const MachinePanel panel = machineOf("ipu", {"ipus=16", "stages=4"});
        for (const std::int64_t ns : momentsOf(panel)) {
            for (const Track& track : panel.details->timelines.at(0).tracks) {
                QCOMPARE(
                    MachineState(panel, static_cast<double>(ns)).unit(std::array{indexOf(panel, track.name)}, {}).item,
                    spanHolding(track, ns)->item);
            }
        }
        VERIFY_CONTAINS(MachineState(panel, panel.durationNs).caption(), "Finished");
    }
};

QTEST_APPLESS_MAIN(MachineStateTest)
#include "machine_state_test.moc"
