#include "views/form/form_model.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/study/file_parameters.h"
#include "views/form/controls/value_text.h"
#include "views/form/study_edits.h"

#include <numeric>

namespace accelscope {
namespace {

/// A case is known by its name or, if it was only renamed, by its place.
const Case* originalOf(const Study& origin, const Study& study, std::size_t index)
{
    if (index >= study.cases.size()) {
        return nullptr;
    }
    const Case* named = findBy(origin.cases, study.cases[index].name, &Case::name);
    return named == nullptr && origin.cases.size() == study.cases.size() ? &origin.cases[index] : named;
}

} // namespace

void FormModel::setStudy(const Study& study, const Study& origin)
{
    if (study.simulator != m_study.simulator || study.cases.size() != m_study.cases.size() || origin != m_origin) {
        m_settings.clear();
    }
    if (origin != m_origin || m_scope >= study.cases.size() || study.cases.size() < 2) {
        m_scope.reset();
    }
    m_study = study;
    m_origin = origin;
    try {
        m_cases = effectiveCases(study, m_catalog);
    } catch (const InputError&) {
        m_cases.clear(); // the error is shown when it runs
    }
}

std::vector<std::size_t> FormModel::casesInScope() const
{
    std::vector<std::size_t> indexes(m_cases.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return m_scope && !indexes.empty() ? std::vector{*m_scope} : indexes;
}

std::vector<std::size_t> FormModel::casesUsing(const std::string& name) const
{
    std::vector<std::size_t> indexes = casesInScope();
    std::erase_if(indexes,
                  [&](std::size_t index) { return index < m_settings.size() && !m_settings[index].contains(name); });
    return indexes;
}

std::vector<const Descriptor*> FormModel::descriptors() const
{
    std::vector<const Descriptor*> found;
    for (const std::size_t index : casesInScope()) {
        addUnique(found, &m_catalog.at(m_cases[index].simulator).descriptor());
    }
    return found;
}

std::vector<Parameter> FormModel::members() const
{
    static const EffectiveSettings noSettings;
    std::vector<Parameter> found;
    for (const std::size_t index : casesInScope()) {
        std::map<std::size_t, const Parameter*> inOrder;
        for (const auto& [name, setting] : index < m_settings.size() ? m_settings[index] : noSettings) {
            if (setting.member && findBy(found, name, &Parameter::name) == nullptr) {
                inOrder[setting.place] = &*setting.member;
            }
        }
        for (const auto& member : inOrder) {
            found.push_back(*member.second);
        }
    }
    return found;
}

std::vector<Parameter> FormModel::parameters() const
{
    const std::vector<const Descriptor*> all = descriptors();
    std::vector<Parameter> shared = all.empty() ? std::vector<Parameter>() : all.front()->parameters;
    std::erase_if(shared, [&](const Parameter& parameter) {
        return std::ranges::any_of(all, [&](const Descriptor* one) {
            return findBy(one->parameters, parameter.name, &Parameter::name) == nullptr;
        });
    });
    const auto family = std::ranges::find_if(
        shared, [&](const Parameter& one) { return declarerOf(*all.front(), one.name) != nullptr; });
    if (family != shared.end()) {
        const std::vector<Parameter> declared = members();
        shared.insert(shared.erase(family), declared.begin(), declared.end());
    }
    return shared;
}

std::string FormModel::ownText(std::size_t caseIndex, const std::string& name) const
{
    return caseIndex < m_study.cases.size() ? textOf(m_study.cases[caseIndex].parameters, name) : std::string();
}

std::string FormModel::effectiveText(std::size_t caseIndex, const Parameter& parameter) const
{
    if (std::string given = textOf(m_cases[caseIndex].parameters, parameter.name); !given.empty()) {
        return given;
    }
    if (caseIndex >= m_settings.size() || !m_settings[caseIndex].contains(parameter.name)) {
        return parameter.fallback.toString();
    }
    return joinSet(mapped<std::string>(m_settings[caseIndex].at(parameter.name).values, &Value::toString));
}

/// Bytes a cycle hide that a faster clock makes the memory faster too.
std::string FormModel::rateInWords(std::size_t caseIndex, const Parameter& parameter) const
{
    const Parameter* clock = m_catalog.at(m_cases[caseIndex].simulator).descriptor().findParameter("clock_mhz");
    NumberSet rates = numbersIn(parameter, effectiveText(caseIndex, parameter));
    if (clock == nullptr || rates.unit != bytesPerCycle) {
        return {};
    }
    const std::vector<double> mhz = numbersIn(*clock, effectiveText(caseIndex, *clock)).numbers;
    if (mhz.size() != 1) {
        return {};
    }
    const auto items =
        mapped<std::string>(rates.numbers, [&](double bytes) { return readableNumber(bytes * mhz[0] / 1000); });
    return joined(items, rates.isRange() ? " to " : ", ") + " GB/s at " + spelledQuantity(mhz[0], "MHz");
}

FieldState FormModel::stateOf(const Parameter& parameter) const
{
    const std::string& name = parameter.name;
    const std::vector<std::size_t> users = casesUsing(name);
    if (users.empty()) {
        return {.applies = false};
    }
    const std::size_t first = users.front();
    FieldState state{.text = effectiveText(first, parameter),
                     .isGiven = !textOf(m_cases[first].parameters, name).empty(),
                     .remark = rateInWords(first, parameter)};
    state.applies = !m_settings.empty() || parameter.appliesWhen.empty() || state.isGiven;
    bool isChanged = textOf(m_study.parameters, name) != textOf(m_origin.parameters, name);
    for (const std::size_t index : users) {
        const Case* original = originalOf(m_origin, m_study, index);
        isChanged = isChanged || (original != nullptr && ownText(index, name) != textOf(original->parameters, name));
        const std::string text = effectiveText(index, parameter);
        const bool isAmongPresets =
            !state.isGiven && textOf(m_cases[index].parameters, name).empty() && contains(splitSet(state.text), text);
        if (text != state.text && !isAmongPresets) {
            state.exceptions.push_back({m_cases[index].name, text});
        } else if (!state.isGiven && index < m_settings.size()) {
            if (const Provenance& own = m_settings[index].at(name).provenance; own.mark > state.mark) {
                state.mark = own.mark; // of several marks, the weakest is the honest one
                state.source = own.source;
            }
        }
    }
    if (isChanged) {
        const Case* original = originalOf(m_origin, m_study, first);
        const std::string own = original != nullptr ? textOf(original->parameters, name) : "";
        state.before = own.empty() ? textOf(m_origin.parameters, name) : own;
    }
    return state;
}

bool FormModel::isSwept(const Parameter& parameter) const
{
    return !parameter.isFamily() && parameter.kind != ParameterKind::Tree &&
           std::ranges::any_of(casesInScope(), [&](std::size_t index) {
               const std::string text = textOf(m_cases[index].parameters, parameter.name);
               return splitSet(text).size() > 1 || numbersIn(parameter, text).isRange();
           });
}

std::string FormModel::overridesOf(std::size_t caseIndex) const
{
    const Case& one = m_study.cases.at(caseIndex);
    const Simulator* simulator = m_catalog.find(one.simulator.empty() ? m_study.simulator : one.simulator);
    std::vector<std::string> parts;
    if (simulator != nullptr && !one.simulator.empty() && one.simulator != m_study.simulator) {
        parts.push_back(simulator->descriptor().title);
    }
    for (const auto& [name, text] : one.parameters) {
        const Parameter* parameter = simulator != nullptr ? simulator->descriptor().findParameter(name) : nullptr;
        if (parameter != nullptr && parameter->kind == ParameterKind::Tree) {
            parts.push_back(parameter->label +
                            (parameter->isFamily() ? ": " + name.substr(parameter->name.size()) : ""));
        } else if (parameter != nullptr && !parameter->isFamily()) {
            parts.push_back(parameter->label + ": " + readableText(withFlagWords(*parameter), text));
        } else {
            parts.push_back(joined({name, text}, ": "));
        }
    }
    return parts.empty() ? "Overrides nothing" : joined(parts, " · ");
}

Study FormModel::withText(const std::string& name, const std::string& text) const
{
    Study study = m_study;
    const std::vector<std::size_t> users = casesUsing(name);
    const std::string own = users.empty() ? "" : ownText(users.front(), name);
    if (m_scope || own.empty()) {
        setText(m_scope ? study.cases[*m_scope].parameters : study.parameters, name, text);
        return study;
    }
    for (const std::size_t index : users) {
        if (ownText(index, name) == own) {
            setText(study.cases[index].parameters, name, text);
        }
    }
    return study;
}

Study FormModel::withOriginal(const std::string& name) const
{
    Study study = m_study;
    bool isOwnChanged = false;
    for (const std::size_t index : casesInScope()) {
        if (const Case* original = originalOf(m_origin, m_study, index)) {
            isOwnChanged = isOwnChanged || ownText(index, name) != textOf(original->parameters, name);
            setText(study.cases[index].parameters, name, textOf(original->parameters, name));
        }
    }
    if (!m_scope || !isOwnChanged) {
        setText(study.parameters, name, textOf(m_origin.parameters, name));
    }
    return study;
}

} // namespace accelscope
