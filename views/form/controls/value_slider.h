#pragma once

#include <QWidget>

#include <vector>

namespace accelscope {

/// A slider with a handle for each of its values, which rest on evenly spaced stops and never pass one another. Without
/// values it has no handle until it is clicked. The arrow keys move a handle, and Tab goes on to the next.
class ValueSlider final : public QWidget {
    Q_OBJECT

public:
    ValueSlider();

    /// Both rise, and every value is a stop. The two values of a range have the stops between them marked.
    void setValues(std::vector<double> stops, const std::vector<double>& values, bool isRange);
    [[nodiscard]] const std::vector<double>& stops() const { return m_stops; }
    [[nodiscard]] std::vector<double> values() const;
    /// From a press of the mouse or of a key until its release.
    [[nodiscard]] bool isMoving() const { return m_isMoving; }
    [[nodiscard]] QPoint placeOf(double value) const;

    [[nodiscard]] QSize sizeHint() const override;

signals:
    void moved();
    /// Follows the last `moved` of a gesture. If Escape ended it, the values are those that it began with.
    void released();

private:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool isNext) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    [[nodiscard]] int indexOf(double value) const;
    [[nodiscard]] double xOf(int stop) const;
    [[nodiscard]] int stopAt(double x) const;
    void begin();
    void moveTo(int stop);
    void end();

    std::vector<double> m_stops;
    std::vector<int> m_handles; ///< the stop of each
    std::vector<int> m_began;
    std::size_t m_current = 0;
    bool m_isRange = false;
    bool m_isMoving = false;
    bool m_hasMoved = false;
};

} // namespace accelscope
