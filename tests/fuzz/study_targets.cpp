// Studies, and the small languages inside them.

#include "core/figure/paper.h"
#include "core/plot/figure_request.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"
#include "simulators/simulators.h"
#include "tests/fuzz/accounts.h"
#include "tests/fuzz/targets.h"
#include "tests/support/toy.h"

namespace accelscope::fuzz {
namespace {

std::string readStudy(std::string_view bytes)
{
    Study study = parseStudy("study.yaml", bytes, &builtInCatalog());
    const std::string written = writeStudy(study);
    expect(orRefused([&] { return writeStudy(parseStudy("stored", written)); }) == written,
           "a study reads back as it was stored");

    // Every path leads to one file in memory, so that no input can make this read the disk.
    rewritePaths(study, builtInCatalog(), [](const std::string&) { return "given.csv"; });
    InputLibrary inputs(
        {{"given.csv", std::make_shared<const InputFile>(InputFile::fromBytes("given.csv", "a,2,3,4\n"))}});
    Sweep sweep(study, builtInCatalog(), inputs);
    int points = 0;
    const bool isQuick = study.samplePoints > 0 ? study.constraints.empty() : sweep.expectedPoints() <= 100;
    while (isQuick && points < 2 && sweep.next()) {
        ++points;
    }
    return written + std::to_string(points);
}

/// A study's answer, baseline, derived metrics and figures, over fixed runs.
std::string showOver(const Comparison& runs, const Catalog& catalog, std::string_view bytes)
{
    Experiment experiment = runs.experiment();
    experiment.study = parseStudy("study.yaml", bytes);
    testing::WholeResults results;
    return accountOf({std::make_shared<const Experiment>(std::move(experiment)), catalog}, results);
}

std::string readFiguresOfStudy(std::string_view bytes)
{
    static const Comparison runs =
        testing::runInMemory("{simulator: toy, parameters: {kind: [plain, fancy], size: [2, 4, 13], seed: 1..2}}");
    return showOver(runs, testing::toyCatalog(), bytes);
}

/// They have a machine, a network and schedules to show.
const Comparison& picturedRuns()
{
    static const Comparison runs = testing::runInMemory(
        "{simulator: spatial, parameters: {arch: eyeriss, workload: alexnet, scheduler: greedy, scale: [1, 2]}}",
        builtInCatalog());
    return runs;
}

std::string readPictures(std::string_view bytes)
{
    return showOver(picturedRuns(), builtInCatalog(), bytes);
}

/// The record by which an exported figure is opened again, and replayed.
std::string readExportedFigure(std::string_view bytes)
{
    const FigureRequest request = decodeRequest(bytes);
    testing::WholeResults results;
    return accountOf(buildPlot(picturedRuns(), request.figure, results, request.focus));
}

/// A study's search, over a fixed space.
std::string readSearchedStudy(std::string_view bytes)
{
    static const Study space =
        parseStudy("space.yaml", "{simulator: toy, parameters: {kind: [plain, fancy], size: 1..16, seed: 1..2}}");
    Study study = parseStudy("study.yaml", bytes);
    study.simulator = space.simulator;
    study.parameters = space.parameters;
    study.cases.clear();
    if (study.search) {
        study.search->runs = std::min<std::int64_t>(study.search->runs, 12);
    }
    testing::WholeResults results;
    return accountOf(testing::runInMemory(study, testing::toyCatalog()), results);
}

std::string readPaper(std::string_view bytes)
{
    const std::string written = writePaper(parsePaper("paper.yaml", bytes));
    expect(orRefused([&] { return writePaper(parsePaper("stored", written)); }) == written,
           "a paper reads back as it was stored");
    return written;
}

std::string readValueSet(std::string_view bytes)
{
    using enum ParameterKind;
    std::string account;
    for (const ParameterKind kind : {Integer, Number, Boolean, Choice, Text, List, Tree}) {
        const Parameter parameter{.kind = kind, .minimum = -1e4, .maximum = 1e4, .choices = {{"auto"}}};
        account += orRefused([&] {
            const std::vector<Value> values = parseValueSet(parameter, "size", bytes);
            expect(!values.empty() && values.size() <= maxValuesInSet, "a set has from one value to the limit");
            expect(parseValue(parameter, "size", values.back().toString()) == values.back(), "a value reads back");
            return std::to_string(values.size()) + " ";
        });
    }
    return account;
}

std::string readExpression(std::string_view bytes)
{
    Record fields;
    fields.set("rows", 32);
    fields.set("cols", 0.5);
    fields.set("policy", "padding");
    fields.set("links", true);
    fields.set("odd name", Value());
    return Expression(bytes, *fields.names())
        .evaluate([&](const std::string& name) {
            expect(fields.has(name), "an expression reads only known fields");
            return fields[name];
        })
        .toString();
}

} // namespace

std::vector<Target> studyTargets()
{
    return {{"study", Form::Text, readStudy},
            {"figures", Form::Text, readFiguresOfStudy},
            {"pictures", Form::Exact, readPictures},
            {"exported-figure", Form::Exact, readExportedFigure},
            {"searched-study", Form::Exact, readSearchedStudy},
            {"paper", Form::Text, readPaper},
            {"value-set", Form::Exact, readValueSet},
            {"expression", Form::Exact, readExpression}};
}

} // namespace accelscope::fuzz
