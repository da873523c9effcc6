#include "views/flow_layout.h"

namespace accelscope {

FlowLayout::FlowLayout(int gap, QWidget* parent) : QLayout(parent)
{
    setSpacing(gap);
    setContentsMargins({});
}

FlowLayout::~FlowLayout()
{
    qDeleteAll(m_items);
}

QSize FlowLayout::minimumSize() const
{
    QSize size;
    for (const QLayoutItem* item : m_items) {
        size = size.expandedTo(item->minimumSize());
    }
    return size;
}

void FlowLayout::setGeometry(const QRect& rect)
{
    QLayout::setGeometry(rect);
    flow(rect, true);
}

int FlowLayout::flow(const QRect& rect, bool moves) const
{
    QPoint at = rect.topLeft();
    int bottom = rect.top();
    for (QLayoutItem* item : m_items) {
        const QSize size = item->sizeHint();
        if (at.x() > rect.left() && at.x() + size.width() > rect.right() + 1) {
            at = {rect.left(), bottom + spacing()};
        }
        if (moves) {
            item->setGeometry({at, size});
        }
        bottom = std::max(bottom, at.y() + size.height());
        at.rx() += size.width() + spacing();
    }
    return bottom - rect.top();
}

} // namespace accelscope
