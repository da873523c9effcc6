#include "tests/support/toy.h"

#include "core/base/error.h"
#include "core/run/runner.h"
#include "core/search/search.h"
#include "core/study/study_file.h"

namespace accelscope::testing {
namespace {

Descriptor declare(int version)
{
    using enum ParameterKind;
    return {
        .id = "toy",
        .title = "Toy",
        .question = "What if?",
        .modelVersion = version,
        .parameters = {{.name = "kind",
                        .label = "Kind",
                        .kind = Choice,
                        .fallback = "plain",
                        .choices = {{"plain", "Plain"},
                                    {"fancy", "Fancy", "", {{"gain", 2, {Mark::Estimated, "a guess"}}}}}},
                       {.name = "size", .label = "Size", .fallback = 4, .minimum = 1, .maximum = 1e6},
                       {.name = "gain", .label = "Gain", .kind = Number, .fallback = 1},
                       {.name = "boost",
                        .label = "Boost",
                        .fallback = 0,
                        .choices = {{"auto"}},
                        .appliesWhen = {{"kind", {"fancy"}}}},
                       {.name = "seed", .label = "Seed", .fallback = 1, .isReplicate = true},
                       {.name = "seconds", .label = "Time", .kind = Number},
                       {.name = "tag", .label = "Tag", .kind = Text},
                       {.name = "data", .label = "Data", .kind = File, .extensions = {".dat"}, .allowsFolder = true}},
        .metrics = {{"speed", "Speed", "", "", Better::Higher, true},
                    {"cost", "Cost", "pJ", "", Better::Lower, true},
                    {"bytes", "Bytes"},
                    {"steps", "Steps"}},
        .tables = {{"parts", "Parts", "", {{"part", "Part"}, {"cost", "Cost", "pJ", "", Better::Lower}}}},
        .figures = "[{name: speed, kind: bar, y: speed}, {name: time, kind: timeline, tab: Time}, {name: tree, kind: "
                   "diagram, tab: Tree}]"};
}

Details detailsFor(std::int64_t size)
{
    const DiagramEdit grow{"Grow", {{"size", std::to_string(size + 1)}}};
    return {.timelines = {{"work",
                           {{"Busy"}, {"Idle", true}},
                           {{"lane", {{0, size * 1000, 0, 7}, {size * 1000, size * 2000, 1}}}},
                           "job"}},
            .diagrams = {{.name = "tree",
                          .nodes = {{.label = "root"},
                                    {.label = "size " + std::to_string(size), .depth = 1, .edits = {grow}}}}},
            .files = {{"size.txt", std::to_string(size)}}};
}

class Toy final : public Simulator {
public:
    explicit Toy(int version) : m_descriptor(declare(version)) {}

    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const std::int64_t size = spec.integer("size");
        if (size == 666) {
            throw InputError::inParameter("size", "is cursed");
        }
        if (size == 13) {
            return Result::infeasible("unlucky");
        }
        const std::int64_t cost = size * size + (spec.parameters["boost"].isInteger() ? spec.integer("boost") : 0);
        Result result{.tables = {Table("parts", {"part", "cost"})},
                      .details = context.wantsDetails() ? detailsFor(size) : Details()};
        result.metrics.set("speed", static_cast<double>(size) * spec.number("gain") + spec.number("seed") +
                                        m_descriptor.modelVersion - 2);
        result.metrics.set("cost", cost);
        result.tables[0].addRow({"a", static_cast<double>(cost) / 4});
        result.tables[0].addRow({"b", static_cast<double>(cost) * 3 / 4});
        if (const InputFile* data = spec.file("data")) {
            result.metrics.set("bytes", data->isFolder ? data->members.at(0).content.size() : data->content.size());
        }
        if (spec.has("seconds")) {
            Budget budget(context, "search", std::numeric_limits<std::int64_t>::max(), spec.number("seconds"));
            while (budget.spend()) {
                context.publish(0.5, [&] { return result; });
            }
            result.metrics.set("steps", budget.spent());
            result.status = context.isCancelled() ? Status::Partial : Status::Ok;
        }
        return result;
    }

private:
    Descriptor m_descriptor;
};

} // namespace

const Catalog& toyCatalog()
{
    static const Catalog catalog({std::make_shared<Toy>(1)});
    return catalog;
}

const Catalog& revisedToyCatalog()
{
    static const Catalog catalog({std::make_shared<Toy>(2)});
    return catalog;
}

Comparison runInMemory(const std::string& yaml, const Catalog& catalog)
{
    return runInMemory(parseStudy("test.yaml", yaml, &catalog), catalog);
}

Comparison runInMemory(const Study& study, const Catalog& catalog)
{
    InputLibrary inputs;
    const auto experiment = std::make_shared<Experiment>(Experiment{.study = study});
    const auto jobFor = [](SweepPoint point) {
        Job job(*point.simulator, std::move(point.spec), point.wantsDetails);
        job.run.caseIndex = point.caseIndex;
        return job;
    };
    const auto keep = [&](std::vector<Run>& runs) {
        experiment->runs.insert(experiment->runs.end(), runs.begin(), runs.end());
    };
    if (study.search) {
        Search search(study, catalog, inputs);
        experiment->cases = search.cases();
        search.run({}, {jobFor, keep});
    } else {
        accelscope::Sweep sweep(study, catalog, inputs);
        experiment->cases = sweep.cases();
        const auto next = [&] {
            std::optional<SweepPoint> point = sweep.next();
            return point ? std::optional(jobFor(std::move(*point))) : std::nullopt;
        };
        runJobs({}, {next, keep});
    }
    experiment->defaultFigures = defaultFiguresFor(*experiment, catalog);
    return {experiment, catalog};
}

Answer answerTo(const Comparison& comparison)
{
    return answerOf(comparison, [](const Run& run) { return run.whole; });
}

} // namespace accelscope::testing
