#pragma once

#include <cstdint>

// Factors between units. A quantity carries its unit in its name, as in `latencyNs / nsPerMs`.
namespace accelscope {

constexpr double nsPerUs = 1e3;
constexpr double nsPerMs = 1e6;
constexpr double nsPerSecond = 1e9;
constexpr double pjPerMj = 1e9;
constexpr double pjPerJoule = 1e12;
constexpr double pjPerWattNs = 1e3;
constexpr double pjPerMwMs = 1e6;
constexpr double um2PerMm2 = 1e6;
constexpr std::int64_t bytesPerKib = 1 << 10;
constexpr std::int64_t bytesPerMib = 1 << 20;
constexpr std::int64_t bytesPerGib = 1 << 30;

} // namespace accelscope
