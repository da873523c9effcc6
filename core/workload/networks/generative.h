#pragma once

#include "core/workload/workload.h"

// The two models of the PEARC 2023 study (doi 10.1145/3569951.3603632). Their shapes are those of public code for the
// same models, which the study may have changed.
namespace accelscope::networks {

/// One training iteration of ch0n9waiu/TransCycleGAN on pairs of 64 x 64 images: two generators with two passes each,
/// and two discriminators with three. A network's passes run side by side, so that its weights lie in one place;
/// only a generator's last stage, with few weights and huge activations, runs them in turn.
[[nodiscard]] Workload transCycleGan(std::int64_t batch);

/// One pass of one generator, which is all that inference needs.
[[nodiscard]] Workload transCycleGanGenerator(std::int64_t batch);

/// The baseline of hieutrungle/data-slim, on 64 x 64 patches of one channel.
[[nodiscard]] Workload hierarchicalAutoencoder(std::int64_t batch);

} // namespace accelscope::networks
