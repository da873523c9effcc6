#pragma once

#include "simulators/batching/network/network.h"

namespace accelscope::batching {

/// Each lane's vector times one matrix of weights.
struct Product {
    std::int64_t gates = 0;  ///< 0 if the rows belong to no gate
    std::int64_t rows = 1;   ///< of each gate, or else in all
    std::int64_t length = 1; ///< of the vector
    std::int64_t known = 0;  ///< its values that do not wait for the product before, and so go first

    [[nodiscard]] std::int64_t allRows() const { return gates > 0 ? gates * rows : rows; }

    friend bool operator==(const Product&, const Product&) = default;
};

/// What runs for all the steps of a pass on one load of weights. The counts are of values, for one step of one lane.
struct Part {
    std::vector<Product> products; ///< in turn, and then the first again for the next step
    std::int64_t inputs = 0;       ///< that an earlier part left
    std::int64_t outputs = 0;      ///< that are left for a later one
    std::int64_t kept = 0;         ///< of each step, while the layer runs
    std::int64_t attended = 0;     ///< the lane's own keys and encoder outputs, of which each step multiplies all
    std::int64_t operations = 0;   ///< other than MACs
    std::int64_t state = 0;        ///< of a request

    friend bool operator==(const Part&, const Part&) = default;
};

/// One part's place in a pass.
struct Turn {
    std::size_t part = 0;
    std::int32_t layer = 1;     ///< counted from 1, and on through the decoder
    std::string_view kind;      ///< as in "LSTM"
    std::string_view direction; ///< of a bidirectional layer
    std::string_view half;      ///< under weight locality
    std::string_view name;      ///< of what is not one recurrent layer
};

/// A pass through the stack, or through the decoder.
struct Parts {
    std::vector<Part> distinct; ///< in the order of their first turns
    std::vector<Turn> turns;
};

/// Each direction of a layer is a part. With weight locality it is two: the input products, and the recurrent ones.
[[nodiscard]] Parts stackParts(const Network& network, bool hasWeightLocality);

/// A token must leave the last layer before the next can enter the first, so the whole decoder is one part. Each lane
/// attends to an input of `inputLength` steps.
[[nodiscard]] Parts decoderParts(const Decoder& decoder, std::int32_t firstLayer, double inputLength);

} // namespace accelscope::batching
