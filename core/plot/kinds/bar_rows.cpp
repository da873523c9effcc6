#include "core/plot/selection.h"

namespace accelscope::plot {
namespace {

void refuseBarRows(const PlotInput& /*input*/, Plot& /*plot*/)
{
    throw NothingToDraw("no simulator declares the parts of its runs");
}

Table noBarRows(const Plot& /*plot*/)
{
    return {"parts", {}};
}

} // namespace

const KindTraits waterfallTraits{.build = refuseBarRows, .rows = noBarRows};
const KindTraits limitsTraits{.build = refuseBarRows, .rows = noBarRows};
const KindTraits effectsTraits{.build = refuseBarRows, .rows = noBarRows};

} // namespace accelscope::plot
