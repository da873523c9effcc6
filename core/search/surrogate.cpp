#include "core/search/surrogate.h"

#include "core/base/collections.h"
#include "core/base/portable_math.h"

namespace accelscope::search {
namespace {

constexpr std::size_t mostTuningExamples = 96;
constexpr int firstTuningSteps = 20;
constexpr int tuningSteps = 3;
constexpr double referenceMargin = 0.2; ///< of the front's extent
constexpr double referenceFloor = 0.05; ///< of the examples' extent
/// One objective is soon at a local optimum, and is then better served by doubting the model. A front has gaps to fill.
constexpr double loneAimDoubt = 2.5;
constexpr double chanceSlope = 1.7; ///< with it, the logistic function stands for the normal distribution
constexpr std::size_t mostLimitModels = 3;

/// Costs multiply, so an objective that keeps its sign is modelled by its logarithm.
std::function<std::optional<double>(const Assessment&)> scaledObjective(std::size_t index,
                                                                        const std::vector<const Trial*>& trials)
{
    bool areAbove = true;
    bool areBelow = true;
    for (const Trial* trial : trials) {
        areAbove = areAbove && (!trial->assessment.isFeasible || trial->assessment.objectives.at(index) > 0);
        areBelow = areBelow && (!trial->assessment.isFeasible || trial->assessment.objectives.at(index) < 0);
    }
    return [=](const Assessment& assessment) -> std::optional<double> {
        const double value = assessment.objectives.at(index);
        if (!assessment.isFeasible) {
            return std::nullopt;
        }
        return areAbove || areBelow ? (areAbove ? 1 : -1) * portable::log(std::abs(value)) : value;
    };
}

/// The worst margin of the limits from `first` up to `last`.
std::function<std::optional<double>(const Assessment&)> marginOf(std::size_t first, std::size_t last)
{
    return [=](const Assessment& assessment) -> std::optional<double> {
        if (!assessment.isFeasible) {
            return std::nullopt;
        }
        return std::ranges::max(std::span(assessment.margins).subspan(first, last - first));
    };
}

} // namespace

void Surrogate::addModel(const std::string& role, const std::vector<const Trial*>& examples, const Quantity& quantity)
{
    std::vector<GaussianProcess::Example> known;
    for (const Trial* trial : examples) {
        if (const std::optional<double> value = quantity(trial->assessment)) {
            known.push_back({&trial->features, *value});
        }
    }
    const auto [entry, isFirst] = m_models.try_emplace(role);
    GaussianProcess& model = entry->second;
    model.tune(std::span(known).first(std::min(known.size(), mostTuningExamples)),
               isFirst ? firstTuningSteps : tuningSteps);
    model.fit(known);
    m_inUse.push_back(&model);
}

void Surrogate::aimAt(const std::vector<Quantity>& aims, const std::vector<const Trial*>& examples,
                      const std::vector<const Trial*>& front)
{
    m_aims = aims.size();
    m_front.assign(front.size(), {});
    for (std::size_t aim = 0; aim < m_aims; ++aim) {
        for (std::size_t index = 0; index < front.size(); ++index) {
            m_front[index].at(aim) = aims[aim](front[index]->assessment).value_or(0);
        }
        const auto [best, worst] =
            std::ranges::minmax(mapped<double>(m_front, [&](const Objectives& one) { return one.at(aim); }));
        double worstSeen = worst;
        for (const Trial* trial : examples) {
            worstSeen = std::max(worstSeen, aims[aim](trial->assessment).value_or(worst));
        }
        // Past the ends of the front, so that extending it counts.
        m_reference.at(aim) = worst + referenceMargin * (worst - best) + referenceFloor * (worstSeen - best) +
                              1e-9 * (1 + std::abs(worst));
    }
    m_open.emplace(m_front, m_reference, m_aims);
}

void Surrogate::learn(const std::vector<const Trial*>& examples, const std::vector<const Trial*>& front)
{
    m_inUse.clear();
    const std::size_t limits = front.front()->assessment.margins.size();
    std::vector<Quantity> aims;
    if (front.front()->assessment.isWithinLimits()) {
        std::vector<const Trial*> all = examples;
        all.insert(all.end(), front.begin(), front.end());
        for (std::size_t index = 0; index < m_objectives; ++index) {
            aims.push_back(scaledObjective(index, all));
            addModel("objective " + std::to_string(index), examples, aims.back());
        }
        for (std::size_t index = 0; index < std::min(limits, mostLimitModels); ++index) {
            addModel("limit " + std::to_string(index), examples,
                     marginOf(index, index + 1 == mostLimitModels ? limits : index + 1));
        }
    } else {
        aims.push_back(marginOf(0, limits));
        addModel("violation", examples, aims.back());
    }
    if (std::ranges::any_of(examples, [](const Trial* trial) { return !trial->assessment.isFeasible; })) {
        addModel("feasibility", examples, [](const Assessment& assessment) { return assessment.isFeasible ? -1 : 1; });
    }
    aimAt(aims, examples, front);
}

Surrogate::Forecast Surrogate::forecast(const Features& features) const
{
    return mapped<GaussianProcess::Prediction>(m_inUse,
                                               [&](const GaussianProcess* model) { return model->predict(features); });
}

double Surrogate::logChance(const Forecast& forecast) const
{
    double sum = 0;
    for (std::size_t index = m_aims; index < forecast.size(); ++index) {
        const double excess = chanceSlope * forecast[index].mean / std::sqrt(forecast[index].variance);
        sum -= std::max(excess, 0.0) + portable::log(1 + portable::exp(-std::abs(excess)));
    }
    return sum;
}

double Surrogate::promise(const Forecast& forecast) const
{
    Objectives mean{};
    Objectives scale{};
    for (std::size_t aim = 0; aim < m_aims; ++aim) {
        mean.at(aim) = forecast[aim].mean;
        scale.at(aim) = (m_aims == 1 ? loneAimDoubt : 1) * std::sqrt(forecast[aim].variance);
    }
    // Objectives near the largest number overflow, and then promise nothing.
    const double gain = m_open ? m_open->expectedGain(mean, scale) : 0;
    const double promise = portable::log(std::max(gain, 1e-300)) + logChance(forecast);
    return std::isnan(promise) ? -HUGE_VAL : promise;
}

void Surrogate::believe(const Forecast& chosen)
{
    Objectives mean{};
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        if (!std::isfinite(chosen[index].mean) || (index >= m_aims && chosen[index].mean > 0)) {
            return;
        }
        if (index < m_aims) {
            mean.at(index) = chosen[index].mean;
        }
    }
    m_front.push_back(mean);
    m_open.emplace(m_front, m_reference, m_aims);
}

void Surrogate::narrow(Forecast& forecast, const Forecast& chosen) const
{
    for (std::size_t index = 0; index < m_inUse.size(); ++index) {
        m_inUse[index]->narrow(forecast[index], chosen[index]);
    }
}

} // namespace accelscope::search
