#pragma once

#include "tests/app/window/window_driver.h"

#include <QTest>

namespace accelscope::testing {

/// Clicks a point of the picture at which that block lies on top. Throws if there is none.
inline void clickBlock(const WindowDriver& user, PlotView& view, const std::string& block, std::size_t panel = 0)
{
    constexpr double stride = 3;
    const PanelView shown = view.canvas().view(panel);
    const QRectF place = view.renderer().placeOf(shown, block).value_or(QRectF());
    for (QPointF at = place.topLeft() + QPointF(stride, stride); place.contains(at); at.ry() += stride) {
        if (const std::optional<Hit> hit = view.renderer().hit(shown, at.toPoint()); hit && hit->block == block) {
            QTest::mouseClick(&view, Qt::LeftButton, {}, at.toPoint());
            user.settle();
            return;
        }
    }
    throw std::runtime_error("the picture has no " + block);
}

inline void clickBlock(const WindowDriver& user, const std::string& block, std::size_t panel = 0)
{
    clickBlock(user, user.figure("machine"), block, panel);
}

} // namespace accelscope::testing
