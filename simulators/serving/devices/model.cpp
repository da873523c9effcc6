#include "simulators/serving/devices/model.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/io/yaml.h"
#include "core/workload/import/model_config.h"

#include <algorithm>

namespace accelscope::serving {
namespace {

const YamlNode& modelPresets()
{
    static const YamlNode presets = parseYaml("models.yaml", resource("presets/serving/models.yaml"));
    return presets;
}

Model summarised(networks::LanguageModel network)
{
    if (network.isEncoder) {
        throw InputError::inParameter("workload", network.name + " is an encoder, which makes no tokens. Give a "
                                                                 "decoder, or run it in systolic or spatial");
    }
    Model model{.network = std::move(network)};
    model.parameters = static_cast<double>(model.network.parameters());
    model.cachedValues = model.network.cachedValues();
    model.headWeights = static_cast<double>(model.network.vocabulary) * model.width();
    for (const networks::TransformerBlock& block : model.network.blocks) {
        const networks::Experts& experts = block.experts;
        if (experts.count > 0) {
            model.expertWeights += 3 * model.width() * static_cast<double>(experts.width * experts.count);
            model.activeShare = static_cast<double>(experts.active) / static_cast<double>(experts.count);
        }
        const networks::LatentAttention& latent = block.latent;
        const std::int64_t headMacs = latent.rank > 0 ? 2 * latent.rank + latent.rotarySize : 2 * block.valuesInHead();
        const std::size_t slides = block.window > 0 ? 1 : 0;
        model.valuesPerPosition[slides] += static_cast<double>(block.cachedValues());
        model.macsPerPair[slides] += static_cast<double>(block.heads) * static_cast<double>(headMacs);
        model.window = std::max(model.window, block.window);
        model.cacheHeads = latent.rank > 0 ? 1 : block.keyHeads();
    }
    model.denseWeights =
        model.parameters - model.expertWeights - model.headWeights * (model.network.tiesEmbeddings ? 1 : 2);
    return model;
}

} // namespace

double Placement::weightBytes() const
{
    return (model->parameters - model->expertWeights) * denseBytesPerWeight() +
           model->expertWeights * expertBytesPerWeight();
}

double Placement::cacheCopies() const
{
    return std::max(static_cast<double>(tensorChips) / static_cast<double>(model->cacheHeads), 1.0);
}

double Placement::linkBytes(double tokens) const
{
    const auto chips = static_cast<double>(tensorChips);
    return 2 * tokens * model->width() * (4 * model->layers() * (chips - 1) + static_cast<double>(stages - 1)) / chips;
}

std::vector<Choice> builtInModels()
{
    return mapped<Choice>(modelPresets().entries(), [](const YamlNode& preset) {
        Choice choice{preset.key, preset.at("label").text(), preset.at("help").text()};
        if (const YamlNode* bits = preset.find("weight_bits")) {
            choice.settings.push_back({"weight_bits", bits->integer(), {Mark::Published, "As it was released"}});
        }
        return choice;
    });
}

std::shared_ptr<const Model> builtInModel(const std::string& name, RunContext& context)
{
    return context.shared<Model>(name, [&] {
        return summarised(readModelConfig({.name = name, .content = modelPresets().at(name).at("config").flow()}));
    });
}

std::shared_ptr<const Model> modelOf(const RunSpec& spec, RunContext& context)
{
    const InputFile* file = spec.file("workload");
    return file == nullptr
               ? builtInModel(spec.text("workload"), context)
               : context.shared<Model>(spec.key({"workload"}), [file] { return summarised(readModelConfig(*file)); });
}

} // namespace accelscope::serving
