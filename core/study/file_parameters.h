#pragma once

#include "core/study/input_library.h"
#include "core/study/study.h"

// Parameters that a file brings with it, as a script does: see Parameter::fileParameters.
namespace accelscope {

/// Of the file at a path, or of the parameter's example if `value` is one of its choices. Throws InputError, naming the
/// parameter, if the file is at fault.
[[nodiscard]] std::vector<Parameter> parametersBroughtBy(const Parameter& file, const std::string& value,
                                                         InputLibrary& inputs);
/// Of all the files that the assignments give to that parameter. The first declaration of a name stands for the rest.
[[nodiscard]] std::vector<Parameter> parametersBroughtBy(const Parameter& file, const Assignments& given,
                                                         InputLibrary& inputs);

/// The parameter whose files declare this family, or the family of this member. Null for any other name.
[[nodiscard]] const Parameter* declarerOf(const Descriptor& descriptor, std::string_view name);

/// For each of these effective cases, the declarations of those of its parameters that only a file declares. One that
/// its own files lack may be another case's. Throws InputError, with a suggestion, for one that no file declares.
[[nodiscard]] std::vector<std::vector<Parameter>> membersOf(const std::vector<Case>& cases, const Catalog& catalog,
                                                            InputLibrary& inputs);

/// As declaredParameter, but a member has its own declaration and not its family's.
[[nodiscard]] const Parameter& declaredParameter(const Descriptor& descriptor, const std::vector<Parameter>& members,
                                                 std::string_view name);

} // namespace accelscope
