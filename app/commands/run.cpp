#include "app/commands/output/run_printer.h"
#include "app/commands/slurm.h"
#include "app/workbench/exports/exporter.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/model/declarations.h"
#include "core/study/search_settings.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace accelscope {
namespace {

/// The study's axes keep their places, so that its figures keep their layout. Among the keys that are given, the last
/// still varies fastest.
void overrideAll(Study& study, const Assignments& given)
{
    Assignments places = study.parameters;
    for (const Assignment& assignment : given) {
        overrideParameter(study, assignment);
        assign(places, assignment);
    }
    const auto isGiven = [&](const Assignment& one) { return findAssignment(given, one.name) != nullptr; };
    auto next = std::find_if(study.parameters.begin(), study.parameters.end(), isGiven);
    for (Assignment& place : places) {
        if (isGiven(place)) {
            place = *next++;
        }
    }
    study.parameters = std::move(places);
}

/// Applies each `key+=values`, which lengthens the set wherever the study has one, and returns the other assignments.
Assignments withoutAdditions(Study& study, const Assignments& given)
{
    Assignments others;
    for (const Assignment& assignment : given) {
        if (!assignment.name.ends_with('+')) {
            others.push_back(assignment);
            continue;
        }
        const std::string name = assignment.name.substr(0, assignment.name.size() - 1);
        bool isSet = false;
        for (Assignments* place : parameterLists(study)) {
            if (const Assignment* earlier = findAssignment(*place, name)) {
                assign(*place, {name, earlier->text + "," + assignment.text});
                isSet = true;
            }
        }
        if (!isSet) {
            throw InputError::inParameter(name, "the study does not set it, so += has nothing to add to. Give all its "
                                                "values with =");
        }
    }
    return others;
}

std::vector<Option> searchOptions()
{
    return {{"--minimize", "FIELD", "Search for the design with the lowest; two or three objectives give a front"},
            {"--maximize", "FIELD", "Search for the design with the highest"},
            {"--subject-to", "CONDITION", "A limit of the search, as in 'area_mm2<=10'"},
            {"--runs", "N", "The search's budget", maxSearchRuns},
            {"--search-seed", "N", "The search's own seed", std::numeric_limits<std::int64_t>::max()},
            {"--over", "PARAMETER", "Search for one design that serves all its values, as of workload"},
            {"--aggregate", "HOW", "Judge that design by its mean, geomean or worst", 0, searchAggregateWords()},
            {"--for-each", "PARAMETER", "Search for each of its values, and compare them at their best"}};
}

/// An option replaces that key of the study's search, but limits are added.
void applySearchOptions(const Invocation& invocation, Study& study)
{
    const auto isGiven = [&](const Option& option) { return invocation.has(option.names); };
    if (std::ranges::none_of(searchOptions(), isGiven)) {
        return;
    }
    SearchSettings settings = study.search.value_or(SearchSettings());
    if (invocation.has("--minimize") || invocation.has("--maximize")) {
        settings.minimize = invocation.values("--minimize");
        settings.maximize = invocation.values("--maximize");
    }
    settings.subjectTo = concatenated({settings.subjectTo, invocation.values("--subject-to")});
    settings.over = invocation.has("--over") ? invocation.values("--over") : settings.over;
    settings.forEach = invocation.has("--for-each") ? invocation.values("--for-each") : settings.forEach;
    settings.runs = invocation.has("--runs") ? invocation.count("--runs") : settings.runs;
    settings.seed = invocation.has("--search-seed") ? invocation.count("--search-seed") : settings.seed;
    if (invocation.has("--aggregate")) {
        settings.aggregate = parseSearchAggregate(invocation.value("--aggregate"));
    }
    checkSearch(settings);
    setSearch(study, std::move(settings));
}

void applyOptions(const Invocation& invocation, Study& study)
{
    applySearchOptions(invocation, study);
    if (invocation.has("--baseline")) {
        study.baseline = invocation.value("--baseline");
    }
    study.constraints = concatenated({study.constraints, invocation.values("--where")});
    study.included = concatenated({study.included, invocation.values("--with")});
    for (const std::string& metric : invocation.values("--derive")) {
        assign(study.derived, parseAssignment(metric));
    }
    if (invocation.has("--sample")) {
        study.samplePoints = invocation.count("--sample");
    }
}

/// `database` is open only with --from: otherwise a bad study must not leave a new, empty database behind.
ExecutionRequest requestFrom(const Invocation& invocation, Database* database)
{
    ExecutionRequest request{.name = invocation.value("--name"),
                             .isFresh = invocation.has("--fresh"),
                             .wantsPictures = invocation.has("--figures")};
    auto argument = invocation.arguments.begin();
    if (database != nullptr) {
        const Experiment earlier =
            ExperimentReader(*database).loadHeader(findExperimentOrFigure(*database, invocation.value("--from")));
        request.study = studyToRepeat(earlier);
        request.knownInputs = ExperimentReader(*database).loadInputs(earlier.summary.id);
        request.lineage = request.name.empty() ? earlier.summary.lineage : 0;
    } else if (argument != invocation.arguments.end()) {
        request.study = findStudy(*argument++, *invocation.catalog);
    } else if (!invocation.has("--with")) {
        throw InputError("name a study to run: a YAML file, or one that 'accelscope describe' lists");
    }
    Assignments given;
    std::transform(argument, invocation.arguments.end(), std::back_inserter(given), parseAssignment);
    overrideAll(request.study, withoutAdditions(request.study, given));
    for (const Assignment& assignment : given) {
        for (const std::string& path : splitSet(assignment.text)) {
            if (std::error_code error; std::filesystem::exists(path, error)) {
                request.knownInputs.erase(path); // a file that is named again is read again
            }
        }
    }
    applyOptions(invocation, request.study);
    static_cast<void>(effectiveCases(request.study, *invocation.catalog));
    if (invocation.has("--shard")) {
        request.shard = parseShard(invocation.value("--shard"));
    }
    request.runner = invocation.runnerOptions();
    return request;
}

ExecutionOutcome executeAndPrint(const Invocation& invocation, Database& database, const ExecutionRequest& request,
                                 const std::optional<cluster::SlurmOptions>& slurm)
{
    std::optional<RunPrinter> printer;
    ProgressLine progress;
    const auto finish = [&](bool isComplete) {
        progress.clear();
        if (printer) {
            printer->finish(isComplete);
        }
    };
    const ExecutionObserver observer{
        .begun = [&](const Experiment& header) { printer.emplace(invocation, database, header); },
        .stored =
            [&](const std::vector<Run>& runs) {
                progress.clear();
                printer->add(runs);
            },
        .progress =
            [&](const std::vector<Run>& /*underWay*/, double done, std::int64_t total) {
                progress.show(fmt::format("{:.0f}% of {} runs",
                                          100 * done / static_cast<double>(std::max<std::int64_t>(total, 1)), total));
            }};
    ExecutionOutcome outcome;
    try {
        outcome = slurm ? cluster::executeOnSlurm(database, *invocation.catalog, request, *slurm,
                                                  arrayReporter(progress), observer)
                        : execute(database, *invocation.catalog, request, observer);
    } catch (...) {
        finish(false);
        throw;
    }
    finish(outcome.isComplete && !request.shard);
    return outcome;
}

int run(const Invocation& invocation)
{
    const PageSize size = invocation.pageSize();
    const std::optional<cluster::SlurmOptions> slurm = slurmOptionsFrom(invocation);
    if (slurm) {
        allowSlowStop(); // the tasks must be cancelled first
    }
    std::optional<Database> database;
    if (invocation.has("--from")) {
        database.emplace(invocation.databasePath(), Database::Open::Existing);
    }
    const ExecutionRequest request = requestFrom(invocation, database ? &*database : nullptr);
    if (!database) {
        database.emplace(invocation.databasePath());
    }
    const ExecutionOutcome outcome = executeAndPrint(invocation, *database, request, slurm);
    for (const std::string& warning : outcome.warnings) {
        warn(warning);
    }
    reportOutcome(outcome, request.shard);
    if (!outcome.isComplete) {
        return 1;
    }
    if (invocation.has("--figures")) {
        Exporter exporter(*database, outcome.experiment, invocation.replace(), warn);
        StoredResults results(*database, *invocation.catalog, outcome.experiment);
        const Comparison comparison = invocation.compare(*database, outcome.experiment);
        for (const std::string& path :
             exporter.figures(plotsToExport(comparison, results, warn), size, invocation.value("--figures"))) {
            writeStderr("Wrote " + path);
        }
    }
    return 0;
}

} // namespace

Command runCommand()
{
    Command command{
        "run",
        "STUDY [key=value ...]",
        "Run a YAML study, a bundled study or a simulator, and store it",
        {0, anyNumber},
        {{"--from", "ID|FIGURE", "Start from a stored experiment, or from a figure exported from one"},
         {"--with", "ID", "Set a stored experiment's runs beside these; with no STUDY, only compare stored ones"},
         {"--baseline", "SELECTOR", "The runs that others are compared with, as in policy=padding"},
         {"--where", "CONDITION", "Run only the points that meet it, as in 'rows*cols<=16384'"},
         {"--sample", "N", "Run N random points of the sweep", maxSweepPoints},
         {"--derive", "NAME=FORMULA", "Add a metric, as in 'edp=energy_pj*latency_ms'"},
         {"--name", "TEXT", "Name the experiment"},
         {"--fresh", "", "Compute every run, even those already stored"},
         {"--figures", "DIR", "Write every figure there"},
         {"--shard", "I/N", "Run only share I of N of the points. 'merge' joins the shards' databases"},
         sizeOption(),
         forceOption(),
         jobsOption()},
        run};
    command.options = concatenated({command.options, searchOptions(), slurmOptions()});
    return command;
}

} // namespace accelscope
