#pragma once

#include "core/base/error.h"
#include "simulators/edge/import/measurement_set.h"

#include <map>
#include <unordered_map>

namespace accelscope::edge {

/// One measurement as a file gives it. Texts that the file does not give are empty.
struct Reading {
    Setup setup;
    Model model;
    double latencyMs = 0;
    std::optional<double> top1;
    std::optional<double> powerW;
    std::size_t line = 0;
};

/// Why a latency cannot be used, as in "is not positive"; empty if it can.
[[nodiscard]] std::string_view latencyComplaint(double latencyMs);

/// Gathers the readings of one or more files into a set, and words what is wrong with them.
class Collector {
public:
    /// Warnings of one topic are counted, and only the first few are spelt out.
    enum class Topic { CutOff, Repeated, BadRow, NoLatency, Power, Accuracy, OtherFile, SplitSeries, Conflict, Column };

    explicit Collector(ImportSettings settings) : m_settings(std::move(settings)) {}

    [[nodiscard]] const ImportSettings& settings() const { return m_settings; }

    /// The user's own definition of a model, which wins over all others. Call it before any reading is added.
    void define(const Model& model);

    void beginFile(std::string name) { m_files.push_back(std::move(name)); }
    [[nodiscard]] const std::string& fileName() const { return m_files.back(); }

    /// Of a repeated measurement, the first is kept.
    void add(const Reading& reading);
    /// Whether the reading's model has been measured on its setup.
    [[nodiscard]] bool holds(const Reading& reading) const;
    [[nodiscard]] bool isEmpty() const { return m_set.measurements.empty(); }

    /// About the current file. A line of 0 is left out.
    void warn(Topic topic, std::size_t line, std::string_view message);
    /// Throws the error with a hint, or warns of it if bad rows are skipped.
    void reject(const InputError& error);

    [[nodiscard]] MeasurementSet finish();

private:
    struct Place {
        std::size_t file = 0;
        std::size_t line = 0;
    };

    [[nodiscard]] Setup completed(Setup setup) const;
    std::size_t setupIndex(const Setup& setup);
    std::size_t modelIndex(const Reading& reading);
    [[nodiscard]] std::string placeText(Place place) const;
    bool admits(Topic topic);
    void warnOfUnknownModels();
    void warnOfUnusedDefaults();

    ImportSettings m_settings;
    MeasurementSet m_set;
    std::vector<std::string> m_files;
    std::map<std::string, Model> m_definitions;
    // These only look things up: no result depends on their order.
    std::unordered_map<std::string, std::size_t> m_setups;
    std::unordered_map<std::string, std::size_t> m_models;
    std::unordered_map<std::uint64_t, std::size_t> m_measurements;
    std::optional<std::pair<Setup, std::size_t>>
        m_lastSetup;             ///< as written, with its index: the next row mostly shares it
    std::vector<Place> m_places; ///< of each measurement
    std::map<Topic, std::size_t> m_warningCounts;
    Setup m_unusedDefaults = m_settings.defaults;
};

} // namespace accelscope::edge
