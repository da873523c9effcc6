#include "simulators/serving/policies/policies.h"

namespace accelscope::serving {

PolicyKind disaggregatedPolicy()
{
    PolicyKind kind = continuousPolicy();
    kind.name = "disaggregated";
    kind.label = "Disaggregated";
    kind.help = "Prompts run on servers of their own, which send the cache to those that decode. Each is continuous.";
    kind.splitsPhases = true;
    return kind;
}

} // namespace accelscope::serving
