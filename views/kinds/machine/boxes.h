#pragma once

#include "views/kinds/machine/picture.h"

namespace accelscope::machine {

/// A part of a layout: a row or a column of others, or a leaf. A child fills its parent across, and along it takes its
/// least size and a share of the spare room.
struct Box {
    std::optional<Shape> shape;
    QSizeF least{0, 0};
    QSizeF stretch{0, 0};
    std::vector<Box> children;
    bool isRow = false;
    double padding = 0;
};

[[nodiscard]] inline Box gap(double width, double height, QSizeF stretch = {0, 0})
{
    return {.least = {width, height}, .stretch = stretch};
}

/// These put `between` between neighbours.
[[nodiscard]] Box row(std::vector<Box> children, const Box& between = {});
[[nodiscard]] Box column(std::vector<Box> children, const Box& between = {});
[[nodiscard]] Box framed(Shape frame, Box content);

/// Appends the box's shapes, each in its place.
void place(const Box& box, const QRectF& rect, std::vector<Shape>& shapes);

} // namespace accelscope::machine
