#pragma once

#include "core/workload/workload.h"

// The built-in networks other than transformers.
namespace accelscope::networks {

// ImageNet classifiers at 224 x 224, as they are deployed: batch normalisation is folded into the convolutions.
[[nodiscard]] Workload alexNet(std::int64_t batch);
[[nodiscard]] Workload vgg16(std::int64_t batch);
[[nodiscard]] Workload resNet18(std::int64_t batch);
[[nodiscard]] Workload resNet50(std::int64_t batch);
[[nodiscard]] Workload resNeXt50(std::int64_t batch);
[[nodiscard]] Workload resNeXt101(std::int64_t batch);
[[nodiscard]] Workload squeezeNet(std::int64_t batch);
[[nodiscard]] Workload mobileNetV1(std::int64_t batch);
[[nodiscard]] Workload mobileNetV2(std::int64_t batch);

// As CoSA and Ceiba list them: github.com/ucb-bar/cosa.

/// Each grouped convolution is a plain one on a single group's channels. It has the same MACs and weights.
[[nodiscard]] Workload foldedResNeXt50(std::int64_t batch);
/// Nine 3 x 3 convolutions from Baidu's DeepBench, each with an input of its own.
[[nodiscard]] Workload deepBench(std::int64_t batch);

/// Tan and Le, ICML 2019, at 380 x 380, as graphcore/examples configures it: groups of 16 channels in place of
/// depthwise convolutions, an expansion of 4, and group normalisation.
[[nodiscard]] Workload efficientNetB4G16(std::int64_t batch);

/// `frames` of a spectrogram, 10 ms each.
[[nodiscard]] Workload deepSpeech2(std::int64_t batch, std::int64_t frames);

/// Source and target both have `tokens`. The decoder runs layer by layer, as when the target is known.
[[nodiscard]] Workload gnmt(std::int64_t batch, std::int64_t tokens);

// The two models of the PEARC 2023 study (doi 10.1145/3569951.3603632). Their shapes are those of public code for the
// same models, which the study may have changed.

/// One training iteration of ch0n9waiu/TransCycleGAN on pairs of 64 x 64 images: two generators with two passes each,
/// and two discriminators with three. A network's passes run side by side, so that its weights lie in one place;
/// only a generator's last stage, with few weights and huge activations, runs them in turn.
[[nodiscard]] Workload transCycleGan(std::int64_t batch);

/// One pass of one generator, which is all that inference needs.
[[nodiscard]] Workload transCycleGanGenerator(std::int64_t batch);

/// The baseline of hieutrungle/data-slim, on 64 x 64 patches of one channel.
[[nodiscard]] Workload hierarchicalAutoencoder(std::int64_t batch);

} // namespace accelscope::networks
