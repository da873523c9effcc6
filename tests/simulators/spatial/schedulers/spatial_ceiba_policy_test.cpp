// Does `ceiba` have the authors' network, and train it as they do?

#include "core/run/local_context.h"
#include "simulators/spatial/schedulers/ceiba/policy.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/schedulers/cases.h"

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

const Policy::KeepGoing always = [] { return true; };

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

} // namespace

class SpatialCeibaPolicyTest : public QObject {
    Q_OBJECT

private slots:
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

QTEST_APPLESS_MAIN(SpatialCeibaPolicyTest)
#include "spatial_ceiba_policy_test.moc"
