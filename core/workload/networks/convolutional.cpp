#include "core/workload/network_builder.h"
#include "core/workload/networks/definitions.h"

#include <fmt/core.h>

namespace accelscope::networks {
namespace {

constexpr std::int64_t classes = 1000;

/// A square window, padded so that at stride 1 it keeps the size.
Window padded(std::int64_t kernel, std::int64_t stride = 1)
{
    return {.kernel = {kernel}, .stride = {stride}, .padding = {kernel / 2}};
}

/// Adds the blocks that classifiers share.
class Classifier : public NetworkBuilder {
public:
    using NetworkBuilder::NetworkBuilder;

    [[nodiscard]] Operand image() const { return input({3, 224, 224}); }

    Operand convRelu(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                     std::int64_t groups = 1)
    {
        return activation(conv(std::move(name), x, filters, window, groups), "Relu");
    }

    /// ONNX spells ReLU6 as Clip.
    Operand convRelu6(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                      std::int64_t groups = 1)
    {
        return activation(conv(std::move(name), x, filters, window, groups), "Clip");
    }

    Workload finishWithPooledHead(const Operand& x)
    {
        dense("fc", flatten(globalPool("avgpool", x)), classes);
        return finish();
    }

    Workload finishWithDenseHead(const Operand& x)
    {
        Operand y = activation(dense("fc6", flatten(x), 4096), "Relu");
        y = activation(dense("fc7", y, 4096), "Relu");
        dense("fc8", y, classes);
        return finish();
    }
};

struct ResNetPlan {
    std::array<int, 4> blocks{};
    bool hasBottlenecks = false;
    std::int64_t groups = 1;
    std::int64_t innerWidth = 64; ///< of the first stage's 3x3 convolutions
    bool foldsGroups = false;     ///< then all filters read the first group's channels
};

Operand residualBlock(Classifier& net, const std::string& name, const Operand& x, const ResNetPlan& plan,
                      std::int64_t widening, std::int64_t stride)
{
    const std::int64_t inner = plan.innerWidth * widening;
    const std::int64_t outer = (plan.hasBottlenecks ? 256 : 64) * widening;
    Operand y;
    if (plan.hasBottlenecks) {
        y = net.convRelu(name + ".conv1", x, inner, {});
        if (plan.foldsGroups) {
            y = net.move(y, "Slice", {y.shape[0], inner / plan.groups, y.shape[2], y.shape[3]});
        }
        y = net.convRelu(name + ".conv2", y, inner, padded(3, stride),
                         plan.foldsGroups ? 1 : plan.groups); // v1.5 strides here
        y = net.conv(name + ".conv3", y, outer, {});
    } else {
        y = net.convRelu(name + ".conv1", x, inner, padded(3, stride));
        y = net.conv(name + ".conv2", y, outer, padded(3));
    }
    const Operand shortcut = x.shape == y.shape ? x : net.conv(name + ".downsample", x, outer, {.stride = {stride}});
    return net.activation(net.add(name + ".add", y, shortcut), "Relu");
}

/// He et al., CVPR 2016; with groups, Xie et al., CVPR 2017.
Workload resNet(std::string name, std::int64_t batch, const ResNetPlan& plan)
{
    Classifier net(std::move(name), batch);
    Operand x = net.convRelu("conv1", net.image(), 64, padded(7, 2));
    x = net.pool("maxpool", x, "MaxPool", padded(3, 2));
    for (std::size_t stage = 0; stage < plan.blocks.size(); ++stage) {
        for (int block = 0; block < plan.blocks[stage]; ++block) {
            x = residualBlock(net, fmt::format("layer{}.{}", stage + 1, block), x, plan, std::int64_t{1} << stage,
                              stage > 0 && block == 0 ? 2 : 1);
        }
    }
    return net.finishWithPooledHead(x);
}

} // namespace

/// Krizhevsky et al., NIPS 2012, in two groups. At 224 the last pooling layer needs padding to give 6 x 6.
Workload alexNet(std::int64_t batch)
{
    Classifier net("alexnet", batch);
    const Window pooling{.kernel = {3}, .stride = {2}};
    Operand x = net.convRelu("conv1", net.image(), 96, {.kernel = {11}, .stride = {4}});
    x = net.pool("pool1", net.norm("norm1", x, "LRN"), "MaxPool", pooling);
    x = net.convRelu("conv2", x, 256, padded(5), 2);
    x = net.pool("pool2", net.norm("norm2", x, "LRN"), "MaxPool", pooling);
    x = net.convRelu("conv3", x, 384, padded(3));
    x = net.convRelu("conv4", x, 384, padded(3), 2);
    x = net.convRelu("conv5", x, 256, padded(3), 2);
    return net.finishWithDenseHead(
        net.pool("pool5", x, "MaxPool", {.kernel = {3}, .stride = {2}, .paddingAfter = {1}}));
}

/// Simonyan and Zisserman, ICLR 2015, configuration D.
Workload vgg16(std::int64_t batch)
{
    Classifier net("vgg16", batch);
    Operand x = net.image();
    int stage = 0;
    for (const std::int64_t filters : {64, 128, 256, 512, 512}) {
        ++stage;
        for (int index = 1; index <= (stage <= 2 ? 2 : 3); ++index) {
            x = net.convRelu(fmt::format("conv{}_{}", stage, index), x, filters, padded(3));
        }
        x = net.pool(fmt::format("pool{}", stage), x, "MaxPool", {.kernel = {2}, .stride = {2}});
    }
    return net.finishWithDenseHead(x);
}

Workload resNet18(std::int64_t batch)
{
    return resNet("resnet18", batch, {.blocks = {2, 2, 2, 2}});
}

Workload resNet50(std::int64_t batch)
{
    return resNet("resnet50", batch, {.blocks = {3, 4, 6, 3}, .hasBottlenecks = true});
}

Workload resNeXt50(std::int64_t batch)
{
    return resNet("resnext50", batch,
                  {.blocks = {3, 4, 6, 3}, .hasBottlenecks = true, .groups = 32, .innerWidth = 128});
}

Workload foldedResNeXt50(std::int64_t batch)
{
    return resNet(
        "resnext50-folded", batch,
        {.blocks = {3, 4, 6, 3}, .hasBottlenecks = true, .groups = 32, .innerWidth = 128, .foldsGroups = true});
}

Workload resNeXt101(std::int64_t batch)
{
    return resNet("resnext101", batch,
                  {.blocks = {3, 4, 23, 3}, .hasBottlenecks = true, .groups = 32, .innerWidth = 128});
}

/// Iandola et al., 2016, version 1.1.
Workload squeezeNet(std::int64_t batch)
{
    Classifier net("squeezenet", batch);
    Operand x = net.convRelu("conv1", net.image(), 64, {.kernel = {3}, .stride = {2}});
    for (std::int64_t fire = 2; fire <= 9; ++fire) {
        if (fire == 2 || fire == 4 || fire == 6) {
            x = net.pool(fmt::format("pool{}", fire - 1), x, "MaxPool", {.kernel = {3}, .stride = {2}});
        }
        const std::string name = fmt::format("fire{}", fire);
        const std::int64_t squeezed = 16 * (fire / 2);
        x = net.convRelu(name + ".squeeze", x, squeezed, {});
        const Operand narrow = net.convRelu(name + ".expand1x1", x, 4 * squeezed, {});
        const Operand wide = net.convRelu(name + ".expand3x3", x, 4 * squeezed, padded(3));
        x = net.concat(name + ".concat", {narrow, wide});
    }
    net.globalPool("avgpool", net.convRelu("conv10", x, classes, {}));
    return net.finish();
}

/// Howard et al., 2017, at width 1.0.
Workload mobileNetV1(std::int64_t batch)
{
    Classifier net("mobilenetv1", batch);
    Operand x = net.convRelu6("conv1", net.image(), 32, padded(3, 2));
    int block = 0;
    for (const std::int64_t filters : {64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 512, 1024, 1024}) {
        const std::int64_t channels = x.shape[1];
        const std::int64_t stride = ++block > 1 && filters > channels ? 2 : 1;
        x = net.convRelu6(fmt::format("block{}.depthwise", block), x, channels, padded(3, stride), channels);
        x = net.convRelu6(fmt::format("block{}.pointwise", block), x, filters, {});
    }
    return net.finishWithPooledHead(x);
}

/// Sandler et al., CVPR 2018, at width 1.0.
Workload mobileNetV2(std::int64_t batch)
{
    struct Stage {
        std::int64_t expansion, filters, repeats, stride;
    };
    constexpr std::array<Stage, 7> stages{
        {{1, 16, 1, 1}, {6, 24, 2, 2}, {6, 32, 3, 2}, {6, 64, 4, 2}, {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1}}};

    Classifier net("mobilenetv2", batch);
    Operand x = net.convRelu6("conv1", net.image(), 32, padded(3, 2));
    int block = 0;
    for (const Stage& stage : stages) {
        for (std::int64_t repeat = 0; repeat < stage.repeats; ++repeat) {
            const std::string name = fmt::format("block{}", ++block);
            const std::int64_t inner = x.shape[1] * stage.expansion;
            Operand y = stage.expansion == 1 ? x : net.convRelu6(name + ".expand", x, inner, {});
            y = net.convRelu6(name + ".depthwise", y, inner, padded(3, repeat == 0 ? stage.stride : 1), inner);
            y = net.conv(name + ".project", y, stage.filters, {});
            x = x.shape == y.shape ? net.add(name + ".add", y, x) : y;
        }
    }
    return net.finishWithPooledHead(net.convRelu6("conv2", x, 1280, {}));
}

Workload deepBench(std::int64_t batch)
{
    struct Shape {
        const char* name;
        std::int64_t width, height, channels, filters, stride; // the width and height are the output's
    };
    constexpr std::array<Shape, 9> shapes{{{"ocr1", 480, 48, 1, 16, 1},
                                           {"ocr2", 240, 24, 16, 32, 1},
                                           {"ocr3", 120, 12, 32, 64, 1},
                                           {"ocr4", 60, 6, 64, 128, 1},
                                           {"face1", 108, 108, 3, 64, 2},
                                           {"face2", 54, 54, 64, 64, 1},
                                           {"face3", 27, 27, 128, 128, 1},
                                           {"face4", 14, 14, 128, 256, 1},
                                           {"face5", 7, 7, 256, 512, 1}}};
    NetworkBuilder net("deepbench", batch);
    for (const Shape& shape : shapes) {
        net.conv(shape.name, net.input({shape.channels, shape.height * shape.stride, shape.width * shape.stride}),
                 shape.filters, padded(3, shape.stride));
    }
    return net.finish();
}

} // namespace accelscope::networks
