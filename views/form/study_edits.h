#pragma once

#include "core/study/study.h"

// How the form's lines of text map onto a study.
namespace accelscope {

/// A part of a study that is not a simulator's parameter, such as its baseline.
struct StudyField {
    Parameter declaration;
    std::string (*read)(const Study&);
    void (*write)(Study&, const std::string&); ///< may throw InputError
};

[[nodiscard]] const std::vector<StudyField>& studyFields();

/// A family's members read as one line: "batch=1 height=224".
[[nodiscard]] std::string textOf(const Assignments& assignments, const std::string& name);
/// Empty text takes the assignment out.
void setText(Assignments& assignments, const std::string& name, const std::string& text);

/// A flag gets the choices Off and On. Any other parameter stays as it is.
[[nodiscard]] Parameter withFlagWords(Parameter parameter);

/// Adds a copy of a case, or with a simulator an empty one, under a name that is free.
void addCase(Study& study, std::optional<std::size_t> original, const std::string& simulator);
void renameCase(Study& study, std::size_t index, const std::string& name);
/// The figures of that case go with it.
void removeCase(Study& study, std::size_t index, const Catalog& catalog);

} // namespace accelscope
