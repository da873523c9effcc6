#include "simulators/spatial/spatial_simulator.h"

#include "core/base/resources.h"
#include "core/model/declarations.h"
#include "simulators/spatial/design/designer.h"
#include "simulators/spatial/fusion/fused_report.h"
#include "simulators/spatial/fusion/fused_run.h"
#include "simulators/spatial/report/machine.h"
#include "simulators/spatial/report/report.h"
#include "simulators/spatial/report/tables.h"
#include "simulators/spatial/setup/hardware.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

void addSpaceSizes(const NetworkPlan& plan, const RunContext& context, Result& result)
{
    const SearchConfig& search = plan.config.search;
    Table sizes(resultSchema().space.name, declaredNames(resultSchema().space.columns));
    for (const Task& task : plan.tasks) {
        if (context.isCancelled()) {
            result.status = Status::Partial;
        } else if (!task.isGiven) {
            search.scheduler->measureSpace(plan.spaceOf(task), search.objective, task.name(), sizes);
        }
    }
    result.tables.push_back(std::move(sizes));
}

class SpatialSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Config config = configOf(spec, context);
        Result result = simulateNetwork(config, context, fusion::settingsOf(spec));
        if (result.status == Status::Infeasible) {
            idleLedger(config).addIdleTablesTo(result);
        } else if (context.wantsDetails() && hasOwnDesign(spec)) {
            result.details.files.push_back({"architecture.yaml", architectureDesigner()->exported(spec)});
        }
        return result;
    }

private:
    Descriptor m_descriptor{
        .id = "spatial",
        .title = "Spatial arrays",
        .question = "How should each layer's loops be tiled, ordered and spread over the array, and at what cost?",
        .modelVersion = 2,
        .parameters = declareParameters(),
        .metrics = concatenated({declaredMetrics(resultSchema().metrics), fusion::declareMetrics()}),
        .tables = concatenated({resultSchema().tables(), fusion::declareTables()}),
        .figures = std::string(resource("figures/spatial.yaml")),
        .additive = {{"latency_ms", CostKind::Time}, {"cycles", CostKind::Time}}};
};

} // namespace

Result simulateNetwork(const Config& config, RunContext& context, const fusion::Settings& settings)
{
    if (!config.obstacle.empty()) {
        return Result::infeasible(config.obstacle);
    }
    NetworkPlan plan(config, context);
    if (!plan.obstacle.empty()) {
        return Result::infeasible(plan.obstacle);
    }
    const bool wantsMore = settings.fuses() || settings.vectorUnit;
    if (wantsMore &&
        std::ranges::any_of(plan.tasks, [&](const Task& task) { return plan.sparsityOf(task) != nullptr; })) {
        return Result::infeasible(
            "sparsity is not modelled together with fusion, fusion_groups or vector_lanes. Use one of them");
    }
    if (const std::string obstacle = config.isSearched() ? searchNetwork(plan, context) : ""; !obstacle.empty()) {
        return Result::infeasible(obstacle);
    }
    const bool wasCut = context.isCancelled();
    const bool goesOn = wantsMore && !wasCut;
    Result result = report(plan, context.wantsDetails() && !goesOn);
    if (goesOn && result.status == Status::Ok) {
        result = fusion::runFused(plan, result, settings, context);
    }
    if ((config.isSearched() || settings.vectorUnit) && result.status == Status::Ok) {
        if (wasCut) {
            result.status = Status::Partial;
        } else if (config.isSearched() && config.search.scheduler->measureSpace) {
            addSpaceSizes(plan, context, result);
        }
    }
    return result;
}

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<SpatialSimulator>();
}

} // namespace accelscope::spatial
