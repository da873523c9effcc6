#include "simulators/spatial/model/diagnosis.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace accelscope::spatial {
namespace {

using Cause = Violation::Cause;

std::string explainFactors(const ScheduledProblem& subject)
{
    const Violation& violation = subject.cost.violation;
    const Dimension dimension = violation.dimension;
    std::vector<std::string> factors;
    for (std::size_t level = subject.schedule.size(); level-- > 0;) {
        const LevelSchedule& loops = subject.schedule[level];
        const std::string& name = subject.architecture.levels[level].name;
        if (loops.temporal[dimension] > 1) {
            factors.push_back(fmt::format("{} at {}", loops.temporal[dimension], name));
        }
        if (loops.spatial[dimension] > 1) {
            factors.push_back(fmt::format("{} spatially at {}", loops.spatial[dimension], name));
        }
    }
    std::string remedy = fmt::format("Change them so that their product is {}", violation.limit);
    if (violation.limit % violation.needed == 0) {
        remedy = fmt::format("Multiply one of them by {}", violation.limit / violation.needed);
    } else if (violation.needed % violation.limit == 0) {
        remedy = fmt::format("Take a factor of {} out of them", violation.needed / violation.limit);
    }
    const std::string& name = subject.names.dimensions[dimension];
    if (violation.needed > violation.limit && violation.needed / 2 < violation.limit) {
        remedy += fmt::format(", or give a loop a shorter last turn, as in {}=4,3", name);
    }
    return fmt::format("the factors of {} ({}) multiply to {}, but the layer has {} = {}. {}", name,
                       factors.empty() ? "all 1" : joined(factors, ", "), violation.needed, name, violation.limit,
                       remedy);
}

std::string explainCapacity(const ScheduledProblem& subject)
{
    const Violation& violation = subject.cost.violation;
    const std::size_t index = violation.level.value_or(0);
    const Level& level = subject.architecture.levels[index];
    std::vector<std::string> tiles;
    for (const Tensor tensor : tensorsIn(subject.kept(index))) {
        tiles.push_back(fmt::format("{} {}", tensorNames[tensor], subject.cost.levels[index].tensors[tensor].tile));
    }
    std::string remedy = "Move a factor from this level or a lower one to a higher one, bypass a tensor, or enlarge it";
    if (index == subject.architecture.top()) {
        remedy = "The outermost level holds the whole layer, so enlarge it";
    } else if (violation.limit < static_cast<std::int64_t>(tiles.size())) {
        remedy = "It is too small for any tile, which takes a word for each tensor kept: enlarge it or bypass a tensor";
    }
    const std::string buffering = level.multipleBuffering == 1 ? ""
                                                               : fmt::format(" ({} entries, buffered {} times)",
                                                                             level.entries, level.multipleBuffering);
    return fmt::format("{} needs a capacity of {} words ({}), but has {}{}. {}", level.name, violation.needed,
                       joined(tiles, ", "), violation.limit, buffering, remedy);
}

std::string explainMetadata(const ScheduledProblem& subject)
{
    const Violation& violation = subject.cost.violation;
    return fmt::format(
        "{} needs {} bits of metadata, but has room for {}. Move a factor from this level or a lower one "
        "to a higher one, or raise its metadata_storage_depth",
        subject.architecture.levels[violation.level.value_or(0)].name, violation.needed, violation.limit);
}

std::string explainMesh(const ScheduledProblem& subject)
{
    const Violation& violation = subject.cost.violation;
    const Units& units =
        violation.level ? subject.architecture.levels[*violation.level] : subject.architecture.arithmetic;
    if (violation.cause == Cause::Instances) {
        return fmt::format("the spatial factors above {} need {} instances of it, but there are {}. Make one of them "
                           "temporal",
                           units.name, violation.needed, violation.limit);
    }
    const bool isX = violation.cause == Cause::MeshX;
    return fmt::format("the spatial factors above {} need {} instances along {}, but its mesh has {}. Make one of them "
                       "temporal, or lay it along {}",
                       units.name, violation.needed, isX ? "X" : "Y", violation.limit, isX ? "Y" : "X");
}

} // namespace

std::string explainViolation(const ScheduledProblem& subject)
{
    switch (subject.cost.violation.cause) {
    case Cause::Factors:
        return explainFactors(subject);
    case Cause::Capacity:
        return explainCapacity(subject);
    case Cause::Metadata:
        return explainMetadata(subject);
    default:
        return explainMesh(subject);
    }
}

std::vector<std::string> explainQuirks(const ScheduledProblem& subject)
{
    std::vector<std::string> warnings;
    if (const std::optional<std::size_t> level = subject.cost.overrunLevel) {
        const FanOut fanOut = subject.architecture.fanOut(*level);
        warnings.push_back(fmt::format("the schedule overruns the fan-out of {}: it spreads work over {} x {} "
                                       "children, but each instance is wired "
                                       "to {} x {}. These are Timeloop's figures, which checks only the chip's totals",
                                       subject.architecture.levels[*level].name, subject.schedule[*level].spatialX(),
                                       subject.schedule[*level].spatialY(), fanOut.x, fanOut.y));
    }
    if (const std::optional<std::size_t> level = subject.cost.falseReuseLevel) {
        warnings.push_back(fmt::format(
            "the schedule gains from false reuse: {} is charged for fewer Inputs than it needs, because the model "
            "rewinds inner loops as if they ran twice. These are Timeloop's figures; reorder the loops above that "
            "level "
            "for true ones",
            subject.architecture.levels[*level].name));
    }
    return warnings;
}

std::string tensorList(Mask tensors, const ProblemNames& names)
{
    std::vector<std::string> parts;
    for (const Tensor tensor : tensorsIn(tensors)) {
        parts.push_back(names.tensors[tensor]);
    }
    return joined(parts, ", ");
}

std::string boundsText(std::int64_t factor, std::int64_t lastBound)
{
    return lastBound == factor ? std::to_string(factor) : fmt::format("{},{}", factor, lastBound);
}

std::string loopList(const Extents& factors, const LoopOrder& order, const ProblemNames& names, Mask dimensions,
                     const Extents* lastBounds)
{
    std::vector<std::string> parts;
    for (const Dimension dimension : order) {
        if (factors[dimension] > 1 && contains(dimensions, dimension)) {
            const std::string& name = names.dimensions[dimension];
            parts.push_back(fmt::format(
                "{}{}{}", name, name.size() > 1 ? "=" : "",
                boundsText(factors[dimension], (lastBounds != nullptr ? *lastBounds : factors)[dimension])));
        }
    }
    return joined(parts, " ");
}

} // namespace accelscope::spatial
