#pragma once

#include "core/io/yaml.h"
#include "core/model/input_file.h"

// A Timeloop project, as people keep it: one file, a file with those that it includes, or a folder.
namespace accelscope::spatial {

/// This is the Parameter::includedPaths of every parameter that takes Timeloop's files.
[[nodiscard]] std::vector<std::string> timeloopIncludes(const InputFile& file);

/// Returns whether the input is meant for Timeloop's readers, even if they would refuse it.
[[nodiscard]] bool isTimeloopInput(const InputFile& input);

/// Reads the sections of a file, or of all files of a folder, with includes expanded and expressions evaluated. A
/// section may then occur more than once. A file that is no map, such as a bare list of constraints, comes as it is.
[[nodiscard]] YamlNode parseTimeloop(const InputFile& input);

/// Parses a file and checks nothing but its YAML. The files that it includes are among the members of `input`.
[[nodiscard]] YamlNode parseWithIncludes(const InputFile& file, const InputFile& input);
/// Checks the sections of what parseWithIncludes() gave, and evaluates their expressions.
void resolveSections(YamlNode& root);

/// Returns the section, or null. Throws InputError if several differ.
[[nodiscard]] const YamlNode* findSection(const YamlNode& root, std::initializer_list<std::string_view> spellings);

/// Lists the files that stand for themselves: the input itself, or those in its folder that no other includes.
[[nodiscard]] std::vector<InputFile> ownFiles(const InputFile& input);

} // namespace accelscope::spatial
