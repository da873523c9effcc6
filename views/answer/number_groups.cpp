#include "views/answer/number_groups.h"

#include "views/look.h"
#include "views/plot/theme.h"
#include "views/text.h"

#include <QPainter>

namespace accelscope {
namespace {

int lineOf(Type type)
{
    return QFontMetrics(fontOf(type)).height();
}

/// Writes from the left of `room` on a baseline, and moves that edge past the text.
void writeOn(QPainter& painter, QRect& room, int baseline, const QString& text, Type type, const QColor& colour)
{
    painter.setFont(fontOf(type));
    painter.setPen(colour);
    const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width());
    painter.drawText(room.left(), baseline, shown);
    room.setLeft(room.left() + (shown.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(shown) + space::tight));
}

} // namespace

QColor verdictColour(Verdict verdict)
{
    return colourOf(verdict == Verdict::Neutral ? Role::Quiet : (verdict == Verdict::Better ? Role::Good : Role::Bad));
}

NumberGroupView::NumberGroupView(Form form, QWidget* parent) : QWidget(parent), m_form(form)
{
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void NumberGroupView::setGroup(NumberGroup group, Style style)
{
    m_group = std::move(group);
    m_style = style;
    m_labelWidth = 0;
    QStringList lines;
    for (const KeyNumber& number : m_group.numbers) {
        m_labelWidth =
            std::max(m_labelWidth, QFontMetrics(fontOf(Type::Small)).horizontalAdvance(toQt(number.label)) + 2);
        lines
            << toQt(number.label + ": " + number.value + " " + number.interval + " " + number.change.text).simplified();
    }
    setAccessibleName(m_group.title.empty() ? "Key numbers" : toQt(m_group.title));
    setAccessibleDescription(lines.join("; "));
    setToolTip(tooltipText(lines.join('\n').toStdString()));
    setVisible(!m_group.numbers.empty());
    updateGeometry();
    update();
}

int NumberGroupView::perRow(int width) const
{
    const int count = std::max(1, static_cast<int>(m_group.numbers.size()));
    const int least = std::max(m_labelWidth + space::small, (m_form == Form::Large ? 9 : 5) * lineOf(Type::Small));
    const int fitting = m_form == Form::Bars ? 1 : std::clamp(width / least, std::min(2, count), count);
    const int rows = (count + fitting - 1) / fitting;
    return (count + rows - 1) / rows;
}

int NumberGroupView::rowHeight() const
{
    return m_form == Form::Bars
               ? lineOf(Type::Small) + space::tight
               : 2 * lineOf(Type::Small) + lineOf(m_form == Form::Large ? Type::Number : Type::Heading) + space::small;
}

int NumberGroupView::titleHeight() const
{
    return m_group.title.empty() ? 0 : lineOf(Type::Strong) + space::tight;
}

int NumberGroupView::heightForWidth(int width) const
{
    return titleHeight() + (static_cast<int>(m_group.numbers.size()) + perRow(width) - 1) / perRow(width) * rowHeight();
}

void NumberGroupView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRect room = rect();
    writeOn(painter, room, QFontMetrics(fontOf(Type::Strong)).ascent(), toQt(m_group.title), Type::Strong,
            colourOf(Role::Ink));
    const int across = perRow(width());
    for (int index = 0; index < std::ssize(m_group.numbers); ++index) {
        const QRect cell(index % across * width() / across, titleHeight() + index / across * rowHeight(),
                         width() / across, rowHeight());
        const KeyNumber& number = m_group.numbers[static_cast<std::size_t>(index)];
        m_form == Form::Bars ? paintBar(painter, number, cell) : paintNumber(painter, number, cell);
    }
}

void NumberGroupView::paintNumber(QPainter& painter, const KeyNumber& number, const QRect& cell) const
{
    const Type type = m_form == Form::Large ? Type::Number : Type::Heading;
    const int ascent = QFontMetrics(fontOf(Type::Small)).ascent();
    const QColor quiet = colourOf(Role::Quiet);
    QRect room = cell.adjusted(0, 0, -space::tight, 0);
    writeOn(painter, room, cell.top() + ascent, toQt(number.label), Type::Small, quiet);

    // The unit is set smaller than the digits.
    const QString value = number.value.empty() ? "–" : toQt(number.value);
    const int baseline = cell.top() + lineOf(Type::Small) + QFontMetrics(fontOf(type)).ascent();
    room.setLeft(cell.left());
    writeOn(painter, room, baseline, value.section(' ', 0, 0), type, colourOf(Role::Ink));
    writeOn(painter, room, baseline, value.section(' ', 1), Type::Small, colourOf(Role::Ink));

    const int last = cell.top() + lineOf(Type::Small) + lineOf(type) + ascent;
    room.setLeft(cell.left());
    writeOn(painter, room, last, toQt(number.interval), Type::Small, quiet);
    room.setLeft(room.left() + (number.interval.empty() ? 0 : space::tight));
    writeOn(painter, room, last, toQt(number.change.text), Type::Strong, verdictColour(number.change.verdict));
}

void NumberGroupView::paintBar(QPainter& painter, const KeyNumber& number, const QRect& cell) const
{
    painter.setFont(fontOf(Type::Small));
    const QFontMetrics metrics = painter.fontMetrics();
    const int slot = std::min(metrics.horizontalAdvance("8.888 mm² "), cell.width() / 4);
    const int last = slot * 3 / 4;
    const int labels = std::min(m_labelWidth, cell.width() * 2 / 5);
    const auto write = [&](int left, int width, const std::string& text, Qt::Alignment side, const QColor& colour) {
        painter.setPen(colour);
        painter.drawText(QRect(left, cell.top(), width, cell.height()), static_cast<int>(side | Qt::AlignVCenter),
                         metrics.elidedText(toQt(text), Qt::ElideRight, width));
    };
    write(0, labels, number.label, Qt::AlignLeft, colourOf(Role::Quiet));
    write(cell.width() - slot - last, slot, number.value.empty() ? "–" : number.value, Qt::AlignRight,
          colourOf(Role::Ink));
    write(cell.width() - last, last, number.change.text, Qt::AlignRight, verdictColour(number.change.verdict));
    QRectF bar(labels + space::small, cell.top() + space::tight, cell.width() - labels - slot - last - space::small,
               cell.height() - 2 * space::tight);
    if (bar.width() > 0 && number.share > 0) {
        bar.setWidth(std::max(1.0, bar.width() * number.share));
        painter.setPen(Qt::NoPen);
        painter.setBrush(Theme::forScreen(palette(), metrics.height()).colour(m_style));
        painter.drawRoundedRect(bar, 2, 2);
    }
}

} // namespace accelscope
