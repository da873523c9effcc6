#pragma once

#include "core/io/table_reader.h"
#include "simulators/edge/import/collector.h"

namespace accelscope::edge {

/// readTable, told what the header of a table of measurements may hold.
[[nodiscard]] TextTable readMeasurementCells(std::string_view fileName, std::string_view bytes);

/// Whether it has a column of models and one of latencies.
[[nodiscard]] bool holdsMeasurements(const TextTable& table);

/// Takes a tidy table with a measurement to a row, ETBench's summary, or mobile-ml-benchmark's tables, which have a
/// column named "device|cores|format|mean" for each setup. `bytes` are the file's, and show whether it was cut off.
void collectTable(const TextTable& table, std::string_view bytes, Collector& collector);

} // namespace accelscope::edge
