#include "core/base/least_squares.h"
#include "core/base/random.h"
#include "core/base/statistics.h"

#include <QTest>

#include <numeric>

using namespace accelscope;

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void theAveragesAreThoseWorkedByHand()
    {
        const std::vector<double> values{8, 1, 4, 2};
        QCOMPARE(mean(values), 3.75);
        QCOMPARE(geometricMean(values), std::sqrt(8.0));
        QCOMPARE(median(values), 3.0);
        QCOMPARE(median(std::vector{9, 1, 4}), 4);
        QCOMPARE(quantile(values, 0.9), 6.8);
        QCOMPARE(quantile(values, 1), 8.0);
        QCOMPARE(nearestQuantile(values, 0.5), 4.0);
        // The standard error of 1 and 3 is 1, so this is t at one degree of freedom.
        QCOMPARE(confidenceHalfWidth(std::array{1.0, 3.0}), 12.706);
    }

    void percentilesAreThoseOfAFullSort()
    {
        Random random(1);
        for (const int count : {1, 2, 7, 1000, 30'001}) {
            std::vector<std::int64_t> values(static_cast<std::size_t>(count));
            std::ranges::generate(values,
                                  [&] { return random.between(5, random.chance(0.01) ? 1'000'000'000'000 : 50'000); });
            const std::vector<int> shares{0, 10, 500, 990, 999, 1000};
            const std::vector<std::int64_t> found = percentiles(values, shares);
            std::ranges::sort(values);
            for (std::size_t index = 0; index < shares.size(); ++index) {
                const int rank = std::max(1, (count * shares[index] + 999) / 1000);
                QCOMPARE(found[index], values[static_cast<std::size_t>(rank - 1)]);
            }
        }
    }

    void theFrontIsWhatNoOtherPointDominates()
    {
        Random random(3);
        const auto draw = [&] { return static_cast<double>(random.between(1, 6)); };
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<Objectives> points(30);
            for (Objectives& point : points) {
                point = {draw(), random.chance(0.2) ? HUGE_VAL : draw(), trial % 2 == 0 ? draw() : 0};
            }
            std::vector<std::size_t> expected;
            for (std::size_t index = 0; index < points.size(); ++index) {
                const auto dominates = [&](const Objectives& other) {
                    return other != points[index] && std::ranges::equal(other, points[index], std::less_equal());
                };
                if (std::ranges::none_of(points, dominates)) {
                    expected.push_back(index);
                }
            }
            std::ranges::stable_sort(expected, {}, [&](std::size_t index) { return points[index]; });
            QCOMPARE(paretoFront(points), expected);
        }
    }

    void leastSquaresHoldsANegativeUnknownAtZero()
    {
        // The line through (1, 3), (2, 2), (3, 1) falls, so the best that may not fall is level at their mean.
        NormalEquations<2> falling;
        NormalEquations<2> rising;
        for (const double x : {1.0, 2.0, 3.0}) {
            falling.addRow({1, x}, 4 - x);
            rising.addRow({1, x}, 4 + 2 * x);
        }
        QCOMPARE(solveNonNegative(falling)[0], 2.0);
        QCOMPARE(solveNonNegative(falling)[1], 0.0);
        QCOMPARE(solveNonNegative(rising)[0], 4.0);
        QCOMPARE(solveNonNegative(rising)[1], 2.0);
    }

    void theSolverMeetsTheConditionsOfAMinimumWithAndWithoutARidge()
    {
        Random random(1);
        for (int trial = 0; trial < 2000; ++trial) {
            LargestEquations equations;
            for (std::int64_t rows = random.between(1, 20); rows > 0; --rows) {
                LargestEquations::Vector row{};
                std::ranges::generate(row, [&] { return random.chance(0.2) ? 0 : random.uniform(); });
                if (trial % 3 == 0) {
                    row[1] = 2 * row[0];
                }
                equations.addRow(row, 1);
            }
            LargestEquations::Vector start{};
            std::ranges::generate(start, [&] { return random.chance(0.5) ? 1 : 0; });
            for (const auto& x : {solveNonNegative(equations, start, 1e-11), solveNonNegative(equations)}) {
                for (std::size_t i = 0; i < maxUnknowns; ++i) {
                    const double descent =
                        equations.moment[i] - std::inner_product(x.begin(), x.end(), equations.gram[i].begin(), 0.0);
                    QVERIFY(x[i] >= 0);
                    QVERIFY((x[i] > 0 ? std::abs(descent) : descent) < 1e-6);
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(StatisticsTest)
#include "statistics_test.moc"
