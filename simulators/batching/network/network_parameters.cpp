#include "simulators/batching/network/network_parameters.h"

#include "core/base/collections.h"
#include "core/model/parameter_builder.h"

namespace accelscope::batching {

std::vector<Parameter> networkParameters()
{
    using namespace declare;
    const Condition hasDecoder{"decoder", {"plain", "attention"}};
    const NetworkSizes usual;
    const auto cellChoices = mapped<Choice>(cells(), [](const Cell& cell) { return Choice{cell.name, cell.label}; });
    std::vector<Parameter> all =
        when({"network", {Condition::anyFile}, true},
             {choice("cell", "Cell", "An LSTM has four gates, a GRU three and a plain RNN one.", cellChoices),
              integer("depth", "Layers", "Recurrent layers in the stack, or in the encoder.")
                  .range(1, maxDepth)
                  .byDefault(4),
              integer("width", "Width", "Units in each layer, for each direction.").range(1, maxWidth).byDefault(512),
              integer("input_size", "Input size", "Values in the first layer's input. By default, as many as it gives.")
                  .range(1, maxWidth),
              integer("projection", "Projection", "Each layer projects its output to so many values. 0 for none.")
                  .range(0, maxWidth)
                  .byDefault(0),
              choice("bidirectional", "Bidirectional layers",
                     "They need the whole sequence, so no policy can split a request.",
                     {{"none", "None"}, {"first", "The first"}, {"all", "All"}}),
              choice("decoder", "Decoder", "It makes an output whose length no policy knows until it ends.",
                     {{"none", "None"}, {"plain", "Without attention"}, {"attention", "With attention"}})});
    all.insert(all.end() - 1, choice("merge", "Directions", "How a bidirectional layer joins its two outputs.",
                                     {{"concat", "Concatenated"}, {"sum", "Summed"}})
                                  .when({"bidirectional", {"first", "all"}}));
    all.push_back(integer("decoder_depth", "Decoder layers", "Each token passes through all of them in turn.")
                      .range(1, maxDepth)
                      .byDefault(usual.decoderDepth)
                      .when(hasDecoder));
    all.push_back(integer("vocabulary", "Vocabulary", "The tokens that the decoder scores at each step.")
                      .range(1, maxVocabulary)
                      .byDefault(usual.vocabulary)
                      .when(hasDecoder));
    all.push_back(integer("bind.", "Symbolic size", "A size that a network file leaves open, as in bind.frames=100.")
                      .range(1, 1e9)
                      .when({"network", {Condition::anyFile}}));
    return all;
}

Network networkOf(const RunSpec& spec, RunContext& context)
{
    if (spec.file("network") != nullptr) {
        return *context.shared<Network>(spec, {"network", "bind."}, [](const RunSpec& part, RunContext&) {
            ImportOptions options{.sequenceLength = 100}; // any will do, as each request brings its own
            const Record bindings = part.family("bind.");
            for (std::size_t index = 0; index < bindings.size(); ++index) {
                options.bindings[bindings.nameAt(index)] = bindings.valueAt(index).integer();
            }
            return readNetwork(*part.file("network"), options);
        });
    }
    NetworkSizes sizes{.cell = findCell(spec.text("cell")),
                       .depth = spec.integer("depth"),
                       .width = spec.integer("width"),
                       .projection = spec.integer("projection"),
                       .bidirectional = spec.text("bidirectional"),
                       .decoder = spec.text("decoder")};
    if (spec.has("input_size")) {
        sizes.inputSize = spec.integer("input_size");
    }
    if (spec.has("merge")) {
        sizes.merge = spec.text("merge");
    }
    if (spec.has("decoder_depth")) {
        sizes.decoderDepth = spec.integer("decoder_depth");
        sizes.vocabulary = spec.integer("vocabulary");
    }
    return networkOf(sizes);
}

} // namespace accelscope::batching
