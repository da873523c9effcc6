#include "simulators/batching/load/trace.h"

#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/table/date_time.h"
#include "core/io/table_reader.h"
#include "simulators/batching/hardware/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace accelscope::batching {
namespace {

using Names = std::vector<std::string>;

const Names& usualLengthNames()
{
    static const Names names{"length", "lengths", "steps", "tokens", "sequence_length", "seq_len", "len"};
    return names;
}

const Names& usualArrivalNames()
{
    static const Names names{"timestamp", "arrival", "arrival_time", "arrived_at", "time"};
    return names;
}

/// Interpolates a table of quantiles at evenly spaced shares.
Trace builtInTrace(const std::string& name)
{
    constexpr int count = 8192;
    const std::string path = "presets/batching/" + name + "_lengths.csv";
    const TextTable table = readTable(path, resource(path));
    Trace trace;
    int index = 0;
    for (std::size_t row = 1; row < table.rowCount(); ++row) {
        const double from = table.number(row - 1, 0);
        const double to = table.number(row, 0);
        const double first = table.number(row - 1, 1);
        const double slope = (table.number(row, 1) - first) / (to - from);
        for (; index + 0.5 < to * count; ++index) {
            trace.lengths.push_back(
                static_cast<std::int32_t>(std::round(first + slope * ((index + 0.5) / count - from))));
        }
    }
    return trace;
}

/// The column that the parameter gives, by name or by number from 1; or else one with a usual name.
std::size_t chooseColumn(const TextTable& table, const RunSpec& spec, std::string_view parameter, const Names& usual)
{
    if (spec.has(parameter) && !spec.text(parameter).empty()) {
        const std::string& name = spec.text(parameter);
        const std::int64_t number = parseInteger(name).value_or(0);
        const bool isByNumber = number >= 1 && static_cast<std::size_t>(number) <= table.columnCount();
        return isByNumber && !table.findColumn(name) ? static_cast<std::size_t>(number - 1) : table.column(name);
    }
    for (const std::string& name : usual) {
        if (table.findColumn(name)) {
            return table.column(name);
        }
    }
    if (table.columnCount() == 1 && parameter == "length_column") {
        return 0;
    }
    const std::string allowed = table.hasHeader() ? "one of " + joined(table.columns(), ", ")
                                                  : fmt::format("its number, from 1 to {}", table.columnCount());
    throw InputError::inParameter(parameter,
                                  fmt::format("say which column of {} to use: {}", table.fileName(), allowed));
}

std::int32_t lengthAt(const TextTable& table, std::size_t row, std::size_t column, double scale)
{
    if (scale == 1 && table.cell(row, column).find_first_of(".,") != std::string_view::npos) {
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
                          fmt::format("is not a length from 1 to {} steps; skip_bad_rows=true leaves such rows out",
                                      readableNumber(maxLength, 9)));
    }
    return static_cast<std::int32_t>(steps);
}

/// From the earliest, for every row.
std::vector<std::int64_t> readArrivals(const TextTable& table, std::size_t column, const RunSpec& spec)
{
    const bool opensWithDate = parseDateTimeNs(table.cell(0, column), DateOrder::DayFirst) ||
                               parseDateTimeNs(table.cell(0, column), DateOrder::MonthFirst);
    if (opensWithDate || (!table.isNumber(0, column) && !table.isNumber(table.rowCount() - 1, column))) {
        return table.elapsedNs(column);
    }
    const std::string& unit = spec.text("arrival_unit");
    const double nsPerUnit = unit == "s" ? nsPerSecond : (unit == "ms" ? nsPerMs : (unit == "us" ? 1e3 : 1));
    std::vector<double> numbers;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        numbers.push_back(table.number(row, column));
    }
    const double earliest = std::ranges::min(numbers);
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

Trace readTrace(const InputFile& file, const RunSpec& spec)
{
    TableOptions options{.expectedColumns = spec.has("length_column") ? Names() : usualLengthNames(),
                         .headerIsOptional = true};
    for (const char* parameter : {"length_column", "arrival_column"}) {
        if (spec.has(parameter)) {
            options.expectedColumns.push_back(spec.text(parameter));
        }
    }
    const TextTable table = readTable(file.name, file.content, options);
    if (table.rowCount() == 0) {
        throw InputError::inFile(file.name, 0, "the table has no rows; expected one for each request");
    }
    const std::size_t column = chooseColumn(table, spec, "length_column", usualLengthNames());
    std::vector<std::int64_t> arrivals;
    if (spec.is("arrivals", "trace")) {
        const std::size_t timeColumn = chooseColumn(table, spec, "arrival_column", usualArrivalNames());
        if (timeColumn == column) {
            throw InputError::inFile(file.name, table.headerLine(),
                                     "a trace needs one column of times and another of lengths; see arrival_column "
                                     "and length_column");
        }
        arrivals = readArrivals(table, timeColumn, spec);
    }

    Trace trace;
    const double scale = spec.number("length_scale");
    std::string firstFault;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        try {
            trace.lengths.push_back(lengthAt(table, row, column, scale));
            if (!arrivals.empty()) {
                trace.arrivalNs.push_back(arrivals[row]);
            }
        } catch (const InputError& error) {
            if (!spec.boolean("skip_bad_rows")) {
                throw;
            }
            firstFault = firstFault.empty() ? error.what() : firstFault;
        }
    }
    if (trace.lengths.empty()) {
        throw InputError("no row has a usable length; the first is " + firstFault);
    }
    if (!firstFault.empty()) {
        trace.warnings.push_back(fmt::format("{} of {} rows have no usable length, and were left out",
                                             table.rowCount() - trace.lengths.size(), table.rowCount()));
    }
    return trace;
}

} // namespace

std::shared_ptr<const Trace> loadTrace(const RunSpec& spec, RunContext& context)
{
    const InputFile* file = spec.file("lengths");
    const bool isTimed = spec.is("arrivals", "trace");
    if (isTimed && file == nullptr) {
        throw InputError::inParameter("arrivals",
                                      fmt::format("'trace' plays a file's own timestamps, but lengths is '{}'. "
                                                  "Give lengths=FILE and its arrival_column",
                                                  spec.text("lengths")));
    }
    std::string key = fmt::format("batching trace {}\n{}", isTimed,
                                  file != nullptr ? file->digest + file->name : spec.text("lengths"));
    for (const char* parameter : {"length_column", "length_scale", "skip_bad_rows", "arrival_column", "arrival_unit"}) {
        key += "\n" + spec.parameters[parameter].toString();
    }
    return context.shared<Trace>(key, [&] {
        Trace trace = file != nullptr ? readTrace(*file, spec) : builtInTrace(spec.text("lengths"));
        const std::int64_t steps = std::accumulate(trace.lengths.begin(), trace.lengths.end(), std::int64_t{0});
        trace.meanLength = static_cast<double>(steps) / static_cast<double>(trace.lengths.size());
        return trace;
    });
}

} // namespace accelscope::batching
