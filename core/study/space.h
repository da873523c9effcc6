#pragma once

#include "core/study/expression.h"
#include "core/study/resolver.h"
#include "core/study/sweep.h"

#include <array>

namespace accelscope {

/// The points of one case, which a sweep goes through and a search chooses from.
class Space {
public:
    struct Axis {
        std::string name;
        const Parameter* parameter = nullptr;
        std::vector<Value> values;
        bool hasApplied = false; ///< to any point that was resolved
    };
    /// One value's index for each axis.
    using Position = std::vector<std::size_t>;

    /// Checks every value and reads every file. `valueCount` is as in countValues, and `members` as in membersOf.
    Space(const Case& one, const Simulator& simulator, std::vector<Parameter> members,
          std::vector<Expression> constraints, InputLibrary& inputs, std::size_t& valueCount);

    [[nodiscard]] const Simulator& simulator() const { return m_simulator; }
    /// Every parameter that the case gives, even with one value.
    [[nodiscard]] const std::vector<Axis>& axes() const { return m_axes; }
    [[nodiscard]] double size() const { return m_size; }
    [[nodiscard]] CaseSummary summary() const;
    /// For messages: " of the case 'tpu'", or empty if it has no name.
    [[nodiscard]] std::string ofTheCase() const;

    [[nodiscard]] RunSpec resolve(const Position& position);
    /// Moves each axis that does not apply to its first value, which stands for them all. True if any moved.
    bool rewindIdleAxes(const RunSpec& spec, Position& position) const;
    /// A constraint binds only the runs that have one of its parameters.
    [[nodiscard]] bool meetsConstraints(const RunSpec& spec) const;

private:
    /// Where designs are compared, a setting of a part that only some have does not apply to the others.
    void findMissingParts(std::size_t designs);

    std::string m_name;
    const Simulator& m_simulator;
    std::vector<Parameter> m_members;
    Resolver m_resolver;
    std::vector<Expression> m_constraints;
    std::vector<Axis> m_axes;
    double m_size = 1;
    Record m_given;
    std::vector<std::array<std::size_t, 3>> m_missingParts; ///< the axis of designs, one's place on it, and the setting
};

/// One for each case. Throws InputError for any bad value, file or constraint.
[[nodiscard]] std::vector<std::unique_ptr<Space>> spacesOf(const Study& study, const Catalog& catalog,
                                                           InputLibrary& inputs);

/// Names the parameters that applied to no point of any space.
[[nodiscard]] std::vector<std::string> idleAxisWarnings(const std::vector<const Space*>& spaces);

} // namespace accelscope
