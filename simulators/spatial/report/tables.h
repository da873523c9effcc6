#pragma once

#include "core/model/columns.h"
#include "simulators/spatial/model/cost.h"

// Each metric and column is declared here, together with the row that it is read from.
namespace accelscope::spatial {

/// These are the figures of a layer or of the whole network.
struct Totals {
    std::int64_t macs = 0;
    std::int64_t cycles = 0;
    double energyPj = 0;
    double utilization = 0;
    Value gap;      ///< missing if a schedule was given
    Value mapspace; ///< the constraints within which the gap holds
};

struct NetworkRow : Totals {
    double latencyMs = 0;
    double areaMm2 = 0;
    std::int64_t dramWords = 0;
    std::int64_t evaluations = 0;
    std::int64_t layersLeftOut = 0;
};

struct RooflinePoint {
    double intensity = 0;
    double macsPerCycle = 0;
};

struct LayerRow : Totals {
    Value layer;
    Value limitedBy;
    RooflinePoint point;
    bool isDistinct = true;
    Value loopNest;
};

struct LevelRow {
    const Value& layer;
    const Value& level;
    const Value& tensor;
    std::int64_t instances = 0;
    TensorCost cost;
    double energyPj = 0;
};

struct EnergyRow {
    Value level;
    Value tensor;
    double energyPj = 0;
    bool isEstimated = false;
};

struct ProgressRow {
    Value until; ///< steps or seconds
    double best = 0;
    double bound = 0;
};

struct ResultSchema {
    Columns<NetworkRow> metrics;
    TableOf<LayerRow> layers;
    TableOf<LevelRow> levels;
    TableOf<EnergyRow> energy;
    TableOf<RooflinePoint> roof;
    TableDeclaration space; ///< Scheduler::measureSpace fills it
    TableOf<ProgressRow> progress;
    TableOf<ProgressRow> progressTime;

    [[nodiscard]] std::vector<TableDeclaration> tables() const;
};

[[nodiscard]] const ResultSchema& resultSchema();

} // namespace accelscope::spatial
