#include "simulators/spatial/model/dram_traffic.h"

#include <algorithm>
#include <cmath>

namespace accelscope::spatial {
namespace {

constexpr std::int64_t packedRunBytes = 4096; ///< after so many bytes of packed weights, another tensor takes its turn

/// The lengths of a tile of the tensor along the axes of its array in memory, innermost first.
std::array<std::int64_t, 5> sidesInMemory(const Problem& problem, Tensor tensor, const Extents& tile,
                                          bool isChannelsLast)
{
    using Sides = std::array<std::int64_t, 5>;
    if (tensor == Weights) {
        return isChannelsLast ? Sides{tile[C], tile[R], tile[S], tile[K], tile[G]}
                              : Sides{tile[R], tile[S], tile[C], tile[K], tile[G]};
    }
    const bool isInput = tensor == Inputs;
    const std::int64_t width = isInput ? problem.inputSide(0, tile) : tile[P];
    const std::int64_t height = isInput ? problem.inputSide(1, tile) : tile[Q];
    const std::int64_t channels = tile[isInput ? C : K];
    return isChannelsLast ? Sides{channels, tile[G], width, height, tile[N]}
                          : Sides{width, height, channels, tile[G], tile[N]};
}

} // namespace

DramTraffic::DramTraffic(const Architecture& architecture, const Problem& problem)
    : m_dram(architecture.dram.value()), m_level(architecture.levels.back()), m_problem(problem)
{
    if (m_dram.packsWeights && problem.hasWeights) {
        m_ofWeights = slowdown(Weights, {});
    }
}

dram::Stream DramTraffic::streamOf(Tensor tensor, const Extents& fetched) const
{
    const auto bytesOf = [&](std::int64_t values) {
        constexpr double mostBytes = 0x1p56;
        const double words = static_cast<double>(values) * m_level.wordsInValue(tensor);
        return static_cast<std::int64_t>(
            std::min(std::ceil(words * static_cast<double>(m_level.wordBits) / 8), mostBytes));
    };
    if (tensor == Weights && m_dram.packsWeights) {
        return {.runBytes = packedRunBytes, .strideBytes = packedRunBytes};
    }
    dram::Stream stream{.matrixBytes = bytesOf(m_problem.tileWords(tensor, m_problem.sizes))};
    const auto whole = sidesInMemory(m_problem, tensor, m_problem.sizes, m_dram.isChannelsLast);
    const auto tile = sidesInMemory(m_problem, tensor, fetched, m_dram.isChannelsLast);
    // A run goes on through the axes that the tile covers whole, and ends in the first that it does not. The next axis
    // in which the tile is longer than 1 sets the stride, and all later ones are taken to continue it.
    std::int64_t run = 1;
    std::int64_t stride = 1;
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
        if (run == stride) {
            run *= tile[axis];
        } else {
            stream.tileRows *= tile[axis];
        }
        stride *= stream.tileRows == 1 ? whole[axis] : 1;
    }
    stream.runBytes = bytesOf(run);
    stream.strideBytes = stream.tileRows == 1 ? stream.runBytes : bytesOf(stride);
    return stream;
}

Slowdown DramTraffic::slowdown(Tensor tensor, Loops above)
{
    Extents fetched = m_problem.sizes;
    for (const Loop& loop : above) {
        fetched[loop.dimension] /= loop.factor;
    }
    return slowdownOfFetch(tensor, fetched);
}

Extents DramTraffic::fetchOf(const Schedule& schedule, Tensor tensor) const
{
    const std::size_t below = levelsUpToChild(schedule, schedule.size() - 1, tensor);
    Extents fetched = unitExtents;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        multiplyBy(fetched, schedule[level].spatial);
        multiplyBy(fetched, level < below ? schedule[level].temporal : unitExtents);
    }
    for (const Dimension dimension : allDimensions) {
        fetched[dimension] = std::min(fetched[dimension], m_problem.sizes[dimension]);
    }
    return fetched;
}

Slowdown DramTraffic::slowdownOfFetch(Tensor tensor, const Extents& fetched)
{
    dram::Stream stream = streamOf(tensor, fetched);
    const auto [entry, isNew] = m_known.try_emplace({tensor, stream.runBytes, stream.strideBytes, stream.tileRows});
    if (isNew) {
        const double least = dram::leastNsPerByte(m_dram.device);
        entry->second.ofReads = dram::nsPerByte(m_dram.device, stream) / least;
        stream.isWrite = true;
        entry->second.ofWrites = tensor == Outputs ? dram::nsPerByte(m_dram.device, stream) / least : 1;
    }
    return entry->second;
}

std::vector<dram::Stream> DramTraffic::streams(const Schedule& schedule, const Cost& cost) const
{
    const LevelCost& top = cost.levels.back();
    const double bytesInWord = static_cast<double>(m_level.wordBits * top.instances) / 8;
    std::vector<dram::Stream> all;
    for (const Tensor tensor : tensorsIn(m_problem.tensors())) {
        dram::Stream stream = streamOf(tensor, fetchOf(schedule, tensor));
        for (const std::int64_t words : {top.tensors[tensor].reads, top.tensors[tensor].updates}) {
            stream.bytes = static_cast<double>(words) * bytesInWord;
            if (words > 0) {
                all.push_back(stream);
            }
            stream.isWrite = true;
        }
    }
    return all;
}

} // namespace accelscope::spatial
