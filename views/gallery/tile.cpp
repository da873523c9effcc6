#include "views/gallery/tile.h"

#include "views/gallery/thumbnail.h"
#include "views/look.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>

namespace accelscope {
namespace {

constexpr int tileIconSize = 20;
constexpr int tileWrapping = Qt::TextWordWrap | Qt::AlignTop;

/// A word too long for its line, as a file's name may be, is broken.
QRect wrappedRect(const QString& text, Type type, const QRect& room, int& flags)
{
    const QFontMetrics metrics(fontOf(type));
    flags = metrics.boundingRect(room, tileWrapping, text).width() > room.width() ? Qt::TextWrapAnywhere | Qt::AlignTop
                                                                                  : tileWrapping;
    return {room.topLeft(), QSize(room.width(), metrics.boundingRect(room, flags, text).height())};
}

} // namespace

Tile::Tile(const QString& name, Content content) : m_content(std::move(content))
{
    setObjectName(name);
    setAccessibleName(m_content.title);
    setAccessibleDescription(m_content.detail);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    resize(1, 1); // shown before it is placed, it must not come under the pointer
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

QSize Tile::sizeHint() const
{
    return {200, 60};
}

int Tile::pictureHeight(int width) const
{
    return m_content.thumbnail.empty() ? 0 : std::min(width / 2, 170);
}

QRect Tile::textRoom(QSize size) const
{
    const int left = space::large + (m_content.iconName.isEmpty() ? 0 : tileIconSize + space::medium);
    return QRect({}, size).adjusted(left, pictureHeight(size.width()) + space::medium, -space::medium, -space::medium);
}

int Tile::heightForWidth(int width) const
{
    if (m_measured.width() != width) {
        const QRect room = textRoom({width, 10'000});
        int flags = 0;
        m_measured = {width, room.top() + wrappedRect(m_content.title, Type::Heading, room, flags).height() +
                                 space::tight + wrappedRect(m_content.detail, Type::Small, room, flags).height() +
                                 space::medium};
    }
    return m_measured.height();
}

const QPixmap& Tile::picture(QSize size)
{
    if (m_picture.size() != size * devicePixelRatioF() || m_pictureGround != colourOf(Role::Surface)) {
        m_pictureGround = colourOf(Role::Surface);
        m_picture = QPixmap(size * devicePixelRatioF());
        m_picture.setDevicePixelRatio(devicePixelRatioF());
        m_picture.fill(Qt::transparent);
        QPainter painter(&m_picture);
        paintThumbnail(painter, QRectF({}, size), m_content.thumbnail);
    }
    return m_picture;
}

void Tile::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool isLive = isEnabled() && (underMouse() || hasFocus());
    const double border = hasFocus() ? 2 : 1;
    QPainterPath outline;
    outline.addRoundedRect(QRectF(rect()).adjusted(border / 2, border / 2, -border / 2, -border / 2), space::cardRadius,
                           space::cardRadius);
    const Role ground = isEnabled() ? Role::Surface : Role::Page;
    painter.fillPath(outline, colourOf(isDown() || (isLive && m_content.isAccented) ? Role::AccentSoft : ground));
    if (const QRect top(0, 0, width(), pictureHeight(width())); !top.isEmpty()) {
        QPainterPath band;
        band.addRect(top);
        painter.fillPath(outline & band, between(colourOf(Role::Surface), colourOf(Role::Sunken), 0.4));
        const QRect inside = top.adjusted(space::large, space::medium, -space::large, -space::small);
        painter.drawPixmap(inside.topLeft(), picture(inside.size()));
    }
    painter.strokePath(outline, QPen(colourOf(isLive || m_content.isAccented ? Role::Accent : Role::Line), border));

    QRect room = textRoom(size());
    if (!m_content.iconName.isEmpty()) {
        accelscope::icon(m_content.iconName, m_content.isAccented ? Role::Accent : Role::Quiet)
            .paint(&painter, {space::large, room.top(), tileIconSize, tileIconSize});
    }
    int flags = 0;
    const QRect title = wrappedRect(m_content.title, Type::Heading, room, flags);
    const Role ink = isEnabled() ? Role::Ink : Role::Quiet;
    painter.setFont(fontOf(Type::Heading));
    painter.setPen(colourOf(m_content.isAccented ? Role::Accent : ink));
    painter.drawText(title, flags, m_content.title);
    room.setTop(title.bottom() + 1 + space::tight);
    QRect detail = wrappedRect(m_content.detail, Type::Small, room, flags);
    if (!m_content.thumbnail.empty()) {
        detail.moveBottom(room.bottom()); // in line with its neighbours'
    }
    painter.setFont(fontOf(Type::Small));
    painter.setPen(colourOf(Role::Quiet));
    painter.drawText(detail, flags, m_content.detail);
}

void Tile::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        click();
    } else {
        QAbstractButton::keyPressEvent(event);
    }
}

TileGrid::TileGrid(int leastWidth, bool fills) : FlowLayout(space::large), m_leastWidth(leastWidth), m_fills(fills) {}

void TileGrid::clear()
{
    while (const QLayoutItem* item = takeAt(0)) {
        item->widget()->hide();
        item->widget()->setObjectName({});
        item->widget()->deleteLater(); // its own click may have led here
        delete item;
    }
}

int TileGrid::flow(const QRect& rect, bool moves) const
{
    QList<QLayoutItem*> shown = items();
    shown.removeIf([](const QLayoutItem* item) { return item->isEmpty(); });
    const int count = static_cast<int>(shown.size());
    const int fitting = (rect.width() + spacing()) / (m_leastWidth + spacing());
    const int columns = std::max(1, m_fills ? std::min(fitting, count) : fitting);
    const int pitch = (rect.width() + spacing()) / columns;
    int top = rect.top();
    for (int first = 0; first < count; first += columns) {
        const int end = std::min(count, first + columns);
        int height = 0;
        for (int index = first; index < end; ++index) {
            height = std::max(height, shown[index]->heightForWidth(pitch - spacing()));
        }
        for (int index = first; moves && index < end; ++index) {
            shown[index]->widget()->setGeometry(rect.left() + (index - first) * pitch, top, pitch - spacing(), height);
        }
        top += height + spacing();
    }
    return std::max(0, top - spacing() - rect.top());
}

} // namespace accelscope
