#include "views/plot/panel_renderer.h"

#include <array>

namespace accelscope {

Response PanelRenderer::click(const PanelView& view, const Pointer& pointer)
{
    const std::optional<Hit> found = hit(view, pointer.at);
    return {.picked = found && found->run != noRun ? std::vector{found->run} : std::vector<std::size_t>()};
}

Response PanelRenderer::drag(const PanelView& view, const Pointer& pointer)
{
    return pointer.button == Qt::MiddleButton ? Response{.move = panned(view.frame, pointer)} : Response();
}

std::optional<ViewMove> PanelRenderer::wheel(const PanelView& view, const Pointer& pointer, double zoom) const
{
    if (!pointer.keys.testFlag(Qt::ControlModifier)) {
        return std::nullopt;
    }
    return zoomedAt(view.frame, pointer.at, zoom, features().isYAnchored ? 1 : zoom);
}

ViewMove PanelRenderer::panned(const Frame& frame, const Pointer& pointer)
{
    const QPointF by = frame.fractionsAt(pointer.last) - frame.fractionsAt(pointer.at);
    return {by.x(), 1 + by.x(), by.y(), 1 + by.y()};
}

ViewMove PanelRenderer::zoomedAt(const Frame& frame, QPointF at, double across, double up)
{
    const double x = frame.fractionsAt(at).x();
    const double y = frame.fractionsAt(at).y();
    return {x - x * across, x + (1 - x) * across, y - y * up, y + (1 - y) * up};
}

std::unique_ptr<PanelRenderer> makeRenderer(FigureKind kind)
{
#define ACCELSCOPE_MAKER(enumerator, word) word##Renderer,
    constexpr std::array makers{ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_MAKER)};
#undef ACCELSCOPE_MAKER
    return makers.at(static_cast<std::size_t>(kind))();
}

} // namespace accelscope
