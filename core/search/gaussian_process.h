#pragma once

#include "core/search/dimension.h"

#include <span>

namespace accelscope::search {

/// Predicts one quantity of a point from the points that were run (Rasmussen and Williams, Gaussian Processes for
/// Machine Learning, 2006). Its kernel is 1 / (1 + d), where d is a weighted sum of the features' differences. It uses
/// no library for its algebra, since the order of every sum must be fixed.
class GaussianProcess {
public:
    struct Example {
        const Features* features = nullptr;
        double value = 0;
    };

    struct Prediction {
        const Features* features = nullptr;
        double mean = 0;
        double variance = 0;
        std::vector<double> explained; ///< its correlations with the examples, decorrelated
    };

    /// Moves the features' weights and the noise towards those under which the examples are likeliest. Each call goes
    /// on from the last.
    void tune(std::span<const Example> examples, int steps);
    /// It must have been tuned. The examples' features must outlive the predictions.
    void fit(std::span<const Example> examples);

    [[nodiscard]] Prediction predict(const Features& features) const;
    /// Narrows a prediction as if another had proved right. Both must have been narrowed by the same ones before.
    void narrow(Prediction& prediction, const Prediction& proved) const;

private:
    /// A logarithm that is tuned by the sign of its gradient (Riedmiller and Braun's Rprop).
    struct Setting {
        double logarithm = 0;
        double step = 0.5;
        double lastSlope = 0;

        void climb(double slope, double least, double most);
    };

    [[nodiscard]] double correlation(const Features& a, const Features& b) const;
    [[nodiscard]] std::span<const double> row(std::size_t index) const;
    void solve(std::vector<double>& values, std::size_t first = 0) const;
    [[nodiscard]] std::vector<double> likelihoodSlopes() const;

    std::vector<Setting> m_settings; ///< each feature's weight, and then the noise
    std::vector<double> m_weights;
    double m_noise = 0;

    std::vector<const Features*> m_examples;
    std::vector<double> m_factor;    ///< the Cholesky factor of the examples' correlations, row after row
    std::vector<double> m_residuals; ///< the examples' values less their mean, decorrelated
    double m_mean = 0;
    double m_variance = 0;
};

} // namespace accelscope::search
