#include "core/search/gaussian_process.h"

#include "core/base/collections.h"
#include "core/base/portable_math.h"

#include <array>
#include <cmath>

namespace accelscope::search {
namespace {

// The settings' logarithms have normal priors.
constexpr double usualWeight = -2.5;
constexpr double weightSpread = 2.5;
constexpr double usualNoise = -8;
constexpr double noiseSpread = 3;
constexpr double leastLogarithm = -15;
constexpr double mostLogarithm = 5;

/// Four running sums, so that the processor can overlap them.
double dot(const double* a, const double* b, std::size_t count)
{
    std::array<double, 4> sums{};
    std::size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        sums[0] += a[at] * b[at];
        sums[1] += a[at + 1] * b[at + 1];
        sums[2] += a[at + 2] * b[at + 2];
        sums[3] += a[at + 3] * b[at + 3];
    }
    for (; at < count; ++at) {
        sums[0] += a[at] * b[at];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double dot(const std::vector<double>& a, const std::vector<double>& b)
{
    return dot(a.data(), b.data(), std::min(a.size(), b.size()));
}

} // namespace

void GaussianProcess::Setting::climb(double slope, double least, double most)
{
    step = std::clamp(step * (slope * lastSlope < 0 ? 0.5 : 1.3), 0.05, 1.0);
    logarithm = std::clamp(logarithm + (slope > 0 ? step : -step), least, most);
    lastSlope = slope;
}

double GaussianProcess::correlation(const Features& a, const Features& b) const
{
    double distance = 0;
    for (std::size_t index = 0; index < m_weights.size(); ++index) {
        distance += m_weights[index] * differenceOf(a[index], b[index]);
    }
    return 1 / (1 + distance);
}

std::span<const double> GaussianProcess::row(std::size_t index) const
{
    return {m_factor.data() + index * (index + 1) / 2, index + 1};
}

/// Divides by the factor. The values before `first` must be 0.
void GaussianProcess::solve(std::vector<double>& values, std::size_t first) const
{
    for (std::size_t index = first; index < values.size(); ++index) {
        const std::span<const double> known = row(index);
        values[index] = (values[index] - dot(&known[first], &values[first], index - first)) / known.back();
    }
}

void GaussianProcess::fit(std::span<const Example> examples)
{
    m_weights = mapped<double>(m_settings, [](const Setting& setting) { return portable::exp(setting.logarithm); });
    m_noise = m_weights.back();
    m_weights.pop_back();
    m_examples = mapped<const Features*>(examples, &Example::features);
    m_factor.clear();
    std::vector<double> next;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        next.clear();
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            next.push_back(correlation(*m_examples[index], *m_examples[earlier]));
        }
        solve(next);
        next.push_back(std::sqrt(std::max(1 - dot(next, next), 0.0) + m_noise));
        m_factor.insert(m_factor.end(), next.begin(), next.end());
    }
    // The mean and the variance are the likeliest ones, which have a closed form.
    std::vector<double> ones(examples.size(), 1);
    m_residuals = mapped<double>(examples, &Example::value);
    solve(ones);
    solve(m_residuals);
    m_mean = dot(ones, m_residuals) / dot(ones, ones);
    for (std::size_t index = 0; index < ones.size(); ++index) {
        m_residuals[index] -= m_mean * ones[index];
    }
    m_variance = std::max(dot(m_residuals, m_residuals) / static_cast<double>(examples.size()), 1e-20);
}

/// By each setting's logarithm: equation 5.9 of Rasmussen and Williams.
std::vector<double> GaussianProcess::likelihoodSlopes() const
{
    const std::size_t count = m_examples.size();
    std::vector<std::vector<double>> inverse(count, std::vector<double>(count)); // the columns of the factor's inverse
    std::vector<double> shares;
    for (std::size_t index = 0; index < count; ++index) {
        inverse[index][index] = 1;
        solve(inverse[index], index);
        shares.push_back(dot(inverse[index], m_residuals));
    }
    std::vector<double> slopes(m_settings.size());
    for (std::size_t a = 0; a < count; ++a) {
        const auto surprise = [&](std::size_t b) {
            return shares[a] * shares[b] / m_variance - dot(&inverse[a][a], &inverse[b][a], count - a);
        };
        slopes.back() += surprise(a) * m_noise / 2;
        for (std::size_t b = 0; b < a; ++b) {
            const Features& one = *m_examples[a];
            const Features& other = *m_examples[b];
            const double alike = correlation(one, other);
            const double pull = surprise(b) * alike * alike;
            for (std::size_t index = 0; index < m_weights.size(); ++index) {
                slopes[index] -= pull * m_weights[index] * differenceOf(one[index], other[index]);
            }
        }
    }
    return slopes;
}

void GaussianProcess::tune(std::span<const Example> examples, int steps)
{
    if (m_settings.empty()) {
        m_settings.assign(examples.front().features->size(), {usualWeight});
        m_settings.push_back({usualNoise});
    }
    for (int step = 0; step < steps; ++step) {
        fit(examples);
        const std::vector<double> slopes = likelihoodSlopes();
        for (std::size_t index = 0; index < slopes.size(); ++index) {
            Setting& setting = m_settings[index];
            const double prior = index < m_weights.size()
                                     ? (usualWeight - setting.logarithm) / (weightSpread * weightSpread)
                                     : (usualNoise - setting.logarithm) / (noiseSpread * noiseSpread);
            setting.climb(slopes[index] + prior, leastLogarithm, mostLogarithm);
        }
    }
}

GaussianProcess::Prediction GaussianProcess::predict(const Features& features) const
{
    auto explained = mapped<double>(m_examples, [&](const Features* one) { return correlation(features, *one); });
    solve(explained);
    return {&features, m_mean + dot(explained, m_residuals),
            m_variance * (std::max(1 - dot(explained, explained), 0.0) + m_noise), std::move(explained)};
}

void GaussianProcess::narrow(Prediction& prediction, const Prediction& proved) const
{
    const double shared =
        correlation(*prediction.features, *proved.features) - dot(prediction.explained, proved.explained);
    const double part = shared / std::sqrt(proved.variance / m_variance);
    prediction.explained.push_back(part);
    prediction.variance = std::max(prediction.variance - m_variance * part * part, m_variance * m_noise);
}

} // namespace accelscope::search
