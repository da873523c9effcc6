#pragma once

#include "core/model/descriptor.h"
#include "simulators/shared/requests/request_stream.h"

// Every simulator that serves a stream of requests declares these parameters, and reads them with these functions.
namespace accelscope {

/// Declares `arrivals`, `arrival_column`, `arrival_unit`, `trace_speedup`, `load_rps` and `burstiness`.
[[nodiscard]] std::vector<Parameter> arrivalParameters(double defaultLoadRps);
/// Declares `requests` and `seed`, which must come after arrivalParameters().
[[nodiscard]] std::vector<Parameter> sampleParameters();

[[nodiscard]] Arrivals arrivalsOf(const RunSpec& spec);
[[nodiscard]] TraceColumn traceColumnOf(const RunSpec& spec, const std::string& parameter,
                                        std::vector<std::string> usualNames);
/// Fills in what the arrival parameters say. The caller adds the lengths.
[[nodiscard]] TraceFormat traceFormatOf(const RunSpec& spec);

} // namespace accelscope
