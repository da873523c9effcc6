#include "views/form/study_edits.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"

#include <algorithm>
#include <utility>

namespace accelscope {
namespace {

std::vector<std::string> partsOf(const std::string& text)
{
    std::vector<std::string> parts;
    for (const std::string_view part : split(text, ';')) {
        parts.emplace_back(trimmed(part));
    }
    std::erase(parts, "");
    return parts;
}

Parameter textParameter(const char* name, const char* label, const char* help)
{
    return {.name = name, .label = label, .help = help, .kind = ParameterKind::Tree};
}

std::string readDerived(const Study& study)
{
    const auto parts =
        mapped<std::string>(study.derived, [&](const Assignment& metric) { return metric.name + ": " + metric.text; });
    return joined(parts, "; ");
}

void writeDerived(Study& study, const std::string& text)
{
    study.derived.clear();
    for (const std::string& part : partsOf(text)) {
        const std::size_t end = part.find_first_of(":=");
        if (end == 0 || end == std::string::npos) {
            throw InputError(inQuotes(part) + " needs a name. Write it as edp: energy_pj*latency_ms");
        }
        assign(study.derived, {std::string(trimmed(part.substr(0, end))), std::string(trimmed(part.substr(end + 1)))});
    }
}

void writeSample(Study& study, const std::string& text)
{
    study.samplePoints = parseInteger(text).value_or(0);
    if (!text.empty() && study.samplePoints < 1) {
        throw InputError("Give a number of points, or nothing to run them all");
    }
}

} // namespace

const std::vector<StudyField>& studyFields()
{
    static const std::vector<StudyField> fields{
        {textParameter("title", "Title", "The study's name in the history."),
         [](const Study& study) { return study.title; },
         [](Study& study, const std::string& text) { study.title = text; }},
        {textParameter("baseline", "Baseline",
                       "The runs that others are compared with, as in policy=padding, or none."),
         [](const Study& study) { return study.baseline; },
         [](Study& study, const std::string& text) { study.baseline = text; }},
        {textParameter("constraints", "Constraints",
                       "Only points that meet these run, as in rows*cols<=16384. Put ; between them."),
         [](const Study& study) { return joined(study.constraints, "; "); },
         [](Study& study, const std::string& text) { study.constraints = partsOf(text); }},
        {textParameter("derived", "Derived metrics",
                       "More metrics, as in edp: energy_pj*latency_ms. Put ; between them."),
         readDerived, writeDerived},
        {textParameter("sample", "Random sample", "Run only this many random points of each case."),
         [](const Study& study) { return study.samplePoints > 0 ? std::to_string(study.samplePoints) : std::string(); },
         writeSample},
        {textParameter("include", "Beside",
                       "Stored experiments whose runs stand beside these, by number or digest. Put ; between them."),
         [](const Study& study) { return joined(study.included, "; "); },
         [](Study& study, const std::string& text) { study.included = partsOf(text); }}};
    return fields;
}

std::string textOf(const Assignments& assignments, const std::string& name)
{
    std::vector<std::string> parts;
    for (const Assignment& one : assignments) {
        if (name.ends_with('.') && one.name.starts_with(name)) {
            parts.push_back(equalityTerm(one.name.substr(name.size()), one.text));
        } else if (one.name == name) {
            parts.push_back(one.text);
        }
    }
    return joined(parts, " ");
}

void setText(Assignments& assignments, const std::string& name, const std::string& text)
{
    if (!name.ends_with('.')) {
        text.empty() ? unassign(assignments, name) : assign(assignments, {name, text});
        return;
    }
    std::erase_if(assignments, [&](const Assignment& one) { return one.name.starts_with(name); });
    for (const Term& term : parseTerms(text)) {
        if (term.relation != "=") {
            throw InputError("Write NAME=VALUE, with spaces between");
        }
        assign(assignments, {name + term.name, term.value});
    }
}

Parameter withFlagWords(Parameter parameter)
{
    if (parameter.kind == ParameterKind::Boolean) {
        parameter.choices.insert(parameter.choices.begin(), {{"false", "Off"}, {"true", "On"}});
    }
    return parameter;
}

void addCase(Study& study, std::optional<std::size_t> original, const std::string& simulator)
{
    if (study.cases.empty() && !study.simulator.empty()) {
        study.cases.push_back({.name = study.simulator});
    }
    Case added = original ? study.cases.at(*original) : Case{.name = simulator, .simulator = simulator};
    const std::string stem = added.name;
    for (int number = 2; findBy(study.cases, added.name, &Case::name) != nullptr; ++number) {
        added.name = stem + " " + std::to_string(number);
    }
    study.cases.push_back(std::move(added));
}

void renameCase(Study& study, std::size_t index, const std::string& name)
{
    if (name.empty() || findBy(study.cases, name, &Case::name) != nullptr) {
        return;
    }
    const std::string old = std::exchange(study.cases.at(index).name, name);
    study.baseline = replacedAll(study.baseline, equalityTerm("case", old), equalityTerm("case", name));
    for (Figure& figure : study.figures) {
        if (figure.caseName == old) {
            figure.caseName = name;
        }
        for (Overlay& overlay : figure.overlays) {
            if (overlay.caseName == old) {
                overlay.caseName = name;
            }
        }
    }
}

void removeCase(Study& study, std::size_t index, const Catalog& catalog)
{
    const std::string name = study.cases.at(index).name;
    study.cases.erase(study.cases.begin() + static_cast<std::ptrdiff_t>(index));
    std::erase_if(study.figures, [&](const Figure& figure) { return figure.caseName == name; });
    for (Figure& figure : study.figures) {
        std::erase_if(figure.overlays, [&](const Overlay& overlay) { return overlay.caseName == name; });
    }
    std::erase_if(study.parameters, [&](const Assignment& shared) {
        return std::ranges::none_of(study.cases, [&](const Case& one) {
            return catalog.at(one.simulator.empty() ? study.simulator : one.simulator)
                       .descriptor()
                       .findParameter(shared.name) != nullptr;
        });
    });
}

} // namespace accelscope
