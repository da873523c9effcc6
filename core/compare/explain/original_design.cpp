#include "core/compare/explain/original_design.h"

#include "core/base/collections.h"
#include "core/compare/explain/trials.h"
#include "core/study/value_set.h"

#include <algorithm>

namespace accelscope::explaining {
namespace {

/// What a design is given to do, and how that is simulated. A precision belongs to the design.
bool isOfTask(const Descriptor& descriptor, const std::string& name)
{
    const Parameter* parameter = descriptor.findParameter(name);
    return parameter != nullptr &&
           (steersTheSimulation(*parameter) || (parameter->topic == Topic::Workload && parameter->unit != "bits"));
}

Assignments designIn(Assignments settings, const Descriptor& descriptor)
{
    std::erase_if(settings, [&](const Assignment& one) { return isOfTask(descriptor, one.name); });
    std::ranges::sort(settings, {}, &Assignment::name);
    return settings;
}

} // namespace

bool hasOriginal(const Comparison& comparison, const Study& original)
{
    const Study& study = comparison.experiment().study;
    if (comparison.descriptors().size() != 1 || original.simulator != study.simulator || original.search ||
        !original.cases.empty() || !study.cases.empty() || !study.included.empty()) {
        return false;
    }
    const Descriptor& descriptor = *comparison.descriptors().front();
    const Assignments before = designIn(original.parameters, descriptor);
    const auto isSwept = [](const Assignment& one) {
        return splitSet(one.text).size() > 1 ||
               (one.text.find("..") != std::string::npos && one.text.find("../") == std::string::npos);
    };
    return std::ranges::none_of(before, isSwept) &&
           (before != designIn(study.parameters, descriptor) || original.designs != study.designs);
}

Case originalCase(const Study& original, const Descriptor& descriptor, const Assignments& edited, Assignments& designs)
{
    Case before{"Original", descriptor.id, designIn(original.parameters, descriptor)};
    for (const Assignment& design : original.designs) { // Editing a design that the study holds keeps its name.
        if (auto* user = findBy(before.parameters, design.name, &Assignment::text);
            user != nullptr && !contains(designs, design)) {
            user->text += " (original)";
            designs.push_back({user->text, design.text});
        }
    }
    std::ranges::copy_if(edited, std::back_inserter(before.parameters),
                         [&](const Assignment& one) { return isOfTask(descriptor, one.name); });
    return before;
}

} // namespace accelscope::explaining
