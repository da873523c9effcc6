#include "views/kinds/machine/lettering.h"

#include <QPainter>
#include <QRegularExpression>

namespace accelscope::machine {
namespace {

constexpr int leastScreenPixels = 8;

int pixelsOf(double em)
{
    return std::max(1, static_cast<int>(0.875 * em + 0.1));
}

QFont smallFace(QFont font, int pixels)
{
    font.setPixelSize(pixels);
    return font;
}

} // namespace

Lettering::Lettering(const Theme& theme, double em)
    : m_em(em),
      m_isEnlarged(!theme.isPaper && pixelsOf(em) < leastScreenPixels && 2 * pixelsOf(em) >= leastScreenPixels),
      m_plain(smallFace(theme.font, m_isEnlarged ? leastScreenPixels : pixelsOf(em))),
      m_bold(smallFace(m_isEnlarged ? theme.font : theme.boldFont, m_plain.pixelSize())), m_plainMetrics(m_plain),
      m_boldMetrics(m_bold)
{
}

double Lettering::widthOf(const QString& text, bool isBold) const
{
    return (isBold ? m_boldMetrics : m_plainMetrics).horizontalAdvance(text);
}

QStringList Lettering::broken(const QString& text, double width, bool isBold) const
{
    QStringList lines{QString()};
    for (qsizetype start = 0, end = 1; end <= text.size(); ++end) {
        // A number stays with its unit.
        const bool isAfterSpace = text[end - 1] == ' ' && (isBold || end < 2 || !text[end - 2].isDigit());
        if (end < text.size() && !isAfterSpace && text[end - 1] != '_' &&
            !(isBold && text[end - 1].isLower() && text[end].isUpper())) {
            continue;
        }
        const QString word = text.mid(start, end - start);
        if (!lines.back().isEmpty() && widthOf((lines.back() + word).trimmed(), isBold) > width) {
            lines.back() = lines.back().trimmed();
            lines.emplace_back();
        }
        lines.back() += word;
        start = end;
    }
    return lines;
}

QString Lettering::shortened(const QString& text, double width, bool isBold) const
{
    if (widthOf(text, isBold) <= width + (m_isEnlarged ? 0.5 : 0.02) * m_em) {
        return text;
    }
    if (!m_isEnlarged) {
        return (isBold ? m_boldMetrics : m_plainMetrics).elidedText(text, Qt::ElideMiddle, width);
    }
    static const QRegularExpression lastPart(R"((, [^,]*| × \S+| \S+%)$)");
    if (const qsizetype end = text.indexOf(lastPart); end > 0) {
        return shortened(text.left(end), width, isBold);
    }
    return isBold ? m_boldMetrics.elidedText(text, Qt::ElideRight, width + 0.5 * m_em) : QString();
}

void Lettering::write(QPainter& painter, const QRectF& rect, const QString& text, Qt::Alignment alignment,
                      bool isBold) const
{
    if (constexpr int leastPixels = 6; m_plain.pixelSize() >= leastPixels && !text.isEmpty()) {
        painter.setFont(isBold ? m_bold : m_plain);
        painter.drawText(rect, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine,
                         shortened(text, rect.width(), isBold));
    }
}

void Lettering::writeFitting(QPainter& painter, const QRectF& rect, const std::vector<QStringList>& choices) const
{
    for (const QStringList& paragraphs : choices) {
        std::vector<std::pair<QString, bool>> lines;
        bool fits = true;
        for (qsizetype index = 0; index < paragraphs.size(); ++index) {
            for (const QString& text :
                 paragraphs[index].isEmpty() ? QStringList() : broken(paragraphs[index], rect.width(), index == 0)) {
                lines.emplace_back(text, index == 0);
                fits = fits && widthOf(text, index == 0) <= rect.width();
            }
        }
        const auto most = static_cast<std::size_t>(rect.height() / line() + 0.05);
        if (&paragraphs == &choices.back() && (lines.size() > most || !fits)) { // Each paragraph is cut to a line.
            lines.clear();
            for (qsizetype index = 0; index < paragraphs.size() && lines.size() < most; ++index) {
                if (!paragraphs[index].isEmpty()) {
                    lines.emplace_back(paragraphs[index], index == 0);
                }
            }
        }
        if ((fits && lines.size() <= most) || &paragraphs == &choices.back()) {
            double top = rect.center().y() - static_cast<double>(lines.size()) * line() / 2;
            for (const auto& [text, isBold] : lines) {
                write(painter, {rect.left(), top, rect.width(), line()}, text, Qt::AlignHCenter, isBold);
                top += line();
            }
            return;
        }
    }
}

} // namespace accelscope::machine
