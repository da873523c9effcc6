#include "app/workbench/titles.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"
#include "core/study/input_library.h"
#include "core/study/value_set.h"

#include <cctype>

namespace accelscope {
namespace {

/// The labels of the choices or files that the text lists, as in "A, B and C". Empty for other kinds of parameter.
std::string choicesInWords(const Parameter* parameter, const Assignment* given)
{
    if (parameter == nullptr || (parameter->kind != ParameterKind::Choice && parameter->kind != ParameterKind::File)) {
        return {};
    }
    std::vector<std::string> labels;
    for (const std::string& item : splitSet(given != nullptr ? given->text : parameter->fallback.toString())) {
        const Choice* choice = parameter->findChoice(trimmed(item));
        labels.push_back(choice == nullptr ? inputName(item) : choice->label.empty() ? choice->name : choice->label);
    }
    return spokenList(labels);
}

void replaceWords(std::string& text, const std::string& from, const std::string& to)
{
    const auto isLetter = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '-');
    };
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
        if (isLetter(at - 1) || isLetter(at + from.size())) {
            at += from.size();
        } else {
            text.replace(at, from.size(), to);
            at += to.size();
        }
    }
}

} // namespace

std::string madeUpTitle(const Experiment& experiment, const Catalog& catalog)
{
    constexpr std::size_t mostChoices = 3;
    const std::vector<std::string> names = declaredNames(experiment.cases);
    if (names.size() != 1 || !names[0].empty()) {
        return joined(names, " vs ");
    }
    const CaseSummary& only = experiment.cases.front();
    const Descriptor& descriptor = catalog.at(only.simulator).descriptor();
    std::vector<std::string> choices;
    for (const Assignment& given : experiment.study.parameters) {
        const std::string words = choicesInWords(descriptor.findParameter(given.name), &given);
        if (!words.empty() && !contains(only.axes, given.name) && choices.size() < mostChoices) {
            choices.push_back(words);
        }
    }
    return descriptor.title + (choices.empty() ? "" : ": " + joined(choices, ", ")) +
           (experiment.study.search ? ", the best design"
                                    : (only.axes.empty() ? "" : " by " + joined(only.axes, ", ")));
}

Study retitled(const Study& before, Study after, const Catalog& catalog)
{
    const Simulator* simulator = catalog.find(after.simulator);
    if (simulator == nullptr || before.simulator != after.simulator) {
        return after;
    }
    for (const Parameter& parameter : simulator->descriptor().parameters) {
        const std::string from = choicesInWords(&parameter, findAssignment(before.parameters, parameter.name));
        const std::string to = choicesInWords(&parameter, findAssignment(after.parameters, parameter.name));
        // A label in lower case, such as "auto" or "best", may stand in a sentence by chance.
        if (from == to || to.empty() || from == lowerCase(from)) {
            continue;
        }
        for (std::string* text : {&after.title, &after.question, &after.description}) {
            replaceWords(*text, from, to);
        }
        for (Figure& figure : after.figures) {
            replaceWords(figure.title, from, to);
        }
    }
    return after;
}

} // namespace accelscope
