#pragma once

#include "core/study/study.h"

// Edits of a study for the files that users write in the window: see Parameter::invitation. The study holds their text
// among its designs, so it is stored, undone and saved with the study. A file on disk is never changed.
namespace accelscope {

/// The parameter whose files users may write, or null.
[[nodiscard]] const Parameter* writtenParameter(const Descriptor& descriptor);
/// The first among the study's simulators.
[[nodiscard]] const Parameter* writtenParameter(const Study& study, const Catalog& catalog);

/// The paths and the names of its own files that the study gives to the parameter, each once.
[[nodiscard]] std::vector<std::string> filesOf(const Study& study, const Parameter& parameter);

/// The names of the study's designs that suit the parameter, whether it runs them or not. Written files are told from
/// the designs of machines by their extension.
[[nodiscard]] std::vector<std::string> ownFilesFor(const Study& study, const Parameter& parameter,
                                                   const Catalog& catalog);

/// The study to write a first file in. It is the resource beside the parameter's example, whose name ends in .yaml.
[[nodiscard]] Study studyToWriteIn(const Parameter& parameter, const Catalog& catalog);
/// With the parameter's conditions met beside what the study already runs, and a copy of the example if it has no file.
[[nodiscard]] Study withFilesRunning(Study study, const Parameter& parameter, const Catalog& catalog);

/// A name for a file of the study's own, like this path's, that no other of its files has.
[[nodiscard]] std::string ownNameFor(const Study& study, const Parameter& parameter, const std::string& path);
/// With one more file, beside the others and in place of the parameter's built-in choices.
[[nodiscard]] Study withFileAdded(Study study, const Parameter& parameter, const Assignment& file);
/// With a file of its own in place of `replaced`, which is a path or another of its own.
[[nodiscard]] Study withFileReplaced(Study study, const Parameter& parameter, const std::string& replaced,
                                     const Assignment& file);
/// Without the values of those parameters that a file declared in its earlier text, and that none of the study's own
/// files mentions any more. The study could not run with them.
[[nodiscard]] Study withoutLostMembers(Study study, const Parameter& parameter, const std::string& earlierText);

} // namespace accelscope
