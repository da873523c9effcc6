#pragma once

#include "core/model/descriptor.h"
#include "core/model/result.h"
#include "core/model/run_context.h"
#include "core/model/run_spec.h"

namespace accelscope {

/// A pure function from a run spec to a result: no globals, clock, environment, file system or printing.
class Simulator {
public:
    virtual ~Simulator() = default;

    [[nodiscard]] virtual const Descriptor& descriptor() const = 0;

    /// Thread-safe. Equal specs give bit-identical results on every machine; raise the model version whenever any
    /// result changes. Throws InputError for a bad file or for values that contradict each other. A design that is
    /// merely impossible is Result::infeasible, so that a sweep goes on.
    [[nodiscard]] virtual Result run(const RunSpec& spec, RunContext& context) const = 0;
};

} // namespace accelscope
