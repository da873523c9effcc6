#include "core/study/effective_settings.h"

#include "core/base/collections.h"
#include "core/study/design_editor.h"
#include "core/study/file_parameters.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <algorithm>

namespace accelscope {
namespace {

void addRun(const Descriptor& descriptor, Resolver& resolver, const Record& given, EffectiveSettings& settings)
{
    std::vector<Provenance> origins;
    const RunSpec spec = resolver.resolve(given, &origins);
    for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
        EffectiveSetting& setting = settings[spec.parameters.nameAt(index)];
        if (!contains(setting.values, spec.parameters.valueAt(index))) {
            setting.values.push_back(spec.parameters.valueAt(index));
            // Of several presets' marks, the weakest is the honest one.
            if (origins[index].mark > setting.provenance.mark) {
                setting.provenance = origins[index];
            }
        }
    }
    for (const Parameter& parameter : descriptor.parameters) {
        if (appliesTo(spec, parameter)) {
            settings.try_emplace(parameter.name); // optional parameters apply without having a value
        }
    }
}

/// What the case's files bring, which varying one parameter at a time does not reach for all of them.
void addBrought(const Descriptor& descriptor, const Case& one, InputLibrary& inputs, EffectiveSettings& settings)
{
    for (const Parameter& file : descriptor.parameters) {
        if (!file.fileParameters || !settings.contains(file.name)) {
            continue;
        }
        std::size_t place = 0;
        for (const Parameter& parameter : parametersBroughtBy(file, one.parameters, inputs)) {
            EffectiveSetting& setting = settings[parameter.name];
            if (setting.values.empty()) {
                setting.values.push_back(parameter.fallback);
            }
            if (declarerOf(descriptor, parameter.name) != nullptr) {
                setting.member = parameter;
                setting.place = place++;
            }
        }
    }
}

} // namespace

std::vector<EffectiveSettings> effectiveSettings(const Study& study, const Catalog& catalog, InputLibrary& inputs)
{
    constexpr std::size_t mostTried = 24;
    holdDesigns(study, inputs);
    std::vector<EffectiveSettings> all;
    const std::vector<Case> cases = effectiveCases(study, catalog);
    const std::vector<std::vector<Parameter>> members = membersOf(cases, catalog, inputs);
    for (const Case& one : cases) {
        const Descriptor& descriptor = catalog.at(one.simulator).descriptor();
        Record first;
        std::vector<std::pair<std::string, Value>> others;
        for (const Assignment& assignment : one.parameters) {
            const std::vector<Value> values = parseValueSet(
                declaredParameter(descriptor, members[all.size()], assignment.name), assignment.name, assignment.text);
            first.set(assignment.name, values.front());
            for (std::size_t index = 1; index < values.size(); ++index) {
                if (index < mostTried || index + 1 == values.size()) {
                    others.emplace_back(assignment.name, values[index]);
                }
            }
        }
        Resolver resolver(descriptor, inputs);
        addRun(descriptor, resolver, first, all.emplace_back());
        for (const auto& [name, value] : others) {
            Record given = first;
            given.set(name, value);
            addRun(descriptor, resolver, given, all.back());
        }
        addBrought(descriptor, one, inputs, all.back());
    }
    return all;
}

} // namespace accelscope
