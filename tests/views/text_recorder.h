#pragma once

#include <QPaintDevice>
#include <QPolygonF>
#include <QString>

#include <memory>
#include <vector>

namespace accelscope::testing {

/// A page that keeps only the text painted on it, with the outline of its ink. It knows nothing of how figures are laid
/// out, so it can check that.
class TextRecorder final : public QPaintDevice {
public:
    struct Text {
        QString text;
        QPolygonF outline;
    };

    explicit TextRecorder(QSize size);
    ~TextRecorder() override;

    [[nodiscard]] QPaintEngine* paintEngine() const override;
    [[nodiscard]] const std::vector<Text>& texts() const { return m_texts; }
    /// The first text that leaves the page or touches another; empty if there is none.
    [[nodiscard]] QString fault() const;

private:
    [[nodiscard]] int metric(PaintDeviceMetric which) const override;

    QSize m_size;
    std::vector<Text> m_texts;
    std::unique_ptr<QPaintEngine> m_engine;
};

} // namespace accelscope::testing
