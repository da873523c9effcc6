#include "simulators/serving/engine/paged_cache.h"

#include <algorithm>
#include <ranges>

namespace accelscope::serving {

PagedCache::PagedCache(std::int64_t blocks, std::int64_t blockSize, bool keepsPrefixes)
    : m_blockSize(blockSize), m_keepsPrefixes(keepsPrefixes), m_free(blocks), m_runs(1)
{
    append(add({.count = blocks}));
}

PagedCache::Hits PagedCache::findHits(const Holding& holding, std::int64_t length) const
{
    Hits hits;
    if (!m_keepsPrefixes) {
        return hits;
    }
    const std::int64_t sharedBlocks = holding.start.tokens / m_blockSize;
    for (const std::int64_t most = std::min(sharedBlocks, (length - 1) / m_blockSize); hits.shared < most;
         ++hits.shared) {
        const auto found = m_earliest.find(labelOf(holding.start, hits.shared));
        if (found == m_earliest.end()) {
            break;
        }
        hits.held += m_runs[found->second].holders > 0 ? 1 : 0;
    }
    // Blocks are released from the last to the first, so what remains of a run is the sequence's earliest.
    if (holding.leftRun >= 0 && hits.shared == sharedBlocks) {
        hits.own = std::min<std::int64_t>(m_runs[holding.leftRun].count, holding.leftFull);
    }
    return hits;
}

void PagedCache::takeHits(Holding& holding, const Hits& hits)
{
    for (std::int64_t block = 0; block < hits.shared; ++block) {
        const std::int32_t run = m_earliest.at(labelOf(holding.start, block));
        if (m_runs[run].holders++ == 0) {
            unlink(run);
        }
        holding.shared.push_back(run);
    }
    if (holding.leftRun >= 0) {
        Run& left = m_runs[holding.leftRun];
        left.use = Use::Plain;
        left.count -= hits.own;
        if (left.count == 0) {
            if (hits.own > 0) {
                unlink(holding.leftRun);
            }
            m_spare.push_back(holding.leftRun);
        }
        holding.leftRun = -1;
    }
    m_free -= hits.blocks() - hits.held;
    holding.blocks = static_cast<std::int32_t>(hits.blocks());
}

void PagedCache::take(Holding& holding, std::int64_t blocks)
{
    holding.blocks += static_cast<std::int32_t>(blocks);
    m_free -= blocks;
    while (blocks > 0) {
        const std::int32_t front = m_runs.front().next;
        Run& run = m_runs[front];
        const std::int64_t taken = std::min(blocks, run.count);
        blocks -= taken;
        run.count -= taken;
        if (run.count > 0) {
            break;
        }
        unlink(front);
        if (run.use == Use::Shared) {
            forgetLabel(front);
        }
        if (run.use != Use::Left) { // its owner still refers to it
            m_spare.push_back(front);
        }
    }
}

void PagedCache::label(Holding& holding, std::int64_t tokens)
{
    const std::int64_t filled = m_keepsPrefixes ? std::min<std::int64_t>(tokens, holding.start.tokens) : 0;
    while ((std::ssize(holding.shared) + 1) * m_blockSize <= filled) {
        const std::uint64_t name = labelOf(holding.start, std::ssize(holding.shared));
        const std::int32_t run = add({.count = 1, .label = name, .holders = 1, .use = Use::Shared});
        holding.shared.push_back(run);
        std::int32_t* place = &m_earliest.try_emplace(name, -1).first->second;
        while (*place >= 0) {
            place = &m_runs[*place].twin;
        }
        *place = run;
    }
}

void PagedCache::release(Holding& holding, std::int64_t cachedTokens)
{
    const std::int64_t own = holding.blocks - std::ssize(holding.shared);
    const std::int64_t full = m_keepsPrefixes ? cachedTokens / m_blockSize - std::ssize(holding.shared) : 0;
    if (const std::int32_t back = m_runs.front().previous; full > 0) {
        holding.leftRun = add({.count = own, .use = Use::Left});
        holding.leftFull = static_cast<std::int32_t>(full);
        append(holding.leftRun);
    } else if (back > 0 && m_runs[back].use == Use::Plain) {
        m_runs[back].count += own;
    } else if (own > 0) {
        append(add({.count = own}));
    }
    m_free += own;
    for (const std::int32_t run : std::views::reverse(holding.shared)) {
        if (--m_runs[run].holders == 0) {
            append(run);
            ++m_free;
        }
    }
    holding.shared.clear();
    holding.blocks = 0;
}

std::uint64_t PagedCache::labelOf(const SharedStart& start, std::int64_t block) const
{
    const std::int32_t piece = start.pieces[((block + 1) * m_blockSize - 1) / start.pieceTokens];
    return static_cast<std::uint64_t>(piece) << 32 | static_cast<std::uint64_t>(block);
}

std::int32_t PagedCache::add(const Run& run)
{
    if (m_spare.empty()) {
        m_runs.push_back(run);
        return static_cast<std::int32_t>(m_runs.size() - 1);
    }
    const std::int32_t place = m_spare.back();
    m_spare.pop_back();
    m_runs[place] = run;
    return place;
}

void PagedCache::append(std::int32_t run)
{
    const std::int32_t back = m_runs.front().previous;
    m_runs[run].previous = back;
    m_runs[run].next = 0;
    m_runs[back].next = run;
    m_runs.front().previous = run;
}

void PagedCache::unlink(std::int32_t run)
{
    m_runs[m_runs[run].previous].next = m_runs[run].next;
    m_runs[m_runs[run].next].previous = m_runs[run].previous;
}

void PagedCache::forgetLabel(std::int32_t run)
{
    const auto found = m_earliest.find(m_runs[run].label);
    std::int32_t* place = &found->second;
    while (*place != run) {
        place = &m_runs[*place].twin;
    }
    *place = m_runs[run].twin;
    if (found->second < 0) {
        m_earliest.erase(found);
    }
}

} // namespace accelscope::serving
