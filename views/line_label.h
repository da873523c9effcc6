#pragma once

#include "views/text.h"

#include <QEvent>
#include <QLabel>
#include <QPainter>

namespace accelscope {

/// One line of plain text that takes whatever room is left. What does not fit gives way to an ellipsis, and its tooltip
/// shows all of it, with its accessible description.
class LineLabel : public QLabel {
public:
    LineLabel(const QString& name, Qt::Alignment side)
    {
        setObjectName(name);
        setTextFormat(Qt::PlainText);
        setAlignment(side | Qt::AlignVCenter);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    [[nodiscard]] QString shownText() const
    {
        return fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width());
    }

protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ToolTip) {
            const QString all = (text() + "\n\n" + accessibleDescription()).trimmed();
            setToolTip(all.isEmpty() ? QString() : tooltipText(all.toStdString()));
        }
        return QLabel::event(event);
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()), shownText());
    }
};

} // namespace accelscope
