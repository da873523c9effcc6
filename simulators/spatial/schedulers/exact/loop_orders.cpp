#include "simulators/spatial/schedulers/exact/loop_orders.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

struct Prefix {
    std::vector<Dimension> order;
    Mask left = 0;    ///< the loops still to place
    Mask reusing = 0; ///< the tensors that no loop so far uses
    Mask sliding = 0; ///< the dimensions under which the input window could go on sliding

    [[nodiscard]] Prefix followedBy(Dimension dimension) const
    {
        Prefix longer = *this;
        longer.order.push_back(dimension);
        if (!contains(left, dimension)) {
            return longer;
        }
        longer.left &= ~bit(dimension);
        for (const Tensor tensor : allTensors) {
            longer.reusing &= uses(tensor, dimension) ? ~bit(tensor) : everyTensor;
        }
        if (!contains(sliding, dimension)) {
            longer.sliding = 0;
        } else if (dimension != K) {
            longer.sliding &= bit(K) | bit(dimension) | bit(windowPartner(dimension));
        }
        return longer;
    }

    /// Completes the order with `first`, which stop the window from sliding, and then with `then`.
    [[nodiscard]] LoopOrder endedBy(Mask first, Mask then) const
    {
        std::vector<Dimension> all = order;
        for (const Mask dimensions : {first, then & ~first}) {
            std::ranges::copy_if(allDimensions, std::back_inserter(all),
                                 [&](Dimension dimension) { return contains(dimensions, dimension); });
        }
        return orderStartingWith(all);
    }
};

void addOrders(const Prefix& prefix, std::vector<LoopOrder>& orders)
{
    const std::size_t before = orders.size();
    const Mask enders = prefix.left & ~prefix.sliding;
    for (const Tensor tensor : allTensors) {
        const Mask unused = prefix.left & unusedDimensions[tensor];
        if (contains(prefix.reusing, tensor) && (unused & enders) != 0) {
            orders.push_back(prefix.endedBy(unused & enders, unused));
        }
    }
    if (orders.size() == before && (enders != 0 || prefix.left == 0)) {
        orders.push_back(prefix.endedBy(enders, 0));
    }
    for (const Dimension dimension : dimensionsIn(prefix.left & prefix.sliding)) {
        addOrders(prefix.followedBy(dimension), orders);
    }
}

} // namespace

std::vector<LoopOrder> undominatedOrders(const SearchSpace& space, std::size_t level, Mask loops)
{
    Prefix prefix{.left = loops};
    for (std::size_t lower = 0; lower < level; ++lower) {
        prefix.reusing |= everyTensor & ~space.rules(lower).mustBypass;
    }
    const Extents& sizes = space.problem().sizes;
    for (const Dimension filter : {R, S}) {
        if (contains(prefix.reusing, Inputs) && sizes[filter] > 1 && sizes[windowPartner(filter)] > 1) {
            prefix.sliding |= bit(K) | bit(filter) | bit(windowPartner(filter));
        }
    }
    for (const Dimension dimension : space.rules(level).innermost) {
        prefix = prefix.followedBy(dimension);
    }
    std::vector<LoopOrder> orders;
    addOrders(prefix, orders);
    return orders;
}

} // namespace accelscope::spatial
