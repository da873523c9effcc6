#include "simulators/spatial/search/learning.h"

#include "core/base/portable_math.h"
#include "core/model/parameter_builder.h"
#include "core/model/result.h"

namespace accelscope::spatial {

Parameter boundsParameter()
{
    return declare::choice("bounds", "Bounds", "Which choices an episode is spared.",
                           {{"both", "Both bounds", "Neither what does not fit, nor what leaves the machine idle."},
                            {"upper", "Upper bounds", "Only what fits the fan-outs and the buffers."},
                            {"none", "No bounds", "Any factor; an invalid schedule costs a step."}});
}

std::vector<Parameter> learningParameters(bool startsWarm)
{
    return {boundsParameter(),
            declare::flag("learning", "Learning", "Without it, the policy chooses evenly within the bounds.")
                .byDefault(true),
            declare::flag("warm_start", "Warm start",
                          "Whether a layer starts from the policy of an earlier one, as it does by default with ppo. "
                          "Fewer layers then run at once.")
                .byDefault(startsWarm)
                .when({"learning", {"true"}})};
}

Bounds boundsOf(const RunSpec& spec)
{
    if (spec.is("bounds", "none")) {
        return Bounds::None;
    }
    return spec.is("bounds", "upper") ? Bounds::Upper : Bounds::Both;
}

bool hasWarmStart(const RunSpec& spec)
{
    return spec.has("warm_start") && spec.boolean("warm_start");
}

std::size_t drawnIndex(std::span<const double> weights, double draw)
{
    std::size_t index = 0;
    while (index + 1 < weights.size() && draw >= weights[index]) {
        draw -= weights[index++];
    }
    return index;
}

ByBounds estimateLogCounts(const std::function<ByBounds(Bounds)>& sample)
{
    // This is multiple importance sampling with the balance heuristic (Veach and Guibas, 1995). An episode adds the
    // same weight to every space that holds it, so a smaller space can never come out larger.
    constexpr int samples = 200;
    ByBounds counts{};
    for (int round = 0; round < samples; ++round) {
        for (const Bounds bounds : allBounds) {
            ByBounds chances = sample(bounds);
            chances[2] = chances[1] > 0 ? chances[2] : 0;
            for (std::size_t index = 0; index < counts.size() && chances[index] > 0; ++index) {
                counts[index] += 1 / (chances[0] + chances[1] + chances[2]);
            }
        }
    }
    for (double& count : counts) {
        count = portable::log(count / samples) / portable::log(10);
    }
    return counts;
}

void addLogCounts(const ByBounds& logCounts, const std::string& layer, Table& sizes)
{
    sizes.addRow({layer, "No bounds", logCounts[0]});
    sizes.addRow({layer, "Upper bounds", logCounts[1]});
    sizes.addRow({layer, "Both bounds", logCounts[2]});
}

} // namespace accelscope::spatial
