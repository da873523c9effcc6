#include "core/study/file_parameters.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/model/declarations.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

namespace accelscope {
namespace {

Parameter memberNamed(const std::string& name, const Parameter& file, const std::vector<Parameter>& own,
                      const std::vector<Parameter>& ofAll)
{
    for (const std::vector<Parameter>* declared : {&own, &ofAll}) {
        if (const Parameter* member = findBy(*declared, name, &Parameter::name)) {
            return *member;
        }
    }
    throw InputError(unknownWord(file.name + " parameter", name, declaredNames(ofAll)), name);
}

} // namespace

std::vector<Parameter> parametersBroughtBy(const Parameter& file, const std::string& value, InputLibrary& inputs)
{
    if (file.findChoice(value) != nullptr) {
        return file.fileParameters(InputFile::fromBytes(inputName(file.example), std::string(resource(file.example))));
    }
    const std::shared_ptr<const InputFile> input = inputs.load(file, value);
    try {
        return file.fileParameters(*input);
    } catch (const InputError& error) {
        const std::string message = error.what();
        throw InputError(message.starts_with(input->name) ? value + message.substr(input->name.size()) : message,
                         file.name);
    }
}

std::vector<Parameter> parametersBroughtBy(const Parameter& file, const Assignments& given, InputLibrary& inputs)
{
    const Assignment* assignment = findAssignment(given, file.name);
    std::vector<Parameter> all;
    for (const Value& value :
         parseValueSet(file, file.name, assignment != nullptr ? assignment->text : file.fallback.toString())) {
        for (Parameter& parameter : parametersBroughtBy(file, value.text(), inputs)) {
            if (findBy(all, parameter.name, &Parameter::name) == nullptr) {
                all.push_back(std::move(parameter));
            }
        }
    }
    return all;
}

const Parameter* declarerOf(const Descriptor& descriptor, std::string_view name)
{
    const std::size_t dot = name.find('.');
    const Parameter* file = dot == std::string_view::npos ? nullptr : descriptor.findParameter(name.substr(0, dot));
    return file != nullptr && file->fileParameters ? file : nullptr;
}

std::vector<std::vector<Parameter>> membersOf(const std::vector<Case>& cases, const Catalog& catalog,
                                              InputLibrary& inputs)
{
    std::vector<std::vector<Parameter>> brought(cases.size());
    std::vector<Parameter> ofAll;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const Descriptor& descriptor = catalog.at(cases[index].simulator).descriptor();
        for (const Parameter& file : descriptor.parameters) {
            const auto isItsMember = [&](const Assignment& given) {
                return declarerOf(descriptor, given.name) == &file;
            };
            if (!file.fileParameters || std::ranges::none_of(cases[index].parameters, isItsMember)) {
                continue;
            }
            for (Parameter& parameter : parametersBroughtBy(file, cases[index].parameters, inputs)) {
                parameter.appliesWhen = file.appliesWhen;
                if (findBy(ofAll, parameter.name, &Parameter::name) == nullptr) {
                    ofAll.push_back(parameter);
                }
                brought[index].push_back(std::move(parameter));
            }
        }
    }
    std::vector<std::vector<Parameter>> members(cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        for (const Assignment& given : cases[index].parameters) {
            if (const Parameter* file = declarerOf(catalog.at(cases[index].simulator).descriptor(), given.name)) {
                members[index].push_back(memberNamed(given.name, *file, brought[index], ofAll));
            }
        }
    }
    return members;
}

const Parameter& declaredParameter(const Descriptor& descriptor, const std::vector<Parameter>& members,
                                   std::string_view name)
{
    const Parameter* member = findBy(members, name, &Parameter::name);
    return member != nullptr ? *member : declaredParameter(descriptor, name);
}

} // namespace accelscope
