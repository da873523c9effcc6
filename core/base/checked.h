#pragma once

#include <cstdint>
#include <initializer_list>

namespace accelscope {

/// Throws the InputError that says a count passed 2^63.
[[noreturn]] void throwOverflow();

[[nodiscard]] inline std::int64_t checkedAdd(std::int64_t a, std::int64_t b)
{
    std::int64_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) {
        throwOverflow();
    }
    return sum;
}

[[nodiscard]] inline std::int64_t checkedMultiply(std::int64_t a, std::int64_t b)
{
    std::int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) {
        throwOverflow();
    }
    return product;
}

[[nodiscard]] inline std::int64_t checkedProduct(std::initializer_list<std::int64_t> factors)
{
    std::int64_t product = 1;
    for (const std::int64_t factor : factors) {
        product = checkedMultiply(product, factor);
    }
    return product;
}

/// For a >= 0 and b > 0. Never overflows.
[[nodiscard]] constexpr std::int64_t ceilDiv(std::int64_t a, std::int64_t b)
{
    return a / b + (a % b != 0 ? 1 : 0);
}

} // namespace accelscope
