#pragma once

#include "app/measure/model/accuracy.h"
#include "app/measure/model/timing.h"
#include "simulators/edge/import/measurement_set.h"

namespace accelscope::measure {

/// One model on one thread count.
struct ReportRow {
    edge::Setup setup;
    edge::Model model;
    std::string source;           ///< the file's name
    std::optional<Timing> timing; ///< empty if the engine rejected the model
    std::optional<double> idleW;
    std::optional<Accuracy> accuracy;
    std::string note; ///< why something is missing

    /// Above idle; empty if the meter saw no rise.
    [[nodiscard]] std::optional<double> powerW() const;
};

/// The name, the number format and the operator counts of an ONNX file. What cannot be told stays empty.
[[nodiscard]] ReportRow describeModel(const std::string& path, const std::map<std::string, std::int64_t>& bindings);

/// The CSV that `edge` reads. It carries the operator counts, so that fits need no other file.
[[nodiscard]] std::string reportHeader();
[[nodiscard]] std::string reportLine(const ReportRow& row);

/// The board's name, or else the processor's.
[[nodiscard]] std::string thisDevice();

} // namespace accelscope::measure
