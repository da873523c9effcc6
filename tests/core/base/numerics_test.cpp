#include "core/base/portable_math.h"
#include "core/base/random.h"

#include <QTest>

#include <cmath>
#include <functional>
#include <limits>
#include <map>

using namespace accelscope;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double ulpsFrom(double value, long double exact)
{
    const double size = std::abs(static_cast<double>(exact));
    return static_cast<double>(std::abs(value - exact) / (std::nextafter(size, infinity) - size));
}

bool isSame(double a, double b)
{
    return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

/// Whether 100,000 draws have this mean and variance, within 2% and 5%.
bool hasMoments(const std::function<double()>& draw, double mean, double variance)
{
    constexpr int count = 100'000;
    double sum = 0;
    double squares = 0;
    for (int index = 0; index < count; ++index) {
        const double value = draw();
        sum += value;
        squares += (value - mean) * (value - mean);
    }
    return std::abs(sum / count / mean - 1) < 0.02 && std::abs(squares / count / variance - 1) < 0.05;
}

} // namespace

class NumericsTest : public QObject {
    Q_OBJECT

private slots:
    void functionsKeepTheirStatedAccuracy()
    {
        Random random(1);
        for (int index = 0; index < 50'000; ++index) {
            const double wide = random.uniform(-745, 709.7);
            const double narrow = std::ldexp(random.uniform(-20, 20), -(index % 16));
            for (const double x : {wide, narrow}) {
                const double positive = std::exp(x);
                QVERIFY(ulpsFrom(portable::exp(x), expl(x)) <= 2);
                QVERIFY(ulpsFrom(portable::log(positive), logl(positive)) <= 2);
                QVERIFY(ulpsFrom(portable::tanh(x), tanhl(x)) <= 4);
            }
            const double base = std::exp(narrow);
            const double exponent = wide / narrow;
            QVERIFY(ulpsFrom(portable::pow(base, exponent), powl(base, exponent)) <= (std::abs(wide) < 69 ? 4 : 32));
        }
    }

    void specialValuesAreThoseOfTheCLibrary()
    {
        const std::vector<double> special{0.0, -0.0, infinity, -infinity, std::nan("")};
        for (const double x : special) {
            QVERIFY(isSame(portable::exp(x), std::exp(x)));
            QVERIFY(isSame(portable::log(x), std::log(x)));
            QVERIFY(isSame(portable::tanh(x), std::tanh(x)));
            for (const double y : {0.0, 1.0, -1.0, 2.0, -3.0, 0.5, -0.5, 1e300, infinity, -infinity}) {
                QVERIFY(isSame(portable::pow(x, y), std::pow(x, y)));
                QVERIFY(isSame(portable::pow(y, x), std::pow(y, x)));
            }
        }
        QVERIFY(std::isnan(portable::pow(-8, 0.5)));
        QVERIFY(portable::exp(709.9) == infinity);
    }

    void log2IsExactAtPowersOfTwo()
    {
        for (int exponent = -1074; exponent <= 1023; ++exponent) {
            QVERIFY(portable::log2(std::ldexp(1, exponent)) == exponent);
        }
        QCOMPARE(portable::log2(1000), std::log2(1000));
        QVERIFY(portable::log2(0) == -infinity && std::isnan(portable::log2(-1)));
    }

    void wholePowersAreExact()
    {
        QVERIFY(portable::pow(10, 15) == 1e15);
        QVERIFY(portable::pow(-3, 5) == -243);
    }

    void aSeedAndAStreamFixTheSequence()
    {
        QCOMPARE(Random(7, 1).next(), Random(7, 1).next());
        QVERIFY(Random(7, 1).next() != Random(7, 2).next());
        QVERIFY(Random(7, 1).next() != Random(1, 7).next());
    }

    void integersHaveNoModuloBias()
    {
        // A plain remainder would put half of the draws in the first third.
        Random random(1);
        constexpr std::uint64_t third = std::uint64_t{1} << 62;
        QVERIFY(hasMoments([&] { return random.below(3 * third) < third ? 1.0 : 0.0; }, 1.0 / 3, 2.0 / 9));
    }

    void distributionsHaveTheirMoments()
    {
        Random random(1);
        QVERIFY(hasMoments([&] { return static_cast<double>(random.between(-1, 4)); }, 1.5, 35.0 / 12));
        QVERIFY(hasMoments([&] { return random.uniform(2, 8); }, 5, 3));
        QVERIFY(hasMoments([&] { return random.exponential(3); }, 3, 9));
        QVERIFY(hasMoments([&] { return random.normal(5, 2); }, 5, 4));
        QVERIFY(hasMoments([&] { return random.gamma(0.25, 4); }, 1, 4));
        QVERIFY(hasMoments([&] { return random.gamma(9, 0.5); }, 4.5, 2.25));
    }

    void shuffleGivesEveryOrderEquallyOften()
    {
        Random random(1);
        std::map<std::string, int> counts;
        for (int index = 0; index < 12'000; ++index) {
            std::string letters = "abc";
            random.shuffle(letters);
            ++counts[letters];
        }
        QCOMPARE(counts.size(), 6U);
        for (const auto& [order, count] : counts) {
            QVERIFY2(std::abs(count - 2000) < 150, order.c_str());
        }
    }
};

QTEST_APPLESS_MAIN(NumericsTest)
#include "numerics_test.moc"
