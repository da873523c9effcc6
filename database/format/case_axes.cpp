#include "database/format/case_axes.h"

#include "core/formats/json.h"
#include "core/study/value_set.h"

namespace accelscope {

std::string encodeAxes(const CaseSummary& one)
{
    std::vector<std::string> texts = one.axes;
    for (const Parameter& member : one.members) {
        Record fields;
        fields.set("name", member.name);
        fields.set("label", member.label);
        fields.set("unit", member.unit);
        fields.set("help", member.help);
        fields.set("is_number", isNumeric(member));
        texts.push_back(toJson(fields));
    }
    return toJson(texts);
}

void decodeAxes(std::string_view json, CaseSummary& one)
{
    for (std::string& text : textsFromJson(json)) {
        if (!text.starts_with(R"({"name":)")) {
            one.axes.push_back(std::move(text));
            continue;
        }
        const Record fields = RecordReader().read(text);
        one.members.push_back({.name = fields["name"].toString(),
                               .label = fields["label"].toString(),
                               .help = fields["help"].toString(),
                               .kind = fields["is_number"] == Value(true) ? ParameterKind::Number : ParameterKind::Text,
                               .unit = fields["unit"].toString()});
    }
}

} // namespace accelscope
