#include "simulators/spatial/spatial_simulator.h"

#include "simulators/spatial/report/report.h"
#include "simulators/spatial/search/network_search.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/spatial_descriptor.h"

namespace accelscope::spatial {
namespace {

void addSpaceSizes(const NetworkPlan& plan, const Scheduler& scheduler, const RunContext& context, Result& result)
{
    if (!scheduler.measureSpace) {
        return;
    }
    Table sizes = emptyTable("space");
    for (const Task& task : plan.tasks) {
        if (context.isCancelled()) {
            result.status = Status::Partial;
        } else if (!task.isGiven) {
            scheduler.measureSpace(task.space, plan.objective, task.name(), sizes);
        }
    }
    result.tables.push_back(std::move(sizes));
}

class SpatialSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        NetworkPlan plan(spec, context);
        if (plan.obstacle.empty() && plan.isSearched) {
            searchNetwork(plan, spec, context);
        }
        if (!plan.obstacle.empty()) {
            return Result::infeasible(plan.obstacle);
        }
        const bool wasCut = plan.isSearched && context.isCancelled();
        std::vector<SearchOutcome> outcomes;
        outcomes.reserve(plan.tasks.size());
        for (Task& task : plan.tasks) {
            outcomes.push_back(std::move(task.outcome));
        }
        Result result = report(plan, outcomes, context.wantsDetails());
        if (plan.isSearched && !wasCut && result.status == Status::Ok) {
            addSpaceSizes(plan, schedulerNamed(spec.text("scheduler")), context, result);
        }
        if (wasCut && result.status == Status::Ok) {
            result.status = Status::Partial;
        }
        return result;
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<SpatialSimulator>();
}

} // namespace accelscope::spatial
