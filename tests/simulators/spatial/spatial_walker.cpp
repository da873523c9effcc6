#include "tests/simulators/spatial/spatial_walker.h"

#include <algorithm>
#include <functional>
#include <set>

namespace accelscope::testing {

using namespace spatial;

namespace {

using Element = std::array<std::int64_t, 5>;
using Elements = std::set<Element>;

struct NestLoop {
    Dimension dimension = R;
    std::int64_t factor = 1;
    std::int64_t step = 1;
    std::size_t level = 0;
    bool isSpatial = false;
};

using Nest = std::vector<NestLoop>; ///< innermost first
using Indices = std::vector<std::int64_t>;

Nest nestOf(const Schedule& schedule)
{
    Nest nest;
    Extents steps = unitExtents;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        for (const bool isSpatial : {true, false}) {
            for (const Dimension dimension : schedule[level].order) {
                const std::int64_t factor = (isSpatial ? schedule[level].spatial : schedule[level].temporal)[dimension];
                if (factor > 1) {
                    nest.push_back({dimension, factor, steps[dimension], level, isSpatial});
                    steps[dimension] *= factor;
                }
            }
        }
    }
    return nest;
}

Nest select(const Nest& nest, const std::function<bool(const NestLoop&)>& isWanted)
{
    Nest selected;
    std::ranges::copy_if(nest, std::back_inserter(selected), isWanted);
    return selected;
}

/// In the order of execution.
std::vector<Indices> iterationsOf(const Nest& nest)
{
    std::vector<Indices> all;
    Indices indices(nest.size());
    for (std::size_t carry = 0; all.empty() || carry < nest.size();) {
        all.push_back(indices);
        for (carry = 0; carry < nest.size() && ++indices[carry] == nest[carry].factor; ++carry) {
            indices[carry] = 0;
        }
    }
    return all;
}

Extents pointAt(const Nest& nest, const Indices& indices, Extents point = {})
{
    for (std::size_t loop = 0; loop < nest.size(); ++loop) {
        point[nest[loop].dimension] += indices[loop] * nest[loop].step;
    }
    return point;
}

bool liesWithin(const Extents& point, const Problem& problem)
{
    return std::ranges::equal(point, problem.sizes, std::less());
}

class Walker {
public:
    /// The instance's own loops count from `origin`.
    Walker(const Problem& problem, Tensor tensor, const Extents& origin = {})
        : m_problem(problem), m_tensor(tensor), m_origin(origin)
    {
    }

    [[nodiscard]] Element elementAt(const Extents& at) const
    {
        const Extents& pitch = m_problem.pitch;
        if (m_tensor == Inputs) {
            return {at[R] * pitch[R] + at[P] * pitch[P], at[S] * pitch[S] + at[Q] * pitch[Q], at[C], at[N], at[G]};
        }
        return m_tensor == Weights ? Element{at[R], at[S], at[C], at[K], at[G]}
                                   : Element{at[P], at[Q], at[N], at[K], at[G]};
    }

    /// What the inner loops touch from `origin`, with the gaps of strides and dilations filled in.
    [[nodiscard]] Elements tileAt(const Nest& inner, const Extents& origin) const
    {
        Elements touched;
        for (const Indices& indices : iterationsOf(inner)) {
            if (const Extents point = pointAt(inner, indices, origin); liesWithin(point, m_problem)) {
                touched.insert(elementAt(point));
            }
        }
        Elements box;
        for (Element element : touched) {
            for (element[0] = (*touched.begin())[0]; element[0] <= (*touched.rbegin())[0]; ++element[0]) {
                for (element[1] = (*touched.begin())[1]; element[1] <= (*touched.rbegin())[1]; ++element[1]) {
                    box.insert(element);
                }
            }
        }
        return box;
    }

    void countFills(const Nest& inner, const Nest& outer, Walked& walked, Elements& everHeld) const
    {
        Elements held;
        bool hasMoved = false;
        for (const Indices& indices : iterationsOf(outer)) {
            const Elements tile = tileAt(inner, pointAt(outer, indices, m_origin));
            if (tile.empty()) {
                continue;
            }
            const auto fresh =
                std::ranges::count_if(tile, [&](const Element& element) { return !held.contains(element); });
            walked.tile = std::max<std::int64_t>(walked.tile, std::ssize(tile));
            walked.instances = 1;
            walked.fills += fresh;
            hasMoved = hasMoved || (!held.empty() && tile != held);
            walked.keepsWordsAcrossAnOuterLoop |= hasMoved && indices[0] == 0 && fresh < std::ssize(tile);
            held = tile;
            everHeld.insert(tile.begin(), tile.end());
        }
    }

    /// The words that the children newly need, each once in a time step. MAC units hold nothing from step to step.
    void countDemand(const Nest& inner, const Nest& spread, const Nest& outer, bool childrenHold, Walked& walked) const
    {
        const std::vector<Indices> children = iterationsOf(spread);
        std::vector<Elements> held(children.size());
        for (const Indices& time : iterationsOf(outer)) {
            Elements sent;
            std::set<Elements> tiles;
            for (std::size_t child = 0; child < children.size(); ++child) {
                Elements tile = tileAt(inner, pointAt(spread, children[child], pointAt(outer, time, m_origin)));
                if (tile.empty()) {
                    continue;
                }
                tiles.insert(tile);
                std::ranges::set_difference(tile, held[child], std::inserter(sent, sent.end()));
                held[child] = childrenHold ? std::move(tile) : Elements();
            }
            walked.reads += std::ssize(sent);
            Elements all;
            for (const Elements& tile : tiles) {
                const std::size_t before = all.size();
                all.insert(tile.begin(), tile.end());
                walked.childrenShareAHalo |= all.size() < before + tile.size();
            }
        }
    }

    /// Whether two children hold the same element, though some fan-out between them sends them different tiles.
    [[nodiscard]] bool hasHalo(const Nest& inner, const Nest& spread, std::size_t levels) const
    {
        std::set<std::vector<Element>> routes;
        Elements all;
        std::size_t separately = 0;
        for (const Indices& child : iterationsOf(spread)) {
            std::vector<Element> route;
            for (std::size_t level = 0; level < levels; ++level) {
                Indices own = child;
                for (std::size_t loop = 0; loop < spread.size(); ++loop) {
                    own[loop] = spread[loop].level == level ? own[loop] : 0;
                }
                route.push_back(elementAt(pointAt(spread, own)));
            }
            if (routes.insert(route).second) {
                const Elements tile = tileAt(inner, pointAt(spread, child));
                all.insert(tile.begin(), tile.end());
                separately += tile.size();
            }
        }
        return all.size() < separately;
    }

private:
    const Problem& m_problem;
    Tensor m_tensor;
    Extents m_origin;
};

} // namespace

std::vector<TileCorners> walkTiles(const Problem& problem, const Schedule& schedule, std::size_t level, Tensor tensor,
                                   bool isLastInstance)
{
    const Nest nest = nestOf(schedule);
    const Nest inner = select(nest, [&](const NestLoop& loop) { return loop.level <= level; });
    const Nest outer = select(nest, [&](const NestLoop& loop) { return loop.level > level && !loop.isSpatial; });
    const Nest spread = select(nest, [&](const NestLoop& loop) { return loop.level > level && loop.isSpatial; });
    const Extents origin = isLastInstance ? pointAt(spread, iterationsOf(spread).back()) : Extents{};
    const std::size_t held = iterationsOf(select(inner, [](const NestLoop& loop) { return !loop.isSpatial; })).size();
    std::vector<TileCorners> tiles;
    for (const Indices& time : iterationsOf(outer)) {
        const Elements tile = Walker(problem, tensor).tileAt(inner, pointAt(outer, time, origin));
        tiles.insert(tiles.end(), held, {*tile.begin(), *tile.rbegin()});
    }
    return tiles;
}

namespace {

Walked walkFrom(const Extents& origin, const Problem& problem, const Schedule& schedule, std::size_t level,
                Tensor tensor)
{
    const Nest nest = nestOf(schedule);
    const Walker walker(problem, tensor, origin);
    const auto below = [&](std::size_t end) {
        return select(nest, [&](const NestLoop& loop) { return loop.level < end; });
    };
    const auto inTimeFrom = [&](std::size_t first) {
        return select(nest, [&](const NestLoop& loop) { return loop.level >= first && !loop.isSpatial; });
    };
    Walked walked;
    Elements everHeld;
    walker.countFills(below(level + 1), inTimeFrom(level + 1), walked, everHeld);

    std::size_t childLevels = level; // those up to the next that keeps the tensor
    while (childLevels > 0 && !contains(schedule[childLevels - 1].kept, tensor)) {
        --childLevels;
    }
    const Nest spread = select(
        nest, [&](const NestLoop& loop) { return loop.isSpatial && loop.level >= childLevels && loop.level <= level; });
    walker.countDemand(below(childLevels), spread, inTimeFrom(childLevels), childLevels > 0, walked);
    walked.childrenShareAHalo |= walker.hasHalo(below(childLevels), spread, schedule.size());
    if (tensor == Outputs) {
        walked.updates = walked.reads;
        walked.reads -= static_cast<std::int64_t>(everHeld.size());
        walked.fills -= static_cast<std::int64_t>(everHeld.size());
    }
    walked.fills = level + 1 == schedule.size() ? 0 : walked.fills;
    return walked;
}

} // namespace

Walked walk(const Problem& problem, const Schedule& schedule, std::size_t level, Tensor tensor)
{
    return walkFrom({}, problem, schedule, level, tensor);
}

Walked walkAllInstances(const Problem& problem, const Schedule& schedule, std::size_t level, Tensor tensor)
{
    const Nest spread =
        select(nestOf(schedule), [&](const NestLoop& loop) { return loop.level > level && loop.isSpatial; });
    Walked all;
    for (const Indices& instance : iterationsOf(spread)) {
        const Walked own = walkFrom(pointAt(spread, instance), problem, schedule, level, tensor);
        all.tile = std::max(all.tile, own.tile);
        all.reads += own.reads;
        all.fills += own.fills;
        all.updates += own.updates;
        all.instances += own.instances;
        all.keepsWordsAcrossAnOuterLoop |= own.keepsWordsAcrossAnOuterLoop;
        all.childrenShareAHalo |= own.childrenShareAHalo;
    }
    return all;
}

std::int64_t walkSteps(const Problem& problem, const Schedule& schedule)
{
    const Nest inTime = select(nestOf(schedule), [](const NestLoop& loop) { return !loop.isSpatial; });
    return std::ranges::count_if(iterationsOf(inTime),
                                 [&](const Indices& time) { return liesWithin(pointAt(inTime, time), problem); });
}

} // namespace accelscope::testing
