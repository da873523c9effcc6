#include "core/study/design_editor.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "core/study/resolver.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"

#include <algorithm>
#include <cctype>

namespace accelscope {
namespace {

/// Replaces a parameter's name, or a condition on one, in the figures and all else that speaks of runs.
void replaceMentions(Study& study, const std::string& before, const std::string& after)
{
    std::string text = writeStudy({.constraints = study.constraints,
                                   .search = study.search,
                                   .baseline = study.baseline,
                                   .derived = study.derived,
                                   .figures = study.figures,
                                   .answer = study.answer});
    const auto isOfName = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_' || text[at] == '-');
    };
    bool isMentioned = false;
    for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at + 1)) {
        if (!isOfName(at - 1) && (before.ends_with('.') || !isOfName(at + before.size()))) {
            text.replace(at, before.size(), after);
            at += after.size() - 1;
            isMentioned = true;
        }
    }
    if (isMentioned) {
        Study changed = parseStudy("the study", text);
        for (std::size_t index = 0; index < changed.figures.size(); ++index) {
            changed.figures[index].title = study.figures[index].title;
        }
        study.constraints = changed.constraints;
        study.search = changed.search;
        study.baseline = changed.baseline;
        study.derived = changed.derived;
        study.figures = changed.figures;
        study.answer = changed.answer;
    }
}

void succeed(Study& study, const Succession& step)
{
    const auto isMeant = [&](const Assignment& one) {
        return step.before.ends_with('.') ? one.name.starts_with(step.before) : one.name == step.before;
    };
    for (Assignments* list : parameterLists(study)) {
        std::erase_if(*list, [&](const Assignment& one) { return step.after.empty() && isMeant(one); });
        for (Assignment& one : *list) {
            one.name = isMeant(one) ? step.after + one.name.substr(step.before.size()) : one.name;
        }
    }
    if (!step.after.empty()) {
        replaceMentions(study, step.before, step.after);
    }
}

void replaceValue(Assignments& assignments, const Parameter& parameter, const Succession& step)
{
    if (Assignment* given = findBy(assignments, parameter.name, &Assignment::name)) {
        std::vector<std::string> items = splitSet(given->text);
        for (std::string& item : items) {
            item = parseValue(parameter, parameter.name, item) == Value(step.before) ? step.after : item;
        }
        given->text = joinSet(items);
    }
}

bool usesOnlyOwnDesigns(const Study& study, const Catalog& catalog, const Parameter& parameter)
{
    return std::ranges::all_of(effectiveCases(study, catalog), [&](const Case& one) {
        const Assignment* given = findAssignment(one.parameters, parameter.name);
        return given != nullptr && std::ranges::all_of(splitSet(given->text), [&](const std::string& item) {
                   return findAssignment(study.designs, item) != nullptr;
               });
    });
}

std::string freeDesignName(const Study& study)
{
    std::string name = "My design";
    for (int number = 2; findAssignment(study.designs, name) != nullptr; ++number) {
        name = "My design " + std::to_string(number);
    }
    return name;
}

} // namespace

void holdDesigns(const Study& study, InputLibrary& inputs)
{
    for (const Assignment& design : study.designs) {
        inputs.hold(design.name, design.text);
    }
}

bool isDesignName(const std::string& name)
{
    constexpr std::size_t longest = 80;
    const auto isAllowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter >= 0x80 ||
               std::string_view(" -_.+()").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    return !name.empty() && name.size() <= longest && trimmed(name) == name && !name.starts_with('.') &&
           std::ranges::all_of(name, isAllowed);
}

void checkDesignName(const std::string& name)
{
    if (!isDesignName(name)) {
        throw InputError(inQuotes(name) +
                         " cannot name a design. Use up to 80 letters, digits, spaces and - _ . + ( )");
    }
}

DesignEditor::DesignEditor(const Catalog& catalog, const Study& study, std::size_t caseIndex, const Record& run,
                           InputFiles known)
    : m_catalog(catalog), m_caseIndex(caseIndex), m_inputs(std::move(known))
{
    const Case one = effectiveCases(study, catalog).at(caseIndex);
    const Descriptor& descriptor = catalog.at(one.simulator).descriptor();
    m_parameter = designParameter(descriptor);
    m_places[m_parameter->name] = 0;
    for (const auto& [name, text] : one.parameters) {
        const std::vector<Value> values = parseValueSet(declaredParameter(descriptor, name), name, text);
        if (const auto found = std::ranges::find(values, run[name]); values.size() > 1 && found != values.end()) {
            m_places[name] = static_cast<std::size_t>(found - values.begin());
        }
    }
    setStudy(study);
}

void DesignEditor::setStudy(const Study& study)
{
    const std::vector<Case> cases = effectiveCases(study, m_catalog);
    const Descriptor* descriptor =
        m_caseIndex < cases.size() ? &m_catalog.at(cases[m_caseIndex].simulator).descriptor() : nullptr;
    if (descriptor == nullptr || designParameter(*descriptor) != m_parameter) {
        throw InputError("the study no longer has this machine");
    }
    Record given;
    for (const auto& [name, text] : cases[m_caseIndex].parameters) {
        const Parameter& parameter = declaredParameter(*descriptor, name);
        const std::vector<Value> values = parseValueSet(parameter, name, text);
        // A network's file may take long to read, and has no bearing on the machine.
        const bool isNetwork = parameter.kind == ParameterKind::File && parameter.topic == Topic::Workload;
        if (!isNetwork && (values.size() == 1 || m_places.contains(name))) {
            given.set(name, values[values.size() == 1 ? 0 : std::min(m_places[name], values.size() - 1)]);
        }
    }
    holdDesigns(study, m_inputs);
    m_spec = Resolver(*descriptor, m_inputs).resolve(given);
    const RunSpec whole = m_spec;
    m_spec.parameters = {};
    for (std::size_t index = 0; index < whole.parameters.size(); ++index) {
        if (const std::string& name = whole.parameters.nameAt(index); !m_parameter->designer->lacksPart(whole, name)) {
            m_spec.parameters.set(name, whole.parameters.valueAt(index));
        }
    }
    m_given = cases[m_caseIndex].parameters;
    m_study = study;
}

std::string DesignEditor::name() const
{
    const Choice* preset = m_parameter->findChoice(value());
    return preset != nullptr && !preset->label.empty() ? preset->label : inputName(value());
}

bool DesignEditor::isOwn() const
{
    return m_spec.file(m_parameter->name) != nullptr && findAssignment(m_study.designs, value()) != nullptr;
}

std::vector<DesignControl> DesignEditor::controlsOf(const std::string& block) const
{
    std::vector<DesignControl> controls = m_parameter->designer->controlsOf(m_spec, block);
    const Assignment* designs = findAssignment(m_given, m_parameter->name);
    const bool isCompared = designs != nullptr && splitSet(designs->text).size() > 1;
    for (DesignControl& control : controls) {
        if (control.kind != DesignControl::Kind::Number) {
            continue;
        }
        if (const Assignment* given = findAssignment(m_given, control.parameter.name)) {
            control.text = given->text;
        } else if (m_spec.has(control.setting) &&
                   (!isCompared || findAssignment(m_given, control.setting) != nullptr)) {
            control.kind = DesignControl::Kind::Setting; // where presets are compared, it would change them all
        }
    }
    return controls;
}

/// The case's list if the case chooses its own design, or else that which all cases share.
Assignments& DesignEditor::ownParameters(Study& study) const
{
    const bool isOfCase =
        !study.cases.empty() && findAssignment(study.cases[m_caseIndex].parameters, m_parameter->name) != nullptr;
    return isOfCase ? study.cases[m_caseIndex].parameters : study.parameters;
}

DesignEditor::Edit DesignEditor::edited(const std::string& block, const DesignControl& control,
                                        const std::string& text) const
{
    const std::string& name = control.parameter.name;
    const bool isNumber = control.kind == DesignControl::Kind::Number;
    const std::size_t count = isNumber && !text.empty() ? parseValueSet(control.parameter, name, text).size() : 0;
    Edit edit{m_study, block, (count > 1 ? "sweep " : "reset ") + name};
    if (!isNumber || count == 1) {
        const std::string one = isNumber ? parseValueSet(control.parameter, name, text).front().toString() : text;
        const DesignChange change = m_parameter->designer->change(m_spec, block, name, one);
        edit = {isOwn() ? m_study : adopted(change, freeDesignName(m_study)), change.block, change.summary};
        if (isOwn()) {
            assign(edit.study.designs, {value(), change.content});
        }
        for (const Succession& step : change.renamed) {
            succeed(edit.study, step);
        }
    }
    if (isNumber && !edit.study.cases.empty()) {
        unassign(edit.study.cases[m_caseIndex].parameters, name);
    }
    if (count > 1) {
        assign(ownParameters(edit.study), {name, text});
    } else if (isNumber) {
        unassign(edit.study.parameters, name);
    }
    return edit;
}

Study DesignEditor::named(const std::string& name) const
{
    checkDesignName(name);
    if (m_parameter->findChoice(name) != nullptr || findAssignment(m_study.designs, name) != nullptr) {
        throw InputError("another design is named " + inQuotes(name));
    }
    if (!isOwn()) {
        return adopted(m_parameter->designer->change(m_spec, {}, {}, {}), name);
    }
    Study study = m_study;
    findBy(study.designs, value(), &Assignment::name)->name = name;
    for (Assignments* list : parameterLists(study)) {
        replaceValue(*list, *m_parameter, {value(), name});
    }
    replaceMentions(study, equalityTerm(m_parameter->name, value()), equalityTerm(m_parameter->name, name));
    return study;
}

Study DesignEditor::adopted(const DesignChange& change, const std::string& name) const
{
    const std::string& parameter = m_parameter->name;
    Study study = m_study;
    study.designs.push_back({name, change.content});
    // Cases that differ in what the design absorbs cannot share it.
    const bool isOfCase = std::ranges::any_of(study.cases, [&](const Case& one) {
        return std::ranges::any_of(change.absorbed, [&](const Succession& step) {
            return findAssignment(one.parameters, step.before) != nullptr;
        });
    });
    Assignments& list = isOfCase ? study.cases[m_caseIndex].parameters : ownParameters(study);
    const Assignment* given = findAssignment(m_given, parameter);
    assign(list, {parameter, given != nullptr ? given->text : joinSet({value()})});
    replaceValue(list, *m_parameter, {value(), name});
    if (study.cases.empty() || &list == &study.parameters) {
        replaceMentions(study, equalityTerm(parameter, value()), equalityTerm(parameter, name));
    }
    if (usesOnlyOwnDesigns(study, m_catalog, *m_parameter)) {
        for (const Succession& step : change.absorbed) {
            const Assignment* old = findAssignment(m_given, step.before);
            const bool isSwept =
                old != nullptr && (splitSet(old->text).size() > 1 || old->text.find("..") != std::string::npos);
            succeed(study, {step.before, isSwept ? step.after : ""});
        }
    }
    return study;
}

} // namespace accelscope
