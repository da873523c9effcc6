#pragma once

namespace accelscope::testing {

/// ThreadSanitizer makes the program some twenty times slower, so tests whose point is not their size shrink under it.
#ifdef __SANITIZE_THREAD__
inline constexpr bool isUnderTsan = true;
#else
inline constexpr bool isUnderTsan = false;
#endif

} // namespace accelscope::testing
