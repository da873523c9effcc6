#pragma once

#include "core/compare/comparison.h"

namespace accelscope {

/// Finds the derived metrics that no run has. A formula over text, or over a parameter that does not apply, gives no
/// value and no error.
class EmptyMetrics {
public:
    /// Takes the next part of an experiment, which has at least one run.
    void update(const Comparison& part);
    void warn() const;

private:
    /// By derived metric, why its first run has no value; nothing once some run has one.
    std::map<std::string, std::optional<std::string>> m_causes;
};

} // namespace accelscope
