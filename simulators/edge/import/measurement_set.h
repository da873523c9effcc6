#pragma once

#include "simulators/edge/models/known_models.h"

#include <functional>

namespace accelscope::edge {

inline constexpr std::string_view notStated = "not stated";
constexpr std::size_t maxMeasurements = 1'000'000;

/// How a model was run. The measurements of one setup are a series.
struct Setup {
    std::string device;
    std::string processor;
    std::string engine;
    std::string precision;
    std::int64_t threads = 0; ///< 0 if not stated

    friend auto operator<=>(const Setup&, const Setup&) = default;
};

struct SetupText {
    std::string_view name;
    std::string Setup::* member;
};

inline constexpr std::array<SetupText, 4> setupTexts{{{"device", &Setup::device},
                                                      {"processor", &Setup::processor},
                                                      {"engine", &Setup::engine},
                                                      {"precision", &Setup::precision}}};

struct Measurement {
    std::size_t setup = 0; ///< index into MeasurementSet::setups
    std::size_t model = 0; ///< index into MeasurementSet::models
    double latencyMs = 0;
    std::optional<double> top1;   ///< a share
    std::optional<double> powerW; ///< above idle
};

/// Everything is in the order in which the files first name it. A model has at most one measurement on a setup.
struct MeasurementSet {
    std::vector<Setup> setups;
    std::vector<Model> models;
    std::vector<Measurement> measurements;
    std::vector<std::string> warnings;
};

/// What the user says of the files.
struct ImportSettings {
    Setup defaults; ///< fills in what a file leaves open; its empty members do not
    std::optional<double> idlePowerW;
    bool skipsBadRows = false;
    std::function<void()> checkpoint; ///< called for each measurement; it may throw to stop the import
};

} // namespace accelscope::edge
