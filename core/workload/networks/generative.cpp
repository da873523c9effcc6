#include "core/workload/networks/definitions.h"
#include "core/workload/networks/transformer.h"

#include <fmt/core.h>

namespace accelscope::networks {
namespace {

constexpr std::int64_t imageSide = 64;

/// Cuts images into square patches, and gives batch, tokens, width.
Operand patchTokens(NetworkBuilder& net, const std::string& name, const Operand& images, std::int64_t patch,
                    std::int64_t width)
{
    const Operand x = net.conv(name, images, width, {.kernel = {patch}, .stride = {patch}});
    return net.transpose(net.reshape(x, {x.shape[0], width, -1}), {0, 2, 1});
}

Operand transformerStage(NetworkBuilder& net, const std::string& name, Operand x, int depth)
{
    x = net.add(name + ".pos", x, NetworkBuilder::constant({x.shape[1], x.shape[2]}));
    for (int block = 0; block < depth; ++block) {
        const int first = x.producer + 1;
        x = addTransformerBlock(net, fmt::format("{}.{}", name, block), x, {.width = x.shape[2], .heads = 4});
        for (int index = first; index < x.producer; ++index) {
            Layer& layer = net.layerOf({.producer = index});
            if (layer.name.ends_with(".query") || layer.name.ends_with(".key") || layer.name.ends_with(".value")) {
                layer.otherParameters = 0; // these projections have no bias
            }
        }
    }
    return x;
}

/// The stage on one pass after another, with the same weights, so that only one attention matrix is alive at a time.
Operand stageByPasses(NetworkBuilder& net, const std::string& name, const Operand& x, int depth, std::int64_t passes)
{
    if (passes == 1) {
        return transformerStage(net, name, x, depth);
    }
    std::vector<Operand> results;
    for (std::int64_t pass = 0; pass < passes; ++pass) {
        const Operand slice = net.move(x, "Slice", {x.shape[0] / passes, x.shape[1], x.shape[2]});
        results.push_back(transformerStage(net, name, slice, depth));
        for (int index = slice.producer; pass > 0 && index <= results.back().producer; ++index) {
            Layer& layer = net.layerOf({.producer = index});
            layer.sharesWeights = true;
            layer.otherParameters = 0;
        }
    }
    return net.concat(name + ".join", results, 0);
}

Operand generator(NetworkBuilder& net, const std::string& name, const Operand& images, std::int64_t passes)
{
    const std::int64_t batch = images.shape[0];
    Operand x = patchTokens(net, name + ".patch", images, 4, 1024);
    for (int stage = 1; stage <= 3; ++stage) {
        if (stage > 1) {
            x = net.move(x, "DepthToSpace", {batch, x.shape[1] * 4, x.shape[2] / 4});
        }
        x = stageByPasses(net, fmt::format("{}.stage{}", name, stage), x, 6 - stage, stage == 3 ? passes : 1);
    }
    x = net.reshape(net.transpose(x, {0, 2, 1}), {batch, -1, imageSide, imageSide});
    return net.conv(name + ".to_rgb", x, 3, {});
}

void discriminator(NetworkBuilder& net, const std::string& name, const Operand& images)
{
    const std::int64_t batch = images.shape[0];
    Operand x = transformerStage(net, name + ".stage1", patchTokens(net, name + ".patch2", images, 2, 96), 3);
    for (const std::int64_t stage : {2, 3}) {
        // Each stage pools 2 x 2 tokens, and joins them to patches of twice the side.
        const std::int64_t patch = std::int64_t{1} << stage;
        const std::int64_t width = x.shape[2];
        x = net.reduce(fmt::format("{}.pool{}", name, stage), net.reshape(x, {batch, -1, 4, width}), "ReduceMean", 2);
        const Operand patches = patchTokens(net, fmt::format("{}.patch{}", name, patch), images, patch, width);
        x = net.concat(fmt::format("{}.join{}", name, stage), {x, patches}, 2);
        x = transformerStage(net, fmt::format("{}.stage{}", name, stage), x, 3);
    }
    const std::int64_t width = x.shape[2];
    x = net.append(name + ".head.class_token", {.kind = LayerKind::Move,
                                                .op = "Concat",
                                                .inputs = {NetworkBuilder::constant({1, 1, width}), x},
                                                .output = {batch, x.shape[1] + 1, width},
                                                .otherParameters = width});
    x = net.norm(name + ".head.norm", transformerStage(net, name + ".final", x, 1), "LayerNormalization");
    net.dense(name + ".head", net.move(x, "Slice", {batch, width}), 1);
}

class Autoencoder : public NetworkBuilder {
public:
    using NetworkBuilder::NetworkBuilder;

    /// Divides the side by the stride or, if transposed, multiplies it.
    Operand sameConv(const std::string& name, const Operand& x, std::int64_t filters, std::int64_t kernel,
                     std::int64_t stride = 1, bool isTransposed = false)
    {
        const Window window{.kernel = {kernel}, .stride = {stride}, .padsToSame = true};
        return isTransposed ? convTranspose(name, x, filters, window) : conv(name, x, filters, window);
    }

    Operand down(const std::string& name, const Operand& x, std::int64_t filters)
    {
        return residual(name, x, filters, 5, false);
    }

    Operand up(const std::string& name, const Operand& x, std::int64_t filters)
    {
        return residual(name, x, filters, 3, true);
    }

    /// Replaces each position by the nearest of 256 codes.
    Operand quantize(const std::string& name, const Operand& x)
    {
        const Operand distances = dense(name, transpose(x, {0, 2, 3, 1}), 256, false);
        return move(reduce(name + ".nearest", distances, "ArgMin", -1), "Gather", x.shape);
    }

private:
    Operand residual(const std::string& name, const Operand& input, std::int64_t filters, std::int64_t kernel,
                     bool isUp)
    {
        const auto withoutBias = [this](const Operand& y) {
            layerOf(y).otherParameters = 0;
            return y;
        };
        // Divisive normalisation mixes the squared channels with a matrix.
        const Operand energy = sameConv(name + ".gdn", activation(input, "Square"), input.shape[1], 1);
        const Operand x = elementwise(name + ".gdn.scale", isUp ? "Mul" : "Div", input, activation(energy, "Sqrt"));
        const Operand shortcut = withoutBias(sameConv(name + ".shortcut", x, filters, 1, 2, isUp));
        Operand y = withoutBias(sameConv(name + ".resample", x, filters, kernel, 2, isUp));
        y = activation(withoutBias(sameConv(name + ".expand", y, 4 * filters, 1)), "Gelu");
        return add(name + ".add", withoutBias(sameConv(name + ".project", y, filters, 1)), shortcut);
    }
};

} // namespace

Workload transCycleGan(std::int64_t batch)
{
    NetworkBuilder net("transcyclegan", batch);
    Operand pair = net.reshape(net.input({2, 3, imageSide, imageSide}), {-1, 3, imageSide, imageSide});
    for (const std::string side : {"a", "b"}) {
        pair = generator(net, "generator_" + side, pair, 2);
        discriminator(net, "discriminator_" + side, net.move(pair, "Concat", {3 * batch, 3, imageSide, imageSide}));
    }
    return net.finish();
}

Workload transCycleGanGenerator(std::int64_t batch)
{
    NetworkBuilder net("transcyclegan-generator", batch);
    generator(net, "generator", net.input({3, imageSide, imageSide}), 1);
    return net.finish();
}

Workload hierarchicalAutoencoder(std::int64_t batch)
{
    Autoencoder net("hier-autoencoder", batch);
    Operand x = net.sameConv("pre.0", net.input({1, imageSide, imageSide}), 32, 1);
    x = net.sameConv("pre.1", net.activation(x, "Gelu"), 64, 4);
    x = net.sameConv("pre.2", net.activation(x, "Gelu"), 64, 3);
    for (int block = 0; block < 3; ++block) {
        x = net.down(fmt::format("enc0.{}", block), x, 64);
    }
    Operand bottom = net.sameConv("enc0.out", x, 128, 3);
    Operand top = net.quantize("vq1", net.sameConv("enc1.out", net.down("enc1.0", x, 128), 128, 3));
    bottom = net.quantize("vq0", net.add("vq0.sum", bottom, net.sameConv("top_to_bottom", top, 128, 5, 2, true)));
    top = net.up("dec1.0", net.sameConv("dec1.in", top, 128, 3, 1, true), 64);
    x = net.add("dec0.0.sum", net.sameConv("dec0.in", bottom, 64, 3, 1, true), top);
    for (int block = 0; block < 3; ++block) {
        x = net.up(fmt::format("dec0.{}", block), x, 64);
    }
    x = net.activation(net.sameConv("post.0", x, 32, 3, 1, true), "Gelu");
    net.sameConv("post.1", x, 1, 1, 1, true);
    return net.finish();
}

} // namespace accelscope::networks
