#include "simulators/shared/array/array_cost.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

/// a x b / c rounded down, for a result that fits.
std::int64_t scaled(std::int64_t a, std::int64_t b, std::int64_t c)
{
    std::int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? static_cast<std::int64_t>(__int128_t{a} * b / c) : product / c;
}

/// The words of that size that the keeping half of an SRAM holds.
std::int64_t keptWords(std::int64_t sramBytes, int bits)
{
    return sramBytes * 4 / bits;
}

/// A class of folds along a side of the array, or of pieces of a stream: the first, the last, or those between.
struct Fold {
    std::int64_t side = 1;
    std::int64_t extent = 1;
    std::int64_t folds = 1;
    bool isFirst = false;
    bool isLast = false;

    [[nodiscard]] std::int64_t size() const { return isLast ? extent - (folds - 1) * side : side; }

    /// This fold's part of words that are spread evenly along the side. It is exact for a matrix.
    [[nodiscard]] std::int64_t shareOf(std::int64_t words) const
    {
        const std::int64_t whole = folds == 1 ? 0 : scaled(words, side, extent);
        return isLast ? words - (folds - 1) * whole : whole;
    }
};

/// The sequence of all folds along one side, from that of each class.
template <typename Make>
TileSequence overFolds(std::int64_t side, std::int64_t extent, const Make& make)
{
    const std::int64_t folds = ceilDiv(extent, side);
    TileSequence sequence = make(Fold{side, extent, folds, true, folds == 1});
    if (folds > 2) {
        sequence.append(make(Fold{side, extent, folds, false, false}), folds - 2);
    }
    if (folds > 1) {
        sequence.append(make(Fold{side, extent, folds, false, true}));
    }
    return sequence;
}

/// The tiles of one product. In every dataflow the three operands play the same three parts:
///
///                    ws      os      is       its words are used
///   in the cells     filter  ofmap   ifmap    by one tile
///   along the rows   ifmap   ifmap   filter   again by every column fold
///   down the columns ofmap   filter  ofmap    again by every row fold of one column fold
///
/// Of an operand that is used again, the SRAM keeps as many whole time-steps as fit. The rest goes through DRAM each
/// time.
class ProductTiles {
public:
    ProductTiles(const ArrayJob& job, const ArrayDesign& design, Dataflow dataflow, OnChip onChip)
        : m_job(job), m_design(design), m_dataflow(dataflow),
          m_tiling(tile(job.gemm, design.shape, dataflow, design.convention, design.overlapsLoading, design.gang)),
          m_onChip(onChip)
    {
    }

    [[nodiscard]] std::int64_t drainCycles() const { return m_tiling.tileCycles - m_tiling.period; }

    [[nodiscard]] TileSequence sequence() const
    {
        return overFolds(
            m_design.shape.columns * m_design.gang.columns, m_tiling.alongColumns, [this](const Fold& column) {
                return overFolds(m_design.shape.rows * m_design.gang.rows, m_tiling.alongRows,
                                 [&](const Fold& row) { return TileSequence(m_design.channel, tileAt(row, column)); });
            });
    }

private:
    [[nodiscard]] std::int64_t wordsAlongRows(std::int64_t words, std::int64_t kept, const Fold& row,
                                              const Fold& column) const
    {
        const std::int64_t own = row.shareOf(words);
        if (column.isFirst || words <= kept) {
            return column.isFirst ? own : 0;
        }
        return own - scaled(own, scaled(kept, m_tiling.inTime, words), m_tiling.inTime);
    }

    [[nodiscard]] std::int64_t overflowDownColumns(std::int64_t kept, const Fold& column) const
    {
        return column.size() * std::max<std::int64_t>(m_tiling.inTime - kept / column.size(), 0);
    }

    [[nodiscard]] std::int64_t ifmapReads(const Fold& row, const Fold& column) const
    {
        if (m_dataflow == Dataflow::InputStationary) {
            return column.shareOf(row.shareOf(m_job.inputWords));
        }
        return wordsAlongRows(m_job.inputWords, keptWords(m_design.ifmapBytes, m_job.inputBits), row, column);
    }

    [[nodiscard]] std::int64_t filterReads(const Fold& row, const Fold& column) const
    {
        const std::int64_t kept = keptWords(m_design.filterBytes, m_job.storedFilterBits());
        if (m_dataflow == Dataflow::InputStationary) {
            return wordsAlongRows(m_job.gemm.k * m_job.gemm.n, kept, row, column);
        }
        if (m_dataflow == Dataflow::OutputStationary) {
            return overflowDownColumns(row.isFirst ? 0 : kept, column);
        }
        return row.size() * column.size();
    }

    [[nodiscard]] Tile tileAt(const Fold& row, const Fold& column) const
    {
        std::int64_t results = m_onChip.output ? 0 : column.shareOf(m_job.outputWords);
        std::int64_t spilled = 0;
        const int sumBits = partialSumBits(m_job, m_design);
        const bool isScaleSim = m_design.convention == Convention::ScaleSim;
        if (m_dataflow == Dataflow::OutputStationary) {
            results = row.shareOf(results);
        } else {
            // SCALE-Sim writes every partial sum to DRAM, and never reads one back.
            spilled = overflowDownColumns(isScaleSim ? 0 : keptWords(m_design.ofmapBytes, sumBits), column);
            if (!row.isLast) {
                results = 0;
            }
        }
        const std::int64_t sumsOut = row.isLast ? 0 : spilled;
        const std::int64_t sumsIn = row.isFirst || isScaleSim ? 0 : spilled;

        Tile tile{.cycles = m_tiling.period,
                  .traffic = {.ifmapReads = m_onChip.input ? 0 : ifmapReads(row, column),
                              .filterReads = m_onChip.filter ? 0 : filterReads(row, column),
                              .ofmapWrites = results + sumsOut,
                              .ofmapReads = sumsIn}};
        tile.fetchBits = checkedAdd(checkedMultiply(tile.traffic.ifmapReads, m_job.inputBits),
                                    checkedMultiply(tile.traffic.filterReads, m_job.storedFilterBits()));
        // A spilled sum is read back as the tile's own part is written, and the two are added on the way.
        const std::int64_t writeBackBits = checkedAdd(checkedMultiply(results, m_job.outputBits),
                                                      checkedMultiply(checkedAdd(sumsOut, sumsIn), sumBits));
        tile.traffic.bits = checkedAdd(tile.fetchBits, writeBackBits);
        return tile;
    }

    const ArrayJob& m_job;
    const ArrayDesign& m_design;
    Dataflow m_dataflow;
    Tiling m_tiling;
    OnChip m_onChip;
};

/// A stream is cut into nearly equal pieces.
std::int64_t pieceLength(const ArrayDesign& design, const ArrayCost& cost)
{
    const std::int64_t stream = cost.tiling.inTime;
    const bool isCut = design.maxStream > 0 && cost.dataflow != Dataflow::OutputStationary;
    return isCut ? ceilDiv(stream, ceilDiv(stream, design.maxStream)) : stream;
}

bool filtersFit(const ArrayJob& job, const ArrayDesign& design)
{
    return job.gemm.k * job.gemm.n <= keptWords(design.filterBytes, job.storedFilterBits());
}

struct ProductRun {
    TileSequence tiles;
    std::int64_t drainCycles = 0; ///< that the last tile still needs, if no other tile follows at once
};

/// Each piece of the stream is a product of its own, but the pieces share their stationary operand if it all fits.
ProductRun runProduct(const ArrayJob& job, const ArrayDesign& design, const ArrayCost& cost, OnChip onChip)
{
    std::int64_t drainCycles = 0;
    const TileSequence tiles = overFolds(cost.streamLength, cost.tiling.inTime, [&](const Fold& fold) {
        ArrayJob piece = job;
        OnChip held = onChip;
        piece.outputWords = fold.shareOf(job.outputWords);
        if (cost.dataflow == Dataflow::WeightStationary) {
            piece.gemm.m = fold.size();
            piece.inputWords = fold.shareOf(job.inputWords);
            held.filter = held.filter || (!fold.isFirst && filtersFit(job, design));
        } else if (cost.dataflow == Dataflow::InputStationary) {
            piece.gemm.n = fold.size();
            held.input = held.input || (!fold.isFirst && job.inputWords <= keptWords(design.ifmapBytes, job.inputBits));
        }
        const ProductTiles product(piece, design, cost.dataflow, held);
        drainCycles = product.drainCycles();
        return product.sequence();
    });
    return {tiles, drainCycles};
}

TileSequence layerTiles(const ArrayJob& job, const ArrayDesign& design, const ArrayCost& cost, OnChip onChip)
{
    auto [group, drainCycles] = runProduct(job, design, cost, onChip);
    if (job.steps > 1) {
        // A step needs all the results of the one before, so the array drains between them.
        onChip.filter = onChip.filter || filtersFit(job, design);
        TileSequence step = runProduct(job, design, cost, onChip).tiles;
        group.extendLastTile(drainCycles);
        step.extendLastTile(drainCycles);
        group.append(step, job.steps - 1);
    }
    TileSequence layer(design.channel);
    layer.append(group, job.groups);
    layer.extendLastTile(job.steps > 1 ? 0 : drainCycles);
    return layer;
}

SramTraffic sramTraffic(const ArrayJob& job, const ArrayDesign& design, const ArrayCost& cost)
{
    // None of these products exceeds the MACs, which are known to fit.
    const Gemm& gemm = job.gemm;
    const Tiling& tiling = cost.tiling;
    const std::int64_t inputs = job.products() * gemm.m * (gemm.k + job.prunedDepth);
    const std::int64_t filters = job.products() * gemm.k * gemm.n;
    const std::int64_t outputs = job.products() * gemm.m * gemm.n;
    const bool isScaleSim = design.convention == Convention::ScaleSim;
    if (cost.dataflow == Dataflow::OutputStationary) {
        const std::int64_t surplus = isScaleSim ? design.shape.rows + design.shape.columns : 0; // a tile, in SCALE-Sim
        return {.ifmapReads = inputs * tiling.columnFolds,
                .filterReads = filters * tiling.rowFolds,
                .ofmapWrites = checkedAdd(outputs, checkedProduct({job.products(), tiling.tiles(), surplus}))};
    }
    const bool holdsWeights = cost.dataflow == Dataflow::WeightStationary;
    const std::int64_t pieces = ceilDiv(tiling.inTime, cost.streamLength);
    return {.ifmapReads = inputs * (holdsWeights ? tiling.columnFolds : pieces),
            .filterReads = filters * (holdsWeights ? pieces : tiling.columnFolds),
            .ofmapWrites = outputs * tiling.rowFolds,
            .ofmapReads = isScaleSim ? 0 : outputs * (tiling.rowFolds - 1)};
}

ArrayCost costAtMaxStream(const ArrayJob& job, const ArrayDesign& design, Dataflow dataflow, OnChip onChip)
{
    ArrayCost cost{.dataflow = dataflow,
                   .tiling =
                       tile(job.gemm, design.shape, dataflow, design.convention, design.overlapsLoading, design.gang),
                   .macs = checkedProduct({job.products(), job.gemm.m, job.gemm.n, job.gemm.k}),
                   .products = job.products()};
    cost.streamLength = pieceLength(design, cost);
    const TileSequence tiles = layerTiles(job, design, cost, onChip);
    // SCALE-Sim prints the number of a layer's last cycle, counted from 0, and each product is a layer to it.
    cost.computeCycles = tiles.computeCycles() - (design.convention == Convention::ScaleSim ? job.products() : 0);
    cost.streamCycles = std::min(job.products() * cost.tiling.tiles() * cost.tiling.inTime, cost.computeCycles);
    cost.stallCycles = tiles.stallCycles();
    cost.sram = sramTraffic(job, design, cost);
    cost.dram = tiles.traffic();
    cost.transferCycles = design.channel.cyclesFor(cost.dram.bits);
    return cost;
}

} // namespace

void ArrayCost::addCounts(const ArrayCost& other)
{
    macs = checkedAdd(macs, other.macs);
    for (const auto count :
         {&SramTraffic::ifmapReads, &SramTraffic::filterReads, &SramTraffic::ofmapWrites, &SramTraffic::ofmapReads}) {
        sram.*count = checkedAdd(sram.*count, other.sram.*count);
    }
    dram.add(other.dram);
}

bool isCheaper(const ArrayCost& a, const ArrayCost& b)
{
    return std::pair(a.totalCycles(), a.dram.bits) < std::pair(b.totalCycles(), b.dram.bits);
}

int partialSumBits(const ArrayJob& job, const ArrayDesign& design)
{
    return design.accumulatorBits > 0 ? design.accumulatorBits : job.outputBits;
}

DramBytes dramBytes(const ArrayJob& job, const ArrayDesign& design, const DramTraffic& traffic)
{
    // Each is a part of traffic.bits, so it fits.
    const std::int64_t inputs = traffic.ifmapReads * job.inputBits;
    const std::int64_t filters = traffic.filterReads * job.storedFilterBits();
    const std::int64_t sums = traffic.ofmapReads * partialSumBits(job, design);
    const auto bytes = [](std::int64_t bits) { return static_cast<double>(bits) / 8; };
    return {bytes(inputs), bytes(filters), bytes(sums), bytes(traffic.bits - inputs - filters - sums)};
}

ArrayCost costJob(const ArrayJob& job, const ArrayDesign& design, Dataflow dataflow, OnChip onChip)
{
    ArrayCost best = costAtMaxStream(job, design, dataflow, onChip);
    if (!design.searchesStream || dataflow == Dataflow::OutputStationary) {
        return best;
    }
    ArrayDesign cut = design;
    for (cut.maxStream = best.tiling.inTime; cut.maxStream > 1;) {
        cut.maxStream = ceilDiv(cut.maxStream, 2);
        const ArrayCost other = costAtMaxStream(job, cut, dataflow, onChip);
        if (other.computeCycles > best.totalCycles()) {
            break; // shorter pieces only add fill and drain
        }
        best = std::min(best, other, isCheaper);
    }
    return best;
}

} // namespace accelscope::systolic
