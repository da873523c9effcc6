#include "views/kinds/machine/router.h"

#include "core/base/collections.h"
#include "views/kinds/machine/outline.h"
#include "views/kinds/machine/words.h"

#include <map>

namespace accelscope::machine {
namespace {

using Indexes = std::vector<std::size_t>;

/// Routes are chosen as if all were the widest, so that they keep their places when the bytes change.
constexpr double widestRoute = 0.62;
constexpr double thinnestRoute = 0.09;
constexpr double blocked = 100;

QRectF boxAround(QPointF a, QPointF b, double margin)
{
    const bool isUpright = std::abs(a.x() - b.x()) < std::abs(a.y() - b.y());
    const double across = isUpright ? margin : -0.02;
    const double up = isUpright ? -0.02 : margin;
    return QRectF(a, b).normalized().adjusted(-across, -up, across, up);
}

QRectF turned(const QRectF& rect)
{
    return {rect.y(), rect.x(), rect.height(), rect.width()};
}

/// Places from the middle of a span outwards, that keep a margin from its ends.
std::vector<double> placesWithin(double low, double high, double margin, std::size_t most)
{
    const double reach = (high - low) / 2 - margin;
    std::vector<double> places(reach >= 0 ? 1 : 0, (low + high) / 2);
    for (std::size_t step = 1; reach > 0.1 && step <= most; ++step) {
        const double offset = reach * static_cast<double>(step) / static_cast<double>(most);
        places.insert(places.end(), {places[0] + offset, places[0] - offset});
    }
    return places;
}

/// Adds the ways that leave `a` at `x`, and pass over or under both.
void addDetours(const QRectF& a, const QRectF& b, double x, std::vector<QPolygonF>& ways)
{
    const double over = std::min(a.top(), b.top()) - 0.9;
    const double under = std::max(a.bottom(), b.bottom()) + 0.9;
    const double end = b.center().x();
    ways.push_back(QPolygonF({{x, a.top()}, {x, over}, {end, over}, {end, b.top()}}));
    ways.push_back(QPolygonF({{x, a.bottom()}, {x, under}, {end, under}, {end, b.bottom()}}));
}

/// Adds the ways that leave `a` upwards or downwards: straight, round one corner, or round two.
void addUprightWays(const QRectF& a, const QRectF& b, std::vector<QPolygonF>& ways)
{
    const bool isDown = b.center().y() > a.center().y();
    const double from = isDown ? a.bottom() : a.top();
    const double to = isDown ? b.top() : b.bottom();
    const double sign = isDown ? 1 : -1;
    const bool areApart = (to - from) * sign > 0.3;
    for (const double x :
         placesWithin(std::max(a.left(), b.left()), std::min(a.right(), b.right()), 0.5, areApart ? 12 : 0)) {
        ways.push_back(areApart ? QPolygonF({QPointF(x, from), QPointF(x, to)}) : QPolygonF());
    }
    for (const double x : placesWithin(a.left(), a.right(), 0.6, 2)) {
        for (const double y : placesWithin(b.top(), b.bottom(), 0.5, 1)) {
            if ((y - from) * sign > 0.6 && (x < b.left() - 0.6 || x > b.right() + 0.6)) {
                ways.push_back(QPolygonF({{x, from}, {x, y}, {x < b.left() ? b.left() : b.right(), y}}));
            }
        }
        for (const double end : areApart ? placesWithin(b.left(), b.right(), 0.5, 1) : std::vector<double>()) {
            for (const double y : {from + 0.8 * sign, to - 0.8 * sign}) {
                ways.push_back(QPolygonF({{x, from}, {x, y}, {end, y}, {end, to}}));
            }
        }
        addDetours(a, b, x, ways);
    }
}

std::vector<QPolygonF> waysBetween(const QRectF& a, const QRectF& b)
{
    std::vector<QPolygonF> ways;
    addUprightWays(turned(a), turned(b), ways);
    for (QPolygonF& way : ways) {
        std::ranges::transform(way, way.begin(), &QPointF::transposed);
    }
    addUprightWays(a, b, ways);
    std::erase(ways, QPolygonF());
    return ways;
}

class Router {
public:
    Router(const MachinePanel& panel, int enlarged, Picture& picture)
        : m_panel(panel), m_outline(panel), m_enlarged(enlarged), m_picture(picture), m_shapes(picture.shapes)
    {
    }

    void addRoutes()
    {
        std::map<std::pair<Indexes, Indexes>, Route> bundles;
        for (std::size_t index = 0; index < m_panel.flows.size(); ++index) {
            const MachineFlow& flow = m_panel.flows[index];
            const Indexes from = shapesOf(flow.from, flow.to);
            const Indexes to = shapesOf(flow.to, flow.from);
            if (from.empty() || to.empty() || from == to) {
                continue;
            }
            const bool isBack = std::pair(to.size(), to) < std::pair(from.size(), from);
            Route& route = bundles[isBack ? std::pair(to, from) : std::pair(from, to)];
            route.flows.push_back(index);
            route.bytes = flow.bytes >= 0 ? std::fmax(route.bytes, 0) + flow.bytes : route.bytes;
            (isBack ? route.pointsBack : route.pointsOn) |= flow.bytes != 0;
        }
        std::vector<std::pair<std::pair<Indexes, Indexes>, Route>> ordered(bundles.begin(), bundles.end());
        std::ranges::stable_sort(ordered, {}, [&](const auto& bundle) {
            const QRectF a = m_shapes[bundle.first.first[0]].rect;
            const QRectF b = m_shapes[bundle.first.second[0]].rect;
            const QSizeF apart = (a | b).size() - a.size() - b.size();
            return std::pair(!apart.isEmpty(), std::max(apart.width(), apart.height())); // straight ones first
        });
        for (auto& [ends, route] : ordered) {
            route.width = thinnestRoute + (widestRoute - thinnestRoute) * m_panel.widthOf(route.bytes);
            addBundle(ends.first, ends.second, route);
        }
    }

    void addLabels(const Lettering& lettering)
    {
        for (Route& route : m_picture.routes) {
            const auto fitsWith = [&](int digits, LabelPlace place) {
                route.label = bytesInWords(route.bytes, digits) + (route.isCopy ? " in all" : "");
                route.labelPlace = place;
                const QSizeF size(lettering.emsOf(route.label), 0.95);
                return place == LabelPlace::OnRoute ? placeLabelOn(route, size) : placeLabel(route, size);
            };
            const auto fits = [&](LabelPlace place) { return fitsWith(3, place) || fitsWith(2, place); };
            if (!route.label.isEmpty() && !fits(LabelPlace::Beside) && !fits(LabelPlace::OnRoute) &&
                !fits(LabelPlace::OnFrame)) {
                route.label.clear();
            }
        }
    }

private:
    /// A flow into the grid's units ends at the grid. One within them is drawn in the enlarged unit.
    [[nodiscard]] Indexes shapesOf(int block, int other) const
    {
        block = m_outline.drawnAs(block);
        const bool endsAtGrid = m_enlarged >= 0 && m_panel.isWithin(block, m_enlarged) &&
                                !m_panel.isWithin(m_outline.drawnAs(other), m_enlarged);
        Indexes found;
        for (std::size_t index = 0; index < m_shapes.size(); ++index) {
            const Shape& shape = m_shapes[index];
            if (shape.form == Form::Tile && shape.block == block) {
                return shapesOf(m_panel.block(block).parent, other);
            }
            const bool isEnd = shape.form != Form::Title && shape.form != Form::Pill && shape.form != Form::Replicas;
            if (endsAtGrid ? shape.form == Form::Units && shape.members[0] == m_enlarged
                           : shape.block == block && isEnd) {
                found.push_back(index);
            }
        }
        return found;
    }

    /// There are no more starts than ends. Where one start cannot reach each copy straight, a bus runs on through them.
    void addBundle(const Indexes& starts, const Indexes& ends, Route route)
    {
        route.label = route.bytes > 0 ? bytesInWords(route.bytes) : QString();
        for (std::size_t copy = 0; copy < ends.size(); ++copy) {
            const auto [cost, way] = bestWay(starts[std::min(copy, starts.size() - 1)], ends[copy]);
            Route own = route;
            own.points = way;
            own.isCopy = ends.size() > 1 && !way.empty() && std::abs(way.front().x() - way.back().x()) < 0.01;
            if (copy > 0 && starts.size() == 1 && (cost >= blocked || way.size() > 2)) {
                own.points = bestWay(ends[copy - 1], ends[copy]).second;
            }
            if (!own.points.empty()) {
                m_picture.routes.push_back(std::move(own));
            }
            route.label.clear();
        }
    }

    [[nodiscard]] std::pair<double, QPolygonF> bestWay(std::size_t from, std::size_t to) const
    {
        std::pair<double, QPolygonF> best{std::numeric_limits<double>::max(), {}};
        double order = 0; // The ways nearest the middle come first.
        for (const QPolygonF& way : waysBetween(m_shapes[from].rect, m_shapes[to].rect)) {
            const double cost = 4.0 * static_cast<double>(way.size()) + (order += 1e-3);
            if (cost < best.first) {
                best = std::min(best, {cost + costOf(way), way}, [](auto& a, auto& b) { return a.first < b.first; });
            }
        }
        return best;
    }

    [[nodiscard]] double costOf(const QPolygonF& way) const
    {
        double cost = 0;
        for (qsizetype part = 0; part + 1 < way.size(); ++part) {
            const QRectF box = boxAround(way[part], way[part + 1], widestRoute / 2 + 0.1);
            cost += 0.03 * (box.width() + box.height()) + (QRectF({}, m_picture.size).contains(box) ? 0 : blocked);
            for (const Shape& shape : m_shapes) {
                const double weight = shape.form == Form::Title ? blocked / 2 : blocked;
                cost += shape.isFrame() ? (runsAlongEdge(box, shape.rect) ? 6 : 0)
                                        : (box.intersects(shape.rect) ? weight : 0);
            }
            for (const Route& other : m_picture.routes) {
                for (qsizetype own = 0; own + 1 < other.points.size(); ++own) {
                    cost +=
                        costOfSharing(box & boxAround(other.points[own], other.points[own + 1], widestRoute / 2 + 0.2));
                }
            }
        }
        return cost;
    }

    /// Crossing another route costs less than running along it.
    [[nodiscard]] static double costOfSharing(const QRectF& shared)
    {
        if (shared.isEmpty()) {
            return 0;
        }
        return std::max(shared.width(), shared.height()) > 1.1 ? 3 + 20 * std::min(shared.width(), shared.height()) : 2;
    }

    [[nodiscard]] static bool runsAlongEdge(const QRectF& box, const QRectF& frame)
    {
        const QRectF shared = box & frame;
        return !shared.isEmpty() && (box.width() > box.height() ? shared.height() < box.height() - 0.01
                                                                : shared.width() < box.width() - 0.01);
    }

    /// Whether the label of that route can stand there.
    [[nodiscard]] bool isFree(const QRectF& rect, const Route& own) const
    {
        const bool crossesFrame = own.labelPlace == LabelPlace::OnFrame;
        const auto touchesShape = [&](const Shape& shape) {
            return rect.intersects(shape.rect) && !(shape.isFrame() && (crossesFrame || shape.rect.contains(rect)));
        };
        const auto touchesRoute = [&](const Route& route) {
            bool touches = route.labelRect.adjusted(-0.3, 0, 0.3, 0).intersects(rect) && !route.labelRect.isEmpty();
            for (qsizetype part = 0; part + 1 < route.points.size(); ++part) {
                touches = touches || rect.intersects(stretchOf(route, part, 0.15));
            }
            return touches && (&route != &own || own.labelPlace != LabelPlace::OnRoute);
        };
        return QRectF({}, m_picture.size).contains(rect) && std::ranges::none_of(m_shapes, touchesShape) &&
               std::ranges::none_of(m_picture.routes, touchesRoute);
    }

    /// A label stands above a level part or beside an upright one, near the start if it can.
    bool placeLabel(Route& route, QSizeF size)
    {
        for (const double side : {1.0, -1.0}) {
            for (qsizetype part = 0; part + 1 < route.points.size(); ++part) {
                const QRectF box = QRectF(route.points[part], route.points[part + 1]).normalized();
                const bool isUpright = box.height() > box.width();
                const double clearance = route.width / 2 + (isUpright ? 0.32 : 0.2);
                for (const double at : isUpright ? placesWithin(box.top(), box.bottom(), size.height() / 2, 16)
                                                 : placesWithin(box.left(), box.right(), size.width() / 2, 16)) {
                    QRectF rect({}, size);
                    rect.moveCenter(isUpright ? QPointF(box.left() + side * (clearance + size.width() / 2), at)
                                              : QPointF(at, box.top() - side * (clearance + size.height() / 2)));
                    if (isFree(rect, route)) {
                        route.labelRect = rect;
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /// Across a straight, upright route that is long enough to show both its ends.
    bool placeLabelOn(Route& route, QSizeF size)
    {
        const QRectF box = route.points.boundingRect();
        QRectF rect({}, size);
        rect.moveCenter(box.center());
        const bool fits = box.width() < 0.01 && box.height() > size.height() + 1.5 && isFree(rect, route);
        route.labelRect = fits ? rect : QRectF();
        return fits;
    }

    const MachinePanel& m_panel;
    Outline m_outline;
    int m_enlarged;
    Picture& m_picture;
    const std::vector<Shape>& m_shapes;
};

} // namespace

void addRoutes(const MachinePanel& panel, int enlarged, const Lettering& lettering, Picture& picture)
{
    Router router(panel, enlarged, picture);
    router.addRoutes();
    router.addLabels(lettering);
}

QRectF stretchOf(const Route& route, qsizetype part, double margin)
{
    return boxAround(route.points[part], route.points[part + 1], route.width / 2 + margin);
}

} // namespace accelscope::machine
