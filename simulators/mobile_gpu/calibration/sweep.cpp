#include "simulators/mobile_gpu/calibration/sweep.h"

#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "simulators/mobile_gpu/profile/time_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace accelscope::mobile_gpu {
namespace {

constexpr std::size_t maxSeries = 64;

struct SweepColumns {
    std::size_t period = 0;
    std::size_t latency = 1;
    std::optional<double> unitNs;
    std::optional<std::size_t> kernels;
    std::optional<std::size_t> kernelUs;
};

std::optional<std::size_t> firstNamed(const TextTable& table, std::initializer_list<std::string_view> words)
{
    for (const std::string_view word : words) {
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            const ColumnName name(table.columns()[column]);
            if (name.hasAnyOf({word}) &&
                !name.hasAnyOf({"std", "stddev", "min", "max", "best", "predicted", "interquartile"}) &&
                column != table.findColumn("kernel_us") && column != table.findColumn("kernel_ms")) {
                return column;
            }
        }
    }
    return std::nullopt;
}

SweepColumns findColumns(const TextTable& table)
{
    SweepColumns columns;
    if (!table.hasHeader()) {
        return columns;
    }
    // Where nothing fits, TextTable::column throws with the usual name and a suggestion.
    const auto period = firstNamed(table, {"period"});
    columns.period = period ? *period : table.column("period");
    const auto latency = firstNamed(table, {"latency", "median", "mean", "avg", "time", "ms", "us"});
    columns.latency = latency ? *latency : table.column("latency_ms");
    columns.unitNs = ColumnName(table.columns()[columns.latency]).unitNs();
    if (table.findColumn("kernel_us")) {
        columns.kernels = table.column("kernels");
        columns.kernelUs = table.column("kernel_us");
    }
    return columns;
}

/// The number of kernels and the time of each; 0 for that of a network's.
using SeriesKey = std::pair<std::size_t, std::int64_t>;

SeriesKey seriesOf(const TextTable& table, std::size_t row, const SweepColumns& columns, std::size_t networkKernels)
{
    if (!columns.kernels || !columns.kernelUs) {
        return {networkKernels, 0};
    }
    const std::int64_t count = table.integer(row, *columns.kernels);
    if (count < 1 || count > static_cast<std::int64_t>(maxKernels)) {
        throw table.error(row, *columns.kernels, "is not from 1 to " + readableNumber(maxKernels, 9));
    }
    const double us = table.number(row, *columns.kernelUs);
    if (us < 0 || us > 1e6) {
        throw table.error(row, *columns.kernelUs, "is not from 0 to 1,000,000");
    }
    return {static_cast<std::size_t>(count), std::llround(us * 1e3)};
}

std::size_t periodOf(const TextTable& table, std::size_t row, std::size_t column, std::size_t kernelCount)
{
    const std::string word = lowerCase(table.cell(row, column));
    const std::int64_t period = word == "end" || word == "never" || word == "inf" ? 0 : table.integer(row, column);
    if (period < 0) {
        throw table.error(row, column, "is negative. Give a number of kernels, or 'end'");
    }
    return period == 0 ? kernelCount : std::min(static_cast<std::size_t>(period), kernelCount);
}

SweepSeries makeSeries(const SeriesKey& key, std::map<std::size_t, std::vector<double>>& samples,
                       const std::vector<Kernel>* network)
{
    const auto [count, kernelNs] = key;
    SweepSeries series{network != nullptr ? "network"
                                          : fmt::format("{} kernels of {} us", count,
                                                        readableNumber(static_cast<double>(kernelNs) / 1e3, 3)),
                       {0}};
    for (std::size_t index = 0; index < count; ++index) {
        series.elapsedNs.push_back(series.elapsedNs.back() +
                                   (network != nullptr ? (*network)[index].timeNs : kernelNs));
    }
    for (auto& [period, latencies] : samples) {
        series.points.push_back({period, median(std::move(latencies))});
    }
    return series;
}

void checkSize(const Sweep& sweep, std::string_view fileName)
{
    std::size_t points = 0;
    std::size_t batches = 0;
    for (const SweepSeries& series : sweep.series) {
        points += series.points.size();
        for (const SweepSeries::Point& point : series.points) {
            batches += (series.elapsedNs.size() - 1) / point.period;
        }
    }
    if (points > maxSweepPoints || batches > maxSweepBatches) {
        throw InputError::inFile(
            fileName, 0,
            fmt::format("the sweep passes the limit of {} periods or {} flushes in all. Keep fewer",
                        readableNumber(maxSweepPoints, 9), readableNumber(maxSweepBatches, 9)));
    }
}

/// A latency without a unit is in milliseconds, unless that would be absurd.
void checkAssumedUnit(const SweepSeries& series, std::string_view fileName)
{
    const double latencyNs = series.points.back().latencyNs;
    const auto kernelNs = static_cast<double>(series.elapsedNs.back());
    if (latencyNs > 200 * kernelNs + 1e8 || latencyNs < kernelNs / 50) {
        throw InputError::inFile(
            fileName, 0,
            fmt::format("the latency has no unit, and {} ms does not suit kernels that take {} ms. "
                        "Name its column latency_ms, latency_us or latency_s",
                        readableNumber(latencyNs / 1e6), readableNumber(kernelNs / 1e6)));
    }
}

} // namespace

Sweep readSweep(const InputFile& file, const std::vector<Kernel>& kernels)
{
    const TextTable table = readTable(
        file.name, file.content, {.expectedColumns = {"period", "latency", "latency_ms"}, .headerIsOptional = true});
    const SweepColumns columns = findColumns(table);
    if (table.rowCount() == 0) {
        throw InputError::inFile(file.name, 0, "the sweep has no rows. Give a period and a latency_ms for each run");
    }

    std::map<SeriesKey, std::map<std::size_t, std::vector<double>>> samples;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const SeriesKey key = seriesOf(table, row, columns, kernels.size());
        const std::size_t period = periodOf(table, row, columns.period, key.first);
        const std::optional<double> withUnit = timeWithUnitNs(table, row, columns.latency);
        const double latencyNs =
            withUnit ? *withUnit : table.number(row, columns.latency) * columns.unitNs.value_or(1e6);
        if (latencyNs < 1 || latencyNs > 1e12) {
            throw table.error(row, columns.latency, "is not a latency from 1 ns to 1,000 s");
        }
        samples[key][period].push_back(latencyNs);
        if (samples.size() > maxSeries) {
            throw table.error(row, fmt::format("the sweep has more than the limit of {} lists of kernels", maxSeries));
        }
    }

    Sweep sweep{.isOfNetwork = !columns.kernels};
    for (auto& [key, latencies] : samples) {
        sweep.series.push_back(makeSeries(key, latencies, sweep.isOfNetwork ? &kernels : nullptr));
        if (!columns.unitNs) {
            checkAssumedUnit(sweep.series.back(), file.name);
        }
    }
    checkSize(sweep, file.name);
    return sweep;
}

} // namespace accelscope::mobile_gpu
