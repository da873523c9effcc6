#include "simulators/edge/import/power_trace.h"

#include "core/base/statistics.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

// The forms and rules are those of ETBench's python/utils/results_log_table.py, at e14ff7b.
namespace accelscope::edge {
namespace {

constexpr std::size_t usbWindow = 20;

struct Phone {
    std::string_view name;
    double countsPerAmpere;
};

constexpr std::array<Phone, 4> phones{{{"sd845", 1e6}, {"sd888", 1e6}, {"sd8gen2", 1e3}, {"s20p", -1e3}}};

} // namespace

bool PowerTrace::take(std::string_view line)
{
    if (line.starts_with("AN-")) {
        takeBattery(line.substr(3));
        return true;
    }
    if (line.find("PkgWatt") != std::string_view::npos) {
        m_meter = Meter::Turbostat;
        return true;
    }
    if (line.find("power-z") != std::string_view::npos) {
        m_meter = Meter::Usb;
        return true;
    }
    return !line.empty() && line[0] >= '0' && line[0] <= '9' && takeNumbers(line);
}

void PowerTrace::takeBattery(std::string_view line)
{
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() < 3) {
        return;
    }
    const auto* phone = std::ranges::find(phones, cells.front(), &Phone::name);
    if (phone == phones.end()) {
        m_unknownPhone = cells.front();
        return;
    }
    m_meter = Meter::Battery;
    const std::optional<double> microvolts = parseNumber(trimmed(cells[cells.size() - 2]));
    const std::optional<double> current = parseNumber(trimmed(cells.back()));
    if (microvolts && current) {
        m_watts.push_back(*microvolts / 1e6 * (*current / phone->countsPerAmpere));
    }
}

bool PowerTrace::takeNumbers(std::string_view line)
{
    // Windows in much of Europe writes semicolons between the cells, and decimal commas.
    const std::vector<std::string_view> cells = split(line, line.find(';') != std::string_view::npos ? ';' : ',');
    const bool isDated = cells.size() >= 3 && cells[1].find(':') != std::string_view::npos;
    std::string_view cell = line;
    if (m_meter == Meter::Turbostat) {
        cell = line.substr(0, line.find_first_of(" \t"));
    } else if (m_meter == Meter::Usb) {
        cell = cells.back();
    } else if (isDated) {
        cell = cells[2];
    }
    const std::optional<double> watts = parseNumber(replacedAll(cell, ",", "."));
    if (watts && m_meter == Meter::Wall && cell == line && cells.size() > 1) {
        m_doubtfulSample = line;
        return true;
    }
    if (watts) {
        if (m_meter == Meter::Wall && isDated) {
            m_meter = Meter::HwInfo;
        }
        m_watts.push_back(*watts);
    }
    return watts.has_value();
}

std::optional<double> PowerTrace::steadyW(std::size_t begin, std::size_t end) const
{
    if (m_meter == Meter::Usb && end > begin + usbWindow) {
        begin = end - usbWindow;
    }
    if (end < begin + 3) {
        return std::nullopt;
    }
    const std::vector<double> samples(m_watts.data() + begin, m_watts.data() + end);
    const double middle = quantile(samples, 0.5);
    std::vector<double> steady;
    std::ranges::copy_if(samples, std::back_inserter(steady),
                         [middle](double watts) { return std::abs(watts - middle) < 0.2 * middle; });
    return steady.empty() ? std::nullopt : std::optional(mean(steady));
}

std::optional<double> PowerTrace::idleW(std::size_t firstRun, std::size_t afterLastRun) const
{
    if (m_meter == Meter::Usb && size() >= afterLastRun + usbWindow) {
        return mean(std::span(m_watts).last(usbWindow));
    }
    return m_meter == Meter::Battery ? steadyW(0, firstRun) : std::nullopt;
}

} // namespace accelscope::edge
