#pragma once

#include "views/flow_layout.h"

#include <QAbstractButton>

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
class TileGrid final : public FlowLayout {
public:
    /// With `fills`, a few widgets share the whole width.
    explicit TileGrid(int leastWidth, bool fills = false);

    /// Deletes the widgets.
    void clear();

    [[nodiscard]] QSize sizeHint() const override { return {m_leastWidth, 0}; }
    [[nodiscard]] QSize minimumSize() const override { return {0, 0}; }

private:
    int flow(const QRect& rect, bool moves) const override;

    int m_leastWidth;
    bool m_fills;
};

} // namespace accelscope
