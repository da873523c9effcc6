#include "simulators/shared/requests/trace_file.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/table/date_time.h"
#include "core/io/table_reader.h"
#include "simulators/shared/requests/nanoseconds.h"
#include "simulators/shared/requests/time_unit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

TextTable readTraceTable(const InputFile& file, const TraceFormat& format)
{
    TableOptions options{.headerIsOptional = true};
    for (const TraceColumn& column : format.lengths) {
        const std::vector<std::string> names = column.given ? std::vector{*column.given} : column.usualNames;
        options.expectedColumns.insert(options.expectedColumns.end(), names.begin(), names.end());
    }
    if (format.arrivals && format.arrivals->given) {
        options.expectedColumns.push_back(*format.arrivals->given);
    }
    TextTable table = readTable(file.name, file.content, options);
    if (table.rowCount() == 0) {
        throw InputError::inFile(file.name, 0, "the table has no rows; expected one for each request");
    }
    return table;
}

/// Takes the given column, or else one with a usual name, or else the only one.
std::size_t chooseColumn(const TextTable& table, const TraceColumn& wanted, bool mayBeAlone)
{
    if (const std::string name = wanted.given.value_or(""); !name.empty()) {
        const std::int64_t number = parseInteger(name).value_or(0);
        const bool isByNumber = number >= 1 && static_cast<std::size_t>(number) <= table.columnCount();
        return isByNumber && !table.findColumn(name) ? static_cast<std::size_t>(number - 1) : table.column(name);
    }
    for (const std::string& name : wanted.usualNames) {
        if (table.findColumn(name)) {
            return table.column(name);
        }
    }
    if (table.columnCount() == 1 && mayBeAlone) {
        return 0;
    }
    const std::string allowed = table.hasHeader() ? "one of " + joined(table.columns(), ", ")
                                                  : fmt::format("its number, from 1 to {}", table.columnCount());
    throw InputError::inParameter(wanted.parameter,
                                  fmt::format("say which column of {} to use: {}", table.fileName(), allowed));
}

std::int32_t lengthAt(const TextTable& table, std::size_t row, std::size_t column, const TraceFormat& format)
{
    const double scale = format.lengthScale;
    if (!format.countsTokens && scale == 1 && table.cell(row, column).find_first_of(".,") != std::string_view::npos) {
        try {
            (void)table.integer(row, column);
        } catch (const InputError& error) {
            throw InputError(error.what() + std::string(". For durations, give the steps in a unit as length_scale"));
        }
    }
    // The slack keeps 0.14 s at 50 steps a second from becoming 8 steps.
    const double steps = scale == 1 ? static_cast<double>(table.integer(row, column))
                                    : std::ceil(table.number(row, column) * scale * (1 - 1e-12));
    if (steps < 1 || steps > maxLength) {
        throw table.error(row, column,
                          fmt::format("is not a length from 1 to {} {}; skip_bad_rows=true leaves such rows out",
                                      readableNumber(maxLength, 9), format.countsTokens ? "tokens" : "steps"));
    }
    return static_cast<std::int32_t>(steps);
}

/// Gives every row's time, counted from the earliest.
std::vector<std::int64_t> readArrivals(const TextTable& table, std::size_t column, std::string_view unit,
                                       std::vector<std::string>& warnings)
{
    const bool opensWithDate = parseDateTimeNs(table.cell(0, column), DateOrder::DayFirst) ||
                               parseDateTimeNs(table.cell(0, column), DateOrder::MonthFirst);
    if (opensWithDate || (!table.isNumber(0, column) && !table.isNumber(table.rowCount() - 1, column))) {
        return table.elapsedNs(column);
    }
    std::vector<double> numbers;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        numbers.push_back(table.number(row, column));
    }
    const double earliest = std::ranges::min(numbers);
    const double nsPerUnit = nsPerUnitOf(table, column, earliest, unit, warnings);
    std::vector<std::int64_t> times;
    for (const double number : numbers) {
        if (!((number - earliest) * nsPerUnit < 1e9 * nsPerSecond)) {
            throw table.error(times.size(), column,
                              "is more than 30 years after the earliest time; check arrival_unit");
        }
        times.push_back(roundedNs((number - earliest) * nsPerUnit));
    }
    return times;
}

} // namespace

RequestTrace readTrace(const InputFile& file, const TraceFormat& format)
{
    const TextTable table = readTraceTable(file, format);
    const auto columns = mapped<std::size_t>(format.lengths, [&](const TraceColumn& wanted) {
        return chooseColumn(table, wanted, format.lengths.size() == 1);
    });
    RequestTrace trace{.lengths = std::vector<std::vector<std::int32_t>>(columns.size())};
    std::vector<std::int64_t> arrivals;
    if (format.arrivals) {
        const std::size_t timeColumn = chooseColumn(table, *format.arrivals, false);
        if (contains(columns, timeColumn)) {
            throw InputError::inFile(file.name, table.headerLine(),
                                     fmt::format("a trace needs one column of times and another of lengths; see {} "
                                                 "and {}",
                                                 format.arrivals->parameter, format.lengths.front().parameter));
        }
        arrivals = readArrivals(table, timeColumn, format.timeUnit, trace.warnings);
    }

    std::vector<std::int32_t> lengths(columns.size());
    std::optional<std::string> firstFault;
    std::vector<std::size_t> keptRows;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        try {
            std::ranges::transform(columns, lengths.begin(),
                                   [&](std::size_t column) { return lengthAt(table, row, column, format); });
        } catch (const InputError& error) {
            const auto isZero = [&](std::size_t column) { return parseNumber(table.cell(row, column)) == 0.0; };
            if (!format.skipsBadRows && !(format.countsTokens && std::ranges::any_of(columns, isZero))) {
                throw;
            }
            firstFault = firstFault.value_or(error.what());
            continue;
        }
        for (std::size_t index = 0; index < columns.size(); ++index) {
            trace.lengths[index].push_back(lengths[index]);
        }
        keptRows.push_back(row);
        if (format.arrivals) {
            trace.arrivalNs.push_back(arrivals[row]);
        }
    }
    if (trace.rowCount() == 0) {
        throw InputError("no row has a usable length; the first is " + *firstFault);
    }
    if (firstFault) {
        trace.warnings.push_back(fmt::format("{} of {} rows have no usable length, and were left out",
                                             table.rowCount() - trace.rowCount(), table.rowCount()));
    }
    if (format.readRest) {
        format.readRest(table, keptRows, trace);
    }
    return trace;
}

} // namespace accelscope
