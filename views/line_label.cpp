#include "views/line_label.h"

#include "views/text.h"

#include <QEvent>
#include <QPainter>

namespace accelscope {

LineLabel::LineLabel(const QString& name, Qt::Alignment side)
{
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setAlignment(side | Qt::AlignVCenter);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

QString LineLabel::shownText() const
{
    return fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width());
}

bool LineLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        setToolTip(text().isEmpty() ? QString() : tooltipText(text().toStdString()));
    }
    return QLabel::event(event);
}

void LineLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()), shownText());
}

} // namespace accelscope
