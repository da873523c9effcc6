#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace accelscope::serving {

/// The starts of prompts that several requests have in common. Such a start is cut into pieces of one length, each
/// with a number that stands for all tokens up to its end.
struct Prefixes {
    struct Prefix {
        std::size_t firstPiece = 0;
        std::int32_t tokens = 0; ///< at most the prompt's
    };

    std::vector<Prefix> byRow;
    std::vector<std::int32_t> pieces;
    std::int64_t pieceTokens = 1;
};

/// At least one request, in order of arrival.
struct Requests {
    std::vector<std::int64_t> arrivalNs;
    std::vector<std::int32_t> prompts;
    std::vector<std::int32_t> outputs;
    std::vector<std::int32_t> rows;           ///< of the trace
    std::shared_ptr<const Prefixes> prefixes; ///< null if every prompt is unique
    std::int64_t clients = 0;                 ///< above 0, the rest are sent as earlier ones end, whatever their times

    [[nodiscard]] std::size_t size() const { return prompts.size(); }
};

} // namespace accelscope::serving
