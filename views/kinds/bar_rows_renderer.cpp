#include "views/plot/panel_renderer.h"

namespace accelscope {

std::unique_ptr<PanelRenderer> waterfallRenderer()
{
    return barRenderer();
}

std::unique_ptr<PanelRenderer> limitsRenderer()
{
    return barRenderer();
}

std::unique_ptr<PanelRenderer> effectsRenderer()
{
    return barRenderer();
}

} // namespace accelscope
