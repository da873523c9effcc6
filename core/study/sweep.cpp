#include "core/study/sweep.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/model/bytes.h"
#include "core/model/run_context.h"
#include "core/study/expression.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope {
namespace {

struct Axis {
    std::string name;
    const Parameter* parameter = nullptr;
    std::vector<Value> values;
    bool hasApplied = false;
};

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

class Sweep::CaseSweep {
public:
    CaseSweep(const Case& one, const Simulator& simulator, const Study& study, std::vector<Expression> constraints,
              InputLibrary& inputs, std::size_t& valueCount)
        : m_name(one.name), m_simulator(simulator), m_resolver(simulator.descriptor(), inputs),
          m_constraints(std::move(constraints)), m_random(static_cast<std::uint64_t>(study.sampleSeed))
    {
        double points = 1;
        for (const Assignment& assignment : one.parameters) {
            const Parameter& parameter = declaredParameter(simulator.descriptor(), assignment.name);
            m_axes.push_back({assignment.name, &parameter, parseValueSet(parameter, assignment.name, assignment.text)});
            countValues(valueCount, assignment.name, m_axes.back().values.size());
            points *= static_cast<double>(m_axes.back().values.size());
            for (const Value& value : m_axes.back().values) {
                if (parameter.kind == ParameterKind::File && parameter.findChoice(value.text()) == nullptr) {
                    static_cast<void>(inputs.load(parameter, value.text()));
                }
            }
        }
        m_isSampled = study.samplePoints > 0 && static_cast<double>(study.samplePoints) < points;
        if (m_isSampled) {
            points = static_cast<double>(study.samplePoints);
        }
        if (points > maxSweepPoints) {
            throw InputError(fmt::format("the sweep has {} points, and the limit is {}. Give fewer values, or take a "
                                         "random sample with --sample or the study's 'sample'",
                                         readableNumber(points), readableNumber(maxSweepPoints)));
        }
        m_points = static_cast<std::int64_t>(points);
        m_position.resize(m_axes.size());
        m_isSmall = countIsSmall();
    }

    std::optional<SweepPoint> next(std::size_t caseIndex, const std::atomic<bool>* cancel)
    {
        m_cancel = cancel;
        std::optional<RunSpec> spec = m_isSampled ? nextSample() : nextInOrder();
        if (!spec) {
            m_visited = m_points;
            return std::nullopt;
        }
        ++m_emitted;
        return SweepPoint{caseIndex, &m_simulator, std::move(*spec), m_isSmall};
    }

    [[nodiscard]] std::int64_t expectedPoints() const { return m_emitted + m_points - m_visited; }
    [[nodiscard]] const std::vector<Axis>& axes() const { return m_axes; }

    [[nodiscard]] CaseSummary summary() const
    {
        CaseSummary summary{m_name, m_simulator.descriptor().id};
        for (const Axis& axis : m_axes) {
            if (axis.values.size() > 1) {
                summary.axes.push_back(axis.name);
            }
        }
        return summary;
    }

    [[nodiscard]] std::string shortfall() const
    {
        const std::string where = m_name.empty() ? "" : " of the case " + inQuotes(m_name);
        if (m_emitted == 0) {
            return fmt::format("no point{} meets the constraints", where);
        }
        return m_isSampled && m_emitted < m_points
                   ? fmt::format("the sample{} found only {} different points that meet the constraints", where,
                                 m_emitted)
                   : "";
    }

private:
    /// Counts the runs of a modest grid, since parameters that do not apply may leave only a few.
    bool countIsSmall()
    {
        constexpr std::int64_t mostWithDetails = 16;
        constexpr std::int64_t mostCounted = 256;
        if (m_points <= mostWithDetails || m_points > mostCounted || m_isSampled) {
            return m_points <= mostWithDetails;
        }
        std::int64_t runs = 0;
        while (runs <= mostWithDetails && nextInOrder()) {
            ++runs;
        }
        m_visited = 0;
        std::fill(m_position.begin(), m_position.end(), 0);
        return runs <= mostWithDetails;
    }

    RunSpec resolvePosition()
    {
        if (m_cancel != nullptr && *m_cancel) {
            throw Cancelled();
        }
        for (std::size_t index = 0; index < m_axes.size(); ++index) {
            m_given.set(m_axes[index].name, m_axes[index].values[m_position[index]]);
        }
        RunSpec spec = m_resolver.resolve(m_given);
        for (Axis& axis : m_axes) {
            axis.hasApplied = axis.hasApplied || spec.has(axis.name);
        }
        return spec;
    }

    /// Moves each axis that does not apply to its first value, which stands for them all. True if any moved.
    bool rewindIdleAxes(const RunSpec& spec, std::vector<std::size_t>& position) const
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

    /// A constraint binds only the runs that have one of its parameters.
    [[nodiscard]] bool meetsConstraints(const RunSpec& spec) const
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

    std::optional<RunSpec> nextInOrder()
    {
        while (m_visited < m_points) {
            RunSpec spec = resolvePosition();
            std::vector<std::size_t> position = m_position;
            ++m_visited;
            for (std::size_t index = m_axes.size();
                 index-- > 0 && ++m_position[index] == m_axes[index].values.size();) {
                m_position[index] = 0;
            }
            if (!rewindIdleAxes(spec, position) && meetsConstraints(spec)) {
                return spec;
            }
        }
        return std::nullopt;
    }

    /// A sample remembers every point that it drew, and most of these fit in a string's own bytes.
    [[nodiscard]] std::string packedPosition() const
    {
        ByteWriter bytes;
        for (std::size_t index = 0; index < m_axes.size(); ++index) {
            if (m_axes[index].values.size() > 1) {
                bytes.count(m_position[index]);
            }
        }
        return bytes.take();
    }

    std::optional<RunSpec> nextSample()
    {
        constexpr int mostMissesInARow = 100'000;
        for (int misses = 0; m_visited < m_points && misses < mostMissesInARow; ++misses) {
            for (std::size_t index = 0; index < m_axes.size(); ++index) {
                m_position[index] = m_axes[index].values.size() > 1 ? m_random.below(m_axes[index].values.size()) : 0;
            }
            RunSpec spec = resolvePosition();
            rewindIdleAxes(spec, m_position);
            if (meetsConstraints(spec) && m_drawn.insert(packedPosition()).second) {
                ++m_visited;
                return spec;
            }
        }
        return std::nullopt;
    }

    std::string m_name;
    const Simulator& m_simulator;
    Resolver m_resolver;
    std::vector<Expression> m_constraints;
    std::vector<Axis> m_axes;
    std::vector<std::size_t> m_position;
    Record m_given;
    std::int64_t m_points = 0;
    std::int64_t m_visited = 0;
    std::int64_t m_emitted = 0;
    bool m_isSmall = false;
    bool m_isSampled = false;
    Random m_random;
    std::set<std::string> m_drawn;
    const std::atomic<bool>* m_cancel = nullptr;
};

Sweep::Sweep(const Study& study, const Catalog& catalog, InputLibrary& inputs)
{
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
    for (const Case& one : cases) {
        m_cases.push_back(
            std::make_unique<CaseSweep>(one, catalog.at(one.simulator), study, constraints, inputs, valueCount));
    }
}

Sweep::~Sweep() = default;

std::optional<SweepPoint> Sweep::next(const std::atomic<bool>* cancel)
{
    for (; m_current < m_cases.size(); ++m_current) {
        if (std::optional<SweepPoint> point = m_cases[m_current]->next(m_current, cancel)) {
            return point;
        }
    }
    return std::nullopt;
}

std::vector<CaseSummary> Sweep::cases() const
{
    return mapped<CaseSummary>(m_cases, [](const auto& one) { return one->summary(); });
}

std::int64_t Sweep::expectedPoints() const
{
    return sumOf<std::int64_t>(m_cases, [](const auto& one) { return one->expectedPoints(); });
}

std::vector<std::string> Sweep::warnings() const
{
    std::vector<std::string> all;
    std::map<std::string, const Parameter*> idle;
    std::set<std::string> applied;
    for (const auto& one : m_cases) {
        all.push_back(one->shortfall());
        for (const Axis& axis : one->axes()) {
            idle[axis.name] = axis.parameter;
            applied.insert(axis.hasApplied ? axis.name : "");
        }
    }
    for (const auto& [name, parameter] : idle) {
        if (!applied.contains(name)) {
            all.push_back(
                fmt::format("{} has no effect here: it applies when {}", name, conditionsInWords(*parameter)));
        }
    }
    std::erase(all, "");
    return all;
}

} // namespace accelscope
