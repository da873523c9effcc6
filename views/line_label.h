#pragma once

#include <QLabel>

namespace accelscope {

/// One line of plain text that takes whatever room is left. What does not fit gives way to an ellipsis, and its tooltip
/// shows all of it.
class LineLabel : public QLabel {
public:
    LineLabel(const QString& name, Qt::Alignment side);

    [[nodiscard]] QString shownText() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace accelscope
