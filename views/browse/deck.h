#pragma once

#include <QStackedWidget>

namespace accelscope {

/// Pages that take the room that they are given. A plain stack measures the wrapped text of all its pages, in view or
/// not, whenever a widget appears on one of them, which holds up the window.
class Deck final : public QStackedWidget {
public:
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return {480, 240}; }
};

} // namespace accelscope
