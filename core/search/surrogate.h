#pragma once

#include "core/search/gaussian_process.h"
#include "core/search/open_region.h"
#include "core/study/goal.h"

#include <map>

namespace accelscope::search {

/// A point that was run.
struct Trial {
    Point point;
    Features features;
    Assessment assessment;
};

/// Stands in for the simulator: from the trials so far, it tells what running another point promises. It has one model
/// for each objective, one for each limit, and one for whether a point is feasible.
class Surrogate {
public:
    /// For each model in use, the objectives first.
    using Forecast = std::vector<GaussianProcess::Prediction>;

    explicit Surrogate(std::size_t objectives) : m_objectives(objectives) {}

    /// Its models learn from `examples`, and are tuned on the first of these. Promise is measured against `front`: the
    /// best of all trials, of which there is at least one. While none is within the limits, the only aim is to come
    /// nearer to them.
    void learn(const std::vector<const Trial*>& examples, const std::vector<const Trial*>& front);

    [[nodiscard]] Forecast forecast(const Features& features) const;
    /// The logarithm of the expected gain in hypervolume, times the chance of being feasible and within the limits.
    [[nodiscard]] double promise(const Forecast& forecast) const;

    /// Takes a forecast for the truth until the next learn(), so that a batch does not run the same bet twice. Other
    /// forecasts must then be narrowed by it.
    void believe(const Forecast& chosen);
    void narrow(Forecast& forecast, const Forecast& chosen) const;

private:
    using Quantity = std::function<std::optional<double>(const Assessment&)>;

    void addModel(const std::string& role, const std::vector<const Trial*>& examples, const Quantity& quantity);
    void aimAt(const std::vector<Quantity>& aims, const std::vector<const Trial*>& examples,
               const std::vector<const Trial*>& front);
    [[nodiscard]] double logChance(const Forecast& forecast) const;

    std::size_t m_objectives;
    std::map<std::string, GaussianProcess> m_models; ///< by role; each keeps its tuning
    std::vector<const GaussianProcess*> m_inUse;
    std::size_t m_aims = 0; ///< how many of those are objectives; the others must be below 0
    std::vector<Objectives> m_front;
    Objectives m_reference{};
    std::optional<OpenRegion> m_open;
};

} // namespace accelscope::search
