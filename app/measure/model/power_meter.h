#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace accelscope::measure {

/// Reads Linux's energy counters (RAPL or hwmon) or power sensors (hwmon).
class PowerMeter {
public:
    /// `path` is one sensor's file, or a folder laid out as /sys/class. There it takes RAPL's packages, or else the
    /// first hwmon sensor that is not a graphics card's. Empty if there is none that can be read.
    [[nodiscard]] static std::optional<PowerMeter> find(const std::string& path);

    /// Its files.
    [[nodiscard]] std::string description() const;

    void start();
    /// Call it between runs. It reads the sensors only now and then.
    void poll();
    /// The mean since start(); empty if a reading failed or no energy was counted.
    [[nodiscard]] std::optional<double> stopW();

private:
    using Clock = std::chrono::steady_clock;

    struct Sensor {
        std::string path;
        bool isCounter = true; ///< of microjoules; otherwise it reads microwatts
        double range = 0;      ///< at which a counter wraps; 0 if not known
        double last = 0;
    };

    void addIfReadable(const std::string& path);
    void read();

    std::vector<Sensor> m_sensors;
    Clock::time_point m_start;
    Clock::time_point m_lastRead;
    double m_microjoules = 0;
    bool m_hasFailed = false;
};

} // namespace accelscope::measure
