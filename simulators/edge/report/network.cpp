#include "core/base/units.h"
#include "core/model/machine_details.h"
#include "simulators/edge/report/tables.h"
#include "simulators/shared/machine/network_report.h"

namespace accelscope::edge {

void addNetwork(const Workload& workload, const Setup& setup, const LatencyFit& fit, double predictedMs, Result& result)
{
    const std::vector<OperatorCounts> counts = countOperatorsByLayer(workload);
    // A model of the suite is predicted from the counts of its exported file, which differ a little from the graph's.
    const double ofGraphMs = fit.predictMs(countOperators(workload));
    const double scale = ofGraphMs > 0 ? predictedMs / ofGraphMs : 0;
    std::vector<NetworkNode> costed;
    double earlyNs = 0; // of what comes before the first compute layer
    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (const Layer& layer = workload.layers[index]; layer.isCompute()) {
            costed.push_back({.name = layer.name, .ns = costed.empty() ? earlyNs : 0});
        }
        (costed.empty() ? earlyNs : costed.back().ns) += fit.predictMs(counts[index]) * scale * nsPerMs;
    }
    MachineDetails details{.network = graphOf(&workload, std::move(costed))};
    details.network.remark = "Times are parts of the best prediction, for " + setupName(setup) +
                             ". Its fit is to whole models, so no layer's time was measured.";
    result.details.machine = std::make_shared<const MachineDetails>(std::move(details));
}

} // namespace accelscope::edge
