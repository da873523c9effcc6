#include "core/base/text.h"
#include "simulators/edge/import/log_lines.h"
#include "simulators/edge/import/measurement_formats.h"
#include "simulators/edge/import/power_trace.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::edge {
namespace {

using Topic = Collector::Topic;

/// Calls visit(line, number) until it returns false.
template <typename Visit>
void forEachLine(std::string_view text, const Visit& visit)
{
    std::string room;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        if (!visit(plainLine(text.substr(0, end), room), number)) {
            return;
        }
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

class LogReader {
public:
    explicit LogReader(Collector& collector) : m_collector(collector) {}

    void take(std::string_view line, std::size_t number)
    {
        if (line.empty() || m_power.take(line)) {
            return;
        }
        m_endsInsideModelLine = false;
        if (const auto configuration = parseConfiguration(line)) {
            endRun(false);
            m_configuration = *configuration;
            m_backend.clear();
            m_threads = 0;
            m_current.reset();
        } else if (const auto model = parseModelLine(line)) {
            startRun(*model, number);
        } else if (const auto timing = parseTimingLine(line)) {
            takeTiming(*timing, number);
        } else if (m_power.isBattery() && line.starts_with("(index:")) {
            m_runStart = m_power.size(); // a phone's samples count from the sanity check, after the engine has loaded
        } else {
            m_threads = parseThreadsLine(line).value_or(m_threads);
            if (std::optional<std::string> backend = parseBackendLine(line)) {
                m_backend = std::move(*backend);
            }
            m_endsInsideModelLine = line.starts_with("Creating") || std::string_view("Creating").starts_with(line);
        }
        m_lastLine = number;
    }

    std::deque<Reading> finish()
    {
        if (m_endsInsideModelLine && !isWaiting()) {
            m_collector.warn(Topic::CutOff, m_lastLine, "the log is cut off in the line that names a model");
        }
        endRun(true);
        subtractIdlePower();
        return std::move(m_readings);
    }

private:
    struct Run {
        ModelLine model;
        std::size_t line = 0;
        bool isTimed = false;
    };

    [[nodiscard]] bool isWaiting() const { return m_current && !m_current->isTimed && m_current->model.isKnownEngine; }

    void startRun(const ModelLine& model, std::size_t number)
    {
        if (!model.isKnownEngine && isWaiting()) {
            return; // the engine's own chatter, such as "Creating cache: ..."
        }
        endRun(false);
        m_current = Run{model, number};
        m_runStart = m_power.size();
    }

    void endRun(bool isEndOfLog)
    {
        m_firstRunStart = m_firstRunStart.value_or(m_power.size());
        if (isWaiting()) {
            m_collector.warn(Topic::CutOff, m_current->line,
                             fmt::format(fmt::runtime(isEndOfLog ? "the log is cut off before the timing of {}, which "
                                                                   "is left out"
                                                                 : "{} has no timing line, so its run failed or was "
                                                                   "cut off; it is left out"),
                                         inQuotes(m_current->model.model)));
        }
        if (m_awaitsPower && m_power.followsTiming()) {
            m_readings.back().powerW = m_power.steadyW(m_lastRunEnd, m_power.size());
        }
        m_awaitsPower = false;
    }

    void takeTiming(const TimingLine& timing, std::size_t number)
    {
        if (!m_current || m_current->model.model.empty()) {
            if (timing.medianMs) {
                m_collector.warn(Topic::CutOff, number,
                                 "no model is named above this timing, so the log is cut off there; it is left out");
            }
            return;
        }
        const std::string& name = m_current->model.model;
        m_current->isTimed = true;
        if (!timing.medianMs) {
            m_collector.warn(
                Topic::CutOff, number,
                fmt::format("the timing of {} is cut off, or has no median in ms; it is left out", inQuotes(name)));
        } else if (const std::string_view complaint = latencyComplaint(*timing.medianMs); !complaint.empty()) {
            m_collector.reject(InputError::inFile(
                m_collector.fileName(), number,
                fmt::format("the median of {}, {} ms, {}", inQuotes(name), *timing.medianMs, complaint)));
        } else {
            m_readings.push_back({.setup = setup(),
                                  .model = {.name = name},
                                  .latencyMs = *timing.medianMs,
                                  .powerW = m_power.steadyW(m_runStart, m_power.size()),
                                  .line = number});
            m_awaitsPower = !m_readings.back().powerW;
            m_runStart = m_power.size();
            m_lastRunEnd = m_power.size();
        }
    }

    [[nodiscard]] Setup setup() const
    {
        const std::string& converter = m_configuration.converter;
        return {.processor = m_configuration.processor.empty() ? m_backend : m_configuration.processor,
                .engine = m_current->model.engine + (converter.empty() ? "" : " " + converter),
                .precision = m_configuration.precision,
                .threads = m_threads > 0 ? m_threads : m_configuration.threads};
    }

    void subtractIdlePower()
    {
        if (!m_power.unknownPhone().empty()) {
            m_collector.warn(Topic::Power, 0,
                             fmt::format("the battery samples of {} are left out, because its unit of current is not "
                                         "known. Known: sd845, sd888, sd8gen2, s20p",
                                         inQuotes(m_power.unknownPhone())));
        }
        if (!m_power.doubtfulSample().empty()) {
            m_collector.warn(Topic::Power, 0,
                             fmt::format("lines such as {} may be power samples or two columns, and are left out. "
                                         "Write a sample with a decimal point",
                                         inQuotes(m_power.doubtfulSample())));
        }
        if (std::ranges::none_of(m_readings, [](const Reading& reading) { return reading.powerW.has_value(); })) {
            return;
        }
        std::optional<double> idleW = m_collector.settings().idlePowerW;
        if (!idleW) {
            idleW = m_power.idleW(m_firstRunStart.value_or(0), m_lastRunEnd);
        }
        if (!idleW) {
            m_collector.warn(Topic::Power, 0,
                             "its power includes what the device draws when idle. Give idle_power_w to take that off");
        }
        for (Reading& reading : m_readings) {
            if (reading.powerW && *reading.powerW <= idleW.value_or(0)) {
                m_collector.warn(Topic::Power, reading.line, "the power is not above the idle power; it is left out");
                reading.powerW.reset();
            } else if (reading.powerW) {
                *reading.powerW -= idleW.value_or(0);
            }
        }
    }

    Collector& m_collector;
    std::deque<Reading> m_readings;
    Configuration m_configuration;
    std::string m_backend;
    std::int64_t m_threads = 0;
    std::optional<Run> m_current;
    std::size_t m_lastLine = 0;
    bool m_endsInsideModelLine = false;

    PowerTrace m_power;
    std::optional<std::size_t> m_firstRunStart;
    std::size_t m_runStart = 0;
    std::size_t m_lastRunEnd = 0;
    bool m_awaitsPower = false; ///< the last reading had no samples before its timing
};

} // namespace

bool looksLikeLog(std::string_view text)
{
    bool isLog = false;
    forEachLine(text, [&](std::string_view line, std::size_t /*number*/) {
        const std::optional<ModelLine> model = parseModelLine(line);
        isLog = model && model->isKnownEngine;
        return !isLog;
    });
    return isLog;
}

std::deque<Reading> readLog(std::string_view text, Collector& collector)
{
    LogReader reader(collector);
    forEachLine(text, [&](std::string_view line, std::size_t number) {
        reader.take(line, number);
        return true;
    });
    return reader.finish();
}

} // namespace accelscope::edge
