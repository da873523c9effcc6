#pragma once

#include "core/model/input_file.h"

#include <functional>
#include <optional>

namespace accelscope {

class TextTable;
struct RequestTrace;

constexpr std::int64_t maxLength = 1'000'000;

/// How to find one column of a trace file.
struct TraceColumn {
    std::string parameter;            ///< the parameter that chooses it, which messages name
    std::optional<std::string> given; ///< that parameter's value: a name, or a number from 1
    std::vector<std::string> usualNames;
};

struct TraceFormat {
    std::vector<TraceColumn> lengths;    ///< a request may have several, such as a prompt's and an output's
    std::optional<TraceColumn> arrivals; ///< empty if the file's times are not wanted
    std::string timeUnit; ///< of arrivals that are numbers: "s", "ms", "us" or "ns"; or empty to work it out
    double lengthScale = 1;
    bool skipsBadRows = false;
    bool countsTokens = false; ///< then a length of 0 is a request that failed, and is left out
    /// If set, it reads what else the table holds. `rows` are those that the trace has kept.
    std::function<void(const TextTable&, const std::vector<std::size_t>& rows, const RequestTrace&)> readRest;
};

/// A trace has at least one row, and keeps the file's order.
struct RequestTrace {
    std::vector<std::vector<std::int32_t>> lengths; ///< by column and then by row, each from 1 to maxLength
    std::vector<std::int64_t> arrivalNs;            ///< by row, if the format has arrivals
    std::vector<std::string> warnings;

    [[nodiscard]] std::size_t rowCount() const { return lengths.front().size(); }
};

/// Reads a table with a row for each request. Throws InputError for a bad file.
[[nodiscard]] RequestTrace readTrace(const InputFile& file, const TraceFormat& format);

} // namespace accelscope
