#pragma once

#include "core/run/run.h"

namespace accelscope {

/// Gathers the warnings of any number of runs in little memory, to give each once, with the runs that it is about.
class RunWarnings {
public:
    /// Takes the runs in their order.
    void add(const Run& run);
    [[nodiscard]] std::vector<std::string> lines() const;

private:
    struct Entry {
        std::string text;
        std::vector<std::int64_t> firstRuns;
        std::int64_t count = 0;
    };

    std::vector<Entry> m_entries;
    std::int64_t m_runs = 0;
    bool m_hasMore = false;
};

} // namespace accelscope
