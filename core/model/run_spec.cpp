#include "core/model/run_spec.h"

#include "core/base/text.h"

#include <algorithm>
#include <stdexcept>

namespace accelscope {
namespace {

const Value& required(const RunSpec& spec, std::string_view name)
{
    const Value& value = spec.parameters[name];
    if (value.isMissing()) {
        throw std::logic_error("this run has no parameter '" + std::string(name) + "'");
    }
    return value;
}

bool isAmong(std::string_view parameter, const std::vector<std::string_view>& names)
{
    return std::ranges::any_of(names, [parameter](std::string_view name) {
        return name.ends_with('.') ? parameter.starts_with(name) : parameter == name;
    });
}

} // namespace

bool RunSpec::is(std::string_view name, std::string_view word) const
{
    const Value& value = parameters[name];
    return value.isText() && value.text() == word;
}

std::int64_t RunSpec::integer(std::string_view name) const
{
    return required(*this, name).integer();
}

double RunSpec::number(std::string_view name) const
{
    return required(*this, name).number();
}

bool RunSpec::boolean(std::string_view name) const
{
    return required(*this, name).boolean();
}

const std::string& RunSpec::text(std::string_view name) const
{
    return required(*this, name).text();
}

std::vector<std::int64_t> RunSpec::list(std::string_view name) const
{
    std::vector<std::int64_t> items;
    for (const std::string_view item : split(text(name), ' ')) {
        if (const auto number = parseInteger(item)) {
            items.push_back(*number);
        }
    }
    return items;
}

const InputFile* RunSpec::file(std::string_view name) const
{
    const auto found = files.find(name);
    return found == files.end() ? nullptr : found->second.get();
}

Record RunSpec::family(std::string_view prefix) const
{
    Record members;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (const std::string& name = parameters.nameAt(index); name.starts_with(prefix)) {
            members.set(name.substr(prefix.size()), parameters.valueAt(index));
        }
    }
    return members;
}

RunSpec RunSpec::only(const std::vector<std::string_view>& names) const
{
    RunSpec part;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (const std::string& name = parameters.nameAt(index); isAmong(name, names)) {
            part.parameters.set(name, parameters.valueAt(index));
            if (const auto found = files.find(name); found != files.end()) {
                part.files.insert(*found);
            }
        }
    }
    return part;
}

std::string RunSpec::key(const std::vector<std::string_view>& names) const
{
    std::string key;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (const std::string& name = parameters.nameAt(index); isAmong(name, names)) {
            const InputFile* input = file(name);
            const std::string value =
                input != nullptr ? input->digest + input->name : parameters.valueAt(index).toString();
            // The length keeps a value that holds a separator from passing for two.
            key.append(name).append("=").append(std::to_string(value.size())).append(":").append(value);
        }
    }
    return key;
}

} // namespace accelscope
