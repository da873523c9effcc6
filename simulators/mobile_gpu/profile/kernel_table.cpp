#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "simulators/mobile_gpu/profile/profile_formats.h"
#include "simulators/mobile_gpu/profile/time_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace accelscope::mobile_gpu {
namespace {

/// A kernel's time is one column, or the difference of two.
struct TimeColumns {
    std::size_t time = 0;
    std::optional<std::size_t> start;
};

bool holdsNumbers(const TextTable& table, std::size_t column)
{
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.isNumber(row, column) || timeWithUnitNs(table, row, column)) {
            return true;
        }
    }
    return false;
}

/// Only columns that hold numbers count, so that a log's sentences are not taken for a header.
template <typename Predicate>
std::vector<std::size_t> columnsWhere(const TextTable& table, const Predicate& predicate)
{
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        if (predicate(ColumnName(table.columns()[column])) && holdsNumbers(table, column)) {
            found.push_back(column);
        }
    }
    return found;
}

bool namesADuration(const ColumnName& name)
{
    return (name.unitNs() || name.hasAnyOf({"time", "duration", "dur", "latency", "elapsed", "runtime"})) &&
           !name.hasAnyOf({"start", "begin", "end", "stop", "queued", "submit", "min", "max", "std", "stddev", "stdev",
                           "cumulative", "first"});
}

TimeColumns findTimeColumns(const TextTable& table, const ProfileOptions& options)
{
    if (!options.column.empty()) {
        return {table.column(options.column)};
    }
    if (!table.hasHeader() && table.columnCount() <= 2 && table.isNumber(0, table.columnCount() - 1)) {
        return {table.columnCount() - 1};
    }
    const auto durations = columnsWhere(table, namesADuration);
    const auto ofThisGpu = columnsWhere(
        table, [&](const ColumnName& name) { return namesADuration(name) && name.hasAnyOf({options.gpu}); });
    if (durations.size() == 1 || ofThisGpu.size() == 1) {
        return {durations.size() == 1 ? durations.front() : ofThisGpu.front()};
    }
    if (!durations.empty()) {
        throw InputError::inFile(table.fileName(), table.headerLine(),
                                 fmt::format("both {} and {} may hold the kernels' times. Name one in profile_column",
                                             inQuotes(table.columns()[durations[0]]),
                                             inQuotes(table.columns()[durations[1]])));
    }
    const auto starts = columnsWhere(table, [](const ColumnName& name) { return name.hasAnyOf({"start", "begin"}); });
    const auto ends = columnsWhere(table, [](const ColumnName& name) { return name.hasAnyOf({"end", "stop"}); });
    if (starts.size() != 1 || ends.size() != 1) {
        throw noKernelsError(table.fileName(),
                             "the profile has no kernels, for no column of numbers is named as a time "
                             "(profile_column can name one)");
    }
    return {ends.front(), starts.front()};
}

/// The first of these columns that holds words, or that holds numbers.
std::optional<std::size_t> findAny(const TextTable& table, const std::vector<std::string>& names, bool isNumeric)
{
    for (const std::string& name : names) {
        const std::optional<std::size_t> column = table.findColumn(name);
        if (column && table.isNumber(0, *column) == isNumeric) {
            return column;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> findNameColumn(const TextTable& table)
{
    const auto named = findAny(table, {"name", "kernel_name", "kernel", "label", "operation", "op", "layer"}, false);
    return named || table.isNumber(0, 0) ? named : 0;
}

std::optional<double> statedUnitNs(const TextTable& table, std::size_t column, const ProfileOptions& options)
{
    if (!options.unit.empty()) {
        return nanosecondsIn(options.unit);
    }
    return column < table.columns().size() ? ColumnName(table.columns()[column]).unitNs() : std::nullopt;
}

/// Kernels on phones take from 5 us to a few milliseconds, which one unit at most can make of the median.
double guessUnitNs(std::vector<double> times, std::vector<std::string>& warnings)
{
    const double middle = nearestQuantile(std::move(times), 0.5);
    const std::string_view unit = middle < 0.004 ? "s" : (middle < 4 ? "ms" : (middle < 4000 ? "us" : "ns"));
    warnings.push_back(fmt::format("The profile does not give the unit of its times. By their size they are read as "
                                   "{0}. Set profile_unit, or name the column time_{0}.",
                                   unit));
    return nanosecondsIn(unit).value();
}

/// Returns a time for each row. A cell may carry a unit of its own.
std::vector<double> readTimesNs(const TextTable& table, const TimeColumns& columns, const ProfileOptions& options,
                                std::vector<std::string>& warnings)
{
    const std::optional<double> unitNs = statedUnitNs(table, columns.time, options);
    if (columns.start && statedUnitNs(table, *columns.start, options) != unitNs) {
        throw InputError::inFile(table.fileName(), table.headerLine(), "the start and the end must have the same unit");
    }
    std::vector<double> timesNs(table.rowCount());
    std::vector<std::size_t> bareRows;
    std::vector<double> bareTimes;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (const std::optional<double> ns = timeWithUnitNs(table, row, columns.time); ns && !columns.start) {
            timesNs[row] = *ns;
        } else {
            bareRows.push_back(row);
            bareTimes.push_back(table.number(row, columns.time));
            bareTimes.back() -= columns.start ? table.number(row, *columns.start) : 0;
        }
    }
    const double scale = unitNs || bareRows.empty() ? unitNs.value_or(1) : guessUnitNs(bareTimes, warnings);
    for (std::size_t index = 0; index < bareRows.size(); ++index) {
        timesNs[bareRows[index]] = bareTimes[index] * scale;
    }
    return timesNs;
}

std::vector<std::size_t> rowsInLaunchOrder(const TextTable& table, const TimeColumns& columns)
{
    std::vector<std::size_t> rows(table.rowCount());
    std::iota(rows.begin(), rows.end(), 0);
    if (const auto order = columns.start ? columns.start : findAny(table, {"order", "index"}, true)) {
        auto keys = mapped<double>(rows, [&](const std::size_t row) { return table.number(row, *order); });
        std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return keys[row]; });
    }
    return rows;
}

void refuseSeveralNetworks(const TextTable& table)
{
    const std::optional<std::size_t> network = findAny(table, {"model", "network"}, false);
    for (std::size_t row = 1; network && row < table.rowCount(); ++row) {
        if (!table.cell(row, *network).empty() &&
            !equalIgnoringCase(table.cell(row, *network), table.cell(0, *network))) {
            throw table.error(row, *network, "is a second network. Keep the rows of one");
        }
    }
}

} // namespace

KernelList readKernelTable(const InputFile& file, const ProfileOptions& options)
{
    const TextTable table = readTable(
        file.name, file.content,
        {.expectedColumns = {"name", "kernel", "time_us", "time_ms", "time", "duration"}, .headerIsOptional = true});
    if (table.rowCount() == 0) {
        return {};
    }
    const TimeColumns columns = findTimeColumns(table, options);
    checkKernelCount(table.rowCount(), file.name);
    refuseSeveralNetworks(table);

    KernelList list;
    const std::vector<double> timesNs = readTimesNs(table, columns, options, list.warnings);
    const std::optional<std::size_t> name = findNameColumn(table);
    const std::optional<std::size_t> layer = table.findColumn("layer");
    const std::optional<std::size_t> workGroups = table.findColumn("work_groups");
    std::vector<std::string> layers;
    for (const std::size_t row : rowsInLaunchOrder(table, columns)) {
        list.kernels.push_back({.name = name ? std::string(table.cell(row, *name)) : fmt::format("kernel {}", row + 1),
                                .timeNs = checkedKernelNs(timesNs[row], file.name, table.line(row)),
                                .workGroups = workGroups ? table.integer(row, *workGroups) : 0});
        layers.emplace_back(layer ? table.cell(row, *layer) : "");
    }
    markLayers(list.kernels, layers);
    return list;
}

} // namespace accelscope::mobile_gpu
