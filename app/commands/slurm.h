#pragma once

#include "app/cluster/slurm_execution.h"
#include "app/commands/command.h"
#include "app/commands/output/progress_line.h"

namespace accelscope {

/// Those of `run`.
[[nodiscard]] std::vector<Option> slurmOptions();
/// Empty without --slurm. Throws InputError.
[[nodiscard]] std::optional<cluster::SlurmOptions> slurmOptionsFrom(const Invocation& invocation);
/// Reports to standard error. Away from a terminal, it prints a line whenever a task starts or ends.
[[nodiscard]] cluster::ArrayObserver arrayReporter(ProgressLine& line);

/// What a job script calls. It is not for people, so no help lists it.
[[nodiscard]] Command slurmTaskCommand();

} // namespace accelscope
