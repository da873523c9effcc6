#include "simulators/serving/policies/policies.h"

// One line a policy, in the order of the form: the function in its file that describes it.
// clang-format off
#define POLICIES(ENTRY) \
    ENTRY(staticPolicy) \
    ENTRY(prefillFirstPolicy) \
    ENTRY(disaggregatedPolicy) \
    /* end of the list */
// clang-format on

#define DECLARE(describe) PolicyKind describe();
#define CALL(describe) describe(),

namespace accelscope::serving {

POLICIES(DECLARE)

std::vector<PolicyKind> builtInPolicies()
{
    return {continuousPolicy(), POLICIES(CALL)};
}

} // namespace accelscope::serving
