#include "simulators/batching/network/parts.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

void addTurn(Parts& parts, const Part& part, Turn turn)
{
    turn.part = static_cast<std::size_t>(std::ranges::find(parts.distinct, part) - parts.distinct.begin());
    if (turn.part == parts.distinct.size()) {
        parts.distinct.push_back(part);
    }
    parts.turns.push_back(turn);
}

/// Adds one direction's step, whose gates take `inputs` values beside the layer's own last output.
void addStep(Part& part, const RecurrentLayer& layer, std::int64_t inputs, std::int64_t known)
{
    part.products.push_back({layer.cell->gates, layer.width, inputs + layer.outputs(), known});
    if (layer.projection > 0) {
        part.products.push_back({.rows = layer.projection, .length = layer.width});
    }
    part.operations += layer.cell->operations * layer.width;
    part.state += layer.outputs() + (layer.cell->hasCellState ? layer.width : 0);
}

void addDirection(Parts& parts, const RecurrentLayer& layer, bool hasWeightLocality, Turn turn)
{
    Part part{
        .inputs = layer.inputs, .outputs = layer.outputs(), .kept = layer.inputs + layer.directions * layer.outputs()};
    if (hasWeightLocality) {
        const std::int64_t partialResults = layer.cell->gates * layer.width;
        part.kept += partialResults;
        turn.half = "input products";
        addTurn(parts,
                {.products = {{layer.cell->gates, layer.width, layer.inputs, layer.inputs}},
                 .inputs = layer.inputs,
                 .outputs = partialResults,
                 .kept = part.kept},
                turn);
        turn.half = "recurrent products";
        part.inputs = part.operations = partialResults;
    }
    const std::int64_t inputs = hasWeightLocality ? 0 : layer.inputs;
    addStep(part, layer, inputs, inputs);
    addTurn(parts, part, turn);
}

} // namespace

Parts stackParts(const Network& network, bool hasWeightLocality)
{
    Parts parts;
    std::int32_t number = 0;
    for (const RecurrentLayer& layer : network.layers) {
        const bool isTwoWay = layer.directions > 1;
        addDirection(parts, layer, hasWeightLocality, {0, ++number, layer.cell->label, isTwoWay ? "forward" : ""});
        if (isTwoWay) {
            addDirection(parts, layer, hasWeightLocality, {0, number, layer.cell->label, "backward"});
        }
    }
    if (network.decoder && network.decoder->attendedWidth > 0) {
        const std::int64_t encoded = network.decoder->attendedWidth;
        const std::int64_t keys = network.decoder->layers.front().outputs();
        addTurn(parts,
                {.products = {{.rows = keys, .length = encoded, .known = encoded}},
                 .inputs = encoded,
                 .outputs = keys,
                 .kept = encoded + keys},
                {.layer = number + 1, .kind = "dense", .name = "Attention keys"});
    }
    return parts;
}

/// Attention is Bahdanau's, as in GNMT: a score is a weighted sum of tanh(query + key).
Parts decoderParts(const Decoder& decoder, std::int32_t firstLayer, double inputLength)
{
    const std::int64_t width = decoder.layers.front().outputs();
    Part part{.inputs = decoder.layers.front().inputs, .outputs = width, .operations = decoder.vocabulary};
    for (const RecurrentLayer& layer : decoder.layers) {
        addStep(part, layer, layer.inputs, layer.outputs());
        if (decoder.attendedWidth > 0 && &layer == &decoder.layers.front()) {
            part.products.push_back({.rows = width, .length = width});
            part.attended = std::llround(inputLength * static_cast<double>(width + decoder.attendedWidth));
            part.operations += std::llround(inputLength * static_cast<double>(2 * width));
        }
    }
    part.products.push_back({.rows = decoder.vocabulary, .length = width});
    return {{part}, {{.layer = firstLayer, .kind = decoder.layers.front().cell->label, .name = "Decoder"}}};
}

} // namespace accelscope::batching
