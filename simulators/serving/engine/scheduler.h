#pragma once

#include "simulators/serving/engine/paged_cache.h"

#include <deque>
#include <limits>

namespace accelscope::serving {

constexpr std::int64_t anyTokens = std::numeric_limits<std::int32_t>::max();

struct Limits {
    std::int64_t tokenBudget = 8192;
    std::int64_t maxSequences = 256;
    std::int64_t blockSize = 16;
    std::int64_t blocks = 0;
    bool cachesPrefixes = true;
};

/// A request on a server. How long its output will be is not here, so no policy can know it.
struct Sequence {
    std::int32_t request = 0;
    std::int32_t prompt = 0;
    std::int32_t length = 0;   ///< the prompt and the tokens made so far
    std::int32_t done = 0;     ///< tokens in its cache
    std::int32_t granted = 0;  ///< tokens to compute in this step
    std::int32_t received = 0; ///< tokens whose cache came from another server
    std::int64_t lastTokenNs = 0;
    Holding holding;

    [[nodiscard]] bool isDecoding() const { return length > prompt && done + 1 == length; }
};

struct Admission {
    std::int64_t mostTokens = anyTokens;
    bool mayChunk = false;        ///< to fit the budget. If not, one above the whole budget gets a step of its own
    bool testsWholePrompt = true; ///< blocks must be free for all its tokens, though it takes only this step's
    std::size_t place = 0;        ///< in the waiting queue
};

/// One server's queues and cache, through which a policy fills a step. No call can overdraw the cache.
class Scheduler {
public:
    explicit Scheduler(const Limits& limits);

    [[nodiscard]] const Limits& limits() const { return m_limits; }
    /// In order of admission.
    [[nodiscard]] const std::vector<Sequence>& running() const { return m_running; }
    [[nodiscard]] const std::deque<Sequence>& waiting() const { return m_waiting; }
    /// The requests that this step has preempted.
    [[nodiscard]] const std::vector<std::int32_t>& preempted() const { return m_preempted; }
    [[nodiscard]] std::int64_t freeBlocks() const { return m_cache.freeBlocks(); }

    /// Gives a running sequence its next tokens, once a step. While blocks are short, the last of the running is
    /// preempted, unless that has tokens in this step. False if it got none.
    bool run(std::size_t place, std::int64_t mostTokens = anyTokens);
    /// Runs them from the first, until one gets nothing.
    void runAll(std::int64_t mostTokens = anyTokens);
    /// Starts a waiting sequence, if the budget, the limit on sequences and the free blocks allow. It never preempts.
    bool admit(const Admission& admission = {});

private:
    friend class Server;

    void beginStep();
    [[nodiscard]] std::int64_t blocksLacked(const Sequence& sequence, std::int64_t tokens) const;
    void grant(Sequence& sequence, std::int64_t tokens, std::int64_t blocks);
    void preemptLast();

    Limits m_limits;
    PagedCache m_cache;
    std::vector<Sequence> m_running;
    std::deque<Sequence> m_waiting;
    std::vector<std::int32_t> m_preempted;
    std::int64_t m_budget = 0;
    bool m_hasAdmitted = false;
    // Of all admissions of prompts.
    std::int64_t m_soughtTokens = 0;
    std::int64_t m_hitTokens = 0;
};

} // namespace accelscope::serving
