#pragma once

#include "core/run/experiment.h"

namespace accelscope {

/// A title for a study that has none: its simulator, the choices that it makes, and what it compares.
[[nodiscard]] std::string madeUpTitle(const Experiment& experiment, const Catalog& catalog);

/// Where the words of `after` name a choice of `before` that an edit has changed, they name the new one: "on Simba"
/// becomes "on Simba and Eyeriss".
[[nodiscard]] Study retitled(const Study& before, Study after, const Catalog& catalog);

} // namespace accelscope
