#include "app/commands/completion.h"

#include "app/commands/command_line.h"
#include "app/workbench/exporting.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/study/study_file.h"
#include "core/workload/workload_report.h"
#include "database/experiment_reader.h"

#include <algorithm>
#include <utility>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

/// The finished words of a command line. Unlike the parser, this takes a line that stops anywhere.
struct TypedLine {
    Command command; ///< without a name until one is typed
    Invocation invocation;
    std::string openOption; ///< the last word, if it is an option that still needs its value
};

std::string optionThatTakesValue(const Command& command, const std::string& word)
{
    for (const Option& option : optionsOf(command)) {
        const std::vector<std::string_view> names = split(option.names, ',');
        if (!option.valueName.empty() && std::ranges::count(names, word) > 0) {
            return std::string(names.back());
        }
    }
    return {};
}

Command commandNamed(const std::string& name)
{
    const std::vector<Command> commands = allCommands();
    const auto found = std::ranges::find(commands, name, &Command::name);
    if (found == commands.end()) {
        throw InputError("unknown command");
    }
    return *found;
}

TypedLine readTypedLine(const Words& words, const Catalog& catalog)
{
    TypedLine line{.invocation = {.catalog = &catalog}};
    for (const std::string& word : words) {
        if (!line.openOption.empty()) {
            line.invocation.options[std::exchange(line.openOption, {})].push_back(word);
        } else if (word.starts_with('-')) {
            line.openOption = optionThatTakesValue(line.command, word);
        } else if (!line.command.name.empty()) {
            line.invocation.arguments.push_back(word);
        } else if (word != "help") {
            line.command = commandNamed(word);
        }
    }
    return line;
}

Experiment storedExperiment(const Invocation& invocation, const std::string& reference)
{
    Database database(invocation.databasePath(), Database::Open::Existing);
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

Words optionNames(const Command& command)
{
    Words names{"--help"};
    if (command.name.empty()) {
        names.emplace_back("--version");
    }
    for (const Option& option : optionsOf(command)) {
        names.emplace_back(split(option.names, ',').back());
    }
    return names;
}

Words optionValues(const std::string& option, const Invocation& invocation)
{
    if (option == "--format") {
        return formatNames();
    }
    if (option == "--size") {
        return pageSizeNames();
    }
    if ((option != "--figure" && option != "--table") || invocation.arguments.empty()) {
        return {};
    }
    const Experiment stored = storedExperiment(invocation, invocation.arguments[0]);
    if (option == "--figure") {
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

Words candidates(const TypedLine& line, const std::string& word)
{
    const Invocation& invocation = line.invocation;
    const Catalog& catalog = *invocation.catalog;
    if (!line.openOption.empty()) {
        return optionValues(line.openOption, invocation);
    }
    if (word.starts_with('-')) {
        return optionNames(line.command);
    }
    if (line.command.name.empty()) {
        return declaredNames(allCommands());
    }
    if (invocation.has("--from")) {
        return assignments(descriptorsOf(storedExperiment(invocation, invocation.value("--from")).study, catalog),
                           word);
    }
    if (invocation.arguments.empty()) {
        return firstArguments(line.command, catalog);
    }
    if (line.command.name == "workload") {
        return assignments({&makeWorkloadReport()->descriptor()}, word);
    }
    if (line.command.usage.find("key=value") != std::string::npos) {
        return assignments(descriptorsOf(findStudy(invocation.arguments[0], catalog), catalog), word);
    }
    return {};
}

} // namespace

Words completions(Words words, const Catalog& catalog)
{
    const std::string word = words.empty() ? "" : words.back();
    words.resize(words.empty() ? 0 : words.size() - 1);
    try {
        Words found = candidates(readTypedLine(words, catalog), word);
        std::erase_if(found, [&](const std::string& one) { return !one.starts_with(word); });
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace accelscope
