#include "core/model/parameter_builder.h"

namespace accelscope::declare {
namespace {

Builder ofKind(ParameterKind kind, std::string_view name, std::string_view label, std::string_view help)
{
    return {{.name = std::string(name), .label = std::string(label), .help = std::string(help), .kind = kind}};
}

} // namespace

Builder& Builder::when(Condition condition)
{
    appliesWhen.push_back(std::move(condition));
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
    const std::string first = choices.at(0).name;
    return ofKind(ParameterKind::Choice, name, label, help).orWords(std::move(choices)).byDefault(first);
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

std::vector<Parameter> about(Topic topic, std::vector<Parameter> parameters)
{
    for (Parameter& parameter : parameters) {
        parameter.topic = topic;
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
