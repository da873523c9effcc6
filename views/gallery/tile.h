#pragma once

#include <QAbstractButton>
#include <QLayout>

namespace accelscope {

/// A card that is a button: a title over a quieter line, under a thumbnail or beside an icon. Its text wraps, and is
/// shown as typed.
class Tile final : public QAbstractButton {
    Q_OBJECT

public:
    struct Content {
        QString title;
        QString detail;
        QString iconName;
        std::string_view thumbnail; ///< SVG, which must outlive the tile
        bool isAccented = false;
    };

    Tile(const QString& name, Content content);

    [[nodiscard]] const Content& content() const { return m_content; }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] int heightForWidth(int width) const override;

private:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    [[nodiscard]] int pictureHeight(int width) const;
    [[nodiscard]] QRect textRoom(QSize size) const;
    [[nodiscard]] const QPixmap& picture(QSize size);

    Content m_content;
    QPixmap m_picture;
    QColor m_pictureGround;                  ///< tells which appearance m_picture was drawn for
    mutable QSize m_measured = QSize(-1, 0); ///< the last width that was asked about, and its height
};

/// Sets widgets in columns of equal width, as many as fit. Those of one row are equally high.
class TileGrid final : public QLayout {
public:
    /// With `fills`, a few widgets share the whole width.
    explicit TileGrid(int leastWidth, bool fills = false);
    ~TileGrid() override { qDeleteAll(m_items); }

    /// Deletes the widgets.
    void clear();

    void addItem(QLayoutItem* item) override { m_items.push_back(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return index >= 0 && index < count() ? m_items.takeAt(index) : nullptr; }
    [[nodiscard]] Qt::Orientations expandingDirections() const override { return {}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override { return place({0, 0, width, 0}, false); }
    [[nodiscard]] QSize sizeHint() const override { return {m_leastWidth, 0}; }
    void setGeometry(const QRect& rect) override;

private:
    /// Returns the height.
    int place(const QRect& rect, bool moves) const;

    int m_leastWidth;
    bool m_fills;
    QList<QLayoutItem*> m_items;
};

} // namespace accelscope
