#include "simulators/spatial/sparsity/prices.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Words or bits, by the kind of access.
struct Moved {
    double reads = 0;
    double fills = 0;
    double updates = 0;

    Moved& add(const SparseAccesses& accesses, std::int64_t Actions::* fate, std::int64_t times = 1)
    {
        reads += static_cast<double>(accesses.reads.*fate) * static_cast<double>(times);
        fills += static_cast<double>(accesses.fills.*fate) * static_cast<double>(times);
        updates += static_cast<double>(accesses.updates.*fate) * static_cast<double>(times);
        return *this;
    }
    Moved& addMetadataBits(const SparseTensorCost& cost, std::int64_t Actions::* fate)
    {
        for (const RankCost& rank : cost.ranks) {
            add(rank.accesses, fate, rank.entryBits);
        }
        return *this;
    }
    /// With so many of them to an access.
    [[nodiscard]] double energyPj(std::int64_t width, const AccessPrices& prices) const
    {
        const auto priced = [&](double amount, double pj) {
            return pj == 0 ? 0 : static_cast<double>(countAbove(amount / static_cast<double>(width))) * pj;
        };
        return priced(reads, prices.readPj) + priced(fills, prices.fillPj) + priced(updates, prices.updatePj);
    }
};

} // namespace

void priceIdleAndMetadata(const Level& level, SparseFeatures::Convention convention, std::int64_t instances,
                          SparseTensorCost& cost)
{
    const SparseParts& parts = level.sparse;
    const bool isSparseloop = convention != SparseFeatures::Convention::Physical;
    double ownPj = Moved().add(cost.words, &Actions::gated).energyPj(level.blockSize, parts.gated);
    if (isSparseloop) {
        ownPj += Moved().add(cost.words, &Actions::skipped).energyPj(level.blockSize, parts.skipped);
    }
    const std::int64_t blockBits = level.blockSize * level.wordBits;
    Moved bits = Moved().addMetadataBits(cost, &Actions::actual);
    cost.metadataDown = bits.reads / static_cast<double>(level.wordBits);
    cost.metadataUp = bits.updates / static_cast<double>(level.wordBits);
    const auto payers = static_cast<double>(std::min(instances, level.clusters()));
    cost.extraWiresPj = payers * bits.energyPj(blockBits, level.wires);
    if (convention == SparseFeatures::Convention::Sparseloop3) {
        bits.addMetadataBits(cost, &Actions::skipped);
    }
    if (isSparseloop && parts.metadata) {
        const std::int64_t width = parts.metadataWidth > 0 ? parts.metadataWidth : blockBits;
        ownPj += bits.energyPj(width, *parts.metadata) +
                 Moved().addMetadataBits(cost, &Actions::gated).energyPj(width, parts.gatedMetadata);
    } else {
        ownPj += bits.energyPj(blockBits, level.ownPrices());
    }
    cost.extraPj = payers * ownPj;
}

void PortWords::add(const Level& level, const SparseTensorCost& cost)
{
    const Moved words = Moved().add(cost.words, &Actions::actual).add(cost.words, &Actions::gated);
    const Moved bits = Moved().addMetadataBits(cost, &Actions::actual).addMetadataBits(cost, &Actions::gated);
    const auto wordBits = static_cast<double>(level.wordBits);
    reads += words.reads + bits.reads / wordBits;
    writes += words.fills + words.updates + (bits.fills + bits.updates) / wordBits;
}

} // namespace accelscope::spatial
