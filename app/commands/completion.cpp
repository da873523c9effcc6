#include "app/commands/command_line.h"
#include "app/workbench/exports/exporting.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/study/study_file.h"
#include "core/workload/workload_report.h"
#include "database/experiment_reader.h"

#include <algorithm>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

Experiment storedExperiment(const Invocation& invocation, const std::string& reference)
{
    Database database(invocation.databasePath(), Database::Open::AsSource);
    return ExperimentReader(database).loadHeader(findExperimentOrFigure(database, reference));
}

std::vector<const Descriptor*> descriptorsOf(const Study& study, const Catalog& catalog)
{
    std::vector<const Descriptor*> descriptors;
    for (const Case& one : effectiveCases(study, catalog)) {
        descriptors.push_back(&catalog.at(one.simulator).descriptor());
    }
    return descriptors;
}

Words optionValues(const Option& option, const Invocation& invocation)
{
    if ((option.names != "--figure" && option.names != "--table") || invocation.arguments.empty()) {
        return option.choices;
    }
    const Experiment stored = storedExperiment(invocation, invocation.arguments[0]);
    if (option.names == "--figure") {
        return declaredNames(stored.study.figures.empty() ? stored.defaultFigures : stored.study.figures);
    }
    Words tables;
    for (const Descriptor* descriptor : descriptorsOf(stored.study, *invocation.catalog)) {
        std::ranges::copy(declaredNames(descriptor->tables), std::back_inserter(tables));
    }
    return tables;
}

Words firstArguments(const Command& command, const Catalog& catalog)
{
    if (command.name == "workload") {
        return declaredNames(makeWorkloadReport()->descriptor().parameters.front().choices);
    }
    const auto takes = [&](const char* kind) { return command.usage.find(kind) != std::string::npos; };
    Words names = takes("STUDY") ? declaredNames(bundledStudies(catalog)) : Words();
    if (takes("STUDY") || takes("SIMULATOR")) {
        std::ranges::copy(catalog.ids(), std::back_inserter(names));
    }
    return names;
}

/// The parameters' names; or after "name=", or a comma in its set, its choices.
Words assignments(const std::vector<const Descriptor*>& descriptors, const std::string& word)
{
    const std::size_t equals = word.find('=');
    Words found;
    for (const Descriptor* descriptor : descriptors) {
        if (equals == std::string::npos) {
            for (const Parameter& parameter : descriptor->parameters) {
                found.push_back(parameter.name + (parameter.isFamily() ? "" : "="));
            }
        } else if (const Parameter* parameter = descriptor->findParameter(word.substr(0, equals))) {
            Words values = declaredNames(parameter->choices);
            if (parameter->kind == ParameterKind::Boolean) {
                values.insert(values.end(), {"true", "false"});
            }
            for (const std::string& value : values) {
                found.push_back(word.substr(0, word.find_last_of("=,") + 1) + value);
            }
        }
    }
    return found;
}

/// `before` is the word before the one that is being typed.
Words candidates(const Invocation& invocation, const std::string& before, const std::string& word)
{
    const Catalog& catalog = *invocation.catalog;
    const Command* command = invocation.command;
    for (const Option& option : optionsOf(command)) {
        if (!option.valueName.empty() && contains(split(option.names, ','), before)) {
            return optionValues(option, invocation);
        }
    }
    if (word.starts_with('-')) {
        return concatenated(
            {optionNames(command), command != nullptr ? Words{"--help"} : Words{"--help", "--version"}});
    }
    if (command == nullptr) {
        return declaredNames(allCommands());
    }
    if (invocation.has("--from")) {
        return assignments(descriptorsOf(storedExperiment(invocation, invocation.value("--from")).study, catalog),
                           word);
    }
    if (invocation.arguments.empty()) {
        return firstArguments(*command, catalog);
    }
    if (command->name == "workload") {
        return assignments({&makeWorkloadReport()->descriptor()}, word);
    }
    if (command->usage.find("key=value") != std::string::npos) {
        return assignments(descriptorsOf(findStudy(invocation.arguments[0], catalog), catalog), word);
    }
    return {};
}

} // namespace

Words completions(Words words)
{
    const std::string word = words.empty() ? "" : words.back();
    words.resize(words.empty() ? 0 : words.size() - 1);
    try {
        Words found = candidates(parseUnfinished(words), words.empty() ? "" : words.back(), word);
        std::erase_if(found, [&](const std::string& one) { return !one.starts_with(word); });
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace accelscope
