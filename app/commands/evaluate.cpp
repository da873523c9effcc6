#include "app/commands/output/run_printer.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/io/yaml.h"
#include "core/run/shared_values.h"
#include "core/run/worker_pool.h"
#include "core/study/file_parameters.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

namespace accelscope {
namespace {

class Evaluator {
public:
    explicit Evaluator(const Invocation& invocation)
        : m_simulator(invocation.catalog->at(invocation.arguments[0])), m_resolver(m_simulator.descriptor(), m_inputs),
          m_hasTables(!invocation.has("--no-tables"))
    {
        for (auto argument = invocation.arguments.begin() + 1; argument != invocation.arguments.end(); ++argument) {
            const Assignment assignment = parseAssignment(*argument);
            set(m_fixed, assignment.name, replacedAll(assignment.text, "\\,", ","));
        }
        static_cast<void>(m_resolver.resolve(m_fixed));
        m_fixedFiles = m_inputs.files();
    }

    /// A line is a JSON object, and so it is YAML too.
    std::string answer(const std::string& line)
    {
        const YamlNode object = parseYaml("standard input", line);
        if (!object.isMap() || !trimmed(line).starts_with('{')) {
            throw InputError(R"(each line must be a JSON object of parameters, as in {"seed": 2})");
        }
        Record given = m_fixed;
        bool namesFile = false;
        for (const YamlNode& entry : object.children) {
            namesFile = set(given, entry.key, entry.isScalar() ? entry.scalar : entry.flow()) || namesFile;
        }
        // An optimiser may write the same file again and again, so one that a line names is read each time.
        InputLibrary fresh(namesFile ? m_fixedFiles : InputFiles());
        RunSpec spec = namesFile ? Resolver(m_simulator.descriptor(), fresh).resolve(given) : m_resolver.resolve(given);
        refuseUnknownMembers(given, spec);
        if (std::exchange(m_isFirst, false)) {
            warnOfIdleParameters(m_simulator.descriptor(), given, spec);
        }
        const Run run = runJob(Job(m_simulator, std::move(spec), false), {.pool = &m_pool, .shared = m_shared});
        const Result none;
        return runJson(run, run.metrics, m_hasTables ? *run.whole : none, {});
    }

private:
    /// Returns whether the value is a path.
    bool set(Record& record, const std::string& name, const std::string& text) const
    {
        const Parameter& parameter = declaredParameter(m_simulator.descriptor(), name);
        record.set(name, parseValue(parameter, name, text));
        return parameter.isPath(record[name]);
    }

    /// The resolver leaves out a member that the run's file does not declare, which here can only be a slip.
    void refuseUnknownMembers(const Record& given, const RunSpec& spec) const
    {
        for (std::size_t index = 0; index < given.size(); ++index) {
            const std::string& name = given.nameAt(index);
            const Parameter* file = declarerOf(m_simulator.descriptor(), name);
            if (file != nullptr && spec.has(file->name) && !spec.has(name)) {
                std::vector<std::string> members = *spec.parameters.names();
                std::erase_if(members, [&](const std::string& one) { return !one.starts_with(file->name + "."); });
                throw InputError(unknownWord(file->name + " parameter", name, members), name);
            }
        }
    }

    const Simulator& m_simulator;
    InputLibrary m_inputs;
    Resolver m_resolver;
    bool m_hasTables;
    Record m_fixed;
    bool m_isFirst = true;
    InputFiles m_fixedFiles;
    std::shared_ptr<SharedValues> m_shared = std::make_shared<SharedValues>();
    WorkerPool m_pool{0};
};

/// False at the end of the input. Of a line that is too long, it keeps only enough to be refused.
bool readInputLine(std::string& line)
{
    line.clear();
    for (int letter = std::getchar(); letter != '\n'; letter = std::getchar()) {
        if (letter == EOF) {
            return !line.empty();
        }
        if (line.size() < 2 * maxYamlBytes) {
            line += static_cast<char>(letter);
        }
    }
    return true;
}

/// Every line gets one answer at once, even a bad line, so that the program at the other end never waits in vain.
int evaluate(const Invocation& invocation)
{
    if (invocation.format == Format::Csv) {
        throw InputError("evaluate answers in JSON Lines only. For CSV, use 'run --format csv'");
    }
    Evaluator evaluator(invocation);
    int status = 0;
    std::int64_t number = 0;
    for (std::string line; readInputLine(line);) {
        ++number;
        if (line.starts_with("\xEF\xBB\xBF")) {
            line.erase(0, 3);
        }
        try {
            writeStdout(trimmed(line).empty() ? "" : evaluator.answer(line) + "\n");
        } catch (const InputError& error) {
            const std::string reason =
                fmt::format("line {}: {}", number, replacedAll(error.what(), "standard input:1: ", ""));
            writeStderr("accelscope: " + reason);
            std::string answer = R"({"status":"error"})";
            addJsonField(answer, "reason", Value(reason));
            writeStdout(answer + "\n");
            status = 2;
        }
    }
    return status;
}

} // namespace

Command evaluateCommand()
{
    return {"evaluate",
            "SIMULATOR [key=value ...]",
            "Read JSON Lines of parameters and write results, storing nothing",
            {1, anyNumber},
            {{"--no-tables", "", "Leave out the runs' tables, which are most of an answer"}},
            evaluate};
}

} // namespace accelscope
