#pragma once

#include "core/study/input_library.h"
#include "core/study/study.h"

namespace accelscope {

struct EffectiveSetting {
    std::vector<Value> values;       ///< a few of those that it takes; several if presets differ
    Provenance provenance;           ///< if the user did not give it
    std::optional<Parameter> member; ///< its declaration, if a file made it
    std::size_t place = 0;           ///< among that file's declarations
};

/// By name, the parameters that apply to some run of a case.
using EffectiveSettings = std::map<std::string, EffectiveSetting>;

/// One for each effective case, for the form. It varies one parameter at a time, so it is quick for any sweep.
[[nodiscard]] std::vector<EffectiveSettings> effectiveSettings(const Study& study, const Catalog& catalog,
                                                               InputLibrary& inputs);

} // namespace accelscope
