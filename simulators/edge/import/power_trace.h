#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace accelscope::edge {

/// The power samples that ETBench's scripts mix into a log, from a phone's battery, turbostat, HWiNFO, a USB meter or a
/// wall meter. Spans of samples are given as counts of samples taken so far.
class PowerTrace {
public:
    /// Takes the line if it is a sample or announces a meter.
    bool take(std::string_view line);

    [[nodiscard]] std::size_t size() const { return m_watts.size(); }
    [[nodiscard]] bool isBattery() const { return m_meter == Meter::Battery; }
    /// HWiNFO's samples follow the timing line of their run, and all others come before it.
    [[nodiscard]] bool followsTiming() const { return m_meter == Meter::HwInfo; }
    /// The name on "AN-" lines whose unit of current we do not know; empty if there were none.
    [[nodiscard]] const std::string& unknownPhone() const { return m_unknownPhone; }
    /// A line such as "4,5", which is one sample or two columns, and so was left out; empty if there were none.
    [[nodiscard]] const std::string& doubtfulSample() const { return m_doubtfulSample; }

    /// ETBench's rule: the mean of the samples within 20% of their median. Empty with fewer than three samples.
    [[nodiscard]] std::optional<double> steadyW(std::size_t begin, std::size_t end) const;
    /// What the trace itself shows: a battery before the first run, or a USB meter after the last.
    [[nodiscard]] std::optional<double> idleW(std::size_t firstRun, std::size_t afterLastRun) const;

private:
    enum class Meter { Wall, Battery, Turbostat, HwInfo, Usb };

    void takeBattery(std::string_view line);
    bool takeNumbers(std::string_view line);

    Meter m_meter = Meter::Wall;
    std::vector<double> m_watts;
    std::string m_unknownPhone;
    std::string m_doubtfulSample;
};

} // namespace accelscope::edge
