#include "simulators/spatial/fusion/search/tilings.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <cmath>
#include <limits>

namespace accelscope::spatial::fusion {
namespace {

using Sizes = std::vector<std::int64_t>;

constexpr std::int64_t mostColumnTiles = 16;
constexpr double mostRecomputation = 2; ///< times the group's own MACs

double ownMacs(const Group& group)
{
    return sumOf<double>(group.members, [](const Member& member) { return static_cast<double>(member.form->macs); });
}

/// The size, its half, its quarter and so on, rounded up.
Sizes halvings(std::int64_t size, std::int64_t mostParts)
{
    Sizes sizes{size};
    for (std::int64_t parts = 2; parts <= mostParts && sizes.back() > 1; parts *= 2) {
        sizes.push_back(ceilDiv(size, parts));
    }
    return sizes;
}

Sizes sidesOf(const TilingSpace& space, Axis axis)
{
    const std::int64_t size = space.group.box().sides[axis];
    if (const std::int64_t wished = space.wishes.sides[axis]; wished > 0) {
        return {std::min(wished, size)};
    }
    Sizes sides = halvings(size, axis == Rows ? mostTilesAlongAxis : mostColumnTiles);
    for (std::int64_t power = 1; axis == Rows && power < size; power *= 2) {
        if (ceilDiv(size, power) <= mostTilesAlongAxis) {
            addUnique(sides, power);
        }
    }
    return sides;
}

/// Only whole samples are taken several at a time.
Sizes samplesOf(const TilingSpace& space, const Tiling& tiling)
{
    if (space.wishes.samples > 0) {
        return {space.wishes.samples};
    }
    Sizes sizes = tiling.sides == space.group.box().sides ? halvings(space.group.samples, maxDimensionSize) : Sizes{1};
    std::erase_if(sizes, [&](std::int64_t size) { return space.group.samples % size != 0; });
    return sizes;
}

/// Tilings that differ in their slicing and in what they retain, with their sizes still open.
std::vector<Tiling> policiesOf(const TilingSpace& space)
{
    const TilingWishes& wishes = space.wishes;
    std::vector<const Slicing*> slicings{nullptr};
    for (const Slicing& slicing : space.slicings) {
        slicings.push_back(&slicing);
    }
    if (wishes.slice > 0) {
        slicings = {space.slicings.empty() || wishes.slice >= space.slicings.front().extent ? nullptr : slicings[1]};
    }
    std::vector<Tiling> policies;
    for (const Slicing* slicing : slicings) {
        for (const bool retains : {true, false}) {
            if (retains || (space.group.hasHalos() && !wishes.retainsHalos)) {
                const bool retainsHalos = wishes.retainsHalos.value_or(retains);
                policies.push_back({.slicing = slicing,
                                    .retainsHalos = retainsHalos,
                                    .retainsInputs = wishes.retainsInputs.value_or(retainsHalos),
                                    .isCausal = space.isCausal});
            }
        }
    }
    return policies;
}

Sizes slicesOf(const TilingSpace& space, const Tiling& tiling)
{
    if (tiling.slicing == nullptr || space.wishes.slice > 0) {
        return {std::max<std::int64_t>(space.wishes.slice, 1)};
    }
    const Sizes sizes = halvings(tiling.slicing->extent, 2 * tiling.slicing->extent);
    return {sizes.begin() + 1, sizes.end()};
}

std::vector<bool> keepingsOf(const TilingSpace& space, const Store& store)
{
    if (space.wishes.keepsWeights) {
        return {*space.wishes.keepsWeights};
    }
    const auto inner = sumOf<std::int64_t>(
        space.group.maps, [&](const GroupMap& slot) { return store.isPassedBy(slot) ? slot.box.values() : 0; });
    return inner <= store.innerWeights ? std::vector{false, true} : std::vector{false};
}

/// Whether weights stay from tile to tile in a level below the group's.
bool keepsInnerWeights(const Group& group, const Store& store, const Tiling& tiling)
{
    return tiling.keepsWeights &&
           std::ranges::any_of(group.maps, [&](const GroupMap& slot) { return store.isPassedBy(slot); });
}

} // namespace

void TilingSpace::forEach(const Store& store, const std::function<void(const Tiling&, const Counts&)>& visit) const
{
    const double mostMacs =
        wishes.retainsHalos ? std::numeric_limits<double>::infinity() : mostRecomputation * ownMacs(group);
    const std::vector<bool> keepings = keepingsOf(*this, store);
    Counts counts;
    const auto visitSizes = [&](Tiling tiling, const Sizes& slices, const std::vector<Places>& places) {
        for (const std::int64_t samples : samplesOf(*this, tiling)) {
            for (const std::int64_t slice : slices) {
                for (const bool keeps : keepings) {
                    tiling.samples = samples;
                    tiling.slice = slice;
                    tiling.keepsWeights = keeps;
                    count(group, tiling, places, counts);
                    if (counts.macs <= mostMacs) {
                        visit(tiling, counts);
                    }
                }
            }
        }
    };
    const Sizes widths = sidesOf(*this, Columns);
    for (Tiling tiling : policiesOf(*this)) {
        const Sizes slices = slicesOf(*this, tiling);
        const auto columns = mapped<std::vector<Passage>>(widths, [&](std::int64_t width) {
            tiling.sides[Columns] = width;
            return passagesOf(group, tiling, Columns);
        });
        for (const std::int64_t height : sidesOf(*this, Rows)) {
            tiling.sides[Rows] = height;
            const std::vector<Passage> rows = passagesOf(group, tiling, Rows);
            for (std::size_t at = 0; at < widths.size(); ++at) {
                tiling.sides[Columns] = widths[at];
                visitSizes(tiling, slices, placesOf(rows, columns[at]));
            }
        }
    }
}

void TilingFronts::add(const Group& group, const Store& store, const Tiling& tiling, const Counts& counts,
                       const Footprint& footprint)
{
    // The smallest tiles leave out the most under a mask, but cannot fill the array. So MACs count in sixteenths.
    const double macs = ownMacs(group);
    const double roughMacs = std::ceil(16 * counts.macs / std::max(macs, 1.0));
    const TilingOption option{tiling, footprint.buffer, {footprint.traffic(), roughMacs, counts.turns}};
    std::vector<TilingOption>& front =
        m_fronts.at((counts.macs > macs ? 1 : 0) + (keepsInnerWeights(group, store, tiling) ? 2 : 0));
    const auto larger = std::ranges::upper_bound(front, option.buffer, {}, &TilingOption::buffer);
    if (larger != front.begin() && std::prev(larger)->rank <= option.rank) {
        return;
    }
    const auto first = std::ranges::lower_bound(front, option.buffer, {}, &TilingOption::buffer);
    const auto better =
        std::find_if(first, front.end(), [&](const TilingOption& other) { return other.rank < option.rank; });
    front.insert(front.erase(first, better), option);
}

std::vector<const TilingOption*> TilingFronts::fitting(double words) const
{
    std::array<const TilingOption*, 4> best{};
    std::vector<const TilingOption*> options;
    for (std::size_t way = 0; way < m_fronts.size(); ++way) {
        const auto larger = std::ranges::upper_bound(m_fronts[way], words, {}, &TilingOption::buffer);
        if (larger == m_fronts[way].begin()) {
            continue;
        }
        best[way] = &*std::prev(larger);
        bool isNeeded = true;
        for (std::size_t other = 0; other < way; ++other) {
            isNeeded = isNeeded &&
                       ((other & ~way) != 0 || best[other] == nullptr || best[way]->rank[0] < best[other]->rank[0]);
        }
        if (isNeeded) {
            options.push_back(best[way]);
        }
    }
    return options;
}

double TilingFronts::leastBuffer() const
{
    double least = std::numeric_limits<double>::infinity();
    for (const std::vector<TilingOption>& front : m_fronts) {
        least = front.empty() ? least : std::min(least, front.front().buffer);
    }
    return least;
}

} // namespace accelscope::spatial::fusion
