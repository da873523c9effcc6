#include "tests/views/text_recorder.h"

#include <QFontMetricsF>
#include <QPaintEngine>

namespace accelscope::testing {
namespace {

class Engine final : public QPaintEngine {
public:
    explicit Engine(std::vector<TextRecorder::Text>& texts) : QPaintEngine(AllFeatures), m_texts(texts) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    [[nodiscard]] Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*target*/, const QPixmap& /*pixmap*/, const QRectF& /*source*/) override {}
    void drawPath(const QPainterPath& /*path*/) override {}
    void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}

    void drawTextItem(const QPointF& origin, const QTextItem& item) override
    {
        if (!item.text().trimmed().isEmpty()) {
            const QRectF ink = QFontMetricsF(item.font()).tightBoundingRect(item.text()).translated(origin);
            m_texts.push_back({item.text(), painter()->transform().map(QPolygonF(ink))});
        }
    }

private:
    std::vector<TextRecorder::Text>& m_texts;
};

} // namespace

TextRecorder::TextRecorder(QSize size) : m_size(size), m_engine(std::make_unique<Engine>(m_texts)) {}

TextRecorder::~TextRecorder() = default;

QPaintEngine* TextRecorder::paintEngine() const
{
    return m_engine.get();
}

int TextRecorder::metric(PaintDeviceMetric which) const
{
    switch (which) {
    case PdmWidth:
        return m_size.width();
    case PdmHeight:
        return m_size.height();
    case PdmDevicePixelRatio:
        return 1;
    case PdmDevicePixelRatioScaled:
        return static_cast<int>(devicePixelRatioFScale());
    default:
        return 96;
    }
}

QString TextRecorder::fault() const
{
    for (auto one = m_texts.begin(); one != m_texts.end(); ++one) {
        if (!QRectF({}, m_size).contains(one->outline.boundingRect())) {
            return "'" + one->text + "' is clipped";
        }
        for (auto other = m_texts.begin(); other != one; ++other) {
            if (one->outline.boundingRect().intersects(other->outline.boundingRect()) &&
                one->outline.intersects(other->outline)) {
                return "'" + one->text + "' overlaps '" + other->text + "'";
            }
        }
    }
    return {};
}

} // namespace accelscope::testing
