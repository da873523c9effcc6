#include "simulators/serving/engine/scheduler.h"

#include "core/base/checked.h"

#include <algorithm>

namespace accelscope::serving {

Scheduler::Scheduler(const Limits& limits)
    : m_limits(limits), m_cache(limits.blocks, limits.blockSize, limits.cachesPrefixes)
{
}

bool Scheduler::run(std::size_t place, std::int64_t mostTokens)
{
    Sequence& sequence = m_running.at(place);
    const std::int64_t tokens = std::min({std::int64_t{sequence.length - sequence.done}, mostTokens, m_budget});
    if (tokens <= 0 || sequence.granted > 0) {
        return false;
    }
    const std::int64_t blocks = blocksLacked(sequence, tokens);
    while (blocks > m_cache.freeBlocks()) {
        if (m_running.back().granted > 0) {
            return false;
        }
        preemptLast();
        if (place == m_running.size()) {
            return false;
        }
    }
    grant(sequence, tokens, blocks);
    return true;
}

void Scheduler::runAll(std::int64_t mostTokens)
{
    std::size_t place = 0;
    while (place < m_running.size() && (m_running[place].granted > 0 || run(place, mostTokens))) {
        ++place;
    }
}

bool Scheduler::admit(const Admission& admission)
{
    if (admission.place >= m_waiting.size() || std::ssize(m_running) >= m_limits.maxSequences || m_budget <= 0 ||
        admission.mostTokens <= 0) {
        return false;
    }
    Sequence& sequence = m_waiting[admission.place];
    const PagedCache::Hits hits = m_cache.findHits(sequence.holding, sequence.length);
    const std::int64_t done = std::max<std::int64_t>(hits.blocks() * m_limits.blockSize, sequence.received);
    const std::int64_t wanted = std::min(sequence.length - done, admission.mostTokens);
    const std::int64_t tokens = admission.mayChunk ? std::min(wanted, m_budget) : wanted;
    const std::int64_t tested = admission.testsWholePrompt ? sequence.length : done + tokens;
    if ((tokens > m_budget && m_budget < m_limits.tokenBudget) ||
        ceilDiv(tested, m_limits.blockSize) - hits.held > m_cache.freeBlocks()) {
        return false;
    }
    if (sequence.received == 0) {
        m_soughtTokens += sequence.length;
        m_hitTokens += done;
    }
    m_cache.takeHits(sequence.holding, hits);
    sequence.done = static_cast<std::int32_t>(done);
    sequence.received = 0;
    grant(sequence, tokens, blocksLacked(sequence, tokens));
    m_running.push_back(std::move(sequence));
    m_waiting.erase(m_waiting.begin() + static_cast<std::ptrdiff_t>(admission.place));
    m_hasAdmitted = true;
    return true;
}

void Scheduler::beginStep()
{
    m_budget = m_limits.tokenBudget;
    m_preempted.clear();
    m_hasAdmitted = false;
}

std::int64_t Scheduler::blocksLacked(const Sequence& sequence, std::int64_t tokens) const
{
    const std::int64_t excess = sequence.done + tokens - sequence.holding.blocks * m_limits.blockSize;
    return excess > 0 ? ceilDiv(excess, m_limits.blockSize) : 0;
}

void Scheduler::grant(Sequence& sequence, std::int64_t tokens, std::int64_t blocks)
{
    if (blocks > 0) {
        m_cache.take(sequence.holding, blocks);
    }
    if (sequence.holding.start.tokens > 0) {
        m_cache.label(sequence.holding, sequence.done + tokens);
    }
    sequence.granted = static_cast<std::int32_t>(tokens);
    m_budget -= tokens;
}

void Scheduler::preemptLast()
{
    Sequence& victim = m_running.back();
    m_cache.release(victim.holding, victim.done);
    victim.done = 0;
    m_preempted.push_back(victim.request);
    m_waiting.push_front(std::move(victim));
    m_running.pop_back();
}

} // namespace accelscope::serving
