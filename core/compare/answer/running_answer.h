#pragma once

#include "core/compare/answer/answer.h"

namespace accelscope {

/// Answers for runs that pass by in parts, in bounded memory. It holds the runs of a small sweep, which then gets the
/// full answer. Of a larger one it names the best single run for each workload.
class RunningAnswer {
public:
    static constexpr std::size_t mostHeld = 2000;

    explicit RunningAnswer(Experiment header) : m_held(std::move(header)) {}

    void add(const Comparison& part);
    [[nodiscard]] Answer finish(const Catalog& catalog, const TableSource& tables) &&;

private:
    struct Leader {
        Value workload;
        double score = 0; ///< lower is better
        std::string words;
    };

    void rank(const Comparison& part);

    Experiment m_held;
    std::size_t m_count = 0;
    std::string m_metric;
    std::string m_superlative;
    std::vector<Leader> m_leaders;
    bool m_hasMoreWorkloads = false;
};

} // namespace accelscope
