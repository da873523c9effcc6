#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QPointer>
#include <QTimer>

#include <optional>

class QComboBox;
class QLabel;
class QToolButton;

namespace accelscope {

class PlotView;
class ValueSlider;

/// The bar that plays all figures of a page together. It is hidden while none of them changes with time.
class Playhead final : public QFrame {
    Q_OBJECT

public:
    explicit Playhead(QWidget* parent = nullptr);

    /// Drives the figures in view within that widget. Call it again whenever they change.
    void follow(const QWidget& page);
    /// Pauses there. Without a moment, figures show the whole of their time.
    void setMoment(std::optional<double> ns);
    /// A page that ends before the moment shows its start, and leaves the moment for the next page.
    [[nodiscard]] std::optional<double> moment() const;
    [[nodiscard]] bool isPlaying() const { return m_frames.isActive(); }

private:
    QToolButton* addButton(const QString& iconName, const QString& name, const QString& meaning,
                           const QKeySequence& key, const std::function<void()>& act);
    void setPlaying(bool isPlaying);
    void step(int steps);
    void advance();
    void showMoment();

    std::vector<QPointer<PlotView>> m_views;
    double m_durationNs = 0;
    double m_stepNs = 0;
    std::optional<double> m_momentNs;
    QTimer m_frames;
    QElapsedTimer m_sinceFrame;
    QToolButton* m_play = nullptr;
    QToolButton* m_stop = nullptr;
    ValueSlider* m_slider;
    QLabel* m_time;
    QComboBox* m_speed;
};

} // namespace accelscope
