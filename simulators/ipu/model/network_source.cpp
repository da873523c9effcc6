#include "simulators/ipu/model/network_source.h"

#include "core/base/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::ipu {
namespace {

/// These built-in networks have their batch normalisation folded into the convolutions, as only inference can.
bool hasFoldedNorms(const NetworkSource& source)
{
    constexpr std::array names{"resnet18", "resnet50", "resnext50", "resnext101", "mobilenetv1", "mobilenetv2"};
    return !source.isFile && contains(names, source.name);
}

/// Puts a normalisation after each convolution, in place of its bias.
Workload withNorms(const Workload& folded)
{
    Workload workload = folded;
    workload.layers.clear();
    std::vector<int> newIndex; // of the layer that now gives each old layer's result
    for (Layer layer : folded.layers) {
        for (Operand& operand : layer.inputs) {
            operand.producer = operand.producer < 0 ? -1 : newIndex[operand.producer];
        }
        workload.layers.push_back(layer);
        if (layer.kind == LayerKind::Conv) {
            workload.layers.back().otherParameters = 0;
            const Operand result{layer.output, OperandSource::Layer, static_cast<int>(workload.layers.size()) - 1};
            workload.layers.push_back({.name = layer.name + ".norm",
                                       .kind = LayerKind::Norm,
                                       .op = "BatchNormalization",
                                       .inputs = {result},
                                       .output = layer.output,
                                       .otherParameters = 2 * layer.conv.filters,
                                       .weightBits = layer.weightBits,
                                       .activationBits = layer.activationBits});
        }
        newIndex.push_back(static_cast<int>(workload.layers.size()) - 1);
    }
    return workload;
}

bool hasChipFormats(const Layer& layer)
{
    const auto isNative = [](int bits) { return bits == 16 || bits == 32; };
    return isNative(layer.activationBits) && isNative(layer.weightBits);
}

/// Only inference can keep weights narrower than it computes with, by unpacking each as it is used.
Workload inChipFormats(Workload workload, bool isTraining)
{
    int widest = 0;
    for (Layer& layer : workload.layers) {
        widest = std::max({widest, layer.activationBits, layer.weightBits});
        layer.activationBits = computedBits(layer.activationBits);
        if (isTraining) {
            layer.weightBits = computedBits(layer.weightBits);
        }
    }
    const char* narrow = isTraining ? "narrower values are widened, and save neither time nor memory"
                                    : "narrower activations are widened, and narrower weights save memory but no time";
    workload.warnings.push_back(
        fmt::format("These chips compute only in 16 or 32 bits, so {}. Set weight_bits and activation_bits to 16 or 32",
                    widest > 32 ? "wider values are timed at the 32-bit rate, which is too fast" : narrow));
    return workload;
}

} // namespace

NetworkSource networkSourceOf(RunSpec spec)
{
    const InputFile* file = spec.file("workload");
    return {file != nullptr ? file->name : spec.text("workload"), file != nullptr,
            spec.has("sequence_length") ? spec.integer("sequence_length") : 0, std::move(spec)};
}

std::shared_ptr<const NetworkProfile> loadProfile(const NetworkSource& source, bool isTraining, std::int64_t microBatch,
                                                  const TileArray& array, RunContext& context)
{
    RunSpec spec = source.parameters;
    spec.parameters.set("batch", microBatch);
    if (!isTraining && spec.is("workload", "transcyclegan")) {
        spec.parameters.set("workload", "transcyclegan-generator");
    }
    const bool unfolds = isTraining && hasFoldedNorms(source);
    const std::string key = fmt::format("{} {} {} {} {}\n{}", isTraining, array.tiles, array.macsPerCycle,
                                        array.exchangeBytesPerCycle, array.syncCycles, workloadKey(spec));
    return context.shared<NetworkProfile>(key, [&] {
        const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
        context.throwIfCancelled();
        std::optional<Workload> adapted;
        if (!std::ranges::all_of(workload->layers, hasChipFormats)) {
            adapted = inChipFormats(*workload, isTraining);
        }
        const Workload& native = adapted ? *adapted : *workload;
        NetworkProfile profile = unfolds ? profileNetwork(withNorms(native), array) : profileNetwork(native, array);
        profile.workload = workload;
        return profile;
    });
}

} // namespace accelscope::ipu
