// Is `ceiba` the authors' method: their bounds, their network and their training?

#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/spatial/schedulers/ceiba/policy.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/setup/network_plan.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_enumeration.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/reference.h"

#include <QTest>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::spatial::ceiba;
using namespace accelscope::testing;

namespace {

const InputFile convolution = InputFile::fromBytes("layer.yaml", "problem: {R: 3, S: 3, P: 28, Q: 28, C: 96, K: 128}");
const Policy::KeepGoing always = [] { return true; };

/// The layer of a run, on its machine.
struct Case {
    explicit Case(const Arguments& arguments, const InputFile& layer = convolution)
        : config(configOf(makeSpec(*makeSimulator(), withLayer(arguments), {layer}), context)), plan(config, context),
          space(plan.spaceOf(plan.tasks.front()))
    {
    }

    static Arguments withLayer(Arguments arguments)
    {
        arguments.emplace_back("workload=layer.yaml");
        return arguments;
    }

    LocalContext context;
    Config config;
    NetworkPlan plan;
    SearchSpace space;
};

struct AuthorsMachine {
    Architecture architecture;
    Constraints constraints;
    bool isSwept = false;
};

/// The bounds ignore meshes, so every fan-out lies along X.
std::map<std::string, AuthorsMachine> authorsMachines()
{
    const TextTable table = referenceTable("ceiba/architectures.csv");
    std::map<std::string, AuthorsMachine> machines;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](const char* column) { return std::string(table.cell(row, table.column(column))); };
        AuthorsMachine& machine = machines[text("arch")];
        machine.isSwept = text("swept") == "1";
        Units* units = &machine.architecture.arithmetic;
        if (text("level") != "0") {
            Level& level = machine.architecture.levels.emplace_back();
            level.entries = text("words").empty() ? unlimitedWords : std::stoll(text("words"));
            LevelConstraints& rules = machine.constraints.levels.emplace_back();
            for (const Tensor tensor : allTensors) {
                (text("keeps").find(tensorNames[tensor]) != std::string::npos ? rules.mustKeep : rules.mustBypass) |=
                    bit(tensor);
            }
            units = &level;
        }
        units->name = text("name");
        units->instances = units->meshX = std::stoll(text("instances"));
    }
    return machines;
}

Problem problemOf(const YamlNode& layer)
{
    Problem problem;
    for (const Dimension dimension : {R, S, P, Q, C, K, N}) {
        problem.sizes[dimension] = layer.at(ProblemNames().dimensions[dimension]).integer();
    }
    problem.pitch[P] = layer.at("Wstride").integer();
    problem.pitch[Q] = layer.at("Hstride").integer();
    return problem;
}

std::vector<YamlNode> boundsRecords()
{
    std::vector<YamlNode> records;
    const std::string lines = readFile(referencePath("ceiba/bounds.jsonl"));
    for (const std::string_view line : split(trimmed(lines), '\n')) {
        records.push_back(parseYaml("bounds.jsonl", line));
    }
    return records;
}

void compareWithRecord(const SearchSpace& space, const YamlNode& record)
{
    Episode episode(space);
    QCOMPARE(episode.steps().size(), 35U);
    QCOMPARE(episode.primes().size(), record.at("primes").items().size());
    for (const YamlNode& action : record.at("history").items()) {
        for (const YamlNode& exponent : action.items()) {
            QCOMPARE(episode.nearest(static_cast<int>(exponent.integer()), Bounds::Both), exponent.integer());
            episode.take(static_cast<int>(exponent.integer()));
        }
    }
    QCOMPARE(static_cast<std::int64_t>(episode.step()), record.at("step").integer());
    const Step& step = episode.steps()[episode.step()];
    QCOMPARE(space.architecture().levels[step.level].name, record.at("level").text());
    QCOMPARE(space.names().dimensions[step.dimension], record.at("dimension").text());
    for (std::size_t entry = 0; entry < episode.entryCount(); ++entry) {
        const std::vector<YamlNode>& ends = record.at("allowed").items()[entry].items();
        QCOMPARE(episode.allowed(Bounds::Both).lowest, ends[0].integer());
        QCOMPARE(episode.allowed(Bounds::Both).highest, ends[1].integer());
        episode.take(static_cast<int>(record.at("chosen").items()[entry].integer()));
    }
}

bool playsOnlyAcceptableSchedules(const SearchSpace& space, Bounds bounds, std::uint64_t episodes)
{
    CostModel model(space.architecture(), space.problem());
    Rollout rollout(space, bounds);
    for (std::uint64_t seed = 0; seed < episodes; ++seed) {
        rollout.restart(seed);
        rollout.playEvenly();
        const Schedule& schedule = rollout.finish();
        if (!model.evaluate(schedule).isBuildable() || !space.findBreach(schedule).empty()) {
            return false;
        }
    }
    return true;
}

void forEachEpisode(Episode episode, Bounds bounds, const std::function<void(const Schedule&)>& visit)
{
    while (!episode.isOver()) {
        const Range range = episode.allowed(bounds);
        for (int exponent = range.lowest; exponent < range.highest; ++exponent) {
            Episode other = episode;
            other.take(exponent);
            forEachEpisode(other, bounds, visit);
        }
        episode.take(range.highest);
    }
    visit(episode.finish());
}

/// Two rollouts that are played again and again with the same random numbers, and so the same dropout.
struct Replay {
    Replay(const SearchSpace& space, const EncoderShape& shape)
        : batch(2, Rollout(space, Bounds::Upper)), policy(shape, batch.front().episode(), random)
    {
    }

    /// REINFORCE's loss, from the probabilities alone. `taken` gets the exponents.
    double loss(std::vector<int>& taken)
    {
        for (std::size_t index = 0; index < batch.size(); ++index) {
            batch[index].restart(index + 1);
            batch[index].reward = index == 0 ? 1 : 0.4;
        }
        (void)policy.play(batch, always);
        double sum = 0;
        taken.clear();
        for (const Rollout& rollout : batch) {
            taken.insert(taken.end(), rollout.episode().taken().begin(), rollout.episode().taken().end());
            for (const Draw& draw : rollout.draws()) {
                const auto following = static_cast<double>(rollout.episode().steps().size() - 1 - draw.step);
                sum -= std::pow(0.99, following) * rollout.reward * std::log(draw.probabilities[draw.taken]);
            }
        }
        return sum / static_cast<double>(batch.size());
    }

    Random random{3};
    std::vector<Rollout> batch;
    Policy policy;
};

Result runCeiba(Arguments arguments, const InputFile& layer = convolution)
{
    arguments.insert(arguments.begin(), {"scheduler=ceiba", "arch=ceiba-simba", "workload=layer.yaml"});
    return runSpatial(arguments, {layer});
}

} // namespace

class SpatialCeibaTest : public QObject {
    Q_OBJECT

private slots:
    // Episodes and bounds

    void everyRecordOfTheReferenceHasTheSameRanges()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, AuthorsMachine> machines = authorsMachines();
        const std::vector<YamlNode> records = boundsRecords();
        QCOMPARE(records.size(), 120U);
        for (const YamlNode& record : records) {
            const AuthorsMachine& machine = machines.at(record.at("arch").text());
            const SearchSpace space(machine.architecture, problemOf(record.at("layer")), machine.constraints);
            compareWithRecord(space, record);
            QVERIFY2(!QTest::currentTestFailed(), record.at("id").text().c_str());
            QVERIFY(playsOnlyAcceptableSchedules(space, Bounds::Both, 100));
        }
    }

    void thePresetsGiveTheRangesOfTheMachinesThatWereSwept()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, AuthorsMachine> machines = authorsMachines();
        int compared = 0;
        for (const YamlNode& record : boundsRecords()) {
            const std::string& name = record.at("arch").text();
            if (!machines.at(name).isSwept) {
                continue;
            }
            const bool isEyeriss = name.starts_with("eyeriss");
            const std::int64_t scale = machines.at(name).architecture.arithmetic.instances / (isEyeriss ? 256 : 1024);
            const Case preset({isEyeriss ? "arch=ceiba-eyeriss" : "arch=ceiba-simba", fmt::format("scale={}", scale)},
                              InputFile::fromBytes("layer.yaml", "problem: " + record.at("layer").flow()));
            compareWithRecord(preset.space, record);
            QVERIFY2(!QTest::currentTestFailed(), record.at("id").text().c_str());
            ++compared;
        }
        QVERIFY(compared >= 30);
    }

    void everyEpisodeIsValidOnAnyMachine()
    {
        Random random(4);
        for (int trial = 0; trial < 600; ++trial) {
            Architecture architecture = smallArchitecture(random, 5);
            if (trial % 3 == 0) {
                addDetailedCosts(random, architecture);
            }
            const Problem problem = smallProblem(random, 12);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false));
            QVERIFY(!space.obstacle().empty() ||
                    playsOnlyAcceptableSchedules(space, trial % 2 == 0 ? Bounds::Upper : Bounds::Both, 50));
        }
        for (const Arguments& machine :
             {Arguments{"arch=simba", "scale=4"}, {"arch=eyeriss"}, {"arch=eyeriss", "constraints=row-stationary"}}) {
            QVERIFY(playsOnlyAcceptableSchedules(Case(machine).space, Bounds::Both, 500));
        }
    }

    void layersThatTheAuthorsCodeMishandlesAreScheduled()
    {
        for (const char* sizes : {"R: 11, S: 11, P: 55, Q: 55, C: 3, K: 96", "R: 3, S: 3, P: 13, Q: 17, C: 19, K: 33",
                                  "P: 1, C: 1, K: 1", "C: 1048576, K: 65521"}) {
            const Result result =
                runCeiba({"steps=64"}, InputFile::fromBytes("layer.yaml", fmt::format("problem: {{{}}}", sizes)));
            QCOMPARE(result.status, Status::Ok);
            QVERIFY2(result.warnings.empty(), sizes);
        }
    }

    void theLowerBoundsFillTheFanOutsThatTwosCanFill()
    {
        const auto leastBusy = [](const Case& example, Bounds bounds) {
            CostModel model(example.space.architecture(), example.space.problem());
            Rollout rollout(example.space, bounds);
            std::int64_t least = maxInstances;
            for (std::uint64_t seed = 0; seed < 200; ++seed) {
                rollout.restart(seed);
                rollout.playEvenly();
                least = std::min(least, model.evaluate(rollout.finish()).macUnits);
            }
            return least;
        };
        const InputFile product = InputFile::fromBytes("layer.yaml", "problem: {C: 64, K: 64}");
        QCOMPARE(leastBusy(Case({"arch=ceiba-eyeriss"}, product), Bounds::Both), 256);
        QCOMPARE(leastBusy(Case({"arch=eyeriss"}, product), Bounds::Both), 8 * 8); // of 14 x 12
        QVERIFY(leastBusy(Case({"arch=ceiba-eyeriss"}, product), Bounds::Upper) < 16);
    }

    void theSizeOfTheSpaceIsNearItsCount()
    {
        Random random(7);
        for (int trial = 0; trial < 20; ++trial) {
            const Architecture architecture = smallArchitecture(random, 3);
            const Problem problem = smallProblem(random, 6);
            const SearchSpace space(architecture, problem, someConstraints(random, architecture, false));
            const ByBounds estimates = logEpisodeCounts(space);
            for (const Bounds bounds : allBounds) {
                double count = 0;
                forEachEpisode(Episode(space), bounds, [&](const Schedule&) { ++count; });
                QVERIFY(std::abs(estimates.at(static_cast<std::size_t>(bounds)) - std::log10(count)) < 0.12);
            }
        }
    }

    void theBestWithinTheBoundsEqualsEnumeration()
    {
        // Each has about 100,000 episodes.
        for (const auto& [machine, sizes] : {std::pair("arch=ceiba-simba", "problem: {R: 3, P: 14, C: 64, K: 64}"),
                                             {"arch=ceiba-eyeriss", "problem: {R: 3, P: 14, C: 16, K: 64}"}}) {
            const InputFile layer = InputFile::fromBytes("layer.yaml", sizes);
            const Case example({machine}, layer);
            CostModel model(example.space.architecture(), example.space.problem());
            double leastCycles = HUGE_VAL;
            double leastEdp = HUGE_VAL;
            forEachEpisode(Episode(example.space), Bounds::Both, [&](const Schedule& schedule) {
                const Cost& cost = model.evaluate(schedule);
                leastCycles = std::min(leastCycles, static_cast<double>(cost.cycles));
                leastEdp = std::min(leastEdp, static_cast<double>(cost.cycles) * cost.energyPj);
            });
            QCOMPARE(runCeiba({"scheduler=ceiba-best", machine}, layer).metrics["cycles"].number(), leastCycles);
            QCOMPARE(runCeiba({"scheduler=ceiba-best", machine, "objective=edp"}, layer).metrics["edp"].number(),
                     leastEdp);
        }
    }

    // The network

    void theProductHasTheBitsOfThePlainLoop()
    {
        // Past a block in rows and in depth, with rows left over.
        constexpr std::size_t rows = 263;
        constexpr std::size_t columns = 32;
        constexpr std::size_t depth = 301;
        Random random(1);
        WeightStore numbers;
        numbers.addUniform(rows * depth + depth * columns + rows * columns, 1, random);
        const float* const first = numbers.values.data();
        const float* const second = first + rows * depth;
        const Floats start(second + depth * columns, first + numbers.values.size());
        for (const auto& [left, right] : {std::pair(MatrixView{first, depth}, MatrixView{second, depth}.transposed()),
                                          {MatrixView{first, rows}.transposed(), MatrixView{second, columns}}}) {
            Floats plain = start;
            for (std::size_t at = 0; at < plain.size(); ++at) {
                for (std::size_t term = 0; term < depth; ++term) {
                    plain[at] += left.values[at / columns * left.rowStride + term * left.columnStride] *
                                 right.values[term * right.rowStride + at % columns * right.columnStride];
                }
            }
            for (const auto add : {addProduct, addProductNarrowly}) {
                Floats sums = start;
                add({sums.data(), columns, rows, columns, depth, left, right});
                QVERIFY(sums == plain);
            }
        }
    }

    void positionsAreTheUsualSinusoids()
    {
        Random random(1);
        WeightStore weights;
        Encoder encoder(smallShape, weights, random);
        encoder.addSequence();
        for (int position = 0; position < 300; ++position) {
            const float* input = encoder.addToken(0, 0);
            for (std::size_t column = 0; column < smallShape.width; column += 2) {
                const double angle = position / std::pow(1e4, static_cast<double>(column) / smallShape.width);
                QVERIFY(std::abs(input[column] - std::sin(angle)) < 1e-7);
                QVERIFY(std::abs(input[column + 1] - std::cos(angle)) < 1e-7);
            }
        }
    }

    void thePublishedNetworkHasItsWeights()
    {
        Random random(1);
        const Case example({"arch=ceiba-simba"});
        Policy policy(publishedShape, Episode(example.space), random);
        // A layer has four projections, two matrices with biases, and two norms. The layer's primes are 2, 3 and 7.
        const std::size_t layer = 4 * 512 * 512 + (2 * 512 * 1024 + 1024 + 512) + 2 * 2 * 512;
        const std::size_t tables = (8 + 15 + 3 * 15) * std::size_t{512};
        QCOMPARE(policy.weights().values.size(), 4 * layer + 2 * std::size_t{512} + tables);
        QCOMPARE(policy.weights().values.size() / 100'000, 84U);
    }

    void gradientsMatchFiniteDifferences_data()
    {
        QTest::addColumn<bool>("isCausal");
        QTest::newRow("whole prefixes") << false;
        QTest::newRow("causal") << true;
    }
    void gradientsMatchFiniteDifferences()
    {
        QFETCH(bool, isCausal);
        const Case example({"arch=ceiba-eyeriss"});
        Replay replay(example.space, {.layers = 2, .width = 32, .heads = 2, .feedForward = 16, .isCausal = isCausal});
        Floats& weights = replay.policy.weights().values;
        for (float& weight : weights) { // so that no gain is 1, and no bias 0
            weight += static_cast<float>(replay.random.uniform(-0.2, 0.2));
        }
        std::vector<int> taken;
        std::vector<int> again;
        const double loss = replay.loss(taken);
        QVERIFY(replay.policy.addGradient(replay.batch, always));
        double squares = 0;
        double squaredErrors = 0;
        // Every vector of weights has at least 16, so none is passed over.
        for (std::size_t index = 0; index < weights.size(); index += 11) {
            constexpr float step = 1.0F / 512;
            const float weight = weights[index];
            weights[index] = weight + step;
            const double above = (replay.loss(again) - loss) / step;
            const bool isSameAbove = again == taken;
            weights[index] = weight - step;
            const double below = (loss - replay.loss(again)) / step;
            weights[index] = weight;
            if (isSameAbove && again == taken) {
                // Floats round, and the two sides differ where a step crosses a ReLU's corner.
                const double gradient = replay.policy.weights().gradient[index];
                const double error = std::abs(gradient - (above + below) / 2);
                QVERIFY2(error <= std::abs(above - below) + 2e-3,
                         fmt::format("{}: {} is not from {} to {}", index, gradient, below, above).c_str());
                squares += gradient * gradient;
                squaredErrors += error * error;
            }
        }
        QVERIFY2(std::sqrt(squaredErrors / squares) < 0.01, std::to_string(std::sqrt(squaredErrors / squares)).c_str());
    }

    void aRolloutDoesNotDependOnThoseBesideIt()
    {
        const Case example({"arch=ceiba-simba"});
        for (const bool isCausal : {false, true}) {
            Replay replay(example.space,
                          {.layers = 2, .width = 32, .heads = 2, .feedForward = 16, .isCausal = isCausal});
            std::vector<int> taken;
            replay.loss(taken);
            Rollout alone = replay.batch.back();
            alone.restart(alone.seed());
            QVERIFY(replay.policy.play({&alone, 1}, always));
            QVERIFY(std::ranges::equal(alone.draws(), replay.batch.back().draws(), {}, &Draw::probabilities,
                                       &Draw::probabilities));
        }
    }

    // Training

    void adamStepsAtTheAuthorsRate()
    {
        Random random(1);
        const Case example({"arch=ceiba-simba"});
        Policy policy(smallShape, Episode(example.space), random);
        // Under a constant gradient, a step of Adam is its rate.
        for (const double share : {std::pow(2, -1.5), std::pow(2, -0.5), std::pow(3, -0.5), 0.5}) {
            const float before = policy.weights().values[0];
            policy.weights().gradient[0] = 7;
            policy.descend();
            QVERIFY(std::abs(before - policy.weights().values[0] - 0.05 * share / std::sqrt(16)) < 1e-6);
        }
    }

    void theDefaultsAreTheAuthors()
    {
        const RunSpec spec = makeSpec(*makeSimulator(), {"scheduler=ceiba"});
        QVERIFY(spec.is("policy_size", "small") && spec.is("bounds", "both") && !spec.boolean("warm_start"));
        QVERIFY(makeSpec(*makeSimulator(), {"scheduler=ppo"}).boolean("warm_start"));
        const Result result = runCeiba({});
        QCOMPARE(result.metrics["evaluations"].integer(), 480);
        QCOMPARE(result.findTable("training")->rowCount(), 15U);
        QCOMPARE(result.findTable("training")->at(14, "best").number(), result.metrics["cycles"].number());
    }

    void learningLowersTheMeanOfAnEpoch()
    {
        const auto lateMean = [](const char* learning) {
            double sum = 0;
            for (const char* seed : {"seed=1", "seed=2", "seed=3"}) {
                const Result result = runCeiba({learning, seed, "steps=1024"});
                for (std::size_t row = 16; row < 32; ++row) {
                    sum += result.findTable("training")->at(row, "epoch_mean").number();
                }
            }
            return sum;
        };
        QVERIFY(lateMean("learning=true") < 0.85 * lateMean("learning=false"));
    }

    void aLongTrainingKeepsFewOfItsEpochs()
    {
        const Result result = runCeiba({"learning=false", "steps=10000"});
        const Table& epochs = *result.findTable("training");
        QCOMPARE(epochs.rowCount(), 64 + 3U);
        QCOMPARE(epochs.at(65, "samples").integer(), 256 * 32);
        QCOMPARE(epochs.at(66, "samples").integer(), 10'000);
    }

    void aBatchWithoutAValidEpisodeSpoilsNothing()
    {
        const Result result = runCeiba({"bounds=none", "steps=96"});
        QVERIFY(result.findTable("training")->at(0, "epoch_mean").isMissing());
        const Table& episode = *result.findTable("episode");
        std::map<std::string, double> sums;
        for (std::size_t row = 0; row < episode.rowCount(); ++row) {
            sums[episode.at(row, "choice").text()] += episode.at(row, "probability").number();
        }
        QVERIFY(sums.size() > 5);
        QVERIFY(std::ranges::all_of(sums, [](const auto& sum) { return std::abs(sum.second - 1) < 1e-12; }));
    }

    void aWarmStartHandsThePolicyOn()
    {
        const Case first({"arch=ceiba-simba"});
        const Case second({"arch=ceiba-simba"}, InputFile::fromBytes("layer.yaml", "problem: {P: 7, C: 10, K: 8}"));
        Random random(1);
        const Policy teacher(smallShape, Episode(first.space), random);
        Policy pupil(smallShape, Episode(second.space), random);
        const Floats ofFives = pupil.lesson().ofPrimes.at(5);
        pupil.inherit(teacher.lesson());
        QVERIFY(pupil.lesson().common == teacher.lesson().common);
        QVERIFY(pupil.lesson().ofPrimes.at(7) == teacher.lesson().ofPrimes.at(7));
        QVERIFY(pupil.lesson().ofPrimes.at(5) == ofFives);

        const auto firstMean = [](const char* setting) {
            return runCeiba({"workload=alexnet", "steps=32", setting}).findTable("training")->at(0, "epoch_mean");
        };
        QVERIFY(firstMean("warm_start=true") != firstMean("warm_start=false"));
    }

    void thePublishedPolicyReportsProgressAndStopsWithinAnEpoch()
    {
        const Case example({"arch=ceiba-simba"});
        const RunSpec spec = makeSpec(*makeSimulator(), {"scheduler=ceiba", "policy_size=published"});
        LocalContext context;
        Budget budget(context, "search", 480);
        int reports = 0;
        Search search(example.space, budget,
                      {.onProgress = [&](const SearchOutcome& outcome) { reports += outcome.steps == 32 ? 1 : 0; },
                       .isCancelled = [&] { return reports >= 3; }});
        schedulerNamed("ceiba").run(search, spec);
        QVERIFY(search.outcome().best.has_value());
        QCOMPARE(search.steps(), 32);
        QCOMPARE(reports, 3);
    }
};

QTEST_APPLESS_MAIN(SpatialCeibaTest)
#include "spatial_ceiba_test.moc"
