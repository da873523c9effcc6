#include "core/model/parameter_builder.h"

namespace accelscope::declare {
namespace {

Builder ofKind(ParameterKind kind, std::string_view name, std::string_view label, std::string_view help)
{
    return {{.name = std::string(name), .label = std::string(label), .help = std::string(help), .kind = kind}};
}

} // namespace

Builder& Builder::byDefault(Value value)
{
    fallback = std::move(value);
    return *this;
}

Builder& Builder::range(double lowest, double highest)
{
    minimum = lowest;
    maximum = highest;
    return *this;
}

Builder& Builder::unit(std::string_view symbol)
{
    Parameter::unit = symbol;
    return *this;
}

Builder& Builder::orWords(std::vector<Choice> words)
{
    choices = std::move(words);
    return *this;
}

Builder& Builder::when(Condition condition)
{
    appliesWhen.push_back(std::move(condition));
    return *this;
}

Builder& Builder::group(std::string_view title)
{
    Parameter::group = title;
    return *this;
}

Builder& Builder::published(std::string_view source)
{
    provenance = {Mark::Published, std::string(source)};
    return *this;
}

Builder& Builder::fitted(std::string_view source)
{
    provenance = {Mark::Fitted, std::string(source)};
    return *this;
}

Builder& Builder::estimated(std::string_view reasoning)
{
    provenance = {Mark::Estimated, std::string(reasoning)};
    return *this;
}

Builder& Builder::replicate()
{
    isReplicate = true;
    return *this;
}

Builder& Builder::inverseTo(std::string_view other)
{
    inverseOf = other;
    return *this;
}

Builder& Builder::orFolder()
{
    allowsFolder = true;
    return *this;
}

Builder& Builder::implying(std::function<std::vector<Setting>(const InputFile&)> settings)
{
    fileSettings = std::move(settings);
    return *this;
}

Builder& Builder::reducedBy(std::function<std::string(const InputFile&)> reduction)
{
    reduce = std::move(reduction);
    return *this;
}

Builder integer(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::Integer, name, label, help);
}

Builder number(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::Number, name, label, help);
}

Builder text(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::Text, name, label, help);
}

Builder list(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::List, name, label, help);
}

Builder tree(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::Tree, name, label, help);
}

Builder flag(std::string_view name, std::string_view label, std::string_view help)
{
    return ofKind(ParameterKind::Boolean, name, label, help).byDefault(false);
}

Builder choice(std::string_view name, std::string_view label, std::string_view help, std::vector<Choice> choices)
{
    Builder parameter = ofKind(ParameterKind::Choice, name, label, help).byDefault(choices.at(0).name);
    parameter.choices = std::move(choices);
    return parameter;
}

Builder file(std::string_view name, std::string_view label, std::string_view help, std::vector<std::string> extensions)
{
    Builder parameter = ofKind(ParameterKind::File, name, label, help);
    parameter.extensions = std::move(extensions);
    return parameter;
}

std::vector<Parameter> group(std::string_view title, std::vector<Parameter> parameters)
{
    for (Parameter& parameter : parameters) {
        parameter.group = title;
    }
    return parameters;
}

std::vector<Parameter> when(const Condition& condition, std::vector<Parameter> parameters)
{
    for (Parameter& parameter : parameters) {
        parameter.appliesWhen.push_back(condition);
    }
    return parameters;
}

} // namespace accelscope::declare
