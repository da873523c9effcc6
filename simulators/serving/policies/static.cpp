#include "simulators/serving/engine/policy.h"

namespace accelscope::serving {
namespace {

class StaticBatches {
public:
    void operator()(Scheduler& scheduler)
    {
        if (scheduler.running().empty()) {
            m_toAdmit = scheduler.waiting().size();
        }
        // A batch's prompts may take several steps. It closes with the first step that can admit none.
        const std::size_t before = m_toAdmit;
        while (m_toAdmit > 0 && scheduler.admit()) {
            --m_toAdmit;
        }
        if (m_toAdmit == before) {
            m_toAdmit = 0;
            scheduler.runAll();
        }
    }

private:
    std::size_t m_toAdmit = 0;
};

} // namespace

PolicyKind staticPolicy()
{
    return {.name = "static",
            .label = "Static",
            .help = "The waiting requests form a batch, and no other starts until all of them have ended.",
            .make = [](const RunSpec&) { return Policy(StaticBatches()); },
            .isSteady = true};
}

} // namespace accelscope::serving
