#include "simulators/spatial/model/problem.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {

void checkLimits(const Problem& problem, const std::string& layer)
{
    // No tile has more words than its MACs times the largest pitch of each axis, and so no count has either.
    auto largestCount = static_cast<double>(std::max(problem.pitch[R], problem.pitch[P])) *
                        static_cast<double>(std::max(problem.pitch[S], problem.pitch[Q]));
    for (const Dimension dimension : allDimensions) {
        const std::int64_t size = problem.sizes[dimension];
        if (size < 1 || size > maxDimensionSize) {
            throw InputError(fmt::format("layer {} has {} = {}; a dimension must be from 1 to {}", inQuotes(layer),
                                         ProblemNames().dimensions[dimension], size, maxDimensionSize));
        }
        largestCount *= static_cast<double>(size);
    }
    if (largestCount > 0x1p53) {
        throw InputError(fmt::format("layer {} is too large: its MACs times its strides come to {}, and the limit is "
                                     "2^53. Use a smaller batch",
                                     inQuotes(layer), readableNumber(largestCount)));
    }
}

} // namespace accelscope::spatial
