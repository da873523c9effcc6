#include "simulators/spatial/fusion/fused_run.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/spatial/fusion/fused_report.h"

#include <fmt/core.h>

namespace accelscope::spatial::fusion {
namespace {

constexpr std::size_t mostFusedSteps = 5000;

InputError badRequest(const GroupRequest& request, const std::string& fault)
{
    return InputError::inParameter("fusion_groups", fmt::format("in {}, {}", inQuotes(request.layers), fault));
}

/// A layer's name may hold two dots itself, so every place to part the range is tried.
MarkedGroup markOf(const GroupRequest& request, const Workload& workload, const StepGraph& graph)
{
    const auto stepNamed = [&](std::string_view name) {
        const Layer* layer = findBy(workload.layers, trimmed(name), &Layer::name);
        return layer != nullptr ? graph.stepOfLayer[layer - workload.layers.data()] : -1;
    };
    const std::string& text = request.layers;
    if (const int only = stepNamed(text); only >= 0) {
        return {only, only, request.wishes};
    }
    std::string unknown = text;
    for (std::size_t dots = text.find(".."); dots != std::string::npos; dots = text.find("..", dots + 1)) {
        const int first = stepNamed(text.substr(0, dots));
        const int last = stepNamed(text.substr(dots + 2));
        if (first >= 0 && last >= 0) {
            return {std::min(first, last), std::max(first, last), request.wishes};
        }
        unknown = trimmed(first < 0 ? text.substr(0, dots) : text.substr(dots + 2));
    }
    throw badRequest(request, unknownWord("layer", unknown, mapped<std::string>(graph.steps, &Step::name)));
}

void checkWishes(const GroupRequest& request, const Group& group)
{
    const TilingWishes& wishes = request.wishes;
    if (wishes.samples > 0 && group.samples % wishes.samples != 0) {
        throw badRequest(request, fmt::format("samples is {}, but must divide {}", wishes.samples, group.samples));
    }
    if (wishes.slice > 0 && slicingsOf(group).empty()) {
        throw badRequest(request, "no channels or keys can be sliced. Leave out slice");
    }
    for (const Axis axis : {Rows, Columns}) {
        constexpr std::int64_t mostTiles = 16 * mostTilesAlongAxis;
        if (const std::int64_t side = wishes.sides[axis]; side > 0 && group.box().sides[axis] / side > mostTiles) {
            throw badRequest(request,
                             fmt::format("a side of {} makes more than {} tiles along one axis", side, mostTiles));
        }
    }
}

std::vector<MarkedGroup> marksOf(const Settings& settings, const Network& network, const StepGraph& graph)
{
    std::vector<MarkedGroup> marks;
    for (const GroupRequest& request : settings.requests) {
        if (!network.workload) {
            throw badRequest(request, "the layers have no connections. Give a whole network, and no `layer`");
        }
        const MarkedGroup mark = markOf(request, *network.workload, graph);
        for (const MarkedGroup& other : marks) {
            if (other.first <= mark.last && mark.first <= other.last) {
                throw badRequest(request, inQuotes(graph.steps[std::max(mark.first, other.first)].name) +
                                              " is already in another group");
            }
        }
        if (std::vector<int> maps; findOutsider(graph, mark.first, mark.last) < 0) {
            checkWishes(request, groupOf(graph, mark.first, mark.last, maps));
        }
        marks.push_back(mark);
    }
    return marks;
}

std::string findMarkFault(const StepGraph& graph, const MarkedGroup& mark)
{
    const int outsider = findOutsider(graph, mark.first, mark.last);
    if (outsider < 0) {
        return {};
    }
    const std::string name = inQuotes(graph.steps[outsider].name);
    return fmt::format("the group {} cannot be fused: ", groupName(graph, mark.first, mark.last)) +
           (graph.formOf(outsider).staysApart
                ? name +
                      " runs alone, as do recurrent, transposed, three-dimensional and unknown layers, and those with "
                      "a given schedule"
                : "no later layer of it reads " + name + ". End the group where its branches join");
}

std::string explainBlock(const Site& site, const StepGraph& graph, const Move& move)
{
    const std::string group = "the group " + groupName(graph, move.firstStep, move.lastStep());
    if (const double least = move.stage->fronts.leastBuffer(); least > site.capacity()) {
        return fmt::format(
            "{} does not fit {}: it needs at least {:.0f} words, and the capacity is {:.0f}. Enlarge the "
            "level, shorten the group, or allow smaller tiles",
            group, site.buffer().name, least, site.capacity());
    }
    return group + " has no schedule for its tiles within the constraints and the levels below " + site.buffer().name;
}

std::string findFusionObstacle(const Site& site, const StepGraph& graph)
{
    if (!site.plan.config.isSearched()) {
        return "the tiles of a group need a scheduler, and every schedule is given";
    }
    if (graph.steps.size() > mostFusedSteps) {
        return fmt::format("fusion takes at most {} layers, and the network has {}", mostFusedSteps,
                           graph.steps.size());
    }
    return site.obstacle;
}

} // namespace

Result runFused(const NetworkPlan& plan, const Result& unfused, const Settings& settings, RunContext& context)
{
    const Network& network = *plan.config.network;
    const StepGraph graph = stepsOf(network, mapped<NestUse>(plan.taskOfLayer, [&](std::size_t task) {
                                        return NestUse{static_cast<int>(task), plan.tasks[task].isGiven};
                                    }));
    const Site site(plan, settings.level, settings.vectorUnit);
    CutRules rules{settings.longestGroup, marksOf(settings, network, graph), settings.isCausal,
                   settings.vectorUnit.has_value(), site.store};
    std::vector<std::string> warnings = plan.warnings;
    if (const std::string obstacle = settings.fuses() ? findFusionObstacle(site, graph) : ""; !obstacle.empty()) {
        if (!rules.marks.empty() || !settings.level.empty()) {
            return Result::infeasible(obstacle);
        }
        warnings.push_back("nothing is fused: " + obstacle);
        rules.longestGroup = 0;
    }
    for (const MarkedGroup& mark : rules.marks) {
        if (const std::string fault = findMarkFault(graph, mark); !fault.empty()) {
            return Result::infeasible(fault);
        }
    }
    const Cuts cuts(graph, std::move(rules), context, [&] {
        context.publish(0, [&] {
            Result soFar = unfused;
            soFar.status = Status::Partial;
            return soFar;
        });
    });
    GroupSearch search(site, cuts, settings.slack, context);
    const FusedNetwork fused{site, graph, cuts, search, settings, unfused, warnings};
    const auto publish = [&](double progress) {
        context.publish(progress, [&] {
            Result result = search.best().empty() ? Result() : reportFused(fused, context, false);
            result.status = Status::Partial;
            return result;
        });
    };
    search.run(publish);
    const bool wasCut = context.isCancelled();
    if (search.best().empty()) {
        context.throwIfCancelled();
        return Result::infeasible(explainBlock(site, graph, *search.findBlockedMark()));
    }
    Result result = reportFused(fused, context, context.wantsDetails());
    if (wasCut) {
        result.status = Status::Partial;
    } else if (cuts.rules().fuses()) {
        addLeastTraffic(fused, result);
    }
    return result;
}

} // namespace accelscope::spatial::fusion
