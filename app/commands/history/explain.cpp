#include "app/commands/command.h"
#include "app/commands/output/explanation_tables.h"
#include "app/commands/output/progress_line.h"
#include "app/commands/output/run_printer.h"
#include "app/workbench/execution.h"
#include "app/workbench/exports/exporter.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/compare/explain/trial_studies.h"
#include "core/formats/json.h"
#include "core/plot/explain/bounds.h"
#include "core/plot/explain/contrast.h"
#include "core/study/question.h"
#include "core/study/value_set.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace accelscope {
namespace {

using explaining::Difference;
using explaining::RunPair;

const std::vector<std::string>& splitWords()
{
    static const auto words = mapped<std::string>(
        std::array{SplitBy::Block, SplitBy::Tensor, SplitBy::Layer, SplitBy::Cause, SplitBy::Parameter},
        explaining::splitName);
    return words;
}

/// What the command found, for people and for scripts.
struct Explanation {
    Record fields; ///< with the sentence
    std::vector<Table> exact;
    std::vector<Table> readable;
    Figure figure;
};

/// One stored experiment, and the questions that the command line may ask of it.
class Inquiry {
public:
    Inquiry(const Invocation& invocation, Database& database, std::int64_t id)
        : m_invocation(invocation), m_database(database), m_id(id), m_comparison(invocation.compare(database, id)),
          m_results(database, *invocation.catalog, id),
          m_answer(answerOf(m_comparison, [this](const Run& run) { return m_results.withTables(run); })),
          m_layer(invocation.value("--layer") == wholeRun ? "" : invocation.value("--layer"))
    {
    }

    [[nodiscard]] std::vector<std::size_t> givenRuns() const
    {
        return m_invocation.has("--runs")
                   ? explaining::numberedRuns(m_comparison, splitSet(m_invocation.value("--runs")))
                   : std::vector<std::size_t>();
    }

    [[nodiscard]] RunPair pair() const
    {
        const std::vector<std::size_t> runs = givenRuns();
        if (runs.size() == 2) {
            return {runs[0], runs[1]};
        }
        if (!runs.empty()) {
            throw InputError("--runs takes the numbers of two runs, as in --runs 1,3");
        }
        if (const std::optional<RunPair> usual = explaining::pairToExplain(m_comparison, m_answer)) {
            return *usual;
        }
        throw InputError(fmt::format(
            "experiment {} does not have two feasible runs to compare. For one run, give --limits or --effects", m_id));
    }

    [[nodiscard]] std::size_t run() const
    {
        const std::vector<std::size_t> runs = givenRuns();
        if (runs.size() > 1) {
            throw InputError("with --limits or --effects, --runs takes the number of one run");
        }
        if (const std::optional<std::size_t> usual = explaining::runToExplain(m_comparison, m_answer, runs)) {
            return *usual;
        }
        throw InputError(fmt::format("experiment {} has no feasible run", m_id));
    }

    [[nodiscard]] std::string metricOf(RunPair runs)
    {
        std::string metric = m_invocation.has("--metric")
                                 ? m_invocation.value("--metric")
                                 : explaining::Contrast(m_comparison, runs, m_results).metricFor(m_answer);
        if (metric.empty()) {
            throw InputError("the two runs have no metric in common");
        }
        return metric;
    }

    [[nodiscard]] Explanation difference(SplitBy by)
    {
        const RunPair runs = pair();
        const std::string metric = metricOf(runs);
        explaining::Contrast contrast(m_comparison, runs, m_results);
        contrast.checkMetric(metric);
        if (!m_layer.empty()) {
            checkLayer(contrast.layers(metric));
        }
        const std::vector<SplitBy> splits = contrast.splits(metric, m_layer);
        if (by != SplitBy::Auto && !contains(splits, by)) {
            throw InputError(fmt::format("{} of these runs cannot be split by {}. Allowed: {}", metric,
                                         explaining::splitName(by),
                                         joined(mapped<std::string>(splits, explaining::splitName), ", ") +
                                             (splits.empty() ? "parameter" : ", parameter")));
        }
        const SplitBy chief = by == SplitBy::Auto && contains(splits, SplitBy::Block) ? SplitBy::Block : by;
        Explanation found =
            ofParts(contrast.split(metric, chief, m_layer).value(), metric, runs, contrast.sentence(metric, m_layer));
        found.figure = {.name = "why", .title = "Why do they differ?", .kind = FigureKind::Waterfall, .y = {metric}};
        found.figure.split = by;
        found.figure.runs = {std::to_string(runs.from + 1), std::to_string(runs.to + 1)};
        if (by == SplitBy::Auto && !splits.empty()) {
            found.readable.clear();
            for (const SplitBy split : splits) {
                const Difference each = contrast.split(metric, split, m_layer).value();
                found.exact.push_back(exactParts(each, "by_" + explaining::splitName(split)));
                found.readable.push_back(readableParts(each, m_comparison.info(metric).unit, 6));
            }
        }
        if (const std::size_t count = explaining::differingSettings(m_comparison, runs).size();
            count > 1 && !m_invocation.has("--by")) {
            writeStderr(fmt::format(
                "They differ in {} settings. --by parameter runs the steps between, for each one's share.", count));
        }
        return found;
    }

    [[nodiscard]] Explanation limits(SplitBy by)
    {
        if (by != SplitBy::Auto && by != SplitBy::Cause && by != SplitBy::Layer) {
            throw InputError("with --limits, --by takes cause or layer");
        }
        const std::size_t own = run();
        explaining::Account account(m_comparison, own, m_results);
        if (!m_layer.empty()) {
            checkLayer(account.layers());
        }
        const std::optional<explaining::Bounds> bounds = explaining::boundsOf(account, true, m_layer);
        if (!bounds) {
            throw InputError(fmt::format("run {} does not say what its time goes to", own + 1));
        }
        Explanation found{.figure = {.name = "limits", .title = "What limits this run?", .kind = FigureKind::Limits}};
        found.figure.split = by;
        found.figure.runs = {std::to_string(own + 1)};
        found.fields.set("sentence", explaining::spokenBound(m_comparison, own, *bounds, m_layer));
        found.fields.set("run", own + 1);
        found.fields.set("bound", bounds->causes.front().name);
        const Table causes = causeTable(*bounds);
        const Table layers = layerTable(*bounds);
        found.exact = by == SplitBy::Layer ? std::vector{layers, causes} : std::vector{causes, layers};
        found.readable = by == SplitBy::Auto ? found.exact : std::vector{found.exact.front()};
        return found;
    }

    /// Runs the trials, and gives their experiment. It is 0 if they were stopped.
    [[nodiscard]] std::int64_t
    runTrials(const std::string& metric,
              const std::function<explaining::TrialStudy(const explaining::TrialMaker&)>& make)
    {
        const std::optional<double> factor =
            m_invocation.has("--factor") ? parseNumber(m_invocation.value("--factor")) : 2;
        if (!factor || *factor < 1.01 || *factor > 100) {
            throw InputError("--factor takes a number from 1.01 to 100, and not " +
                             inQuotes(m_invocation.value("--factor")));
        }
        explaining::TrialStudy trials =
            make(explaining::TrialMaker(m_comparison, m_answer, *m_invocation.catalog,
                                        ExperimentReader(m_database).loadInputs(m_id), {metric, *factor}));
        ProgressLine line;
        const ExecutionOutcome outcome =
            execute(m_database, *m_invocation.catalog,
                    {.study = std::move(trials.study),
                     .knownInputs = std::move(trials.inputs),
                     .runner = m_invocation.runnerOptions()},
                    {.progress = [&](const std::vector<Run>& /*underWay*/, double done, std::int64_t total) {
                        line.show(fmt::format("{:.0f} of {} runs", done, total));
                    }});
        line.clear();
        reportOutcome(outcome);
        return outcome.isComplete ? outcome.experiment : 0;
    }

    /// Of an experiment that runTrials made.
    [[nodiscard]] Explanation trials()
    {
        if (!m_answer.problem.empty()) {
            throw InputError(m_answer.problem);
        }
        const Question::Form form = readQuestion(m_comparison.experiment().study.answer).form;
        const std::string& metric = m_answer.metrics.front();
        Explanation found;
        if (form == Question::Form::Steps) {
            const RunPair ends{0, m_comparison.runs().size() - 1};
            explaining::Contrast contrast(m_comparison, ends, m_results);
            contrast.checkMetric(metric);
            found = ofParts(contrast.split(metric, SplitBy::Parameter).value(), metric, ends, m_answer.sentence);
        } else {
            found.fields.set("sentence", m_answer.sentence);
            found.fields.set("metric", metric);
            found.exact = {trialTable(m_comparison, metric, form == Question::Form::Survival)};
            found.readable = {inPercent(found.exact.front(), {"change", "area_change", "lead"})};
        }
        found.fields.set("conditions", m_answer.conditions);
        found.figure = m_comparison.figures().front();
        return found;
    }

    void report(Explanation found)
    {
        if (m_invocation.has("--output")) {
            const Plot plot = buildPlot(m_comparison, found.figure, m_results, {.subject = m_layer});
            if (!plot.problem.empty()) {
                throw InputError(plot.problem);
            }
            Exporter(m_database, m_id, m_invocation.replace(), warn)
                .figure(plot, m_invocation.pageSize(), m_invocation.value("--output"));
            writeStderr("Wrote " + m_invocation.value("--output"));
        }
        found.fields.set("experiment", m_id);
        if (m_invocation.format == Format::Json) {
            std::string json = toJson(found.fields);
            std::ranges::for_each(found.exact, [&](const Table& table) { addJsonField(json, table.name(), table); });
            writeStdout(json + "\n");
            return;
        }
        if (m_invocation.format == Format::Table) {
            writeStdout(std::string(trimmed(found.fields["sentence"].toString() + "\n" +
                                            found.fields["conditions"].toString())) +
                        "\n\n");
        }
        m_invocation.print(m_invocation.format == Format::Table ? found.readable : found.exact);
    }

private:
    void checkLayer(const std::vector<std::string>& layers) const
    {
        if (!contains(layers, m_layer)) {
            throw InputError(layers.empty() ? "this cannot be split within a layer, so leave out --layer"
                                            : unknownWord("layer", m_layer, layers));
        }
    }

    [[nodiscard]] Explanation ofParts(const Difference& difference, const std::string& metric, RunPair runs,
                                      const std::string& sentence) const
    {
        Explanation found{
            .exact = {exactParts(difference, "parts")},
            .readable = {readableParts(difference, m_comparison.info(metric).unit, difference.parts.size())}};
        found.fields.set("sentence", sentence);
        found.fields.set("metric", metric);
        found.fields.set("from_run", runs.from + 1);
        found.fields.set("to_run", runs.to + 1);
        found.fields.set("from", difference.from);
        found.fields.set("to", difference.to);
        found.fields.set("difference", difference.to - difference.from);
        return found;
    }

    const Invocation& m_invocation;
    Database& m_database;
    std::int64_t m_id;
    Comparison m_comparison;
    StoredResults m_results;
    Answer m_answer;
    std::string m_layer;
};

SplitBy splitFrom(const Invocation& invocation)
{
    const std::string word = invocation.value("--by");
    if (invocation.has("--by") && !contains(splitWords(), word)) {
        throw InputError(unknownWord("value of --by", word, splitWords()));
    }
    const auto found = std::ranges::find(splitWords(), word);
    return found == splitWords().end() ? SplitBy::Auto : static_cast<SplitBy>(found - splitWords().begin() + 1);
}

/// Each question takes only some of the options.
void refuseIdleOptions(const Invocation& invocation, SplitBy by)
{
    const std::vector<std::pair<std::string, std::vector<std::string>>> unfit{
        {"--limits", {"--effects", "--survival", "--metric", "--factor"}},
        {"--effects", {"--survival", "--by", "--layer"}},
        {"--survival", {"--by", "--layer", "--runs", "--metric"}}};
    for (const auto& [question, options] : unfit) {
        for (const std::string& option : options) {
            if (invocation.has(question) && invocation.has(option)) {
                throw InputError(fmt::format("{} does not go with {}", option, question));
            }
        }
    }
    if (invocation.has("--factor") && !invocation.has("--effects") && !invocation.has("--survival")) {
        throw InputError("--factor needs --effects or --survival");
    }
    if (by == SplitBy::Parameter && invocation.has("--layer")) {
        throw InputError("--layer does not go with --by parameter");
    }
}

int explain(const Invocation& invocation)
{
    const SplitBy by = splitFrom(invocation);
    refuseIdleOptions(invocation, by);
    static_cast<void>(invocation.pageSize());
    Database database(invocation.databasePath(), Database::Open::Existing);
    Inquiry inquiry(invocation, database, findExperimentOrFigure(database, invocation.arguments[0]));
    std::int64_t trials = 0;
    if (invocation.has("--effects")) {
        trials = inquiry.runTrials(invocation.value("--metric"),
                                   [&](const auto& maker) { return maker.effects(inquiry.run()); });
    } else if (invocation.has("--survival")) {
        trials = inquiry.runTrials({}, [](const auto& maker) { return maker.survival(); });
    } else if (by == SplitBy::Parameter && !invocation.has("--limits")) {
        const RunPair pair = inquiry.pair();
        trials = inquiry.runTrials(inquiry.metricOf(pair), [&](const auto& maker) { return maker.steps(pair); });
    } else {
        inquiry.report(invocation.has("--limits") ? inquiry.limits(by) : inquiry.difference(by));
        return 0;
    }
    if (trials == 0) {
        return 1;
    }
    Inquiry ofTrials(invocation, database, trials);
    ofTrials.report(ofTrials.trials());
    return 0;
}

} // namespace

Command explainCommand()
{
    return {
        "explain",
        "ID",
        "Say why two runs differ, what limits one, and which settings matter",
        {1, 1},
        {{"--runs", "A,B", "Why run B differs from run A, numbered from 1; by default the baseline and the best"},
         {"--metric", "NAME", "A time, an energy or an area; by default what the answer is about"},
         {"--by", "PART", "block, tensor, layer or cause; or parameter, which runs the steps between", 0, splitWords()},
         {"--layer", "NAME", "Explain one layer"},
         {"--limits", "", "What bounds one run and each of its layers, and what it would gain without that"},
         {"--effects", "", "Run each numeric setting of one run lower and higher, and rank the effects"},
         {"--survival", "", "Run each estimated constant lower and higher, and say whether the winner survives"},
         {"--factor", "F", "What those two divide and multiply by; 2 by default"},
         {"-o,--output", "FILE", "Write the figure too, as .pdf, .svg, .png, .csv, .tex or .py"},
         sizeOption(),
         forceOption(),
         jobsOption()},
        explain};
}

} // namespace accelscope
