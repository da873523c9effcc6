#include "app/commands/command_line.h"

#include "app/commands/slurm.h"
#include "core/base/build_info.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/simulators.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

const std::vector<std::string> formatNames{"table", "json", "csv"}; // in the order of Format

std::string helpText(const Command* command)
{
    std::string text;
    if (command != nullptr) {
        for (const Option& option : optionsOf(command)) {
            text +=
                fmt::format("  {:<26}{}\n", replacedAll(option.names, ",", ", ") + " " + option.valueName, option.help);
        }
        return fmt::format("{}\n\nUsage: accelscope {} {}\n\n{}", command->summary, command->name, command->usage,
                           text);
    }
    for (const Command& one : allCommands()) {
        text += fmt::format("  {:<38}{}\n", one.name + " " + one.usage, one.summary);
    }
    return "accelscope: a workbench for studying ML accelerators\n\nUsage: accelscope [COMMAND] [ARGUMENTS]\n\n" +
           text +
           "\nWith no command it opens the window. 'accelscope COMMAND --help' lists a command's options.\n"
           "To start: accelscope describe\n";
}

void declareOptions(CLI::App& app, const std::vector<Option>& options)
{
    for (const Option& option : options) {
        CLI::Option* added =
            option.valueName.empty() ? app.add_flag(option.names) : app.add_option(option.names)->take_all();
        if (option.most > 0) {
            // CLI::Range would refuse 1e6, which is a whole number wherever a parameter takes one.
            added->check([most = option.most](const std::string& text) {
                const std::int64_t number = parseInteger(text).value_or(0);
                return number >= 1 && number <= most
                           ? ""
                           : fmt::format("{} is not allowed. Give a whole number from 1 to {}", inQuotes(text), most);
            });
        }
        if (!option.needs.empty()) {
            added->needs(option.needs);
        }
    }
}

void refuseUnknownOption(const std::string& argument, const Command* command)
{
    if (argument.starts_with('-') && !parseNumber(argument)) {
        throw InputError(unknownWord("option", split(argument, '=').front(), optionNames(command)));
    }
}

/// The commands as CLI11's subcommands. CLI11 is slow to compile, so no other file of this program includes it.
class CommandParser {
public:
    CommandParser()
    {
        m_app.require_subcommand(0, 1)->allow_extras();
        m_app.set_version_flag("--version", fmt::format("accelscope {} ({})", buildInfo().version, buildInfo().commit));
        declareOptions(m_app, optionsOf(nullptr));
        for (const Command& command : allCommands()) {
            add(command);
        }
        add(m_slurmTask);
    }

    /// Throws what CLI11 does, and leaves what it had read by then.
    void parse(std::vector<std::string> words)
    {
        m_app.parse(std::vector(words.rbegin(), words.rend()));
        // What is left before the command's name may be "help", or one of its own flags. Those are moved to the end.
        const std::vector<std::string> extras = m_app.remaining();
        for (const std::string& extra : extras) {
            if (const auto found = std::ranges::find(words, extra);
                found != words.end() && (extra == "help" || extra.starts_with('-'))) {
                words.erase(found);
                words.push_back(extra == "help" ? "--help" : extra);
            }
        }
        if (!extras.empty()) {
            m_app.parse(std::vector(words.rbegin(), words.rend()));
        }
    }

    [[nodiscard]] Invocation invocation() const
    {
        Invocation read{.catalog = &builtInCatalog()};
        const CLI::App* app = &m_app;
        for (const CLI::App* chosen : m_app.get_subcommands()) {
            app = chosen;
            read.command = m_commands.at(app);
            read.arguments = app->remaining();
        }
        for (const CLI::App* level : {&m_app, app}) {
            for (const CLI::Option* option : level->get_options()) {
                if (option->count() > 0) {
                    read.options[option->get_name()] = option->results();
                }
            }
        }
        return read;
    }

    /// Throws InputError, with a suggestion, for a word that stands where the command's name should.
    void refuseUnknownCommand() const
    {
        for (const std::string& extra : m_app.remaining()) {
            refuseUnknownOption(extra, nullptr);
            throw InputError(unknownWord("command", extra, declaredNames(allCommands())));
        }
    }

private:
    void add(const Command& command)
    {
        // Its arguments are the words that are left, since CLI11 would take a positional in brackets for a list.
        CLI::App* app = m_app.add_subcommand(command.name);
        declareOptions(*app, optionsOf(&command));
        m_commands[app] = &command;
    }

    CLI::App m_app;
    Command m_slurmTask = slurmTaskCommand();
    std::map<const CLI::App*, const Command*> m_commands;
};

int dispatch(const std::vector<std::string>& words)
{
    if (!words.empty() && words.front() == "--complete") {
        for (const std::string& word : completions({words.begin() + 1, words.end()})) {
            writeStdout(word + "\n");
        }
        return 0;
    }
    CommandParser parser;
    try {
        parser.parse(words);
    } catch (const CLI::CallForVersion& version) {
        writeStdout(version.what() + std::string("\n"));
        return 0;
    } catch (const CLI::ParseError& error) {
        if (!parser.invocation().has("--help")) {
            throw InputError(replacedAll(error.what(), " requires --", " needs --"));
        }
    }
    Invocation invocation = parser.invocation();
    parser.refuseUnknownCommand();
    if (invocation.has("--help")) {
        writeStdout(helpText(invocation.command));
        return 0;
    }
    for (const std::string& argument : invocation.arguments) {
        refuseUnknownOption(argument, invocation.command);
    }
    const Command& command = invocation.command != nullptr ? *invocation.command : allCommands().front();
    if (const std::size_t count = invocation.arguments.size();
        count < command.arguments.first || count > command.arguments.second) {
        throw InputError(fmt::format("too {} arguments. Usage: accelscope {} {}",
                                     count < command.arguments.first ? "few" : "many", command.name, command.usage));
    }
    if (const std::string name = invocation.value("--format"); !name.empty()) {
        const auto found = std::ranges::find(formatNames, lowerCase(name));
        if (found == formatNames.end()) {
            throw InputError::inParameter("--format", unknownWord("format", name, formatNames));
        }
        invocation.format = static_cast<Format>(found - formatNames.begin());
    }
    try {
        return command.run(invocation);
    } catch (const std::bad_alloc&) {
        const bool hasThreads = std::ranges::count(command.options, jobsOption().names, &Option::names) > 0 &&
                                invocation.count("--jobs") != 1;
        throw std::runtime_error(std::string("out of memory. What was stored is intact; try a smaller study or input") +
                                 (hasThreads ? ", or fewer --jobs" : ""));
    }
}

} // namespace

const std::vector<Command>& allCommands()
{
    static const std::vector commands{
        openCommand(),   runCommand(),   evaluateCommand(), importCommand(), describeCommand(), workloadCommand(),
        listCommand(),   showCommand(),  tablesCommand(),   diffCommand(),   explainCommand(),  replayCommand(),
        exportCommand(), paperCommand(), annotateCommand(), deleteCommand(), bundleCommand(),   mergeCommand()};
    return commands;
}

std::vector<Option> optionsOf(const Command* command)
{
    std::vector<Option> options = command != nullptr ? command->options : std::vector<Option>();
    options.push_back({"--db", "FILE", "The database; by default accelscope/experiments.db in your data folder"});
    options.push_back({"--format", "FORM", "table (the default), json or csv", 0, formatNames});
    return options;
}

std::vector<std::string> optionNames(const Command* command)
{
    std::vector<std::string> names;
    for (const Option& option : optionsOf(command)) {
        names.emplace_back(split(option.names, ',').back());
    }
    return names;
}

Invocation parseUnfinished(const std::vector<std::string>& words)
{
    CommandParser parser;
    try {
        parser.parse(words);
    } catch (const CLI::ParseError&) {
        return parser.invocation();
    }
    parser.refuseUnknownCommand();
    return parser.invocation();
}

int runCommandLine(const std::vector<std::string>& arguments)
{
    try {
        return dispatch(arguments);
    } catch (const InputError& error) {
        writeStderr(std::string("accelscope: ") + error.what());
        return 2;
    } catch (const std::exception& error) {
        writeStderr(std::string("accelscope: ") + error.what());
        return 1;
    }
}

} // namespace accelscope
