#include "app/commands/command_line.h"

#include "app/commands/completion.h"
#include "app/commands/slurm.h"
#include "core/base/build_info.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "simulators/simulators.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace accelscope {

std::vector<Command> allCommands()
{
    return {openCommand(),     runCommand(),      evaluateCommand(), importCommand(), describeCommand(),
            workloadCommand(), listCommand(),     showCommand(),     diffCommand(),   replayCommand(),
            exportCommand(),   annotateCommand(), deleteCommand(),   bundleCommand(), mergeCommand()};
}

std::vector<Option> optionsOf(const Command& command)
{
    std::vector<Option> options = command.options;
    options.push_back({"--db", "FILE", "The database; by default accelscope/experiments.db in your data folder"});
    options.push_back({"--format", "FORM", "table (the default), json or csv"});
    return options;
}

std::vector<std::string> formatNames()
{
    return {"table", "json", "csv"};
}

namespace {

std::string overview(const std::vector<Command>& commands)
{
    std::string text = "accelscope: a workbench for studying ML accelerators\n\n"
                       "Usage: accelscope [COMMAND] [ARGUMENTS]\n\n";
    for (const Command& command : commands) {
        text += fmt::format("  {:<38}{}\n", command.name + " " + command.usage, command.summary);
    }
    return text + "\nWith no command it opens the window. 'accelscope COMMAND --help' lists a command's options.\n"
                  "To start: accelscope describe\n";
}

std::string helpFor(const Command& command)
{
    std::string text = fmt::format("{}\n\nUsage: accelscope {} {}\n\n", command.summary, command.name, command.usage);
    for (const Option& option : optionsOf(command)) {
        text += fmt::format("  {:<26}{}\n", replacedAll(option.names, ",", ", ") + " " + option.valueName, option.help);
    }
    return text;
}

Format formatNamed(const std::string& name)
{
    const std::vector<std::string> names = formatNames();
    const auto found = std::find(names.begin(), names.end(), name.empty() ? "table" : lowerCase(name));
    if (found == names.end()) {
        throw InputError::inParameter("--format", unknownWord("format", name, names));
    }
    return static_cast<Format>(found - names.begin());
}

Invocation parse(const Command& command, std::vector<std::string> arguments)
{
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_extras();
    std::vector<std::string> names;
    for (const Option& option : optionsOf(command)) {
        names.emplace_back(split(option.names, ',').back());
        if (option.valueName.empty()) {
            parser.add_flag(option.names);
        } else {
            parser.add_option(option.names)->expected(1)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        }
    }
    try {
        std::reverse(arguments.begin(), arguments.end());
        parser.parse(arguments);
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }
    Invocation invocation{.arguments = parser.remaining(), .catalog = &builtInCatalog()};
    for (const std::string& name : names) {
        if (parser.count(name) > 0) {
            invocation.options[name] = parser.get_option(name)->results();
        }
    }
    for (const std::string& argument : invocation.arguments) {
        if (argument.starts_with('-') && !parseNumber(argument)) {
            throw InputError(unknownWord("option", split(argument, '=').front(), names));
        }
    }
    if (invocation.arguments.size() < command.leastArguments || invocation.arguments.size() > command.mostArguments) {
        throw InputError(fmt::format("too {} arguments. Usage: accelscope {} {}",
                                     invocation.arguments.size() < command.leastArguments ? "few" : "many",
                                     command.name, command.usage));
    }
    invocation.format = formatNamed(invocation.value("--format"));
    return invocation;
}

/// Takes the command's name out of the arguments. The options that every command has may stand before it.
std::string takeCommandName(std::vector<std::string>& arguments)
{
    for (auto word = arguments.begin(); word < arguments.end(); ++word) {
        if (!word->starts_with('-')) {
            std::string name = *word;
            arguments.erase(word);
            return name;
        }
        word += (*word == "--db" || *word == "--format") && word + 1 < arguments.end() ? 1 : 0;
    }
    return {};
}

int dispatch(std::vector<std::string> arguments)
{
    if (!arguments.empty() && arguments.front() == "--complete") {
        for (const std::string& word : completions({arguments.begin() + 1, arguments.end()}, builtInCatalog())) {
            say(word + "\n");
        }
        return 0;
    }
    const std::vector<Command> commands = allCommands();
    const auto has = [&](const char* word) { return std::count(arguments.begin(), arguments.end(), word) > 0; };
    std::string name = takeCommandName(arguments);
    const bool wantsHelp = has("--help") || has("-h") || name == "help";
    name = name == "help" ? takeCommandName(arguments) : name;
    if (name.empty() && (wantsHelp || has("--version"))) {
        say(wantsHelp ? overview(commands)
                      : fmt::format("accelscope {} ({})\n", buildInfo().version, buildInfo().commit));
        return 0;
    }
    if (const Command task = slurmTaskCommand(); name == task.name) {
        return task.run(parse(task, std::move(arguments)));
    }
    std::vector<std::string> names;
    for (const Command& command : commands) {
        if (command.name == name && wantsHelp) {
            say(helpFor(command));
            return 0;
        }
        if (command.name == name || name.empty()) {
            Invocation invocation = parse(command, std::move(arguments));
            invocation.isBare = name.empty();
            return command.run(invocation);
        }
        names.push_back(command.name);
    }
    throw InputError(unknownWord("command", name, names));
}

} // namespace

int runCommandLine(std::vector<std::string> arguments)
{
    try {
        return dispatch(std::move(arguments));
    } catch (const InputError& error) {
        note(std::string("accelscope: ") + error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        note("accelscope: out of memory. What was stored is intact; try a smaller study, or fewer --jobs");
        return 1;
    } catch (const std::exception& error) {
        note(std::string("accelscope: ") + error.what());
        return 1;
    }
}

} // namespace accelscope
