#include "views/kinds/machine/boxes.h"

namespace accelscope::machine {
namespace {

/// In a size that this gives, the width runs along the box.
QSizeF along(const Box& box, QSizeF size)
{
    return box.isRow ? size : size.transposed();
}

Box lineUp(bool isRow, std::vector<Box> children, const Box& between)
{
    Box box{.isRow = isRow};
    for (Box& child : children) {
        if (!box.children.empty()) {
            box.children.push_back(between);
        }
        box.children.push_back(std::move(child));
    }
    const auto join = [&](QSizeF& whole, QSizeF part) {
        const QSizeF sum = along(box, whole);
        part = along(box, part);
        whole = along(box, {sum.width() + part.width(), std::max(sum.height(), part.height())});
    };
    for (const Box& child : box.children) {
        join(box.least, child.least);
        join(box.stretch, child.stretch);
    }
    return box;
}

} // namespace

Box row(std::vector<Box> children, const Box& between)
{
    return lineUp(true, std::move(children), between);
}

Box column(std::vector<Box> children, const Box& between)
{
    return lineUp(false, std::move(children), between);
}

Box framed(Shape frame, Box content)
{
    constexpr double padding = 0.45;
    return {std::move(frame), content.least + QSizeF(2 * padding, 2 * padding), content.stretch, {content}, false,
            padding};
}

void place(const Box& box, const QRectF& rect, std::vector<Shape>& shapes)
{
    if (box.shape) {
        shapes.push_back(*box.shape);
        shapes.back().rect = rect;
    }
    const QRectF inner = rect.adjusted(box.padding, box.padding, -box.padding, -box.padding);
    const double spare = along(box, rect.size() - box.least).width();
    double weights = 0;
    for (const Box& child : box.children) {
        weights += along(box, child.stretch).width();
    }
    QPointF corner = inner.topLeft();
    for (const Box& child : box.children) {
        const double length =
            along(box, child.least).width() + (weights > 0 ? spare * along(box, child.stretch).width() / weights : 0);
        place(child, {corner, along(box, {length, along(box, inner.size()).height()})}, shapes);
        corner += box.isRow ? QPointF(length, 0) : QPointF(0, length);
    }
}

} // namespace accelscope::machine
