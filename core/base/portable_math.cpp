#include "core/base/portable_math.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace accelscope::portable {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

// ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact (Cody and Waite's reduction).
constexpr double ln2High = 0x1.62e42feep-1;
constexpr double ln2Low = 0x1.a39ef35793c76p-33;

/// An unrounded sum of two numbers.
struct Pair {
    double high;
    double low;
};

/// Knuth's error-free sum.
Pair exactSum(double a, double b)
{
    const double sum = a + b;
    const double share = sum - a;
    return {sum, (a - (sum - share)) + (b - share)};
}

Pair halves(double x)
{
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return {high, x - high};
}

/// Dekker's error-free product.
Pair exactProduct(double a, double b)
{
    const Pair x = halves(a);
    const Pair y = halves(b);
    const double product = a * b;
    return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

/// For -1022 <= exponent <= 1023.
double powerOfTwo(int exponent)
{
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// e^x = 2^twos * (1 + excess).
struct Exponential {
    int twos;
    double excess;
};

/// Of x + correction, for |x| < 750. The Taylor series to r^13 is in Estrin's form, whose terms run side by side.
Exponential reducedExp(double x, double correction)
{
    constexpr double rounder = 0x1.8p52;
    const double k = (x * std::numbers::log2e + rounder) - rounder;
    const double r = (x - k * ln2High) + (correction - k * ln2Low);
    const double r2 = r * r;
    const double r4 = r2 * r2;
    const double first = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
    const double second = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
    const double third = (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
    return {static_cast<int>(k), r + r2 * (first + r4 * (second + r4 * third))};
}

double expOfSum(double x, double correction)
{
    if (x > 710) {
        return infinity;
    }
    if (x < -746) {
        return 0;
    }
    const Exponential e = reducedExp(x, correction);
    const int half = e.twos / 2; // two factors reach the subnormal numbers and the largest ones
    return (1 + e.excess) * powerOfTwo(half) * powerOfTwo(e.twos - half);
}

/// x = 2^twos * (1 + excess), with 1 + excess between sqrt(1/2) and sqrt(2). For finite x > 0.
Exponential factored(double x)
{
    int twos = 0;
    if (x < std::numeric_limits<double>::min()) {
        x *= 0x1p54;
        twos = -54;
    }
    constexpr auto lowest = std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2);
    const auto bits = std::bit_cast<std::int64_t>(x);
    const std::int64_t shift = (bits - lowest) >> 52;
    return {twos + static_cast<int>(shift), std::bit_cast<double>(bits - shift * (std::int64_t{1} << 52)) - 1};
}

/// With s = f / (2 + f), ln(1 + f) = 2 atanh s = 2s + s * atanhTail(s).
double atanhTail(double s)
{
    const double z = s * s;
    const double z2 = z * z;
    const double z4 = z2 * z2;
    const double first = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
    const double second = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
    const double third = (2.0 / 19 + z * (2.0 / 21)) + z2 * (2.0 / 23);
    return z * (first + z4 * (second + z4 * third));
}

/// About 58 bits of ln x, since pow magnifies its error.
Pair longLog(double x)
{
    const auto [twos, f] = factored(x);
    const Pair divisor = exactSum(2, f);
    const double s = f / divisor.high;
    const Pair back = exactProduct(s, divisor.high);
    const double sLow = (((f - back.high) - back.low) - s * divisor.low) / divisor.high;
    const Pair head = exactSum(twos * ln2High, 2 * s);
    return exactSum(head.high, head.low + (twos * ln2Low + (2 * sLow * (1 + s * s) + s * atanhTail(s))));
}

/// For base >= 0, and an exponent that is neither 0 nor NaN.
double positivePow(double base, double exponent)
{
    if (base == 1) {
        return 1;
    }
    if (base == 0 || base == infinity || std::abs(exponent) > 0x1p64) {
        return (base > 1) == (exponent > 0) ? infinity : 0;
    }
    const Pair logarithm = longLog(base);
    const Pair product = exactProduct(exponent, logarithm.high);
    const double result = expOfSum(product.high, product.low + exponent * logarithm.low);
    if (exponent > 0 && result < 0x1p54 && base == std::floor(base) && exponent == std::floor(exponent)) {
        double exact = 1;
        for (int factor = 0; factor < static_cast<int>(exponent); ++factor) {
            exact *= base;
        }
        return exact;
    }
    return result;
}

} // namespace

double exp(double x)
{
    return std::isnan(x) ? x : expOfSum(x, 0);
}

double log(double x)
{
    if (x == 0) {
        return -infinity;
    }
    if (!(x > 0)) {
        return notANumber;
    }
    if (x == infinity) {
        return x;
    }
    const auto [twos, f] = factored(x);
    const double s = f / (2 + f);
    // 2s = f - s f, and f is exact.
    return twos * ln2High + (f - (s * (f - atanhTail(s)) - twos * ln2Low));
}

double log2(double x)
{
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent) * 2;
    return exponent - 1 + log(fraction) / log(2);
}

double tanh(double x)
{
    const double size = std::abs(x);
    if (!(size < 20)) {
        return std::isnan(x) ? x : std::copysign(1.0, x);
    }
    const Exponential e = reducedExp(2 * size, 0);
    const double scale = powerOfTwo(e.twos);
    const double expMinusOne = (scale - 1) + scale * e.excess;
    return std::copysign(expMinusOne / (expMinusOne + 2), x);
}

double pow(double base, double exponent)
{
    if (exponent == 0 || base == 1) {
        return 1;
    }
    const bool isWhole = exponent == std::floor(exponent);
    if (std::isnan(base) || std::isnan(exponent) || (base < 0 && base != -infinity && !isWhole)) {
        return notANumber;
    }
    const bool isOdd = isWhole && exponent / 2 != std::floor(exponent / 2);
    const double size = positivePow(std::abs(base), exponent);
    return isOdd ? std::copysign(size, base) : size;
}

} // namespace accelscope::portable
