#include "core/study/space.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/designer.h"
#include "core/study/design_editor.h"
#include "core/study/file_parameters.h"
#include "core/study/value_set.h"

#include <algorithm>
#include <set>

namespace accelscope {
namespace {

std::vector<std::string> parameterNames(const std::vector<Case>& cases, const Catalog& catalog)
{
    std::vector<std::string> names;
    for (const Case& one : cases) {
        for (const Parameter& parameter : catalog.at(one.simulator).descriptor().parameters) {
            names.push_back(parameter.name);
        }
        for (const Assignment& assignment : one.parameters) {
            names.push_back(assignment.name);
        }
    }
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

} // namespace

Space::Space(const Case& one, const Simulator& simulator, std::vector<Parameter> members,
             std::vector<Expression> constraints, InputLibrary& inputs, std::size_t& valueCount)
    : m_name(one.name), m_simulator(simulator), m_members(std::move(members)),
      m_resolver(simulator.descriptor(), inputs), m_constraints(std::move(constraints))
{
    for (const Assignment& assignment : one.parameters) {
        const Parameter& parameter = declaredParameter(simulator.descriptor(), m_members, assignment.name);
        m_axes.push_back({assignment.name, &parameter, parseValueSet(parameter, assignment.name, assignment.text)});
        countValues(valueCount, assignment.name, m_axes.back().values.size());
        m_size *= static_cast<double>(m_axes.back().values.size());
        for (const Value& value : m_axes.back().values) {
            if (parameter.isPath(value)) {
                static_cast<void>(inputs.load(parameter, value.text()));
            }
        }
    }
    for (std::size_t index = 0; index < m_axes.size(); ++index) {
        if (m_axes[index].parameter->designer && m_axes[index].values.size() > 1) {
            findMissingParts(index);
        }
    }
}

void Space::findMissingParts(std::size_t designs)
{
    const Axis& compared = m_axes[designs];
    Record given;
    for (const Axis& axis : m_axes) {
        given.set(axis.name, axis.values.front());
    }
    for (std::size_t setting = 0; setting < m_axes.size(); ++setting) {
        const std::size_t known = m_missingParts.size();
        for (std::size_t place = 0; place < compared.values.size() && m_axes[setting].parameter->isFamily(); ++place) {
            given.set(compared.name, compared.values[place]);
            if (compared.parameter->designer->lacksPart(m_resolver.resolve(given), m_axes[setting].name)) {
                m_missingParts.push_back({designs, place, setting});
            }
        }
        if (m_missingParts.size() - known == compared.values.size()) {
            m_missingParts.resize(known); // it is a slip, which the simulator reports
        }
    }
}

CaseSummary Space::summary() const
{
    CaseSummary summary{.name = m_name, .simulator = m_simulator.descriptor().id, .members = m_members};
    for (const Axis& axis : m_axes) {
        if (axis.values.size() > 1) {
            summary.axes.push_back(axis.name);
        }
    }
    return summary;
}

std::string Space::ofTheCase() const
{
    return m_name.empty() ? "" : " of the case " + inQuotes(m_name);
}

RunSpec Space::resolve(const Position& position)
{
    for (std::size_t index = 0; index < m_axes.size(); ++index) {
        m_given.set(m_axes[index].name, m_axes[index].values[position[index]]);
    }
    for (const auto& [designs, place, setting] : m_missingParts) {
        if (position[designs] == place) {
            m_given.set(m_axes[setting].name, {});
        }
    }
    RunSpec spec = m_resolver.resolve(m_given);
    for (Axis& axis : m_axes) {
        axis.hasApplied = axis.hasApplied || spec.has(axis.name);
    }
    return spec;
}

bool Space::rewindIdleAxes(const RunSpec& spec, Position& position) const
{
    bool hasMoved = false;
    for (std::size_t index = 0; index < m_axes.size(); ++index) {
        if (position[index] > 0 && !spec.has(m_axes[index].name)) {
            position[index] = 0;
            hasMoved = true;
        }
    }
    return hasMoved;
}

bool Space::meetsConstraints(const RunSpec& spec) const
{
    return std::all_of(m_constraints.begin(), m_constraints.end(), [&](const Expression& constraint) {
        if (constraint.holds([&](const std::string& name) { return spec.parameters[name]; })) {
            return true;
        }
        const std::vector<std::string> names = constraint.fields();
        return !names.empty() &&
               std::none_of(names.begin(), names.end(), [&](const std::string& name) { return spec.has(name); });
    });
}

std::vector<std::unique_ptr<Space>> spacesOf(const Study& study, const Catalog& catalog, InputLibrary& inputs)
{
    holdDesigns(study, inputs);
    const std::vector<Case> cases = effectiveCases(study, catalog);
    std::vector<Expression> constraints;
    for (const std::string& text : study.constraints) {
        try {
            constraints.emplace_back(text, parameterNames(cases, catalog));
        } catch (const InputError& error) {
            throw InputError(
                std::string(
                    "a constraint takes parameters only ('show --where' and a figure's filter take metrics too); ") +
                    error.what(),
                "constraints");
        }
    }
    std::size_t valueCount = 0;
    std::vector<std::unique_ptr<Space>> spaces;
    spaces.reserve(cases.size());
    const std::vector<std::vector<Parameter>> members = membersOf(cases, catalog, inputs);
    for (const Case& one : cases) {
        spaces.push_back(std::make_unique<Space>(one, catalog.at(one.simulator), members[spaces.size()], constraints,
                                                 inputs, valueCount));
    }
    return spaces;
}

std::vector<std::string> idleAxisWarnings(const std::vector<const Space*>& spaces)
{
    std::map<std::string, const Parameter*> idle;
    std::set<std::string> applied;
    for (const Space* space : spaces) {
        for (const Space::Axis& axis : space->axes()) {
            idle[axis.name] = axis.parameter;
            applied.insert(axis.hasApplied ? axis.name : "");
        }
    }
    std::vector<std::string> warnings;
    for (const auto& [name, parameter] : idle) {
        if (!applied.contains(name)) {
            warnings.push_back(noEffectWarning(name, *parameter));
        }
    }
    return warnings;
}

} // namespace accelscope
