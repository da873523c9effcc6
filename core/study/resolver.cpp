#include "core/study/resolver.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/study/file_parameters.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

/// Gathers a spec's parameters without copying a name that the previous spec has in the same place.
class RecordBuilder {
public:
    void add(const std::string& name, const Value& value)
    {
        m_names.push_back(&name);
        m_values.push_back(value);
    }

    Record finish(const Record& like)
    {
        const auto same = [](const std::string* a, const std::string& b) { return *a == b; };
        if (like.names() &&
            std::equal(m_names.begin(), m_names.end(), like.names()->begin(), like.names()->end(), same)) {
            return {like.names(), std::move(m_values)};
        }
        auto names = std::make_shared<std::vector<std::string>>();
        for (const std::string* name : m_names) {
            names->push_back(*name);
        }
        return {std::move(names), std::move(m_values)};
    }

    [[nodiscard]] std::size_t size() const { return m_values.size(); }

private:
    std::vector<const std::string*> m_names;
    std::vector<Value> m_values;
};

/// `value` is that of the condition's parameter, or null if the run has none.
bool holds(const Condition& condition, const Value* value, const RunSpec& spec)
{
    if (value == nullptr) {
        return condition.negated;
    }
    const std::string word = spec.file(condition.parameter) != nullptr ? Condition::anyFile : value->toString();
    return contains(condition.values, word) != condition.negated;
}

/// If files declare its members, a run has those that its own file brought, and no others.
void addFamily(const Descriptor& descriptor, const Parameter& family, const std::vector<Parameter>& brought,
               const Record& given, RecordBuilder& builder)
{
    if (declarerOf(descriptor, family.name) != nullptr) {
        for (const Parameter& member : brought) {
            if (member.name.starts_with(family.name)) {
                const Value& value = given.has(member.name) ? given[member.name] : member.fallback;
                builder.add(member.name, parseValue(member, member.name, value.toString()));
            }
        }
        return;
    }
    std::map<std::string_view, std::size_t> members;
    for (std::size_t index = 0; index < given.size(); ++index) {
        if (given.nameAt(index).starts_with(family.name) && !given.valueAt(index).isMissing()) {
            members[given.nameAt(index)] = index;
        }
    }
    for (const auto& member : members) {
        builder.add(given.nameAt(member.second), given.valueAt(member.second));
    }
}

/// Carries a preset's value over to the run's value of Parameter::inverseOf, which the preset had at `presetOfOther`.
void rescale(Record& parameters, const Parameter& parameter, const Value& presetOfOther)
{
    const Value& own = parameters[parameter.name];
    const Value& other = parameters[parameter.inverseOf];
    if (own.isNumber() && other.isNumber() && presetOfOther.isNumber() && other != presetOfOther) {
        const double scaled =
            std::clamp(own.number() * presetOfOther.number() / other.number(), parameter.minimum, parameter.maximum);
        const bool isWhole = parameter.kind == ParameterKind::Integer;
        parameters.set(parameter.name,
                       parseValue(parameter, parameter.name, Value(isWhole ? std::floor(scaled) : scaled).toString()));
    }
}

/// Turns a rate that was given for bytes a cycle into those, at the run's clock.
void convertRate(Record& parameters, const Parameter& parameter)
{
    const Value given = parameters[parameter.name];
    const std::optional<double> rate = given.isText() ? parseQuantity(given.text(), "MB/s") : std::nullopt;
    if (!rate) {
        return;
    }
    const Value& clock = parameters["clock_mhz"];
    if (!clock.isNumber()) {
        throw InputError::inParameter(
            parameter.name,
            fmt::format("{} needs a clock, and this run has no clock_mhz. Give bytes a cycle", inQuotes(given.text())));
    }
    const double bytes = *rate / clock.number();
    try {
        parameters.set(parameter.name, parseValue(parameter, parameter.name, fmt::format("{:.15g}", bytes)));
    } catch (const InputError&) {
        throw InputError::inParameter(parameter.name,
                                      fmt::format("{} is {} bytes a cycle at {}. Give {}", inQuotes(given.text()),
                                                  readableNumber(bytes), spelledQuantity(clock.number(), "MHz"),
                                                  allowedValues(parameter)));
    }
}

} // namespace

Resolver::Resolver(const Descriptor& descriptor, InputLibrary& inputs) : m_descriptor(descriptor), m_inputs(inputs)
{
    for (const Parameter& parameter : descriptor.parameters) {
        m_defaults.push_back(parameter.fallback.isMissing()
                                 ? Value()
                                 : parseValue(parameter, parameter.name, parameter.fallback.toString()));
        std::vector<std::size_t> subjects;
        for (const Condition& condition : parameter.appliesWhen) {
            subjects.push_back(indexOf(condition.parameter));
            if (subjects.back() >= m_conditionSubjects.size()) {
                throw std::logic_error(
                    fmt::format("{} must be declared before {}", condition.parameter, parameter.name));
            }
        }
        m_conditionSubjects.push_back(std::move(subjects));
    }
}

RunSpec Resolver::resolve(const Record& given, std::vector<Provenance>* origins)
{
    const std::vector<Parameter>& declared = m_descriptor.parameters;
    std::vector<const Implied*> implied(declared.size());
    std::vector<const Value*> values(declared.size());
    RecordBuilder builder;
    RunSpec spec;
    static const std::vector<Parameter> none;
    const std::vector<Parameter>* brought = &none;
    for (std::size_t index = 0; index < declared.size(); ++index) {
        const Parameter& parameter = declared[index];
        if (!applies(index, values, spec) && findBy(*brought, parameter.name, &Parameter::name) == nullptr) {
            continue;
        }
        if (parameter.isFamily()) {
            addFamily(m_descriptor, parameter, *brought, given, builder);
            continue;
        }
        const Value* value = &given[parameter.name];
        const Provenance* origin = nullptr;
        if (value->isMissing()) {
            value = implied[index] != nullptr ? &implied[index]->value : &m_defaults[index];
            origin = implied[index] != nullptr ? &implied[index]->provenance : &parameter.provenance;
        }
        if (value->isMissing()) {
            continue;
        }
        values[index] = value;
        builder.add(parameter.name, *value);
        if (origins != nullptr && origin != nullptr) {
            origins->resize(builder.size());
            origins->back() = *origin;
        }
        if (parameter.isPath(*value)) {
            spec.files.emplace(parameter.name, m_inputs.load(parameter, value->text()));
        }
        for (const Implied& setting : impliedBy(index, *value, spec.file(parameter.name))) {
            implied[setting.target] = &setting;
        }
        brought = &broughtBy(index, *value, *brought);
    }
    if (origins != nullptr) {
        origins->resize(builder.size());
    }
    spec.parameters = builder.finish(m_last);
    rescalePresets(spec.parameters, implied, values);
    for (const Parameter& parameter : declared) {
        if (parameter.unit == bytesPerCycle) {
            convertRate(spec.parameters, parameter);
        }
    }
    if (spec.parameters.names() != m_last.names()) {
        m_last = spec.parameters;
    }
    return spec;
}

/// Applies Parameter::inverseOf to the values that came from presets.
void Resolver::rescalePresets(Record& parameters, const std::vector<const Implied*>& implied,
                              const std::vector<const Value*>& values) const
{
    const std::vector<Parameter>& declared = m_descriptor.parameters;
    for (std::size_t index = 0; index < declared.size(); ++index) {
        if (!declared[index].inverseOf.empty() && implied[index] != nullptr &&
            values[index] == &implied[index]->value) {
            const Implied* presetOfOther = implied[indexOf(declared[index].inverseOf)];
            rescale(parameters, declared[index], presetOfOther != nullptr ? presetOfOther->value : Value());
        }
    }
}

bool Resolver::applies(std::size_t index, const std::vector<const Value*>& values, const RunSpec& spec) const
{
    const std::vector<Condition>& conditions = m_descriptor.parameters[index].appliesWhen;
    for (std::size_t at = 0; at < conditions.size(); ++at) {
        if (!holds(conditions[at], values[m_conditionSubjects[index][at]], spec)) {
            return false;
        }
    }
    return true;
}

const std::vector<Resolver::Implied>& Resolver::impliedBy(std::size_t index, const Value& value, const InputFile* file)
{
    static const std::vector<Implied> nothing;
    const Parameter& parameter = m_descriptor.parameters[index];
    const Choice* choice = value.isText() ? parameter.findChoice(value.text()) : nullptr;
    if (file != nullptr ? !parameter.fileSettings : choice == nullptr || choice->settings.empty()) {
        return nothing;
    }
    auto key = std::pair(index, value.text());
    if (const auto found = m_implied.find(key); found != m_implied.end()) {
        return found->second;
    }
    std::vector<Implied> all;
    try {
        for (const Setting& setting : file != nullptr ? parameter.fileSettings(*file) : choice->settings) {
            const std::size_t target = indexOf(setting.parameter);
            if (target <= index) {
                throw std::logic_error(fmt::format("{} must be declared after {}", setting.parameter, parameter.name));
            }
            all.push_back({target,
                           parseValue(m_descriptor.parameters[target], setting.parameter, setting.value.toString()),
                           setting.provenance});
        }
    } catch (const InputError& error) {
        const std::string message = error.what();
        const bool namesFile = file != nullptr && message.starts_with(file->name);
        throw InputError::inParameter(parameter.name, namesFile ? value.text() + message.substr(file->name.size())
                                                                : value.text() + ": " + message);
    }
    return m_implied.emplace(std::move(key), std::move(all)).first->second;
}

/// A parameter whose files declare nothing leaves the `earlier` ones.
const std::vector<Parameter>& Resolver::broughtBy(std::size_t index, const Value& value,
                                                  const std::vector<Parameter>& earlier)
{
    if (!m_descriptor.parameters[index].fileParameters) {
        return earlier;
    }
    auto key = std::pair(index, value.text());
    if (const auto found = m_brought.find(key); found != m_brought.end()) {
        return found->second;
    }
    std::vector<Parameter> all = parametersBroughtBy(m_descriptor.parameters[index], value.text(), m_inputs);
    std::ranges::sort(all, {}, &Parameter::name);
    return m_brought.emplace(std::move(key), std::move(all)).first->second;
}

std::size_t Resolver::indexOf(std::string_view name) const
{
    const Parameter* parameter = m_descriptor.findParameter(name);
    if (parameter == nullptr) {
        throw std::logic_error(fmt::format("{} does not declare the parameter {}", m_descriptor.id, name));
    }
    return static_cast<std::size_t>(parameter - m_descriptor.parameters.data());
}

const Parameter& declaredParameter(const Descriptor& descriptor, std::string_view name)
{
    if (const Parameter* parameter = descriptor.findParameter(name)) {
        return *parameter;
    }
    const auto names = mapped<std::string>(descriptor.parameters, &Parameter::listedName);
    throw InputError(unknownWord(descriptor.id + " parameter", name, names), std::string(name));
}

Record parseValues(const Descriptor& descriptor, const Assignments& assignments)
{
    Record values;
    for (const auto& [name, text] : assignments) {
        values.set(name, parseValue(declaredParameter(descriptor, name), name, text));
    }
    return values;
}

std::string conditionsInWords(const Parameter& parameter)
{
    const auto parts = mapped<std::string>(parameter.appliesWhen, [](const Condition& condition) {
        return fmt::format("{} is {}{}", condition.parameter, condition.negated ? "not " : "",
                           replacedAll(joined(condition.values, " or "), Condition::anyFile, "a file"));
    });
    return joined(parts, " and ");
}

std::string noEffectWarning(const std::string& name, const Parameter& parameter)
{
    return fmt::format("{} has no effect here: it applies when {}", name, conditionsInWords(parameter));
}

bool appliesTo(const RunSpec& spec, const Parameter& parameter)
{
    return std::ranges::all_of(parameter.appliesWhen, [&](const Condition& condition) {
        return holds(condition, spec.has(condition.parameter) ? &spec.parameters[condition.parameter] : nullptr, spec);
    });
}

} // namespace accelscope
