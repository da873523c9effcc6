#pragma once

#include "core/compare/answer/evidence.h"

// One function for each form of answer. Each takes findings that have the first metric, of which there is at least one.
namespace accelscope::answering {

/// Lists in a sentence are no longer than this.
constexpr std::size_t mostListed = 6;

/// Which alternative wins, and by how much over the next best and the baseline.
[[nodiscard]] Answer sayBest(const Evidence& evidence, const Findings& findings);
/// What going from the first value of an axis to its last does. The sentence is empty if no two findings show it.
[[nodiscard]] Answer sayChange(const Evidence& evidence, const Findings& findings);
/// The metric of each alternative.
[[nodiscard]] Answer sayEach(const Evidence& evidence, const Findings& findings);
/// The lowest and the highest.
[[nodiscard]] Answer sayRange(const Evidence& evidence, const Findings& findings);
/// The metrics of a lone alternative.
[[nodiscard]] Answer sayAlone(const Evidence& evidence, const Findings& findings);

/// Pairs of estimates, summed up in words.
class Margins {
public:
    /// Pairs that have no meaningful ratio are left out.
    void add(const Estimate& own, const Estimate& other);

    [[nodiscard]] bool empty() const { return m_ratios.empty(); }
    /// "23% below", "1.2× to 3×" or "tied with", to stand before the other's name.
    [[nodiscard]] std::string against() const { return phrase(" above", " below", "", "tied with"); }
    /// "23% lower latency", "3× the latency" or "the same latency".
    [[nodiscard]] std::string of(const std::string& quantity) const;
    /// A clause to follow these, if any difference is within the seeds' noise.
    [[nodiscard]] std::string noise() const;

private:
    [[nodiscard]] std::string phrase(const char* more, const char* less, const char* times, const char* same) const;

    std::vector<double> m_ratios;
    std::size_t m_noisy = 0;
};

} // namespace accelscope::answering
