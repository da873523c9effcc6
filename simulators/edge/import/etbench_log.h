#pragma once

#include "simulators/edge/import/collector.h"

#include <deque>

namespace accelscope::edge {

/// Whether decoded text has a line that starts a model on one of ETBench's engines.
[[nodiscard]] bool looksLikeLog(std::string_view text);

/// The median latencies in decoded text, with their power if it has samples. Other lines are passed over. Faults go to
/// the collector, but the readings are left for the caller to add.
[[nodiscard]] std::deque<Reading> readLog(std::string_view text, Collector& collector);

} // namespace accelscope::edge
