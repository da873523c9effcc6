#pragma once

#include "core/workload/import/onnx/onnx_operator.h"
#include "core/workload/workload.h"

#include <set>

namespace accelscope::onnx_import {

/// Turns resolved nodes into a workload's layers, folds those that are constant, and counts each stored tensor once.
class Recorder {
public:
    explicit Recorder(Workload& workload) : m_workload(workload) {}

    /// Gives the facts of the outcome's outputs. `known` is null for a node that only its stored shapes resolved.
    std::vector<Facts> record(const NodeView& view, const Operator* known, Outcome outcome);
    /// Its producer must write it to main memory.
    void markOutput(const Facts& facts);
    void noteUncosted(const Node& node);
    /// Call it once, after the last node.
    void finish();

private:
    struct StoredUse {
        std::string origin;
        std::size_t layer = 0;
        std::int64_t elements = 0;
    };

    struct Uncosted {
        std::string firstName;
        std::size_t count = 0;
    };

    void addLayer(const NodeView& view, const Operator* known, const Outcome& outcome);

    Workload& m_workload;
    std::set<std::string> m_counted; ///< origins
    std::vector<StoredUse> m_otherUses;
    std::map<std::string, Uncosted> m_uncosted; ///< by operator
    std::size_t m_foldedValues = 0;
};

} // namespace accelscope::onnx_import
