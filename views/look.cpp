#include "views/look.h"

#include <QApplication>
#include <QLabel>
#include <QToolButton>

namespace accelscope {
namespace {

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Base).lightness() < 128;
}

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text)
{
    QPalette palette(between(window, base, 0.5), window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, between(base, window, 0.55));
    palette.setColor(QPalette::ToolTipBase, base);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, between(text, window, 0.6));
    }
    palette.setColor(QPalette::PlaceholderText, between(text, base, 0.42));
    palette.setColor(QPalette::Highlight, QColor(0x1F, 0x6F, 0xB5));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

QString styleSheetFor(const QPalette& palette)
{
    const QColor base = palette.color(QPalette::Base);
    return QString(R"(
        QLabel[role="quiet"] { color: %1; }
        QLabel[role="error"] { color: %2; }
        QLabel[role="banner"] { background: %5; border: 1px solid %2; border-radius: 4px; padding: 6px; margin: 6px 8px 0 8px; }
        QLineEdit[invalid="true"] { border: 1px solid %2; border-radius: 2px; padding: 2px; background: %5; }
        QFrame[role="card"], QPushButton[role="card"] { background: palette(base); border: 1px solid %3; border-radius: 6px; }
        QFrame[role="card"][current="true"], QPushButton[role="card"]:hover, QPushButton[role="card"]:focus {
            border-color: palette(highlight); }
        QToolButton[role="chip"] { background: palette(base); color: %1; border: 1px solid %3; border-radius: 9px; padding: 1px 4px; }
        QToolButton[role="chip"]:checked { background: %4; color: palette(text); border-color: palette(highlight); }
        QToolButton[role="chip"]:hover, QToolButton[role="chip"]:focus { border-color: palette(text); }
        QToolButton[role="section"] { border: none; border-top: 1px solid %3; padding: 5px 0; font-weight: bold; }
        QToolButton[role="section"]:focus { color: palette(highlight); }
    )")
        .arg(quietColour(palette).name(), badColour(palette).name(),
             between(palette.color(QPalette::Text), base, 0.82).name(),
             between(palette.color(QPalette::Highlight), base, 0.8).name(),
             between(badColour(palette), base, 0.9).name());
}

} // namespace

void applyAppearance(Appearance appearance)
{
    static const QPalette desktop = QApplication::palette();
    QPalette palette = desktop;
    if (appearance == Appearance::Light) {
        palette = paletteOf({0xF1, 0xF2, 0xF4}, Qt::white, {0x1B, 0x1E, 0x22});
    } else if (appearance == Appearance::Dark) {
        palette = paletteOf({0x2B, 0x2E, 0x33}, {0x1D, 0x1F, 0x23}, {0xE4, 0xE6, 0xEA});
    }
    // Left alone, the palette goes on following the desktop.
    if (appearance != Appearance::System || QCoreApplication::testAttribute(Qt::AA_SetPalette)) {
        QApplication::setPalette(palette);
    }
    qApp->setStyleSheet(styleSheetFor(palette));
}

QColor between(const QColor& a, const QColor& b, double share)
{
    const auto mix = [&](int from, int to) { return qRound(from + (to - from) * share); };
    return {mix(a.red(), b.red()), mix(a.green(), b.green()), mix(a.blue(), b.blue())};
}

QColor goodColour(const QPalette& palette)
{
    return isDark(palette) ? QColor(0x6C, 0xC4, 0xF0) : QColor(0x00, 0x66, 0xA8);
}

QColor badColour(const QPalette& palette)
{
    return isDark(palette) ? QColor(0xFF, 0x96, 0x6B) : QColor(0xB8, 0x40, 0x00);
}

QColor quietColour(const QPalette& palette)
{
    return between(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.38);
}

QLabel* makeLabel(const QString& text, const char* role, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setProperty("role", role);
    if (const QString kind = role; kind == "heading" || kind == "title") {
        QFont font = label->font();
        font.setBold(true);
        font.setPointSizeF(font.pointSizeF() * (kind == "title" ? 1.3 : 1));
        label->setFont(font);
    }
    return label;
}

QToolButton* makeFlatButton(const QString& text, const QString& name, const QString& tip)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    button->setAutoRaise(true);
    return button;
}

} // namespace accelscope
