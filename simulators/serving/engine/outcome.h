#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace accelscope::serving {

/// Counts times in bins that are less than 0.8% wide.
class GapHistogram {
public:
    void add(std::int64_t ns, std::int64_t count)
    {
        const auto shift = std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(ns))) - 8, 0);
        Bin& bin = m_bins[static_cast<std::size_t>(shift * binsPerOctave + (ns >> shift))];
        bin.count += count;
        bin.longestNs = std::max(bin.longestNs, ns);
        m_count += count;
    }

    [[nodiscard]] bool empty() const { return m_count == 0; }

    /// The longest time in the bin that holds this quantile.
    [[nodiscard]] std::int64_t quantileNs(double share) const
    {
        std::int64_t seen = 0;
        for (const Bin& bin : m_bins) {
            seen += bin.count;
            if (static_cast<double>(seen) >= share * static_cast<double>(m_count)) {
                return bin.longestNs;
            }
        }
        return 0;
    }

private:
    struct Bin {
        std::int64_t count = 0;
        std::int64_t longestNs = 0;
    };

    static constexpr std::int64_t binsPerOctave = 128;
    std::vector<Bin> m_bins = std::vector<Bin>(58 * binsPerOctave);
    std::int64_t m_count = 0;
};

struct Served {
    std::int64_t sentNs = 0;
    std::int64_t firstTokenNs = 0;
    std::int64_t finishNs = 0;
    std::int64_t preemptions = 0;
};

/// Sums are over all servers.
struct Outcome {
    std::vector<Served> requests;
    GapHistogram tokenGaps;
    std::int64_t endNs = 0;
    std::int64_t steps = 0;
    std::int64_t scheduledTokens = 0;
    std::int64_t madeTokens = 0;
    std::int64_t soughtTokens = 0;
    std::int64_t hitTokens = 0;
    std::int64_t peakBlocks = 0; ///< on one server
    double busyNs = 0;
    double blockNs = 0;
    double sequenceNs = 0;
    double handedBytes = 0;

    [[nodiscard]] double durationNs() const { return static_cast<double>(endNs - requests.front().sentNs); }
};

} // namespace accelscope::serving
