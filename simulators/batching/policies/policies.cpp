#include "simulators/batching/policies/policies.h"

// One line a policy, in the order of the form: the function in its file that describes it. See docs/new-policy.md.
// clang-format off
#define POLICIES(ENTRY) \
    ENTRY(nonePolicy) \
    ENTRY(paddingPolicy) \
    ENTRY(bucketingPolicy) \
    ENTRY(cellularPolicy) \
    ENTRY(ebatchPolicy) \
    ENTRY(scriptPolicy) \
    /* end of the list */
// clang-format on

#define DECLARE(describe) PolicyKind describe();
#define CALL(describe) describe(),

namespace accelscope::batching {

POLICIES(DECLARE)

std::vector<PolicyKind> builtInPolicies()
{
    return {POLICIES(CALL)};
}

} // namespace accelscope::batching
