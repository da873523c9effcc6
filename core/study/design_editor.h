#pragma once

#include "core/model/designer.h"
#include "core/study/input_library.h"
#include "core/study/study.h"

namespace accelscope {

/// Lets the names of the study's designs stand for their texts.
void holdDesigns(const Study& study, InputLibrary& inputs);
/// A design's name must also do as that of a file, and as one value in a list or a selector.
[[nodiscard]] bool isDesignName(const std::string& name);
/// Throws InputError if it is none.
void checkDesignName(const std::string& name);

/// Turns changes of one run's machine into studies. A preset or a file is never changed: its first change makes a
/// design of the study's own, which takes its place. The editor follows the run's place in the sweep, and not its
/// values, so that it outlasts edits and undoing.
class DesignEditor {
public:
    struct Edit {
        Study study;
        std::string block; ///< the one to go on with
        std::string summary;
    };

    /// The case's simulator has a designer, and `run` has the parameters of one of its runs.
    DesignEditor(const Catalog& catalog, const Study& study, std::size_t caseIndex, const Record& run,
                 InputFiles known);

    /// This and the others throw InputError if the study or the design is wrong.
    void setStudy(const Study& study);

    [[nodiscard]] const Parameter& parameter() const { return *m_parameter; }
    /// As people read it.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool isOwn() const;
    /// Where the study sets a number, its text is the study's. A lone preset's numbers are its own settings.
    [[nodiscard]] std::vector<DesignControl> controlsOf(const std::string& block) const;
    [[nodiscard]] std::string exported() const { return m_parameter->designer->exported(m_spec); }

    /// Empty text takes a number out of the study.
    [[nodiscard]] Edit edited(const std::string& block, const DesignControl& control, const std::string& text) const;
    [[nodiscard]] Study named(const std::string& name) const;

private:
    [[nodiscard]] const std::string& value() const { return m_spec.text(m_parameter->name); }
    [[nodiscard]] Assignments& ownParameters(Study& study) const;
    [[nodiscard]] Study adopted(const DesignChange& change, const std::string& name) const;

    const Catalog& m_catalog;
    std::size_t m_caseIndex;
    const Parameter* m_parameter = nullptr;
    std::map<std::string, std::size_t> m_places; ///< of the run among the values of each swept parameter
    InputLibrary m_inputs;
    Study m_study;
    Assignments m_given; ///< to its case
    RunSpec m_spec;      ///< without what has been swept since the run was chosen
};

} // namespace accelscope
