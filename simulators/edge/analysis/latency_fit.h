#pragma once

#include "core/base/least_squares.h"
#include "simulators/edge/models/operator_counts.h"

#include <optional>

// Latency as a sum of counts times costs, fitted to one series. The model is ours, not ETBench's.
namespace accelscope::edge {

using Unknowns = LargestEquations::Vector;

struct CostColumn {
    std::string_view name; ///< in the table `series` and in the presets
    std::string_view label;
};

/// The order of LatencyFit::costsNs.
inline constexpr std::array<CostColumn, maxUnknowns> costColumns{{{"conv_mac_ns", "convolution MAC"},
                                                                  {"depthwise_mac_ns", "depthwise MAC"},
                                                                  {"dense_mac_ns", "dense or attention MAC"},
                                                                  {"operator_ns", "operator"},
                                                                  {"parameter_ns", "parameter"},
                                                                  {"simple_value_ns", "simple value"},
                                                                  {"transcendental_value_ns", "transcendental value"},
                                                                  {"layout_value_ns", "value moved"},
                                                                  {"output_value_ns", "compute output"}}};

/// With fewer models, none could be left out to check the fit.
constexpr std::size_t fewestFittedModels = 2;

struct Sample {
    const OperatorCounts* counts = nullptr;
    std::string_view family;
    double latencyMs = 0;
};

/// Quantiles of |predicted / measured - 1|. They are empty if nothing could be left out.
struct ErrorSummary {
    std::optional<double> median;
    std::optional<double> p90;
};

/// The sizes of the networks that a fit has seen.
class FittedRange {
public:
    void include(const OperatorCounts& counts);
    /// How the network lies outside them by more than a factor of two, in words; empty if it does not.
    [[nodiscard]] std::string excess(const OperatorCounts& counts) const;
    /// The classes are those of the first three costs.
    [[nodiscard]] double mostMacs(std::size_t macClass) const;

private:
    std::array<double, 7> m_largest{};
    double m_fewestMacs = 1e300;
};

/// A class of MACs that makes up much of a network, and that a fit gives no cost, as when launches bound all its
/// models.
struct UncostedMacs {
    std::string_view name;
    bool isBeyondMeasured = false; ///< no measured model has so many, so the prediction is only a lower bound
};

struct LatencyFit {
    Unknowns costsNs{};
    std::int64_t models = 0;
    std::int64_t families = 0;
    ErrorSummary modelOut;
    ErrorSummary familyOut;
    FittedRange range;

    [[nodiscard]] double predictMs(const OperatorCounts& counts) const;
    [[nodiscard]] std::optional<UncostedMacs> uncostedMacs(const OperatorCounts& counts) const;
};

/// What the whole method, with its choice of features, predicts for a sample that it was not given.
struct LeftOut {
    std::optional<double> modelOutMs;
    std::optional<double> familyOutMs; ///< empty if the series has one family
};

struct CheckedFit {
    LatencyFit fit;
    std::vector<LeftOut> leftOut; ///< one for each sample
};

/// How many costs are told apart: 1, 2, 3 or 8.
[[nodiscard]] int featureCount(std::int64_t models, std::int64_t families);

/// Minimises the sum of squared relative errors, with no cost below 0. It needs fewestFittedModels samples.
[[nodiscard]] CheckedFit fitLatency(const std::vector<Sample>& samples);

} // namespace accelscope::edge
