#pragma once

#include "core/model/simulator.h"

namespace accelscope::testing {

/// Parameters as on the command line, one value each: {"policy=ebatch", "lanes=8"}.
using Arguments = std::vector<std::string>;

/// Resolves defaults and presets as the program does. A file whose path is the name of one of `files` comes from
/// there; any other is read from disk.
[[nodiscard]] RunSpec makeSpec(const Simulator& simulator, const Arguments& arguments,
                               const std::vector<InputFile>& files = {});

/// One run on the calling thread, with its details. Throws std::logic_error if the result holds a metric, table or
/// column that is not declared.
[[nodiscard]] Result simulate(const Simulator& simulator, const Arguments& arguments,
                              const std::vector<InputFile>& files = {});

/// The message of the InputError that `action` throws, or "no error".
[[nodiscard]] std::string inputErrorOf(const std::function<void()>& action);

} // namespace accelscope::testing
