#include "views/plot/theme.h"

#include "core/plot/styles.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QGuiApplication>
#include <QPalette>
#include <QRegularExpression>

namespace accelscope {
namespace {

QString loadFamily(const QString& style)
{
    // The font that Qt learns of last wins, so the installed ones are listed first. Otherwise the command line would
    // draw with an installed copy, and its PDFs would differ from the window's.
    QFontDatabase::families();
    QFontDatabase::addApplicationFont(":/accelscope/" + style + "-Bold.ttf");
    const int regular = QFontDatabase::addApplicationFont(":/accelscope/" + style + "-Regular.ttf");
    return QFontDatabase::applicationFontFamilies(regular).value(0);
}

QString bundledFamily(bool isSerif)
{
    static const QStringList families{loadFamily("Sans"), loadFamily("Serif")};
    return families[isSerif ? 1 : 0];
}

Theme sized(const QString& family, int fontPixels, QFont::HintingPreference hinting)
{
    Theme theme{.unit = fontPixels / 8.0, .font = QFont(family)};
    theme.font.setPixelSize(fontPixels);
    theme.font.setHintingPreference(hinting);
    theme.font.setStyleStrategy(QFont::NoSubpixelAntialias);
    theme.smallFont = theme.boldFont = theme.font;
    theme.smallFont.setPixelSize(qRound(fontPixels * 0.875));
    theme.boldFont.setBold(true);
    theme.lineHeight = std::ceil(QFontMetricsF(theme.font).lineSpacing());
    return theme;
}

} // namespace

Theme Theme::forScreen(const QPalette& palette, int fontPixels)
{
    Theme theme = sized(QGuiApplication::font().family(), fontPixels, QFont::PreferVerticalHinting);
    theme.background = palette.color(QPalette::Active, QPalette::Base);
    theme.ink = palette.color(QPalette::Active, QPalette::Text);
    theme.quiet = theme.faded(theme.ink, 0.38);
    theme.grid = theme.faded(theme.ink, 0.91);
    return theme;
}

Theme Theme::forPaper(int fontPixels, bool isSerif)
{
    Theme theme = sized(bundledFamily(isSerif), fontPixels, QFont::PreferNoHinting);
    theme.background = Qt::white;
    theme.ink = Qt::black;
    theme.quiet = QColor(0x55, 0x55, 0x55);
    theme.grid = QColor(0xE0, 0xE0, 0xE0);
    theme.isPaper = true;
    theme.lettersPanels = true;
    return theme;
}

QColor Theme::colour(Style style) const
{
    const QColor onWhite = QColor::fromRgb(colourOf(style));
    if (background.lightness() >= 128) {
        return onWhite;
    }
    // Mixing with white keeps the hue calm, where raising its lightness would make it glare.
    const int least = style.hue < 0 && style.tint < 0 ? 205 : 135;
    const int grey = qGray(onWhite.rgb());
    return between(onWhite, Qt::white, grey >= least ? 0 : (least - grey) / (255.0 - grey));
}

double Theme::widthOf(const QString& text) const
{
    if (const auto known = knownWidths.constFind(text); known != knownWidths.constEnd()) {
        return *known;
    }
    const QFontMetricsF metrics(font);
    double widest = 0;
    for (const QString& line : text.split('\n')) {
        widest = std::max(widest, metrics.horizontalAdvance(line));
    }
    if (constexpr qsizetype mostKnown = 10'000; knownWidths.size() >= mostKnown) {
        knownWidths.clear();
    }
    knownWidths.insert(text, widest);
    return widest;
}

QStringList Theme::brokenBetweenWords(const QString& text, double width) const
{
    const QString plain = text.simplified();
    if (widthOf(plain) <= width) {
        return {plain};
    }
    QStringList lines;
    for (const QString& word : plain.split(' ')) {
        if (!lines.empty() && widthOf(lines.back() + ' ' + word) <= width) {
            lines.back() += ' ' + word;
        } else {
            lines.push_back(word);
        }
    }
    return lines;
}

QString Theme::wrapped(const QString& text, double width, int mostLines) const
{
    static const QRegularExpression joint("[-._/]");
    QString rest = text.simplified();
    QStringList lines;
    while (lines.size() + 1 < mostLines && widthOf(rest) > width) {
        QString line = brokenBetweenWords(rest, width).front();
        while (line.size() > 2 && widthOf(line) > width) {
            const qsizetype last = line.lastIndexOf(joint, -2);
            line.truncate(last > 0 ? last + 1 : line.size() - (line.back().isLowSurrogate() ? 2 : 1));
        }
        rest = rest.mid(line.size()).trimmed();
        lines.push_back(line);
    }
    if (!rest.isEmpty()) {
        lines.push_back(widthOf(rest) > width ? QFontMetricsF(font).elidedText(rest, Qt::ElideMiddle, width) : rest);
    }
    return lines.join('\n');
}

double Theme::heightOf(const QString& text) const
{
    return text.isEmpty() ? 0 : lineHeight * static_cast<double>(text.count('\n') + 1);
}

QColor inkOn(const QColor& fill)
{
    return qGray(fill.rgb()) > 140 ? Qt::black : Qt::white;
}

} // namespace accelscope
