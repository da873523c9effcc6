#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/compare/explain/original_design.h"
#include "core/compare/explain/trial_studies.h"
#include "core/compare/explain/trials.h"
#include "core/plot/explain/bar_rows.h"
#include "core/plot/explain/bounds.h"
#include "core/plot/explain/contrast.h"
#include "core/plot/output/plot_formats.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTest>

#include <fmt/core.h>

#include <cmath>
#include <set>

using namespace accelscope;
using namespace accelscope::explaining;
using namespace accelscope::testing;

namespace {

WholeResults results;

Comparison runBuiltIn(const std::string& yaml)
{
    return runInMemory(yaml, builtInCatalog());
}

/// Runs the study that `make` gives, after it has been through a file.
template <typename Make>
Comparison runTrials(const Comparison& comparison, const Catalog& catalog, const Make& make, TrialOptions options = {})
{
    const Answer answer = answerTo(comparison);
    return runInMemory(writeStudy(make(TrialMaker(comparison, answer, catalog, {}, std::move(options))).study),
                       catalog);
}

/// Small work, and random values for about half of the choices in view and a few of the other settings.
Case randomCase(const Descriptor& descriptor, Random& random)
{
    static const Assignments small{{"workload", "alexnet"}, {"requests", "200"}, {"steps", "40"}};
    Case one{.simulator = descriptor.id};
    for (const Parameter& parameter : descriptor.parameters) {
        const bool isChoice = parameter.kind == ParameterKind::Choice || parameter.kind == ParameterKind::File;
        if (const Assignment* fixed = findAssignment(small, parameter.name)) {
            const bool isOther = parameter.name == "workload" && random.below(3) == 0;
            const std::string text = isOther ? "squeezenet" : fixed->text;
            if (!isChoice || parameter.findChoice(text) != nullptr) {
                one.parameters.push_back({parameter.name, text});
            }
        } else if (parameter.name == "scheduler" || random.below(parameter.group.empty() ? 2 : 8) != 0) {
            continue; // A learning scheduler would take seconds.
        } else if (isChoice && !parameter.choices.empty()) {
            one.parameters.push_back({parameter.name, parameter.choices[random.below(parameter.choices.size())].name});
        } else if (isNumeric(parameter) && parameter.fallback.isNumber()) {
            const double doubled = std::min(2 * parameter.fallback.number(), parameter.maximum);
            one.parameters.push_back({parameter.name, Value(doubled).toString()});
        }
    }
    return one;
}

Comparison randomRuns(const Descriptor& descriptor, std::size_t count)
{
    Random random(20);
    const auto experiment = std::make_shared<Experiment>();
    for (int attempt = 0; experiment->runs.size() < count && attempt < 200; ++attempt) {
        Case one = randomCase(descriptor, random);
        one.name = std::to_string(attempt);
        try {
            Run run = runInMemory(Study{.cases = {one}}, builtInCatalog()).runs().front();
            if (run.status == Status::Ok) {
                run.caseIndex = experiment->cases.size();
                experiment->cases.push_back({one.name, descriptor.id});
                experiment->runs.push_back(std::move(run));
            }
        } catch (const InputError&) {
            continue; // The values contradict each other.
        }
    }
    return {experiment, builtInCatalog()};
}

/// The first way in which the parts fail to add up; empty if there is none. The largest part takes the trace of
/// rounding, so each is held to its own two values too.
std::string faultIn(const Difference& difference)
{
    const double tolerance = 1e-8 * std::max(std::abs(difference.from), std::abs(difference.to));
    double from = 0;
    double to = 0;
    for (const Part& part : difference.parts) {
        if (part.name == otherCosts) {
            return "a cost has no name";
        }
        if (part.from && part.to &&
            (*part.from < -tolerance || std::abs(*part.to - *part.from - part.difference) > tolerance)) {
            return part.name + " is negative, or is not the difference of its values";
        }
        from += part.from.value_or(0);
        to += part.to.value_or(0);
    }
    if (difference.parts.front().from &&
        std::max(std::abs(from - difference.from), std::abs(to - difference.to)) > tolerance) {
        return "the parts of a run do not add up to it";
    }
    const double rest = sumOf<double>(difference.parts, &Part::difference) - (difference.to - difference.from);
    return std::abs(rest) > 1e-5 * tolerance ? "the parts do not add up to the difference" : "";
}

std::string faultBetween(const Comparison& comparison, RunPair pair, std::size_t& splitCount)
{
    Contrast contrast(comparison, pair, results);
    std::vector<std::string> metrics = contrast.metrics();
    addUnique(metrics, contrast.metricFor({}));
    for (const std::string& metric : metrics) {
        std::vector<std::string> layers = contrast.layers(metric);
        layers.resize(std::min<std::size_t>(layers.size(), 2));
        layers.emplace_back();
        for (const std::string& layer : layers) {
            std::vector<SplitBy> splits = contrast.splits(metric, layer);
            splitCount += splits.size();
            splits.push_back(SplitBy::Auto);
            for (const SplitBy split : splits) {
                const Difference difference = contrast.split(metric, split, layer).value();
                const bool isOfRuns = !layer.empty() || (comparison.field(pair.from, metric) == difference.from &&
                                                         comparison.field(pair.to, metric) == difference.to);
                if (const std::string fault = isOfRuns ? faultIn(difference) : "its ends are not the runs'";
                    !fault.empty()) {
                    return fmt::format("{} of cases {} and {} by {} {}: {}", metric, comparison.runLabel(pair.from),
                                       comparison.runLabel(pair.to), splitName(split), layer, fault);
                }
            }
        }
    }
    return {};
}

double partOf(const std::optional<Difference>& difference, const std::string& name)
{
    const Part* part = findBy(difference.value().parts, name, &Part::name);
    return part != nullptr ? part->difference : NAN;
}

} // namespace

class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void partsSumToTheDifferenceForRandomPairs_data()
    {
        QTest::addColumn<QString>("id");
        for (const std::string& id : builtInCatalog().ids()) {
            QTest::newRow(id.c_str()) << QString::fromStdString(id);
        }
    }
    void partsSumToTheDifferenceForRandomPairs()
    {
        QFETCH(QString, id);
        constexpr std::size_t count = 10;
        const Descriptor& descriptor = builtInCatalog().at(id.toStdString()).descriptor();
        const Comparison comparison = randomRuns(descriptor, count);
        QCOMPARE(comparison.runs().size(), count);
        std::size_t splitCount = 0;
        for (std::size_t pair = 0; pair < count * count; ++pair) {
            const RunPair runs{pair / count, pair % count};
            if (!Contrast(comparison, runs, results).metricFor({}).empty()) {
                QCOMPARE(faultBetween(comparison, runs, splitCount).c_str(), "");
            }
        }
        // A simulator with hardware splits its time at least by block and by cause.
        QVERIFY(descriptor.findTable("blocks") == nullptr || splitCount >= 2 * count * count);
    }

    void runsOfDifferentSimulatorsAreSplitToo()
    {
        const Comparison comparison =
            runBuiltIn("{parameters: {workload: alexnet}, cases: [{name: a, simulator: systolic}, "
                       "{name: b, simulator: spatial}, {name: c, simulator: mobile-gpu}]}");
        std::size_t splitCount = 0;
        for (const RunPair pair : {RunPair{0, 1}, {1, 2}, {2, 0}}) {
            QCOMPARE(faultBetween(comparison, pair, splitCount).c_str(), "");
        }
        QVERIFY(splitCount >= 9);
    }

    void aNarrowChannelShowsAsDramBandwidthAndItsGainIsReal()
    {
        const Comparison comparison =
            runBuiltIn("{simulator: systolic, parameters: {workload: alexnet, bandwidth: [unlimited, 4]}}");
        Contrast contrast(comparison, {0, 1}, results);
        const double stallsMs = comparison.field(1, "stall_cycles").number() / 1e6; // at 1 GHz
        QCOMPARE(partOf(contrast.split("latency_ms", SplitBy::Cause), "DRAM bandwidth"), stallsMs);
        QCOMPARE(partOf(contrast.split("latency_ms", SplitBy::Cause), "Compute"), 0.0);
        // The dense layers' weights are most of AlexNet's traffic.
        QCOMPARE(contrast.split("latency_ms", SplitBy::Tensor).value().parts.front().name, "Weights");
        VERIFY_CONTAINS(contrast.sentence("latency_ms"), "the largest part is DRAM (+");
        VERIFY_REFUSED(contrast.checkMetric("utilization"), "latency_ms, energy_pj, area_mm2");

        Account account(comparison, 1, results);
        const Bounds bounds = boundsOf(account, true).value();
        QCOMPARE(bounds.causes.front().name, "DRAM bandwidth");
        QCOMPARE(bounds.causes.front().gainNs, 1e6 * stallsMs);
        // While a layer waits for DRAM, a faster array gains it little.
        const Cause& filling = *findBy(bounds.causes, "Fill and drain", &Cause::name);
        QVERIFY(filling.gainNs < 0.5 * filling.ns);
    }

    void aLayersBoundLiesInTheBlockThatThePicturesMark()
    {
        for (const std::string simulator : {"systolic, parameters: {bandwidth: 16,", "spatial, parameters: {"}) {
            const Comparison comparison = runBuiltIn("{simulator: " + simulator + " workload: squeezenet}}");
            Account account(comparison, 0, results);
            std::set<std::string> blocks;
            for (const NetworkNode& node : account.machine(true)->network.nodes) {
                if (!node.isJoin()) {
                    const Bounds bounds = boundsOf(account, true, node.name).value();
                    QCOMPARE(bounds.causes.front().block, node.limit);
                    QCOMPARE(bounds.ns, node.ns);
                    blocks.insert(node.limit);
                }
            }
            QVERIFY(blocks.size() > 1);
        }
    }

    void aPhonesLayerIsBoundByItsKernelsOrByLaunchingThem()
    {
        const Comparison comparison =
            runBuiltIn("{simulator: mobile-gpu, parameters: {enqueue_us: [0, 1e5], flush_per_kernel_us: 0}}");
        for (const auto& [run, bound] : {std::pair<std::size_t, std::string>(0, "Kernels"), {1, "Launches"}}) {
            Account account(comparison, run, results);
            const std::vector<LayerBound> layers = boundsOf(account, true).value().layers;
            QVERIFY(layers.size() > 50);
            QCOMPARE(std::ranges::count(layers, bound, &LayerBound::bound), std::ssize(layers));
        }
    }

    void aRateIsSplitByWhatItsTimeGoesTo()
    {
        const Comparison comparison = runBuiltIn(
            "{simulator: batching, parameters: {policy: [padding, ebatch], arrivals: saturated, requests: 400}}");
        Contrast contrast(comparison, {0, 1}, results);
        const double gain =
            comparison.field(1, "throughput_rps").number() - comparison.field(0, "throughput_rps").number();
        const double duration = comparison.field(1, "duration_s").number() - comparison.field(0, "duration_s").number();
        // Both serve the same requests, so a cause has the same share in the two.
        QCOMPARE(partOf(contrast.split("throughput_rps", SplitBy::Cause), "Filler") / gain,
                 partOf(contrast.split("duration_s", SplitBy::Cause), "Filler") / duration);
        QCOMPARE(contrast.split("throughput_rps", SplitBy::Cause).value().parts.front().name, "Filler");
        VERIFY_CONTAINS(contrast.sentence("throughput_rps"), "; the largest cause is filler (+");
    }

    void anyTableThatAddsUpToAMetricSplitsIt()
    {
        // The cost is the size squared, of which b has three quarters.
        const Comparison comparison = runInMemory("{simulator: toy, parameters: {size: [2, 6]}, figures: "
                                                  "[{kind: waterfall, y: cost, runs: [1, 2], rename: [B=Bee]}]}");
        QCOMPARE(Contrast(comparison, {0, 1}, results).sentence("cost"),
                 "Cost is 32 pJ (800%) higher with size 6 than with size 2; the largest part is B (+24 pJ).");
        const Plot plot = buildPlot(comparison, comparison.figures().front(), results);
        const std::vector<RowBar>& bars = plot.panels.at(0).as<BarRows>().bars;
        QCOMPARE(mapped<double>(bars, &RowBar::from), (std::vector{0.0, 24.0, 0.0}));
        QCOMPARE(mapped<double>(bars, &RowBar::to), (std::vector{24.0, 32.0, 32.0}));
        QCOMPARE(plottedNumbers(plot).at(0, "Cause"), Value("Bee"));
        QCOMPARE(plottedNumbers(plot).at(2, "Difference (pJ)"), Value(32));
    }

    void theUsualPairIsTheBaselineAndTheBest()
    {
        const auto pairIn = [](const std::string& more, const std::vector<std::size_t>& selected = {}) {
            const Comparison comparison =
                runInMemory("{simulator: toy, parameters: {size: [3, 13, 9, 5]}, " + more + "}");
            return pairToExplain(comparison, answerTo(comparison), selected).value();
        };
        const std::string best = "answer: {form: best, metric: speed}, baseline: ";
        QVERIFY(pairIn(best + "size=3") == RunPair({0, 2}));
        QVERIFY(pairIn(best + "size=9") == RunPair({3, 2})); // the best is the baseline, so it meets the next best
        QVERIFY(pairIn(best + "size=3", {3}) == RunPair({0, 3}));
        QVERIFY(pairIn(best + "size=5", {0, 1, 3}) == RunPair({3, 0}));
    }

    void theWinnerIsExplainedInTheCaseThatTheStudyShows()
    {
        const Comparison comparison =
            runInMemory("{simulator: toy, parameters: {kind: [plain, fancy]}, cases: [{name: small}, {name: large, "
                        "parameters: {size: 9}}], "
                        "answer: {form: best, metric: speed, compare: kind, case: small, columns: case=large}}");
        const RunPair pair = pairToExplain(comparison, answerTo(comparison)).value();
        QVERIFY(pair == RunPair({2, 3}));
        QCOMPARE(namesOf(comparison, {pair.from, pair.to}).conditions, "the case “large”");
    }

    void anAnswerWithoutAWinnerIsExplainedByItsFirstTwoColumns()
    {
        const Comparison comparison =
            runInMemory("{simulator: toy, cases: [{name: kinds, parameters: {kind: [plain, fancy]}}, {name: sizes, "
                        "parameters: {size: [3, 5, 9]}}], "
                        "answer: {form: each, metric: speed, compare: kind, case: kinds, columns: case=sizes size>3}}");
        QVERIFY(pairToExplain(comparison, answerTo(comparison)).value() == RunPair({3, 4}));
        QVERIFY(pairToExplain(comparison, answerTo(comparison), {0, 1}).value() == RunPair({0, 1}));
    }

    void stepsGiveEachParameterItsShareAndSkipWhatIsInfeasible()
    {
        // The speed is size x gain, and the preset fancy has a gain of 2.
        const Comparison comparison =
            runInMemory("{simulator: toy, parameters: {kind: [plain, fancy], size: [3, 5], seed: 1}}");
        const Comparison steps =
            runTrials(comparison, toyCatalog(), [](const auto& maker) { return maker.steps({0, 3}); }, {"speed"});
        QCOMPARE(steps.runs().front().digest, comparison.runs().front().digest);
        QCOMPARE(steps.runs().back().digest, comparison.runs().back().digest);
        const std::optional<Difference> shares = Contrast(steps, {0, 2}, results).split("speed", SplitBy::Parameter);
        QCOMPARE(partOf(shares, "Kind: Plain to Fancy"), 3.0);
        QCOMPARE(partOf(shares, "Size: 3 to 5"), 4.0);
        VERIFY_CONTAINS(answerTo(steps).sentence,
                        "Speed goes from 3 to 10 in 2 steps. The largest is “Size: 3 to 5”, with +4");

        const std::vector<Step> joined =
            stepsBetween(runInMemory("{simulator: toy, parameters: {size: [3, 13, 5]}}"), "speed", 0, 2);
        QCOMPARE(joined.size(), 1U);
        QCOMPARE(joined[0].name, "Size 13 and Size 5");
    }

    void effectsAreRankedAndLeaveSeedsAlone()
    {
        // The cost is size x size + boost, so 110.
        const Comparison comparison = runInMemory("{simulator: toy, parameters: {kind: fancy, size: 10, boost: 10}}");
        const Comparison trials =
            runTrials(comparison, toyCatalog(), [](const auto& maker) { return maker.effects(0); }, {"cost"});
        QCOMPARE(trials.runs().front().digest, comparison.runs().front().digest);
        const Effects effects = effectsOn(trials, "cost");
        QCOMPARE(mapped<std::string>(effects.all, &Effect::parameter),
                 (std::vector<std::string>{"size", "boost", "gain"}));
        QCOMPARE(effects.all[0].sides[0].value().amount.value(), -75.0 / 110);
        QCOMPARE(effects.all[0].sides[1].value().amount.value(), 300.0 / 110);
        QCOMPARE(answerTo(trials).sentence,
                 "What matters most to cost is size, then boost: with size 5 it is 68% lower.");
        const Plot plot = buildPlot(trials, trials.figures().front(), results);
        QCOMPARE(plot.panels.at(0).x.categories, (std::vector<std::string>{"Size", "Boost"}));
        VERIFY_CONTAINS(plot.footnote(), "No effect: gain.");
    }

    void settingsOfTheDesignComeBeforeThoseOfTheWork()
    {
        const Comparison comparison = runBuiltIn("{simulator: systolic, parameters: {workload: squeezenet}}");
        const Comparison trials =
            runTrials(comparison, builtInCatalog(), [](const auto& maker) { return maker.effects(0); }, {"latency_ms"});
        VERIFY_CONTAINS(answerTo(trials).sentence, "latency is clock, then ");
        VERIFY_CONTAINS(answerTo(trials).sentence, "with a clock of 2,000 MHz it is 50% lower, in the same area");
        // Without a limit on DRAM, a buffer changes only the area, and is drawn for that.
        const std::vector<std::string> names =
            buildPlot(trials, trials.figures().front(), results).panels.at(1).x.categories;
        QVERIFY(contains(names, "Filter SRAM") && !contains(names, "DRAM capacity"));
        QVERIFY(std::ranges::find(names, "Columns") < std::ranges::find(names, "Batch"));
    }

    void theWinnerSurvivesOnlyIfNoEstimateUnseatsIt()
    {
        // Fancy's gain of 2 is the only estimate, so its speed is 10, or 5 if that is halved.
        const auto verdict = [](int plainSize) {
            const Comparison comparison =
                runInMemory(fmt::format("{{simulator: toy, answer: {{form: best, metric: speed}}, cases: [{{name: Old, "
                                        "parameters: {{size: {}}}}}, "
                                        "{{name: New, parameters: {{kind: fancy, size: 5}}}}]}}",
                                        plainSize));
            const Comparison trials =
                runTrials(comparison, toyCatalog(), [](const auto& maker) { return maker.survival(); });
            return std::to_string(trials.runs().size()) + " " + answerTo(trials).sentence;
        };
        QCOMPARE(verdict(4), "4 The winner, “New”, survives every change of 1 estimated constant: its lead in speed is "
                             "150%, and at least 25%, with gain ÷2.");
        QCOMPARE(verdict(8), "4 The winner, “New”, does not survive: with gain ÷2 it loses to “Old”.");
    }

    void aSearchsWinnerMustStayWithinItsLimits()
    {
        const Comparison search =
            runInMemory("{simulator: toy, parameters: {kind: fancy, size: 1..9}, search: {maximize: "
                        "speed - 1, subject_to: speed<=16, runs: 20}}");
        const Comparison trials = runTrials(search, toyCatalog(), [](const auto& maker) { return maker.survival(); });
        QCOMPARE(answerTo(trials).sentence,
                 "The winner, “Size 8”, loses to no rival, but with gain ×2 none is within the limits.");
        const Plot plot = buildPlot(trials, trials.figures().front(), results);
        QCOMPARE(plot.panels.at(0).as<BarRows>().bars.back().text, "none within the limits");
    }

    void aSearchsDesignsAreNamedByTheirPlaces()
    {
        const auto search = [](const std::string& objectives) {
            return runBuiltIn("{simulator: systolic, parameters: {workload: alexnet, rows: [8, 64], cols: [8, 64], "
                              "ifmap_kib: [8, 512], filter_kib: [8, 512]}, search: {runs: 16, minimize: " +
                              objectives + "}}");
        };
        const Comparison single = search("latency_ms");
        std::vector<std::size_t> runs = answerTo(single).ranking;
        const auto latencyOf = [&](std::size_t run) { return single.field(run, "latency_ms").number(); };
        runs.push_back(0);
        for (std::size_t run = 0; run < single.runs().size(); ++run) {
            runs.back() = latencyOf(run) > latencyOf(runs.back()) ? run : runs.back();
        }
        const RunNames named = namesOf(single, runs);
        QCOMPARE(named.names, (std::vector<std::string>{"the best design", "the second best", "the third best",
                                                        fmt::format("run {}", runs.back() + 1)}));
        VERIFY_CONTAINS(named.key, " The best design has 64 rows, 64 columns");
    }

    void theOriginalIsGivenTheEditedDesignsWork()
    {
        const Study original{.simulator = "systolic", .parameters = {{"config", "mobile"}}};
        const auto edited = [](const std::string& more) {
            return runBuiltIn("{simulator: systolic, parameters: {config: mobile, workload: alexnet" + more + "}");
        };
        const Comparison preset = edited("}");
        QVERIFY(!hasOriginal(preset, original));
        for (const char* more : {", rows: 128}", ", rows: [16, 128]}, search: {minimize: latency_ms}"}) {
            const Comparison design = edited(more);
            const std::size_t run = runToExplain(design, answerTo(design)).value();
            QVERIFY(!hasOriginal(design, design.experiment().study));
            const Comparison both = runTrials(design, builtInCatalog(),
                                              [&](const auto& maker) { return maker.againstOriginal(run, original); });
            QCOMPARE(both.runs().size(), 2U);
            QCOMPARE(both.runs()[0].digest, preset.runs()[0].digest);
            QCOMPARE(both.runs()[1].digest, design.runs()[run].digest);
            QCOMPARE(both.baselineOf(1), 0U);
            VERIFY_CONTAINS(answerTo(both).sentence, " has the lowest latency");
        }
    }

    void theTechnologysEstimatesAreTriedThroughTheirFactors()
    {
        const Comparison comparison =
            runBuiltIn("{simulator: systolic, parameters: {workload: alexnet, dataflow: [ws, os]}, "
                       "answer: {form: best, metric: energy_pj}}");
        const Comparison trials =
            runTrials(comparison, builtInCatalog(), [](const auto& maker) { return maker.survival(); });
        const Effects leads = leadsIn(trials, "energy_pj");
        const Effect& wires = *findBy(leads.all, "wire_energy_factor", &Effect::parameter);
        const std::optional<Difference> doubled =
            Contrast(trials, {leads.run, wires.sides[1].value().run}, results).split("energy_pj", SplitBy::Block);
        QCOMPARE(doubled.value().parts[0].name, "Wires");
        QCOMPARE(doubled.value().parts[0].to.value(), 2 * doubled.value().parts[0].from.value());
        QCOMPARE(doubled.value().parts[1].difference, 0.0);
    }
};

QTEST_GUILESS_MAIN(ExplainTest)
#include "explain_test.moc"
