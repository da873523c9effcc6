#pragma once

#include "core/io/table_reader.h"
#include "simulators/edge/import/collector.h"

#include <deque>

// The readers behind importMeasurements.
namespace accelscope::edge {

/// readTable, told what the header of a table of measurements may hold.
[[nodiscard]] TextTable readMeasurementCells(std::string_view fileName, std::string_view bytes);

/// Whether it has a column of models and one of latencies.
[[nodiscard]] bool holdsMeasurements(const TextTable& table);

/// Takes a tidy table with a measurement to a row, ETBench's summary, or mobile-ml-benchmark's tables, which have a
/// column named "device|cores|format|mean" for each setup. `bytes` are the file's, and show whether it was cut off.
void collectTable(const TextTable& table, std::string_view bytes, Collector& collector);

/// Whether decoded text has a line that starts a model on one of ETBench's engines.
[[nodiscard]] bool looksLikeLog(std::string_view text);

/// The median latencies in decoded text, with their power if it has samples. Other lines are passed over. Faults go to
/// the collector, but the readings are left for the caller to add.
[[nodiscard]] std::deque<Reading> readLog(std::string_view text, Collector& collector);

} // namespace accelscope::edge
