#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/edge/import/measurement_formats.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::edge {
namespace {

using Topic = Collector::Topic;
using FoundColumn = std::optional<std::size_t>;

struct LatencyName {
    std::string_view name;
    double unitsPerMs;
};

constexpr std::array<LatencyName, 12> latencyNames{{{"latency_ms", 1},
                                                    {"latency (ms)", 1},
                                                    {"latency [ms]", 1},
                                                    {"latency_us", 1000},
                                                    {"latency (us)", 1000},
                                                    {"latency_s", 0.001},
                                                    {"latency (s)", 0.001},
                                                    {"median_ms", 1},
                                                    {"median (ms)", 1},
                                                    {"mean_ms", 1},
                                                    {"time_ms", 1},
                                                    {"median", 1}}}; // ETBench's summary

const LatencyName* findLatency(const TextTable& table)
{
    const auto* found = std::ranges::find_if(
        latencyNames, [&](const LatencyName& one) { return table.findColumn(one.name).has_value(); });
    return found == latencyNames.end() ? nullptr : found;
}

FoundColumn findAny(const TextTable& table, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names) {
        if (table.findColumn(name)) {
            return table.column(name);
        }
    }
    return std::nullopt;
}

FoundColumn findModel(const TextTable& table)
{
    return findAny(table, {"model", "model_name", "network"});
}

double latencyMs(const TextTable& table, std::size_t row, std::size_t column, double unitsPerMs)
{
    const double latency = table.number(row, column) / unitsPerMs;
    if (const std::string_view complaint = latencyComplaint(latency); !complaint.empty()) {
        throw table.error(row, column, complaint);
    }
    return latency;
}

/// Adds what `read` returns, if anything. Its faults are those of a bad row.
template <typename Read>
void collectRow(Collector& collector, const Read& read)
{
    std::optional<Reading> reading;
    try {
        reading = read();
    } catch (const InputError& error) {
        collector.reject(error);
    }
    if (reading) {
        collector.add(*reading);
    }
}

class TidyReader {
public:
    TidyReader(const TextTable& table, Collector& collector) : m_table(table), m_collector(collector), m_counts(table)
    {
        const LatencyName* latency = findLatency(table);
        const FoundColumn model = findModel(table);
        m_model = model ? *model : table.column("model");
        m_latency = table.column(latency != nullptr ? latency->name : "latency_ms");
        m_unitsPerMs = latency != nullptr ? latency->unitsPerMs : 1;
    }

    void collect(bool endsInNumber)
    {
        warnOfMisspeltColumns();
        const bool isCut = endsInNumber && lastRowStopsAtLatency();
        const std::size_t rows = m_table.rowCount() - (isCut ? 1 : 0);
        for (std::size_t row = 0; row < rows; ++row) {
            collectRow(m_collector, [&] { return read(row); });
        }
        if (isCut) {
            m_collector.warn(Topic::CutOff, m_table.line(rows),
                             "the file is cut off in this row's latency, so the row is left out");
        }
        if (m_largestPercent > 0 && m_largestPercent <= 1) {
            m_collector.warn(Topic::Accuracy, 0,
                             "top1 is read as percent, and none is above 1. If these are fractions, multiply them by "
                             "100");
        }
    }

private:
    [[nodiscard]] bool lastRowStopsAtLatency() const
    {
        const std::size_t rows = m_table.rowCount();
        return rows > 1 && m_table.cellCount(rows - 1) == m_latency + 1 && m_table.cellCount(rows - 2) > m_latency + 1;
    }

    /// Tables may have any other columns, so a slip would silently merge series.
    void warnOfMisspeltColumns()
    {
        std::vector<std::string> absent{"device", "processor", "engine", "precision", "threads", "power_w"};
        std::erase_if(absent, [&](const std::string& name) { return m_table.findColumn(name).has_value(); });
        for (std::size_t column = 0; column < m_table.columns().size(); ++column) {
            const std::string& name = m_table.columns()[column];
            if (const std::string meant = nearestWord(name, absent);
                !meant.empty() && column != m_power && column != m_threads) {
                m_collector.warn(Topic::Column, m_table.headerLine(),
                                 fmt::format("the column {} is not read. Did you mean '{}'?", inQuotes(name), meant));
            }
        }
    }

    [[nodiscard]] bool isStated(std::size_t row, FoundColumn column) const
    {
        return column && !m_table.isMissing(row, *column) && !equalIgnoringCase(m_table.cell(row, *column), notStated);
    }

    [[nodiscard]] std::string text(std::size_t row, FoundColumn column) const
    {
        return isStated(row, column) ? replacedAll(m_table.cell(row, *column), "\u00A0", " ") : std::string();
    }

    [[nodiscard]] std::int64_t count(std::size_t row, FoundColumn column) const
    {
        const std::int64_t value = isStated(row, column) ? m_table.integer(row, *column) : 0;
        if (value < 0 || value > 65536) {
            throw m_table.error(row, *column, "is not a count from 1 to 65536");
        }
        return value;
    }

    std::optional<double> top1(std::size_t row)
    {
        if (!isStated(row, m_top1)) {
            return std::nullopt;
        }
        const std::string_view cell = m_table.cell(row, *m_top1);
        const std::optional<double> percent =
            cell.ends_with('%') ? parseNumber(replacedAll(trimmedCell(cell.substr(0, cell.size() - 1)), ",", "."))
                                : m_table.number(row, *m_top1);
        if (!percent || *percent < 0 || *percent > 100) {
            throw m_table.error(row, *m_top1, "is not a percentage from 0 to 100");
        }
        m_largestPercent = std::max(m_largestPercent, *percent);
        return shareOfPercent(*percent);
    }

    [[nodiscard]] std::optional<double> powerW(std::size_t row, double latency) const
    {
        const FoundColumn column = isStated(row, m_power) ? m_power : m_energy;
        if (!isStated(row, column)) {
            return std::nullopt;
        }
        const double value = m_table.number(row, *column);
        if (value <= 0 || value > 1e12) {
            throw m_table.error(row, *column, "is not above 0 and at most 1e12; leave it empty if it was not measured");
        }
        return column == m_power ? value : value / latency;
    }

    /// Most rows repeat the setup of the one above, which is then not read again.
    const Setup& setup(std::size_t row)
    {
        const auto isRepeated = [&](FoundColumn column) {
            return !column || m_table.cell(row, *column) == m_table.cell(*m_setupRow, *column);
        };
        if (!m_setupRow ||
            !std::ranges::all_of(std::array{m_device, m_processor, m_engine, m_precision, m_threads}, isRepeated)) {
            const std::int64_t threads = count(row, m_threads);
            m_setup = {text(row, m_device), text(row, m_processor), text(row, m_engine), text(row, m_precision),
                       threads};
            m_setupRow = row;
        }
        return m_setup;
    }

    [[nodiscard]] Model model(std::size_t row) const
    {
        Model model{.name = std::string(nameOfModelFile(m_table.cell(row, m_model))),
                    .family = text(row, m_family),
                    .kind = lowerCase(text(row, m_kind)),
                    .counts = m_counts.read(row)};
        if (const std::int64_t batch = count(row, m_batch); batch > 1) {
            model.name += fmt::format(" (batch {})", batch);
        }
        return model;
    }

    std::optional<Reading> read(std::size_t row)
    {
        const bool hasModel = isStated(row, m_model);
        if (!isStated(row, m_latency)) {
            if (hasModel) { // ETBench's summary has a nameless row after each family
                const std::string note = text(row, m_note);
                m_collector.warn(Topic::NoLatency, m_table.line(row),
                                 fmt::format("{} has no latency, so it is left out{}{}",
                                             inQuotes(m_table.cell(row, m_model)), note.empty() ? "" : ": ", note));
            }
            return std::nullopt;
        }
        if (!hasModel) {
            throw m_table.error(row, m_model, "names no model");
        }
        Reading reading{.setup = setup(row),
                        .model = model(row),
                        .latencyMs = latencyMs(m_table, row, m_latency, m_unitsPerMs),
                        .top1 = top1(row),
                        .line = m_table.line(row)};
        reading.powerW = powerW(row, reading.latencyMs);
        return reading;
    }

    const TextTable& m_table;
    Collector& m_collector;
    CountReader m_counts;
    std::size_t m_model = 0;
    std::size_t m_latency = 0;
    double m_unitsPerMs = 1;
    FoundColumn m_device = findAny(m_table, {"device"});
    FoundColumn m_processor = findAny(m_table, {"processor", "backend"});
    FoundColumn m_engine = findAny(m_table, {"engine", "runtime", "framework"});
    FoundColumn m_precision = findAny(m_table, {"precision", "format", "dtype"});
    FoundColumn m_threads = findAny(m_table, {"threads", "num_threads"});
    FoundColumn m_batch = findAny(m_table, {"batch", "batch_size"});
    FoundColumn m_top1 = findAny(m_table, {"top1", "top1 (%)"});
    FoundColumn m_power = findAny(m_table, {"power_w", "power (w)", "power"});
    FoundColumn m_energy = findAny(m_table, {"energy_mj", "energy (mj)"});
    FoundColumn m_family = findAny(m_table, {"family"});
    FoundColumn m_kind = findAny(m_table, {"kind"});
    FoundColumn m_note = findAny(m_table, {"note"});
    double m_largestPercent = 0;
    Setup m_setup;
    std::optional<std::size_t> m_setupRow; ///< where m_setup is from
};

std::string phoneName(std::string_view word)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> names{
        {{"pixel4", "Pixel 4"}, {"s10", "Galaxy S10"}, {"iphone7", "iPhone 7"}, {"iphonexs", "iPhone XS"}}};
    const auto* found = findBy(names, word, &std::pair<std::string_view, std::string_view>::first);
    return std::string(found != nullptr ? found->second : word);
}

/// The cores of "1large2med" add up to three threads.
std::int64_t coreCount(std::string_view cores)
{
    std::int64_t total = 0;
    for (std::size_t at = cores.find_first_of("0123456789"); at != std::string_view::npos;) {
        const std::size_t end = cores.find_first_not_of("0123456789", at);
        total += std::min<std::int64_t>(parseInteger(cores.substr(at, end - at)).value_or(0), 65536);
        at = cores.find_first_of("0123456789", end);
    }
    return total;
}

std::optional<Setup> setupOfColumn(std::string_view name)
{
    const std::string lower = lowerCase(name);
    const std::vector<std::string_view> parts = split(lower, '|');
    if (parts.size() != 4 || parts[3] != "mean") {
        return std::nullopt;
    }
    const std::string_view format = parts[2] == "quant" ? "int8" : parts[2];
    // "float" stays as it is on a GPU, where engines may compute in FP16.
    return Setup{.device = phoneName(parts[0]),
                 .processor = parts[1] == "gpu" ? "GPU" : "CPU " + std::string(parts[1]),
                 .precision = std::string(format == "float" && parts[1] != "gpu" ? "fp32" : format),
                 .threads = coreCount(parts[1])};
}

bool isWide(const TextTable& table)
{
    return std::ranges::any_of(table.columns(),
                               [](const std::string& name) { return setupOfColumn(name).has_value(); });
}

/// These tables are in microseconds, and state their engine and kind of model only in the file's name.
void collectWideTable(const TextTable& table, Collector& collector)
{
    const std::string name = lowerCase(table.fileName().substr(table.fileName().find_last_of("/\\") + 1));
    const std::string_view torch = name.starts_with("torch_") ? "pytorch-mobile" : "";
    const std::string_view engine = name.starts_with("tflite_") ? "tflite" : torch;
    const std::string kind = name.find("_cnn") != std::string::npos ? "cnn" : "";
    const std::size_t model = table.column("model");
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        std::optional<Setup> setup = setupOfColumn(table.columns()[column]);
        for (std::size_t row = 0; setup && row < table.rowCount(); ++row) {
            if (table.isMissing(row, column) || table.isMissing(row, model)) {
                continue;
            }
            setup->engine = engine;
            collectRow(collector, [&] {
                // Model is named, or GCC 12 would destroy it twice when latencyMs throws.
                return Reading{.setup = *setup,
                               .model = Model{.name = std::string(table.cell(row, model)), .kind = kind},
                               .latencyMs = latencyMs(table, row, column, 1000),
                               .line = table.line(row)};
            });
        }
    }
}

} // namespace

TextTable readMeasurementCells(std::string_view fileName, std::string_view bytes)
{
    return readTable(fileName, bytes, {.expectedColumns = {"model", "latency_ms", "device", "engine", "median"}});
}

bool holdsMeasurements(const TextTable& table)
{
    return findModel(table) && (findLatency(table) != nullptr || isWide(table));
}

void collectTable(const TextTable& table, std::string_view bytes, Collector& collector)
{
    if (findLatency(table) == nullptr && isWide(table)) {
        collectWideTable(table, collector);
    } else {
        TidyReader(table, collector).collect(bytes.find_last_of("0123456789.") == bytes.size() - 1);
    }
}

} // namespace accelscope::edge
