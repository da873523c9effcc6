// A group's closed-form counts, against a walk over its single elements.

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/random.h"
#include "core/workload/networks/transformer.h"
#include "simulators/spatial/fusion/model/tiles.h"

#include <QTest>

#include <fmt/core.h>

#include <map>
#include <set>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::spatial::fusion;

namespace {

using Positions = std::set<std::int64_t>;

/// A workload's steps from `first` to `last` as a group.
struct Example {
    Example(Workload own, const std::string& first, const std::string& last) : network(loopNestsOf(own))
    {
        network.workload = std::make_shared<Workload>(std::move(own));
        graph = stepsOf(network, std::vector<NestUse>(network.layers.size()));
        const auto stepNamed = [this](const std::string& name) {
            return static_cast<int>(findBy(graph.steps, name, &Step::name) - graph.steps.data());
        };
        std::vector<int> maps;
        group = groupOf(graph, stepNamed(first), stepNamed(last), maps);
        slicings = slicingsOf(group);
    }

    [[nodiscard]] Counts countsUnder(const Tiling& tiling) const
    {
        Counts counts;
        count(group, tiling, placesOf(passagesOf(group, tiling, Rows), passagesOf(group, tiling, Columns)), counts);
        return counts;
    }

    Network network;
    StepGraph graph;
    Group group;
    std::vector<Slicing> slicings;
};

/// Adds a convolution, a pooling layer or a block with a skip connection.
Operand addRandomLayers(NetworkBuilder& net, Random& random, const Operand& x, std::int64_t mostStride)
{
    const std::int64_t kernel = random.between(1, 3);
    const std::int64_t dilation = random.between(1, 2);
    const bool isSmall = std::min(x.shape[2], x.shape[3]) <= (kernel - 1) * dilation;
    const Window window{.kernel = {kernel},
                        .stride = {random.between(1, mostStride), random.between(1, mostStride)},
                        .padding = {isSmall || random.chance(0.5) ? kernel / 2 : 0},
                        .dilation = {isSmall ? 1 : dilation}};
    const Window same{.kernel = {3}, .padding = {1}};
    switch (random.between(0, 5)) {
    case 0:
        return net.pool("pool", x, "MaxPool", window);
    case 1:
        return net.conv("depthwise", x, x.shape[1], window, x.shape[1]);
    case 2:
        return net.add("add", net.conv("second", net.conv("first", x, 3, same), x.shape[1], same), x);
    case 3: {
        const Operand main = net.conv("main", x, 2, {.kernel = {3}, .stride = window.stride, .padding = {1}});
        const Operand shortcut = net.conv("shortcut", x, 2, {.stride = window.stride});
        return random.chance(0.5) ? net.add("add", main, shortcut) : net.concat("concat", {main, shortcut}, 1);
    }
    default:
        return net.conv("conv", x, random.between(1, 5), window);
    }
}

/// The group runs from "start" to "end". Without strides, its first result may be an output too.
Workload randomWorkload(Random& random)
{
    NetworkBuilder net("random", random.between(1, 2));
    const bool isMatrix = random.chance(0.15);
    const std::int64_t mostStride = random.between(1, 2);
    Operand x = isMatrix ? net.dense("start", net.input({random.between(1, 9), 3}), random.between(2, 6))
                         : net.conv("start", net.input({2, random.between(4, 10), random.between(4, 8)}),
                                    random.between(2, 4), {.kernel = {3}, .padding = {random.between(0, 1)}});
    net.layerOf(x).isOutput = mostStride == 1 && random.chance(0.3);
    for (std::int64_t left = random.between(1, 3); left > 0; --left) {
        x = isMatrix ? net.dense("dense", x, random.between(1, 6)) : addRandomLayers(net, random, x, mostStride);
    }
    net.layerOf(x).name = "end";
    return net.finish();
}

/// Runs the tiles and slices in turn, and notes when each element is made and used. A step is a layer here.
class Walker {
public:
    Walker(const Example& example, const Tiling& tiling)
        : m_group(example.group), m_layers(example.network.workload->layers), m_tiling(tiling),
          m_lives(m_group.maps.size())
    {
        counts.made.resize(m_group.maps.size());
        counts.held.resize(m_group.maps.size());
        const auto rows = needsAlong(Rows);
        const auto columns = needsAlong(Columns);
        for (m_sample = 0; m_sample < m_group.samples; m_sample += tiling.samples) {
            for (const auto& strip : rows) {
                for (const auto& tile : columns) {
                    for (m_slice = 0; m_slice < tiling.slices(); ++m_slice, ++m_turn) {
                        takeTurn(strip, tile);
                    }
                }
            }
        }
        for (std::size_t slot = 0; slot < m_lives.size(); ++slot) {
            std::vector<double> live(m_turn);
            for (const auto& [element, life] : m_lives[slot]) {
                std::for_each(live.begin() + life.first, live.begin() + life.second + 1, [](double& sum) { ++sum; });
            }
            counts.held[slot] = std::ranges::max(live);
        }
    }

    Counts counts;
    bool lacksATap = false;

private:
    using Element = std::array<std::int64_t, 5>; ///< sample, channel, row, column, and its turn unless it is retained

    [[nodiscard]] const WindowAxis& windowOf(int member, Axis axis) const
    {
        return m_layers[member].conv.axes[1 + axis];
    }

    /// By tile and slot: the positions from the first under a reader's window to the last.
    [[nodiscard]] std::vector<std::vector<Positions>> needsAlong(Axis axis) const
    {
        std::vector<std::vector<Positions>> tiles(ceilDiv(m_group.box().sides[axis], m_tiling.sides[axis]),
                                                  std::vector<Positions>(m_group.maps.size()));
        for (std::int64_t at = 0; at < m_group.box().sides[axis]; ++at) {
            tiles[at / m_tiling.sides[axis]].back().insert(at);
        }
        for (auto member = static_cast<int>(m_group.members.size()); member-- > 0;) {
            const int result = m_group.members[member].result;
            Positions made;
            for (std::vector<Positions>& needs : tiles) {
                for (const std::int64_t at : needs[result]) {
                    if (made.insert(at).second || !m_tiling.retains(m_group, result)) {
                        addWindow(member, axis, at, needs);
                    }
                }
            }
        }
        return tiles;
    }

    void addWindow(int member, Axis axis, std::int64_t output, std::vector<Positions>& needs) const
    {
        const WindowAxis& window = windowOf(member, axis);
        for (const Link& link : m_group.members[member].operands) {
            const GroupMap& slot = m_group.maps[link.slot];
            Positions& own = needs[link.slot];
            for (std::int64_t offset = 0; offset < window.span(); ++offset) {
                const std::int64_t at = slot.isWeights ? 0 : output * window.stride - window.padBefore + offset;
                if (at >= 0 && at < slot.box.sides[axis]) {
                    own.insert(at);
                }
            }
            for (std::int64_t at = own.empty() ? 0 : *own.begin(); !own.empty() && at < *own.rbegin(); ++at) {
                own.insert(at);
            }
        }
    }

    [[nodiscard]] bool isInSlice(int slot, std::int64_t channel) const
    {
        const std::int64_t depth = m_group.maps[slot].box.depth;
        return !m_tiling.isSliced(slot) || channel / (depth / m_tiling.slicing->extent) / m_tiling.slice == m_slice;
    }

    [[nodiscard]] Element elementOf(int slot, std::array<std::int64_t, 4> place) const
    {
        return {place[0], place[1], place[2], place[3], m_tiling.retains(m_group, slot) ? -1 : m_turn - m_slice};
    }

    void takeTurn(const std::vector<Positions>& rows, const std::vector<Positions>& columns)
    {
        for (int slot = 0; slot < std::ssize(m_group.maps); ++slot) {
            const GroupMap& own = m_group.maps[slot];
            const std::int64_t samples = own.isWeights ? 1 : m_tiling.samples;
            for (std::int64_t index = 0; index < samples * own.box.depth; ++index) {
                const std::int64_t channel = index % own.box.depth;
                const bool isKept = own.isWeights && m_tiling.keepsWeights;
                for (const std::int64_t row : isKept || isInSlice(slot, channel) ? rows[slot] : Positions()) {
                    for (const std::int64_t column : columns[slot]) {
                        use(slot, {own.isWeights ? 0 : m_sample + index / own.box.depth, channel, row, column});
                    }
                }
            }
        }
    }

    void use(int slot, const std::array<std::int64_t, 4>& place)
    {
        const auto [life, isNew] = m_lives[slot].try_emplace(elementOf(slot, place), m_turn, m_turn);
        life->second.second = m_turn;
        counts.made[slot] += isNew ? 1 : 0;
        const int maker = m_group.maps[slot].maker;
        const bool adds =
            m_tiling.slicing != nullptr && maker == m_tiling.slicing->adder && life->second.first == m_turn - m_slice;
        if (maker >= 0 && m_layers[maker].isCompute() && (isNew || adds)) {
            multiply(maker, place);
        }
    }

    /// Counts an output's MACs with the input's channels that are there. Those with padding count too.
    void multiply(int member, const std::array<std::int64_t, 4>& place)
    {
        const int input = m_group.members[member].operands.front().slot;
        const Box& box = m_group.maps[input].box;
        const std::int64_t groups = m_layers[member].conv.groups;
        const std::int64_t group = place[1] / (m_group.members[member].form->box.depth / groups);
        const WindowAxis& down = windowOf(member, Rows);
        const WindowAxis& across = windowOf(member, Columns);
        for (std::int64_t channel = group * box.depth / groups; channel < (group + 1) * box.depth / groups; ++channel) {
            const bool isTaken = m_tiling.slicing != nullptr && member == m_tiling.slicing->adder
                                     ? channel / (box.depth / m_tiling.slicing->extent) / m_tiling.slice == m_slice
                                     : isInSlice(input, channel);
            for (std::int64_t tap = 0; isTaken && tap < down.kernel * across.kernel; ++tap) {
                const std::int64_t row = place[2] * down.stride - down.padBefore + tap / across.kernel * down.dilation;
                const std::int64_t column =
                    place[3] * across.stride - across.padBefore + tap % across.kernel * across.dilation;
                const auto life = m_lives[input].find(elementOf(input, {place[0], channel, row, column}));
                const bool isPadding = row < 0 || column < 0 || row >= box.sides[Rows] || column >= box.sides[Columns];
                lacksATap =
                    lacksATap || (!isPadding && (life == m_lives[input].end() || life->second.second != m_turn));
                ++counts.macs;
            }
        }
    }

    const Group& m_group;
    const std::vector<Layer>& m_layers;
    const Tiling& m_tiling;
    std::vector<std::map<Element, std::pair<std::int64_t, std::int64_t>>> m_lives; ///< from a first turn to a last
    std::int64_t m_sample = 0;
    std::int64_t m_slice = 0;
    std::int64_t m_turn = 0;
};

} // namespace

class FusionTilesTest : public QObject {
    Q_OBJECT

private slots:
    void aThousandRandomGroupsEqualACountOfSingleElements()
    {
        int sliced = 0;
        int recomputed = 0;
        for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
            Random random(seed);
            const Example example(randomWorkload(random), "start", "end");
            const auto [rows, columns] = example.group.box().sides;
            Tiling tiling{.samples = random.chance(0.5) ? 1 : example.group.samples,
                          .sides = {random.between(1, rows), random.between(1, columns)},
                          .retainsHalos = random.chance(0.5),
                          .retainsInputs = random.chance(0.5),
                          .keepsWeights = random.chance(0.5)};
            if (!example.slicings.empty() && random.chance(0.5)) {
                tiling.slicing = &example.slicings[random.between(0, std::ssize(example.slicings) - 1)];
                tiling.slice = random.between(1, tiling.slicing->extent - 1);
                ++sliced;
            }
            const Counts counts = example.countsUnder(tiling);
            const Walker walker(example, tiling);
            const std::string label = fmt::format("seed {}", seed);
            QVERIFY2(!walker.lacksATap, label.c_str());
            for (std::size_t slot = 0; slot < counts.made.size(); ++slot) {
                QVERIFY2(counts.made[slot] == walker.counts.made[slot] && counts.held[slot] == walker.counts.held[slot],
                         fmt::format("{}, slot {}: made {} for {}, held {} for {}", label, slot, counts.made[slot],
                                     walker.counts.made[slot], counts.held[slot], walker.counts.held[slot])
                             .c_str());
            }
            QVERIFY2(counts.macs == walker.counts.macs, label.c_str());
            recomputed += counts.macs > static_cast<double>(example.network.workload->macs()) ? 1 : 0;
        }
        QVERIFY(sliced > 300 && recomputed > 100);
    }

    void aMapThatIsReadOutsideIsMadeWholeDespiteAStride()
    {
        NetworkBuilder net("gaps", 1);
        const Operand first = net.conv("first", net.input({1, 8, 8}), 1, {});
        net.layerOf(first).isOutput = true;
        net.conv("last", first, 1, {.stride = {2}});
        const Example example(net.finish(), "first", "last");
        const Counts counts = example.countsUnder({.sides = {1, 2}});
        QCOMPARE(counts.macs, 64.0 + 16);
        QCOMPARE(footprintOf(example.group, counts, {}, std::vector<int>()).writes, 64.0 + 16);
    }

    void aSliceOfHeadsHoldsTheScoresOfOne()
    {
        const Example example(networks::transformer({.tokens = 10}, 1, {.width = 24, .heads = 6}, 0),
                              "block0.attention.query", "block0.attention.output");
        const Counts counts = example.countsUnder(
            {.sides = {10, 1}, .slicing = example.slicings.data(), .slice = 2, .keepsWeights = false});
        const Footprint footprint = footprintOf(example.group, counts, {}, std::vector<int>());
        // The input and the result; Q, K, V and the context of two heads 4 wide, with their weights; and 10 x 10
        // scores.
        QCOMPARE(footprint.buffer, 2 * 240.0 + 4 * 80 + 4 * 24 * 8 + 100);
        QCOMPARE(footprint.traffic(), 2 * 240.0 + 4 * 24 * 24);
        QCOMPARE(counts.macs, 4 * 10 * 24 * 24.0 + 2 * 10 * 10 * 24);
    }

    void aCausalMaskLeavesOutTheTilesWithoutAVisibleKey()
    {
        Random random(1);
        for (int trial = 0; trial < 200; ++trial) {
            const std::int64_t tokens = random.between(1, 12);
            const std::int64_t keys = tokens + random.between(2, 6);
            const std::int64_t shared = random.between(1, 3); // query heads to each of two key heads, 2 wide
            const Example example(networks::transformer({.tokens = tokens, .kvLength = keys}, 1,
                                                        {.width = 4 * shared, .heads = 2 * shared, .kvHeads = 2}, 0),
                                  "block0.attention.scores", "block0.attention.context");
            const Tiling tiling{.sides = {random.between(1, tokens * shared), 1},
                                .slicing = example.slicings.data(),
                                .slice = random.between(1, keys),
                                .keepsWeights = false,
                                .isCausal = true};
            std::set<std::pair<std::int64_t, std::int64_t>> visited;
            double pairs = 0;
            for (const bool marks : {true, false}) {
                for (std::int64_t score = 0; score < tokens * shared * keys; ++score) {
                    const std::pair tile(score / keys / tiling.sides[Rows], score % keys / tiling.slice);
                    if (marks && score % keys <= keys - tokens + score / keys % tokens) {
                        visited.insert(tile);
                    }
                    pairs += !marks && visited.contains(tile) ? 1 : 0;
                }
            }
            QCOMPARE(example.countsUnder(tiling).macs, 2 * 2 * 2 * pairs);
        }
    }
};

QTEST_APPLESS_MAIN(FusionTilesTest)
#include "fusion_tiles_test.moc"
