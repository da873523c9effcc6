#include "simulators/spatial/model/reuse.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace accelscope::spatial {

Arrivals inputArrivals(const Problem& problem, const Extents& tile, std::int64_t tileWords, Loops loops)
{
    // An advance is cheap when its move equals the first loop's. A move is the loop's shift less the shifts inside it,
    // so the two can be equal only while every loop so far is K or lies along one axis of the window.
    std::size_t first = 0;
    while (first < loops.size() && loops[first].dimension == K) {
        ++first;
    }
    if (first == loops.size()) {
        return {.words = tileWords};
    }
    Arrivals result{.words = tileWords * loops[first].iterations()};
    const Dimension leader = loops[first].dimension;
    if (!isWindowDimension(leader)) {
        return result;
    }
    const std::int64_t side = problem.inputSide(windowAxis(leader), tile);
    const std::int64_t firstMove = first == 0 ? loops[0].step * problem.pitch[leader] : 0;
    if (firstMove >= side) {
        return result;
    }
    const std::int64_t keptWords = firstMove == 0 ? tileWords : tileWords / side * (side - firstMove);

    std::int64_t modelRewind = 0; // as if each inner loop ran twice
    std::int64_t trueRewind = 0;
    for (const Loop& loop : loops.subspan(first)) {
        if (loop.dimension == K) {
            continue;
        }
        if (loop.dimension != leader && loop.dimension != windowPartner(leader)) {
            break;
        }
        const std::int64_t shift = loop.step * problem.pitch[loop.dimension];
        if (shift - modelRewind == firstMove) {
            result.words -= loop.advances() * keptWords;
            result.hasFalseReuse = result.hasFalseReuse || std::abs(shift - trueRewind) > firstMove;
        }
        modelRewind += shift;
        trueRewind += (loop.factor - 1) * shift;
    }
    return result;
}

std::int64_t distinctSums(std::int64_t countA, std::int64_t a, std::int64_t countB, std::int64_t b)
{
    // (i, j) repeats the sum of (i - b/g, j + a/g), where g is the greatest common divisor.
    const std::int64_t divisor = std::gcd(a, b);
    return countA * countB -
           std::max<std::int64_t>(0, countA - b / divisor) * std::max<std::int64_t>(0, countB - a / divisor);
}

} // namespace accelscope::spatial
