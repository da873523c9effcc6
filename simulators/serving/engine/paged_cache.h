#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace accelscope::serving {

/// A prompt's start that others may have too; see Prefixes.
struct SharedStart {
    const std::int32_t* pieces = nullptr;
    std::int32_t pieceTokens = 1;
    std::int32_t tokens = 0;
};

/// What one sequence has in the cache.
struct Holding {
    SharedStart start;
    std::vector<std::int32_t> shared; ///< its first blocks, as far as they are labelled for others
    std::int32_t blocks = 0;
    std::int32_t leftRun = -1; ///< the free blocks that it left when it was preempted
    std::int32_t leftFull = 0; ///< how many of those were full
};

/// vLLM's pool of blocks. Free blocks stand in a queue and keep their contents until they are taken from its front.
/// Only blocks of a shared start are tracked one by one. The others are counted in runs, so that their cost does not
/// grow with a sequence's length.
class PagedCache {
public:
    struct Hits {
        std::int64_t shared = 0;
        std::int64_t own = 0;  ///< left from before a preemption
        std::int64_t held = 0; ///< of the shared ones, those that are not free

        [[nodiscard]] std::int64_t blocks() const { return shared + own; }
    };

    PagedCache(std::int64_t blocks, std::int64_t blockSize, bool keepsPrefixes);

    [[nodiscard]] std::int64_t freeBlocks() const { return m_free; }
    /// For a sequence that holds nothing. They leave at least one of its `length` tokens to compute.
    [[nodiscard]] Hits findHits(const Holding& holding, std::int64_t length) const;
    void takeHits(Holding& holding, const Hits& hits);
    /// Enough blocks must be free.
    void take(Holding& holding, std::int64_t blocks);
    /// Lets others find the shared blocks that so many tokens fill.
    void label(Holding& holding, std::int64_t tokens);
    /// `cachedTokens` is what the sequence may find again, or 0 if it does not come back.
    void release(Holding& holding, std::int64_t cachedTokens);

private:
    enum class Use : std::uint8_t { Plain, Left, Shared };

    /// A run of free blocks, or one shared block.
    struct Run {
        std::int64_t count = 0;
        std::uint64_t label = 0;
        std::int32_t previous = 0;
        std::int32_t next = 0;
        std::int32_t twin = -1; ///< the next block that was given the same label
        std::int32_t holders = 0;
        Use use = Use::Plain;
    };

    [[nodiscard]] std::uint64_t labelOf(const SharedStart& start, std::int64_t block) const;
    [[nodiscard]] std::int32_t add(const Run& run);
    void append(std::int32_t run);
    void unlink(std::int32_t run);
    void forgetLabel(std::int32_t run);

    std::int64_t m_blockSize;
    bool m_keepsPrefixes;
    std::int64_t m_free;
    std::vector<Run> m_runs; ///< the first is both ends of the queue
    std::vector<std::int32_t> m_spare;
    std::unordered_map<std::uint64_t, std::int32_t> m_earliest; ///< by label
};

} // namespace accelscope::serving
