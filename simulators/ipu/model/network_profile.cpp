#include "simulators/ipu/model/network_profile.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/error.h"

#include <algorithm>

namespace accelscope::ipu {
namespace {

std::int64_t outputBytes(const Layer& layer)
{
    return bytesOf(layer.outputElements(), layer.activationBits);
}

std::int64_t operandBytes(const Layer& layer, OperandSource source)
{
    std::int64_t bytes = 0;
    for (const Operand& operand : layer.inputs) {
        bytes = checkedAdd(bytes, operand.source == source ? bytesOf(operand.elements(), layer.activationBits) : 0);
    }
    return bytes;
}

/// A list of layers, such as a SCALE-Sim topology, says nothing of who reads what. It is taken as a chain.
bool isUnconnected(const Workload& workload)
{
    return std::ranges::all_of(workload.layers, [](const Layer& layer) {
        return std::ranges::all_of(layer.inputs, [](const Operand& operand) { return operand.producer < 0; });
    });
}

/// Returns for each layer the bytes that were made before it and are read by it or later.
std::vector<std::int64_t> crossingBytes(const Workload& workload)
{
    const std::vector<Layer>& layers = workload.layers;
    std::vector<std::int64_t> crossing(layers.size() + 1);
    if (isUnconnected(workload)) {
        for (std::size_t index = 1; index < layers.size(); ++index) {
            crossing[index] = operandBytes(layers[index], OperandSource::Input);
        }
    } else {
        const std::vector<std::vector<int>> readers = workload.consumers();
        std::vector<std::int64_t> lastRead(layers.size());
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const std::int64_t made = readers[index].empty() ? 0 : outputBytes(layers[index]);
            if (made > 0) {
                lastRead[readers[index].back()] = checkedAdd(lastRead[readers[index].back()], made);
            }
            crossing[index + 1] = checkedAdd(crossing[index], made) - lastRead[index];
        }
    }
    crossing[0] = operandBytes(layers[0], OperandSource::Input);
    return crossing;
}

/// Whether the gradient follows from the layer's output, which the next layer usually keeps anyway.
bool savesOutput(const Layer& layer)
{
    return layer.kind == LayerKind::Softmax ||
           (layer.kind == LayerKind::Activation &&
            (layer.op == "Relu" || layer.op == "Clip" || layer.op == "Sigmoid" || layer.op == "Tanh"));
}

bool savesInputs(const Layer& layer)
{
    switch (layer.kind) {
    case LayerKind::Move:
    case LayerKind::View:
    case LayerKind::Reduce:
        return false;
    case LayerKind::Elementwise:
        return layer.op != "Add" && layer.op != "Sub" && layer.op != "Sum";
    default:
        return !savesOutput(layer);
    }
}

/// Returns for each layer the activations that it is the first to keep for the backward pass.
std::vector<std::int64_t> savedBytes(const std::vector<Layer>& layers)
{
    std::vector<std::int64_t> saved(layers.size());
    std::vector<std::size_t> owner(layers.size()); // a view shares its input's storage
    std::vector<bool> isKept(layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Layer& layer = layers[index];
        const bool isAlias = layer.kind == LayerKind::View && !layer.inputs.empty() && layer.inputs[0].producer >= 0;
        owner[index] = isAlias ? owner[layer.inputs[0].producer] : index;
        const auto keep = [&](std::size_t tensor) {
            saved[index] = checkedAdd(saved[index], isKept[tensor] ? 0 : outputBytes(layers[tensor]));
            isKept[tensor] = true;
        };
        if (savesOutput(layer)) {
            keep(index);
        }
        if (!savesInputs(layer)) {
            continue;
        }
        saved[index] = checkedAdd(saved[index], operandBytes(layer, OperandSource::Input));
        for (const Operand& operand : layer.inputs) {
            if (operand.producer >= 0) {
                keep(owner[operand.producer]);
            }
        }
        if (layer.isRecurrent()) {
            saved[index] = checkedAdd(saved[index], checkedMultiply(layer.recurrence.gates, outputBytes(layer)));
        }
    }
    return saved;
}

/// The first layer of each block, and then the number of layers.
std::vector<std::size_t> blockBounds(const std::vector<Layer>& layers, const std::vector<std::int64_t>& crossing)
{
    std::vector<std::size_t> computeLayers;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].isCompute()) {
            computeLayers.push_back(index);
        }
    }
    const std::size_t blocks = std::min(computeLayers.size(), maxBlocks);
    std::vector<std::size_t> bounds{0};
    for (std::size_t block = 1; block < blocks; ++block) {
        const std::size_t from = computeLayers[(block - 1) * computeLayers.size() / blocks] + 1;
        std::size_t narrowest = computeLayers[block * computeLayers.size() / blocks];
        for (std::size_t cut = narrowest; cut >= from; --cut) {
            if (crossing[cut] < crossing[narrowest]) {
                narrowest = cut;
            }
        }
        bounds.push_back(narrowest);
    }
    bounds.push_back(layers.size());
    return bounds;
}

void addLayer(Block& block, const Layer& layer, const TileArray& array)
{
    const LayerCycles cycles = layerCycles(layer, array);
    block.forward += cycles.forward;
    block.backward += cycles.backward;
    const std::int64_t parameters = checkedAdd(layer.sharesWeights ? 0 : layer.weights, layer.otherParameters);
    block.parameters = checkedAdd(block.parameters, parameters);
    block.weightBytes = checkedAdd(block.weightBytes, bytesOf(parameters, layer.weightBits));
    block.cacheBytes = checkedAdd(block.cacheBytes, operandBytes(layer, OperandSource::Cache));
    if (layer.isCompute()) {
        if (++block.layers == 1) {
            block.firstLayer = layer.name;
        }
        block.lastLayer = layer.name;
    }
}

bool worksInPlace(const Layer& layer)
{
    return layer.kind == LayerKind::View || layer.kind == LayerKind::Activation || layer.kind == LayerKind::Softmax ||
           layer.kind == LayerKind::Elementwise || layer.kind == LayerKind::Norm;
}

/// Ends segments before they pass `limit`, each at the narrowest cut of its second half. Returns the bytes of the
/// checkpoints and of the largest segment.
std::int64_t placeCheckpoints(std::vector<Block>& blocks, std::int64_t limit)
{
    std::int64_t checkpoints = 0;
    std::int64_t largest = 0;
    for (Block& block : blocks) {
        block.isCheckpoint = false;
    }
    for (std::size_t begin = 0; begin < blocks.size();) {
        std::size_t cut = begin + 1;
        std::int64_t atCut = blocks[begin].savedBytes;
        std::int64_t segment = atCut;
        for (std::size_t end = begin + 1; end < blocks.size() && segment + blocks[end].savedBytes <= limit; ++end) {
            segment += blocks[end].savedBytes;
            if (end + 1 == blocks.size() || 2 * atCut < limit || blocks[end + 1].inputBytes <= blocks[cut].inputBytes) {
                cut = end + 1;
                atCut = segment;
            }
        }
        largest = std::max(largest, atCut);
        if (cut < blocks.size()) {
            blocks[cut].isCheckpoint = true;
            checkpoints += blocks[cut].inputBytes;
        }
        begin = cut;
    }
    return checkpoints + largest;
}

/// Tries segment limits a tenth apart, and keeps the one that needs the least memory.
void chooseCheckpoints(std::vector<Block>& blocks)
{
    const auto total = sumOf<std::int64_t>(blocks, &Block::savedBytes);
    std::int64_t limit = std::ranges::max_element(blocks, {}, &Block::savedBytes)->savedBytes;
    std::int64_t bestLimit = total;
    for (std::int64_t least = total; limit < least; limit += limit / 10 + 1) {
        if (const std::int64_t bytes = placeCheckpoints(blocks, limit); bytes < least) {
            least = bytes;
            bestLimit = limit;
        }
    }
    placeCheckpoints(blocks, bestLimit);
}

/// Within this limit, a stage's memory is summed without checks for overflow.
void checkSize(const std::vector<Block>& blocks)
{
    std::int64_t bytes = 0;
    for (const Block& block : blocks) {
        for (const std::int64_t part : {block.parameters, block.weightBytes, block.inputBytes, block.savedBytes,
                                        block.workingBytes, block.cacheBytes}) {
            bytes = checkedAdd(bytes, part);
        }
    }
    if (bytes > std::int64_t{1} << 50) {
        throw InputError::inParameter("micro_batch", "the weights and activations of one micro-batch pass a pebibyte, "
                                                     "which is the limit. Lower it, or use a smaller workload");
    }
}

} // namespace

NetworkProfile profileNetwork(const Workload& workload, const TileArray& array)
{
    const std::vector<Layer>& layers = workload.layers;
    const std::vector<std::int64_t> crossing = crossingBytes(workload);
    const std::vector<std::int64_t> saved = savedBytes(layers);
    const std::vector<std::size_t> bounds = blockBounds(layers, crossing);
    const bool isChain = isUnconnected(workload);

    NetworkProfile profile{.name = workload.name, .macs = workload.macs(), .warnings = workload.warnings};
    for (std::size_t at = 0; at + 1 < bounds.size(); ++at) {
        Block block{.firstLayer = layers[bounds[at]].name,
                    .lastLayer = layers[bounds[at + 1] - 1].name,
                    .layers = 0,
                    .inputBytes = crossing[bounds[at]]};
        for (std::size_t index = bounds[at]; index < bounds[at + 1]; ++index) {
            const Layer& layer = layers[index];
            addLayer(block, layer, array);
            profile.hasSequences |= layer.isRecurrent() || (layer.kind == LayerKind::MatMul && layer.weights == 0);
            profile.hasWideValues |= std::max(layer.weightBits, layer.activationBits) > 16;
            block.savedBytes = checkedAdd(block.savedBytes, saved[index]);
            const std::int64_t alive = worksInPlace(layer) ? std::max(crossing[index], crossing[index + 1])
                                                           : checkedAdd(crossing[index], outputBytes(layer));
            block.workingBytes = std::max(block.workingBytes, alive);
            if (index == 0 || !isChain) {
                profile.hostBytes = checkedAdd(profile.hostBytes, operandBytes(layer, OperandSource::Input));
            }
        }
        profile.layers += block.layers;
        profile.parameters = checkedAdd(profile.parameters, block.parameters);
        profile.weightBytes = checkedAdd(profile.weightBytes, block.weightBytes);
        profile.blocks.push_back(std::move(block));
    }
    checkSize(profile.blocks);
    chooseCheckpoints(profile.blocks);
    return profile;
}

} // namespace accelscope::ipu
