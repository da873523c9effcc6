#include "core/model/descriptor.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/yaml.h"

#include <algorithm>
#include <array>

namespace accelscope {
namespace {

Value scalarValue(const YamlNode& node)
{
    const std::string& text = node.text();
    if (node.quoted) {
        return text;
    }
    if (const auto count = parseInteger(text)) {
        return *count;
    }
    if (const auto number = parseNumber(text)) {
        return *number;
    }
    return text == "true" || text == "false" ? Value(text == "true") : Value(text);
}

Setting readSetting(const YamlNode& node)
{
    Setting setting{.parameter = node.key, .value = scalarValue(node.isMap() ? node.at("value") : node)};
    if (node.isMap()) {
        node.allowOnly({"value", "published", "fitted", "estimated"});
        for (const Mark mark : {Mark::Published, Mark::Fitted, Mark::Estimated}) {
            if (const YamlNode* source = node.find(markName(mark))) {
                setting.provenance = {mark, source->text()};
            }
        }
    }
    if (setting.value.isNumber() && setting.provenance.mark == Mark::None) {
        throw node.error("the constant '" + node.key + "' must be marked published, fitted or estimated");
    }
    return setting;
}

} // namespace

const Choice* Parameter::findChoice(std::string_view word) const
{
    const auto found = std::find_if(choices.begin(), choices.end(),
                                    [&](const Choice& choice) { return equalIgnoringCase(choice.name, word); });
    return found == choices.end() ? nullptr : &*found;
}

bool Parameter::isPath(const Value& value) const
{
    return kind == ParameterKind::File && findChoice(value.text()) == nullptr;
}

const Parameter* Descriptor::findParameter(std::string_view name) const
{
    const auto found = std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& parameter) {
        return parameter.isFamily() ? name.starts_with(parameter.name) && name != parameter.name
                                    : name == parameter.name;
    });
    return found == parameters.end() ? nullptr : &*found;
}

const Metric* Descriptor::findMetric(std::string_view name) const
{
    return findBy(metrics, name, &Metric::name);
}

const TableDeclaration* Descriptor::findTable(std::string_view name) const
{
    return findBy(tables, name, &TableDeclaration::name);
}

std::string_view markName(Mark mark)
{
    constexpr std::array<std::string_view, 4> names{"", "published", "fitted", "estimated"};
    return names.at(static_cast<std::size_t>(mark));
}

std::vector<Choice> loadPresets(std::string_view resourcePath)
{
    const YamlNode root = parseYaml(resourcePath, resource(resourcePath));
    std::vector<Choice> choices;
    for (const YamlNode& preset : root.entries()) {
        preset.allowOnly({"label", "help", "values"});
        const YamlNode* label = preset.find("label");
        const YamlNode* help = preset.find("help");
        Choice choice{preset.key, label != nullptr ? label->text() : "", help != nullptr ? help->text() : ""};
        if (const YamlNode* values = preset.find("values")) {
            for (const YamlNode& value : values->entries()) {
                choice.settings.push_back(readSetting(value));
            }
        }
        choices.push_back(std::move(choice));
    }
    return choices;
}

} // namespace accelscope
