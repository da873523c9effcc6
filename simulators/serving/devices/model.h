#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "core/workload/networks/transformer.h"

namespace accelscope::serving {

/// A language model with the sums over its blocks that costs need. Weights are counted in values.
struct Model {
    networks::LanguageModel network;
    double parameters = 0;
    double headWeights = 0;
    double denseWeights = 0;  ///< of the blocks: those that every token passes
    double expertWeights = 0; ///< of all routed experts
    double activeShare = 0;   ///< of those, for one token
    std::int64_t cachedValues = 0;
    std::int64_t cacheHeads = 1; ///< among how many chips a cache can be split
    std::int64_t window = 0;
    // Of the layers that see everything, and of those with a window.
    std::array<double, 2> valuesPerPosition{};
    std::array<double, 2> macsPerPair{};

    [[nodiscard]] double layers() const { return static_cast<double>(network.blocks.size()); }
    [[nodiscard]] double width() const { return static_cast<double>(network.blocks.front().width); }
};

/// A model as it is laid on chips.
struct Placement {
    std::shared_ptr<const Model> model;
    int weightBits = 16;
    int cacheBits = 16;
    std::int64_t tensorChips = 1;
    std::int64_t stages = 1;

    /// MXFP4 leaves all but the experts at 16 bits, and adds a scale of 8 bits to 32 weights.
    [[nodiscard]] double denseBytesPerWeight() const { return isMxfp4() ? 2 : weightBits / 8.0; }
    [[nodiscard]] double expertBytesPerWeight() const { return isMxfp4() ? 4.25 / 8 : weightBits / 8.0; }
    [[nodiscard]] double weightBytes() const;
    [[nodiscard]] double cacheBytesPerToken() const { return static_cast<double>(model->cachedValues) * cacheBits / 8; }
    /// Above 1 if there are more chips than heads of the cache, so that some hold the same.
    [[nodiscard]] double cacheCopies() const;
    /// What each chip sends in one step: for two ring all-reduces a layer, and from stage to stage.
    [[nodiscard]] double linkBytes(double tokens) const;
    [[nodiscard]] bool isMxfp4() const { return weightBits == 4 && model->network.quantisation == "mxfp4"; }
};

/// Those of resources/presets/serving/models.yaml.
[[nodiscard]] std::vector<Choice> builtInModels();
[[nodiscard]] std::shared_ptr<const Model> builtInModel(const std::string& name, RunContext& context);
/// The one that `workload` names. Throws InputError for a file that is no decoder's config.json.
[[nodiscard]] std::shared_ptr<const Model> modelOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::serving
