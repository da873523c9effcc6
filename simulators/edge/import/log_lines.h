#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The kinds of line in ETBench's logs. Each function takes a trimmed line, in any letter case, and returns nothing for
// a line of another kind.
namespace accelscope::edge {

/// "Creating ncnn net: EMO_1M" or "Load coreml model: EMO_1M"
struct ModelLine {
    std::string engine;
    std::string model;
    bool isKnownEngine = false; ///< if not, the line may be some other message
};

/// ">>>>>>>>>>>cpu: fp16 model + fp32 arith<<<<<<<<<"
struct Configuration {
    std::string processor;
    std::string converter; ///< "litert" or "tinynn", which make different graphs for one engine
    std::string precision; ///< the arithmetic, then the weights' format if it differs: "fp32 (fp16 weights)"
    std::int64_t threads = 0;
};

/// "[126 iters] min = 159.46ms max = 160.31ms median = 159.79ms mean = 159.81ms", with the keys in any order.
struct TimingLine {
    std::optional<double> medianMs; ///< empty if the line ends before the median's unit
};

[[nodiscard]] std::optional<ModelLine> parseModelLine(std::string_view line);
[[nodiscard]] std::optional<Configuration> parseConfiguration(std::string_view line);
[[nodiscard]] std::optional<TimingLine> parseTimingLine(std::string_view line);
/// "INFO: Using num_threads == 4" or "Using 4 cpu thread"
[[nodiscard]] std::optional<std::int64_t> parseThreadsLine(std::string_view line);
/// "INFO: Using OpenCL backend", or the processor that a thread count names.
[[nodiscard]] std::optional<std::string> parseBackendLine(std::string_view line);

/// Trimmed, and without a terminal's colour codes. It is a part of the line, or else of `room`.
[[nodiscard]] std::string_view plainLine(std::string_view line, std::string& room);

} // namespace accelscope::edge
