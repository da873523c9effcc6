#pragma once

#include "core/compare/designs.h"

#include <map>

// How near the search comes to what running every point gives.
namespace accelscope::testing {

/// None of these served to choose the method's constants.
struct SpaceCase {
    std::string name;
    std::string study; ///< these three are YAML, and the last two are values of `search`
    std::string best;
    std::string front;
};

[[nodiscard]] const std::vector<SpaceCase>& spaceCases();

/// For each seed from 1, how far short a search or a random sample falls: of one objective's optimum, or of the true
/// front's hypervolume. It is 1 if nothing was within the limits.
struct Shortfalls {
    std::vector<double> search;
    std::vector<double> random;
};

/// Runs every point of a space once. Searches then read the metrics from memory.
class EnumeratedSpace {
public:
    explicit EnumeratedSpace(const std::string& yaml);

    [[nodiscard]] std::size_t size() const { return m_all.runs.size(); }
    [[nodiscard]] Shortfalls measure(const std::string& search, int seeds) const;

private:
    Experiment m_all;
    Catalog m_remembered;
};

/// The volume between the points and the reference, by slicing. Lower is better.
[[nodiscard]] double hypervolume(const std::vector<Objectives>& points, const Objectives& reference);

} // namespace accelscope::testing
