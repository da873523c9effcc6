#pragma once

#include "core/search/surrogate.h"

#include <deque>
#include <set>

namespace accelscope::search {

/// Chooses the points of a space to run, a batch at a time, by Bayesian optimisation. Its choices depend only on the
/// seed and on what it has been told, so a longer search begins as a shorter one does. docs/search.md has the method.
class Optimizer {
public:
    /// Tells whether a point may be run. It may first change the point into the one that stands for all that give the
    /// same runs.
    using Admit = std::function<bool(Point&)>;

    Optimizer(std::vector<Dimension> dimensions, std::size_t objectives, Random random, Admit admit);

    /// Points that it has not proposed before, the most promising first. Empty once it finds no more.
    [[nodiscard]] std::vector<Point> propose();
    void learn(const Point& point, Assessment assessment);

private:
    struct Candidate {
        Point point;
        Features features;
        Surrogate::Forecast forecast;
        double promise = 0;
    };
    using Trials = std::vector<const Trial*>;

    [[nodiscard]] Features featuresOf(const Point& point) const;
    [[nodiscard]] Point anyPoint();
    [[nodiscard]] Point changed(Point point);
    [[nodiscard]] Point offspring(const Trials& parents);

    [[nodiscard]] Trials bestTrials(Trials& front) const;
    [[nodiscard]] Trials examplesNear(const Trials& parents);
    [[nodiscard]] std::vector<Candidate*> breed(const Trials& parents, std::deque<Candidate>& candidates);
    [[nodiscard]] std::vector<Point> mostPromising(std::size_t count);
    void fillUp(std::vector<Point>& batch, std::size_t count);

    std::vector<Dimension> m_dimensions;
    Random m_random;
    Admit m_admit;
    Surrogate m_surrogate;
    std::deque<Trial> m_trials;
    std::set<Point> m_proposed;
    double m_size = 1;           ///< of the space
    std::uint64_t m_scanned = 0; ///< how many of its points, in their order, are proposed or not admitted
};

} // namespace accelscope::search
