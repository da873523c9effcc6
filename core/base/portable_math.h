#pragma once

// The C library's transcendental functions differ in their last bits between versions and processors. These use only
// IEEE 754's exactly rounded operations, in a fixed order, so a result may depend on them. Special values (NaN,
// infinities, zeros, overflow) behave as in the C library.
namespace accelscope::portable {

/// Within 2 ulp.
[[nodiscard]] double exp(double x);
/// Within 2 ulp.
[[nodiscard]] double log(double x);
/// Exact at powers of two, so that ceil(log2(1024)) is 10.
[[nodiscard]] double log2(double x);

/// Within 4 ulp.
[[nodiscard]] double tanh(double x);
/// Within 4 ulp for results between 1e-30 and 1e30, and 32 beyond. Whole powers of whole numbers are exact up to 2^53.
[[nodiscard]] double pow(double base, double exponent);

} // namespace accelscope::portable
