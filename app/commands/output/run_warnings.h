#pragma once

#include "core/compare/comparison.h"

namespace accelscope {

/// Gathers the warnings of any number of runs in little memory, to give each once, with the runs that it is about.
class RunWarnings {
public:
    /// Takes the runs in their order.
    void add(const Run& run);
    /// Takes the next runs, at least one, to find the derived metrics that no run has. A formula over text, or over a
    /// parameter that does not apply, gives no value and no error.
    void addDerived(const Comparison& part);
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
    /// By derived metric, why its first run has no value; nothing once some run has one.
    std::map<std::string, std::optional<std::string>> m_causes;
};

} // namespace accelscope
