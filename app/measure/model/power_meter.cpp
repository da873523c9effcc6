#include "app/measure/model/power_meter.h"

#include "core/base/collections.h"
#include "core/base/text.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

// The files are described in the kernel's Documentation/power/powercap and Documentation/hwmon/sysfs-interface.
namespace accelscope::measure {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds pollPeriod{50};

std::string firstLine(const fs::path& path)
{
    std::string line;
    std::ifstream file(path);
    std::getline(file, line);
    return std::string(trimmed(line));
}

std::vector<fs::path> subfolders(const fs::path& folder)
{
    std::error_code absent;
    std::vector<fs::path> paths(fs::directory_iterator(folder, absent), {});
    std::ranges::sort(paths);
    return paths;
}

bool isGraphicsCard(const std::string& driver)
{
    return driver == "amdgpu" || driver == "nouveau" || driver == "i915" || driver == "xe";
}

} // namespace

std::optional<PowerMeter> PowerMeter::find(const std::string& path)
{
    PowerMeter meter;
    if (!fs::is_directory(path)) {
        meter.addIfReadable(path);
    }
    for (const fs::path& zone : subfolders(fs::path(path) / "powercap")) {
        // A package's cores are zones too, and intel-rapl-mmio repeats the package.
        if (zone.filename().string().starts_with("intel-rapl:") && firstLine(zone / "name").starts_with("package")) {
            meter.addIfReadable((zone / "energy_uj").string());
        }
    }
    for (const char* file : {"energy1_input", "power1_input", "power1_average"}) {
        for (const fs::path& chip : subfolders(fs::path(path) / "hwmon")) {
            if (meter.m_sensors.empty() && !isGraphicsCard(firstLine(chip / "name"))) {
                meter.addIfReadable((chip / file).string());
            }
        }
    }
    return meter.m_sensors.empty() ? std::nullopt : std::optional(std::move(meter));
}

void PowerMeter::addIfReadable(const std::string& path)
{
    const fs::path file(path);
    if (parseNumber(firstLine(file))) {
        m_sensors.push_back({.path = path,
                             .isCounter = !file.filename().string().starts_with("power"),
                             .range = parseNumber(firstLine(file.parent_path() / "max_energy_range_uj")).value_or(0)});
    }
}

std::string PowerMeter::description() const
{
    return joined(mapped<std::string>(m_sensors, &Sensor::path), " + ");
}

void PowerMeter::read()
{
    const Clock::time_point now = Clock::now();
    const double seconds = std::chrono::duration<double>(now - m_lastRead).count();
    m_lastRead = now;
    for (Sensor& sensor : m_sensors) {
        const std::optional<double> value = parseNumber(firstLine(sensor.path));
        const bool hasWrapped = value && sensor.isCounter && *value < sensor.last;
        if (!value || (hasWrapped && sensor.range == 0)) {
            m_hasFailed = true;
        } else if (sensor.isCounter) {
            m_microjoules += *value - sensor.last + (hasWrapped ? sensor.range : 0);
        } else {
            m_microjoules += (*value + sensor.last) / 2 * seconds;
        }
        sensor.last = value.value_or(0);
    }
}

void PowerMeter::start()
{
    read();
    m_start = m_lastRead;
    m_microjoules = 0;
    m_hasFailed = false;
}

void PowerMeter::poll()
{
    if (Clock::now() - m_lastRead >= pollPeriod) {
        read();
    }
}

std::optional<double> PowerMeter::stopW()
{
    read();
    const double seconds = std::chrono::duration<double>(m_lastRead - m_start).count();
    return m_hasFailed || m_microjoules <= 0 ? std::nullopt : std::optional(m_microjoules / 1e6 / seconds);
}

} // namespace accelscope::measure
