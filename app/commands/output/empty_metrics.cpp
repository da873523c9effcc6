#include "app/commands/output/empty_metrics.h"

#include "app/commands/command.h"

namespace accelscope {
namespace {

std::string causeInFirstRun(const Comparison& comparison, const std::string& formula)
{
    for (const std::string& name : Expression(formula, comparison.fieldNames()).fields()) {
        if (const Value value = comparison.field(0, name); value.isText() || value.isMissing()) {
            return ": " + name + (value.isText() ? " is text, not a number" : " has none");
        }
    }
    return {};
}

} // namespace

void EmptyMetrics::update(const Comparison& part)
{
    for (const Assignment& derived : part.experiment().study.derived) {
        if (!m_causes.contains(derived.name)) {
            m_causes[derived.name] = causeInFirstRun(part, derived.text);
        }
        std::optional<std::string>& cause = m_causes[derived.name];
        for (std::size_t run = 0; cause && run < part.runs().size(); ++run) {
            if (!part.field(run, derived.name).isMissing()) {
                cause.reset();
            }
        }
    }
}

void EmptyMetrics::warn() const
{
    for (const auto& [name, cause] : m_causes) {
        if (cause) {
            accelscope::warn("the derived metric " + name + " has no value in any run" + *cause);
        }
    }
}

} // namespace accelscope
