#include "simulators/systolic/report/report.h"

#include "core/model/declarations.h"
#include "simulators/systolic/scalesim/config_file.h"
#include "simulators/systolic/scalesim/reports.h"

#include <algorithm>
#include <cmath>

namespace accelscope::systolic {
namespace {

void appendMeasures(std::vector<Value>& values, const Measured& measured)
{
    for (const Measure& measure : measures()) {
        values.push_back(measure.read(measured));
    }
}

Table withLayers(Table table, const CostedNetwork& run)
{
    for (std::size_t index = 0; index < run.cost.layers.size(); ++index) {
        const Layer& layer = run.workload.layers[run.plan.arraySteps[index].layer];
        const Cost& cost = run.cost.layers[index];
        std::vector<Value> row;
        row.reserve(table.columns().size());
        row.insert(row.end(), {layer.name, layerClass(layer), dataflowName(cost.array.dataflow)});
        appendMeasures(row, run.measured(cost));
        table.addRow(std::move(row));
    }
    return table;
}

Table withVectorOperators(Table table, const CostedNetwork& run)
{
    for (std::size_t index = 0; index < run.cost.vectorOperators.size(); ++index) {
        const VectorCost& cost = run.cost.vectorOperators[index];
        table.addRow(
            {run.plan.vectorOperators[index], cost.layers, cost.operations, cost.cycles, ceilDiv(cost.dramBits, 8)});
    }
    return table;
}

Table withComponents(Table table, const ByComponent& amounts, Component last)
{
    for (std::size_t index = 0; index <= static_cast<std::size_t>(last); ++index) {
        table.addRow({componentName(static_cast<Component>(index)), amounts.values[index]});
    }
    return table;
}

/// Williams et al., CACM 2009. The line runs a little past the layers, and past the ridge.
Table withRoof(Table table, const CostedNetwork& run)
{
    const Accelerator& accelerator = run.accelerator;
    const auto cells = static_cast<double>(accelerator.design.shape.rows * accelerator.design.shape.columns);
    const double ridge = accelerator.bytesPerCycle ? cells / *accelerator.bytesPerCycle : 0;
    std::vector<double> intensities(ridge > 0 ? 1 : 0, ridge);
    for (const Cost& layer : run.cost.layers) {
        if (const double intensity = run.measured(layer).intensity(); std::isfinite(intensity)) {
            intensities.push_back(intensity);
        }
    }
    if (intensities.empty()) {
        return table;
    }
    const double peakTops = 2 * cells * accelerator.clockMhz / 1e6;
    const auto [lowest, highest] = std::ranges::minmax(intensities);
    for (const double intensity : {lowest / 1.5, ridge, highest * 1.5}) {
        if (intensity > 0) {
            table.addRow({intensity, intensity < ridge ? peakTops * intensity / ridge : peakTops});
        }
    }
    return table;
}

std::vector<std::string> warningsOf(const CostedNetwork& run, const RunSpec& spec, RunContext& context)
{
    std::vector<std::string> warnings = run.workload.warnings;
    if (const InputFile* file = spec.file("config")) {
        const auto config =
            context.shared<ConfigFile>("systolic config\n" + file->digest, [file] { return readConfigFile(*file); });
        warnings.insert(warnings.end(), config->warnings.begin(), config->warnings.end());
    }
    if (run.plan.arraySteps.empty()) {
        warnings.emplace_back("the workload has no compute layer, so the array does nothing");
    }
    if (run.accelerator.activationRoomBits >= 0 && !run.plan.hasConnections && run.plan.arraySteps.size() > 1) {
        warnings.emplace_back("the workload does not say which layer feeds which, so no activation stays on chip");
    }
    return warnings;
}

} // namespace

Result report(const Descriptor& descriptor, const CostedNetwork& run, const RunSpec& spec, RunContext& context)
{
    std::vector<Value> metrics;
    appendMeasures(metrics, run.measured(run.cost.total));
    metrics.emplace_back(1e3 * static_cast<double>(run.workload.batch) /
                         run.accelerator.milliseconds(run.cost.total.elapsedCycles()));

    Result result{.metrics = Record(std::make_shared<std::vector<std::string>>(declaredNames(descriptor.metrics)),
                                    std::move(metrics)),
                  .warnings = warningsOf(run, spec, context)};
    result.tables.push_back(withLayers(declaredTable(descriptor, "layers"), run));
    result.tables.push_back(withVectorOperators(declaredTable(descriptor, "vector"), run));
    result.tables.push_back(
        withComponents(declaredTable(descriptor, "energy"), run.cost.total.energyPj, Component::Leakage));
    result.tables.push_back(withComponents(declaredTable(descriptor, "area"), run.cost.areaMm2, Component::VectorUnit));
    result.tables.push_back(withRoof(declaredTable(descriptor, "roof"), run));
    if (context.wantsDetails()) {
        context.throwIfCancelled();
        result.details.files = scaleSimReports(run.plan, run.cost, run.accelerator.design);
    }
    return result;
}

} // namespace accelscope::systolic
