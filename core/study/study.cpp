#include "core/study/study.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

std::vector<const Descriptor*> descriptorsOf(const Study& study, const Catalog& catalog)
{
    std::vector<const Descriptor*> descriptors;
    for (const Case& one : study.cases) {
        if (one.simulator.empty() && study.simulator.empty()) {
            throw InputError(fmt::format("the case {} needs a simulator: one of {}", inQuotes(one.name),
                                         joined(catalog.ids(), ", ")));
        }
        descriptors.push_back(&catalog.at(one.simulator.empty() ? study.simulator : one.simulator).descriptor());
    }
    if (study.cases.empty() && !study.simulator.empty()) {
        descriptors.push_back(&catalog.at(study.simulator).descriptor());
    }
    return descriptors;
}

void rewriteAssignments(Assignments& assignments, const std::vector<const Descriptor*>& descriptors,
                        const Assignments& designs, const std::function<std::string(const std::string&)>& rewrite)
{
    for (Assignment& assignment : assignments) {
        std::vector<const Parameter*> files;
        for (const Descriptor* descriptor : descriptors) {
            const Parameter* parameter = descriptor->findParameter(assignment.name);
            if (parameter != nullptr && parameter->kind == ParameterKind::File) {
                files.push_back(parameter);
            }
        }
        if (files.empty()) {
            continue;
        }
        std::vector<std::string> items = splitSet(assignment.text);
        for (std::string& item : items) {
            const auto offersIt = [&](const Parameter* parameter) { return parameter->findChoice(item) != nullptr; };
            if (!item.empty() && std::none_of(files.begin(), files.end(), offersIt) &&
                findAssignment(designs, item) == nullptr) {
                item = rewrite(item);
            }
        }
        assignment.text = joinSet(items);
    }
}

} // namespace

const Assignment* findAssignment(const Assignments& assignments, std::string_view name)
{
    return findBy(assignments, name, &Assignment::name);
}

void assign(Assignments& assignments, const Assignment& assignment)
{
    if (Assignment* known = findBy(assignments, assignment.name, &Assignment::name)) {
        known->text = assignment.text;
    } else {
        assignments.push_back(assignment);
    }
}

void unassign(Assignments& assignments, std::string_view name)
{
    std::erase_if(assignments, [&](const Assignment& one) { return one.name == name; });
}

Assignment parseAssignment(std::string_view argument)
{
    const std::size_t sign = argument.find('=');
    if (sign == std::string_view::npos || trimmed(argument.substr(0, sign)).empty()) {
        throw InputError(fmt::format("{} is not of the form key=value. Leave out spaces around '=' and after commas",
                                     inQuotes(argument)));
    }
    return {std::string(trimmed(argument.substr(0, sign))), std::string(trimmed(argument.substr(sign + 1)))};
}

std::vector<Case> effectiveCases(const Study& study, const Catalog& catalog)
{
    const std::vector<const Descriptor*> descriptors = descriptorsOf(study, catalog);
    for (const Assignment& shared : study.parameters) {
        if (descriptors.empty()) {
            throw InputError::inParameter(shared.name, "this study runs no simulator, so it takes no parameters");
        }
        const auto declaresIt = [&](const Descriptor* one) { return one->findParameter(shared.name) != nullptr; };
        if (std::none_of(descriptors.begin(), descriptors.end(), declaresIt)) {
            static_cast<void>(declaredParameter(*descriptors.front(), shared.name));
        }
    }
    std::vector<Case> cases = study.cases;
    cases.resize(descriptors.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const Descriptor& descriptor = *descriptors[index];
        Assignments merged = study.parameters;
        std::erase_if(merged, [&](const Assignment& one) { return descriptor.findParameter(one.name) == nullptr; });
        for (const Assignment& own : cases[index].parameters) {
            static_cast<void>(declaredParameter(descriptor, own.name));
            assign(merged, own);
        }
        cases[index].simulator = descriptor.id;
        cases[index].parameters = std::move(merged);
    }
    return cases;
}

std::vector<Assignments*> parameterLists(Study& study)
{
    std::vector<Assignments*> lists{&study.parameters};
    for (Case& one : study.cases) {
        lists.push_back(&one.parameters);
    }
    return lists;
}

void overrideParameter(Study& study, const Assignment& assignment)
{
    for (Assignments* list : parameterLists(study)) {
        unassign(*list, assignment.name);
    }
    study.parameters.push_back(assignment);
}

void rewritePaths(Study& study, const Catalog& catalog, const std::function<std::string(const std::string&)>& rewrite)
{
    const std::vector<const Descriptor*> descriptors = descriptorsOf(study, catalog);
    rewriteAssignments(study.parameters, descriptors, study.designs, rewrite);
    for (std::size_t index = 0; index < study.cases.size(); ++index) {
        rewriteAssignments(study.cases[index].parameters, {descriptors[index]}, study.designs, rewrite);
    }
}

bool haveSameRuns(const Study& a, const Study& b)
{
    return a.simulator == b.simulator && a.parameters == b.parameters && a.cases == b.cases &&
           a.constraints == b.constraints && a.samplePoints == b.samplePoints && a.sampleSeed == b.sampleSeed &&
           a.included == b.included && a.designs == b.designs && a.search == b.search &&
           (!a.search || a.derived == b.derived);
}

} // namespace accelscope
