#include "simulators/batching/script/script_parameters.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/batching/batching_config.h"
#include "simulators/batching/policies/policies.h"

#include <fmt/core.h>

namespace accelscope::batching {
namespace {

using DeclaredFields = std::map<std::string, std::vector<Value>>;

/// What a script may read by name. The load and the seed are not among them: no server is told these, and runs that
/// differ only in them share their searches.
struct SharedParameters {
    SharedParameters()
    {
        std::vector<PolicyKind> policies = builtInPolicies();
        std::erase_if(policies, [](const PolicyKind& policy) { return policy.name == scriptParameter; });
        for (const PolicyKind& policy : policies) {
            ofPolicies = concatenated({ofPolicies, policy.parameters});
        }
        others = declareParameters(policies);
        std::erase_if(others, [](const Parameter& parameter) {
            return parameter.name != "latency_target_ms" &&
                   (parameter.topic != Topic::Hardware || parameter.kind == ParameterKind::File);
        });
    }

    std::vector<Parameter> ofPolicies;
    std::vector<Parameter> others;
};

std::string declaredWord(const Value& value, std::string_view what)
{
    constexpr std::size_t longest = 40;
    const std::string word = value.isText() ? value.text() : "";
    if (word.empty() || word.size() > longest || word[0] < 'a' ||
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
        throw InputError(fmt::format("a parameter's {} must be one word of at most {} small letters, digits and _, "
                                     "as in \"slice_steps\", not {}",
                                     what, longest, inLuaWords(value)));
    }
    return word;
}

void setDeclaredRange(Parameter& parameter, const Value& lowest, const Value& highest)
{
    bool isWhole = parameter.fallback.isInteger();
    for (const Value& limit : {lowest, highest}) {
        if (!limit.isMissing() && !limit.isNumber()) {
            throw InputError("a parameter's min and max must be numbers, not " + inLuaWords(limit));
        }
        isWhole = isWhole && (limit.isMissing() || wholeNumberIn(limit) || limit.number() > parameter.maximum);
    }
    const double widest = parameter.maximum;
    parameter.kind = isWhole ? ParameterKind::Integer : ParameterKind::Number;
    parameter.minimum = lowest.isNumber() ? std::max(lowest.number(), -widest) : 0;
    parameter.maximum = highest.isNumber() ? std::min(highest.number(), widest) : widest;
    const double given = parameter.fallback.number();
    if (given < parameter.minimum || given > parameter.maximum) {
        throw InputError(fmt::format("the default {} must lie between min and max, which are {} and {}",
                                     parameter.fallback.toString(), readableNumber(parameter.minimum),
                                     readableNumber(parameter.maximum)));
    }
    if (!isWhole) {
        parameter.fallback = given;
    }
}

/// The default tells its kind.
Parameter ownParameter(DeclaredFields fields)
{
    const std::vector<std::string> keys{"name", "default", "label", "help", "unit", "min", "max", "choices"};
    for (const auto& field : fields) {
        if (!contains(keys, field.first)) {
            throw InputError(unknownWord("key of a parameter", tamedText(field.first), keys));
        }
    }
    const auto valueOf = [&](const char* key) { return fields[key].empty() ? Value() : fields[key].front(); };
    const std::string name = declaredWord(valueOf("name"), "name");
    Parameter parameter{.name = fmt::format("{}.{}", scriptParameter, name),
                        .label = valueOf("label").isText() ? tamedText(valueOf("label").text()) : name,
                        .help = tamedText(valueOf("help").toString()),
                        .fallback = valueOf("default"),
                        .unit = tamedText(valueOf("unit").toString())};
    for (const Value& word : fields["choices"]) {
        parameter.choices.push_back({declaredWord(word, "choice")});
    }
    if (parameter.fallback.isNumber()) {
        setDeclaredRange(parameter, valueOf("min"), valueOf("max"));
    } else if (parameter.fallback.isBoolean()) {
        parameter.kind = ParameterKind::Boolean;
    } else if (contains(declaredNames(parameter.choices), parameter.fallback.toString())) {
        parameter.kind = ParameterKind::Choice;
    } else {
        throw InputError(
            fmt::format("the parameter '{}' needs a default: a number, true, false, or one of its choices", name));
    }
    return parameter;
}

} // namespace

Value ScriptParameters::declare(const LuaArguments& arguments)
{
    if (constexpr std::size_t most = 32; m_declared.size() == most) {
        throw InputError(fmt::format("a script may have at most {} parameters", most));
    }
    if (!arguments.isTable(0)) {
        return share(arguments[0].toString());
    }
    Parameter own = ownParameter(arguments.fields(0));
    if (findBy(m_declared, own.name, &Parameter::name) != nullptr) {
        throw InputError(fmt::format("the parameter {} is declared twice", own.name));
    }
    if (m_spec != nullptr && !m_spec->has(own.name)) {
        throw InputError("a script must declare the same parameters whatever their values are");
    }
    Value value = m_spec != nullptr ? m_spec->parameters[own.name] : own.fallback;
    m_declared.push_back(std::move(own));
    return value;
}

Value ScriptParameters::share(const std::string& name)
{
    static const SharedParameters shared;
    const Parameter* parameter = findBy(shared.ofPolicies, name, &Parameter::name);
    if (parameter != nullptr && findBy(m_declared, name, &Parameter::name) == nullptr) {
        m_declared.push_back(*parameter);
    }
    parameter = parameter != nullptr ? parameter : findBy(shared.others, name, &Parameter::name);
    if (parameter == nullptr) {
        const std::string nearest = nearestWord(name, declaredNames(concatenated({shared.ofPolicies, shared.others})));
        throw InputError(fmt::format("{} is not latency_target_ms, or a parameter of the hardware or of a built-in "
                                     "policy.{} Declare one of your own as parameter{{name = \"slice\", default = 16}}",
                                     inQuotes(tamedText(name)),
                                     nearest.empty() ? "" : " Did you mean '" + nearest + "'?"));
    }
    return m_spec != nullptr ? m_spec->parameters[name] : parameter->fallback;
}

} // namespace accelscope::batching
