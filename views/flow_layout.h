#pragma once

#include <QLayout>

namespace accelscope {

/// Sets widgets in a row, and wraps them like words.
class FlowLayout : public QLayout {
public:
    explicit FlowLayout(int gap, QWidget* parent = nullptr) : QLayout(parent)
    {
        setSpacing(gap);
        setContentsMargins({});
    }

    ~FlowLayout() override { qDeleteAll(m_items); }

    void addItem(QLayoutItem* item) override { m_items.push_back(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return index >= 0 && index < count() ? m_items.takeAt(index) : nullptr; }

    [[nodiscard]] Qt::Orientations expandingDirections() const override { return {}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override { return flow({0, 0, width, 0}, false); }
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
    [[nodiscard]] QSize minimumSize() const override
    {
        QSize size;
        for (const QLayoutItem* item : m_items) {
            size = size.expandedTo(item->minimumSize());
        }
        return size;
    }

    void setGeometry(const QRect& rect) override
    {
        QLayout::setGeometry(rect);
        flow(rect, true);
    }

protected:
    [[nodiscard]] const QList<QLayoutItem*>& items() const { return m_items; }

private:
    /// Returns the height.
    virtual int flow(const QRect& rect, bool moves) const
    {
        QPoint at = rect.topLeft();
        int bottom = rect.top();
        for (QLayoutItem* item : m_items) {
            if (item->isEmpty()) {
                continue;
            }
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

    QList<QLayoutItem*> m_items;
};

} // namespace accelscope
