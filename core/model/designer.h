#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"

namespace accelscope {

/// One thing that can be changed about a block of a machine.
struct DesignControl {
    enum class Kind {
        Setting, ///< it stands for `setting`, and leaves the design as it is
        Number,  ///< one value changes the design, and several sweep the study's parameter of this name
        Name,
        OneOf, ///< the parameter's choices
        AnyOf, ///< those choices, of which none may be on. The text has commas between them
        Action,
    };

    Kind kind = Kind::Setting;
    Parameter parameter; ///< its name tells it from the block's other controls
    std::string text;    ///< its value in the design
    std::string setting; ///< the simulator's parameter that sets the same in a preset, if there is one
    std::string remark;
    double wordBits = 0; ///< if it counts words
    bool isMinor = false;
};

/// A parameter of a study, and the one that takes its place, if any. A name that ends in "." stands for all that start
/// so.
struct Succession {
    std::string before;
    std::string after;
};

struct DesignChange {
    std::string content;              ///< of the design's file
    std::string block;                ///< the one to go on with
    std::string summary;              ///< follows "Undo"
    std::vector<Succession> renamed;  ///< the parameters that name parts which have changed or gone
    std::vector<Succession> absorbed; ///< those whose values the file holds. The successor can sweep the same
};

/// Edits the machine that a file parameter names, whether that is a preset or a file. Blocks are named as in the table
/// `blocks`. The spec may lack its workload's file. Every function may throw InputError.
class Designer {
public:
    virtual ~Designer() = default;

    /// The form of its files, as in "Export as ...".
    [[nodiscard]] virtual std::string formatName() const = 0;
    /// Empty for a block that is not the design's own.
    [[nodiscard]] virtual std::vector<DesignControl> controlsOf(const RunSpec& spec,
                                                                const std::string& block) const = 0;
    /// Gives a control one value, or carries out an action. Without a control, the design is only copied.
    [[nodiscard]] virtual DesignChange change(const RunSpec& spec, const std::string& block, const std::string& control,
                                              const std::string& text) const = 0;
    /// A file of the machine as it runs, with the settings that change its parts.
    [[nodiscard]] virtual std::string exported(const RunSpec& spec) const = 0;

    /// Whether this parameter sets a part that the design does not have.
    [[nodiscard]] virtual bool lacksPart(const RunSpec& spec, const std::string& parameter) const = 0;
    /// Words for a parameter that sets a part to such a value. Empty for any other parameter.
    [[nodiscard]] virtual std::string labelOf(const std::string& parameter, const Value& value) const = 0;
};

/// The simulator's parameter that has a designer, or null.
[[nodiscard]] inline const Parameter* designParameter(const Descriptor& descriptor)
{
    for (const Parameter& parameter : descriptor.parameters) {
        if (parameter.designer) {
            return &parameter;
        }
    }
    return nullptr;
}

} // namespace accelscope
