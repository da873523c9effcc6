#include "core/workload/networks/built_in.h"

#include "core/workload/networks/definitions.h"
#include "core/workload/networks/transformer.h"

namespace accelscope {
namespace {

using namespace networks;

std::int64_t integerOrZero(const RunSpec& spec, std::string_view name)
{
    return spec.has(name) ? spec.integer(name) : 0;
}

TokenPass passOf(const RunSpec& spec)
{
    return {.batch = spec.integer("batch"),
            .tokens = spec.integer("sequence_length"),
            .kvLength = integerOrZero(spec, "kv_length")};
}

auto ofBatch(Workload (*define)(std::int64_t))
{
    return [define](const RunSpec& spec) { return define(spec.integer("batch")); };
}

auto ofSequence(Workload (*define)(std::int64_t, std::int64_t))
{
    return [define](const RunSpec& spec) { return define(spec.integer("batch"), spec.integer("sequence_length")); };
}

Workload llamaDecode(const RunSpec& spec)
{
    return llama3("llama3-8b-decode", {.batch = spec.integer("batch"), .kvLength = spec.integer("kv_length")});
}

Workload genericTransformer(const RunSpec& spec)
{
    return transformer(passOf(spec), spec.integer("depth"),
                       {.width = spec.integer("width"),
                        .heads = spec.integer("heads"),
                        .kvHeads = integerOrZero(spec, "kv_heads"),
                        .ffnWidth = integerOrZero(spec, "ffn_width"),
                        .isLlamaStyle = spec.is("block_style", "llama")},
                       spec.integer("vocabulary"));
}

} // namespace

const std::vector<BuiltInNetwork>& builtInNetworks()
{
    static const std::vector<BuiltInNetwork> all{
        {"alexnet", "AlexNet", "In two groups, at 224 x 224.", ofBatch(alexNet)},
        {"vgg16", "VGG-16", "At 224 x 224.", ofBatch(vgg16)},
        {"resnet18", "ResNet-18", "At 224 x 224.", ofBatch(resNet18)},
        {"resnet50", "ResNet-50", "Version 1.5, at 224 x 224.", ofBatch(resNet50)},
        {"resnext50", "ResNeXt-50", "32 groups of 4 channels, at 224 x 224.", ofBatch(resNeXt50)},
        {"resnext50-folded", "ResNeXt-50 folded", "As CoSA and Ceiba list it: all filters read one group's channels.",
         ofBatch(foldedResNeXt50)},
        {"resnext101", "ResNeXt-101", "32 groups of 4 channels, at 224 x 224.", ofBatch(resNeXt101)},
        {"squeezenet", "SqueezeNet", "Version 1.1, at 224 x 224.", ofBatch(squeezeNet)},
        {"mobilenetv1", "MobileNet V1", "Width 1.0, at 224 x 224.", ofBatch(mobileNetV1)},
        {"mobilenetv2", "MobileNet V2", "Width 1.0, at 224 x 224.", ofBatch(mobileNetV2)},
        {"efficientnet-b4-g16", "EfficientNet-B4 G16", "With groups of 16 channels, at 380 x 380.",
         ofBatch(efficientNetB4G16)},
        {"deepbench", "DeepBench", "The nine unconnected convolutions, for OCR and faces, that CoSA and Ceiba use.",
         ofBatch(deepBench)},
        {"bert-base", "BERT base", "The encoder: 12 blocks of width 768.",
         [](const RunSpec& spec) { return bert("bert-base", passOf(spec), 12, 768); }, 512},
        {"bert-large", "BERT large", "The encoder: 24 blocks of width 1024.",
         [](const RunSpec& spec) { return bert("bert-large", passOf(spec), 24, 1024); }, 512},
        {"vit-b", "ViT-B", "Patches of 16 x 16, at 224 x 224.", ofBatch(vitBase)},
        {"gpt2", "GPT-2", "12 blocks of width 768, with logits for every token.",
         [](const RunSpec& spec) { return gpt2(passOf(spec)); }, 1024, true},
        {"llama3-8b-prefill", "Llama-3-8B prefill", "Reads a prompt, fills the cache, and gives the first token.",
         [](const RunSpec& spec) { return llama3("llama3-8b-prefill", passOf(spec)); }, 2048, true},
        {"llama3-8b-decode", "Llama-3-8B decode", "One step, which attends to kv_length positions of the cache.",
         llamaDecode, 0, true, 2048},
        {"deepspeech2", "DeepSpeech2", "Two convolutions and five bidirectional GRU layers of 800, on frames of 10 ms.",
         ofSequence(deepSpeech2), 700},
        {"gnmt", "GNMT", "MLPerf's size: four encoder and four decoder LSTM layers of 1024.", ofSequence(gnmt), 50},
        {"transcyclegan", "TransCycleGAN", "The forward passes of a training iteration, on a pair of 64 x 64 images.",
         ofBatch(transCycleGan)},
        {"transcyclegan-generator", "TransCycleGAN generator", "One generator, on a 64 x 64 image.",
         ofBatch(transCycleGanGenerator)},
        {"hier-autoencoder", "Hierarchical autoencoder", "Compresses a 64 x 64 patch into two quantised latents.",
         ofBatch(hierarchicalAutoencoder)},
        {"transformer", "Transformer", "Of any depth, width, heads and key-value heads.", genericTransformer, 512,
         true},
    };
    return all;
}

} // namespace accelscope
