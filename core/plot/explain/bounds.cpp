#include "core/plot/explain/bounds.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/compare/explain/run_pair.h"
#include "core/compare/phrases.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::explaining {
namespace {

/// The bound comes first.
std::vector<Cause> causesOf(const Account& account, const MachineWork& work)
{
    std::vector<Cause> causes;
    for (const CostShare& share : work.shares) {
        if (share.ns <= 0) {
            continue;
        }
        Cause* cause = findBy(causes, share.cause, &Cause::name);
        if (cause == nullptr) {
            cause = &causes.emplace_back(Cause{share.cause, account.blockName(share.block)});
        }
        cause->ns += share.ns;
        cause->gainNs += share.gainNs < 0 ? share.ns : share.gainNs;
    }
    std::ranges::stable_sort(causes, std::greater(), &Cause::ns);
    if (const auto bound = std::ranges::find(causes, account.blockName(work.limit), &Cause::block);
        work.limit >= 0 && bound != causes.end()) {
        std::rotate(causes.begin(), bound, bound + 1);
    }
    return causes;
}

std::vector<LayerBound> layerBoundsOf(const Account& account, const MachineDetails& machine)
{
    const auto causes =
        mapped<std::vector<Cause>>(machine.works, [&](const MachineWork& work) { return causesOf(account, work); });
    std::vector<LayerBound> layers;
    for (const LayerTurn& turn : machine.layers.empty() ? machine.overlapping : machine.layers) {
        if (const auto work = static_cast<std::size_t>(turn.work); !causes[work].empty()) {
            const Cause& bound = causes[work].front();
            layers.push_back({turn.layer, bound.name, machine.works[work].durationNs, bound.gainNs});
        }
    }
    if (!layers.empty()) {
        return layers;
    }
    for (const NetworkNode& node : machine.network.nodes) {
        if (!node.limit.empty()) {
            layers.push_back({node.name, node.limit, node.ns * machine.passes});
        }
    }
    return layers;
}

} // namespace

std::optional<Bounds> boundsOf(Account& account, bool needsLayers, const std::string& layer)
{
    const MachineDetails* machine = account.machine(needsLayers || !layer.empty());
    const LayerTurn* turn = machine != nullptr ? findBy(machine->layers, layer, &LayerTurn::layer) : nullptr;
    if (machine == nullptr || (!layer.empty() && turn == nullptr)) {
        return std::nullopt;
    }
    Bounds bounds{.causes = causesOf(account, layer.empty() ? machine->whole
                                                            : machine->works[static_cast<std::size_t>(turn->work)])};
    if (bounds.causes.empty()) {
        return std::nullopt;
    }
    bounds.ns = sumOf<double>(bounds.causes, &Cause::ns);
    if (needsLayers && layer.empty()) {
        bounds.layers = layerBoundsOf(account, *machine);
    }
    for (Cause& cause : bounds.causes) {
        cause.layers = static_cast<std::size_t>(std::ranges::count(bounds.layers, cause.name, &LayerBound::bound));
    }
    return bounds;
}

std::string spokenBound(const Comparison& comparison, std::size_t run, const Bounds& bounds, const std::string& layer)
{
    const Cause& bound = bounds.causes.front();
    const RunNames named = namesOf(comparison, {run});
    const std::string whose = comparison.runs().size() == 1
                                  ? ""
                                  : "for " + (named.conditions.empty() ? named.names.front() : named.conditions) + ", ";
    const bool isNothing = bound.gainNs < 0.005 * bounds.ns;
    const bool isHidden = bound.gainNs < 0.25 * bound.ns;
    const std::string gain = isNothing ? "no" : (isHidden ? "only " : "") + spokenPercent(1 - bound.gainNs / bounds.ns);
    const bool hasLayers = bounds.layers.size() > 1 && bound.layers > 0;
    return capitalised(
        fmt::format("{}the bound{} is {}, with {} of the time{}; without it the {} would be {} shorter{}.", whose,
                    layer.empty() ? "" : " of " + layer, midSentence(bound.name),
                    readableQuantity(bound.ns / bounds.ns, "share", 2),
                    hasLayers ? fmt::format(" and in {} of {} layers", bound.layers, bounds.layers.size()) : "",
                    layer.empty() ? "run" : "layer", gain, isHidden ? ", since another limit takes its place" : ""));
}

} // namespace accelscope::explaining
