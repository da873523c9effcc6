#include "views/export/figure_files.h"

#include "core/base/text.h"
#include "core/plot/output/stamp.h"
#include "views/export/page.h"
#include "views/text.h"

#include <QBuffer>
#include <QFontMetricsF>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSvgGenerator>
#include <QUuid>

#include <set>

namespace accelscope {
namespace {

constexpr int layoutDpi = 72 * pixelsPerPoint;

void printPage(QPaintDevice& device, const Page& page, double dotsPerInch)
{
    PlotCanvas::paintOn(device, page.plots, page.theme, dotsPerInch / layoutDpi);
}

/// Cuts a date out of the document's first object, if it is there, and mends the offsets of all that follows.
QByteArray withoutDate(QByteArray pdf, QByteArrayView key)
{
    constexpr int offsetDigits = 10;
    constexpr qsizetype entrySize = 20;
    const qsizetype start = pdf.indexOf(key);
    const qsizetype length = pdf.indexOf(')', start) + 1 - start;
    const qsizetype pointer = pdf.lastIndexOf("startxref\n") + 10;
    const qsizetype pointerLength = pdf.indexOf('\n', pointer) - pointer;
    const qsizetype table = pdf.mid(pointer, pointerLength).trimmed().toLongLong();
    if (start < 0 || pdf.mid(table, 4) != "xref") {
        return pdf;
    }
    pdf.replace(pointer, pointerLength, QByteArray::number(table - length));
    for (qsizetype entry = pdf.indexOf('\n', table + 5) + 1; entry < pdf.size() && pdf[entry] != 't';
         entry += entrySize) {
        if (const qsizetype offset = pdf.mid(entry, offsetDigits).toLongLong(); offset > start) {
            pdf.replace(entry, offsetDigits, QByteArray::number(offset - length).rightJustified(offsetDigits, '0'));
        }
    }
    return pdf.remove(start, length);
}

} // namespace

std::string missingLetters(const Plot& plot)
{
    const std::unique_ptr<PanelRenderer> renderer = makeRenderer(plot.figure.kind);
    std::string text = (plot.colour ? plot.colour->title() : "") + (plot.figure.notes ? plot.footnote() : "");
    for (const Arrow& arrow : plot.figure.arrows) {
        text += arrow.text;
    }
    for (const LegendEntry& entry : plot.legend) {
        text += entry.label;
    }
    for (const Panel& panel : plot.panels) {
        text += panel.title + renderer->textOf(panel);
        for (const PlotAxis* axis : {&panel.x, &panel.y}) {
            text += axis->title() + joined(axis->categories, "");
        }
    }
    const QList<uint> letters = toQt(text).toUcs4();
    const QFontMetricsF metrics(Theme::forPaper(8 * pixelsPerPoint, plot.figure.serif).font);
    std::u32string missing;
    for (const char32_t letter : std::set(letters.begin(), letters.end())) {
        if (letter > U'~' && !metrics.inFontUcs4(letter)) {
            missing += letter;
        }
    }
    return QString::fromStdU32String(missing).toStdString();
}

QSize printedSize(const Plot& plot, const PageSize& size)
{
    return pageOf(plot, size).points;
}

void printFigure(QPaintDevice& device, const Plot& plot, const PageSize& size, double dotsPerInch)
{
    printPage(device, pageOf(plot, size), dotsPerInch);
}

std::string pageAsPdf(const Page& page, const std::string& digest)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    {
        // Qt writes fonts in the order of a hash table, which takes the process's random seed when it is made.
        QHashSeed::setDeterministicGlobalSeed();
        const auto reseed = qScopeGuard(QHashSeed::resetRandomGlobalSeed);
        QPdfWriter writer(&buffer);
        writer.setResolution(layoutDpi);
        writer.setPageSize(QPageSize(page.points, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        writer.setCreator(toQt(stampFor(digest)));
        writer.setTitle(toQt(page.title));
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0) // which would write a random number, and the time
        writer.setDocumentId(QUuid::createUuidV5(QUuid(), toQt(digest + page.title)));
        writer.setDocumentXmpMetadata(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"/>)");
#endif
        printPage(writer, page, layoutDpi);
    }
    return withoutDate(withoutDate(buffer.data(), "/CreationDate"), "/ModDate").toStdString();
}

std::string pageAsSvg(const Page& page, const std::string& digest)
{
    const QSize points = page.points;
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(points);
    generator.setViewBox(QRect({}, points * pixelsPerPoint));
    generator.setTitle(toQt(page.title).toHtmlEscaped()); // Qt writes it as it is
    generator.setDescription(toQt(stampFor(digest)));
    printPage(generator, page, layoutDpi);

    QString svg = QString::fromUtf8(buffer.data());
    svg.replace(QRegularExpression(R"(<svg width="[^"]*" height="[^"]*")"),
                QString(R"(<svg width="%1pt" height="%2pt")").arg(points.width()).arg(points.height()));
    // Arial has the same widths. Groups that hold nothing carry the desktop's font, which would change the bytes.
    svg.replace(QRegularExpression(R"(<g [^>]*>\s*</g>\s*)"), {});
    svg.replace(QRegularExpression(
                    R"((<g [^>]*?)font-family="[^"]*" font-size="[^"]*" font-weight="[^"]*" font-style="[^"]*")"),
                "\\1");
    svg.replace(R"(font-family="Liberation Sans")", R"(font-family="Liberation Sans, Arial, Helvetica, sans-serif")");
    svg.replace(R"(font-family="Liberation Serif")",
                R"(font-family="Liberation Serif, Times New Roman, Times, serif")");
    return svg.toStdString();
}

QImage pageAsImage(const Page& page, double dotsPerInch)
{
    QImage image((QSizeF(page.points) * dotsPerInch / 72).toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    printPage(image, page, dotsPerInch);
    image.setDotsPerMeterX(qRound(dotsPerInch / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

std::string pageAsPng(const Page& page, const std::string& digest)
{
    QImage image = pageAsImage(page, 300);
    image.setText(stampKey, toQt(digest));
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    image.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

std::string figureAsSvg(const Plot& plot, const PageSize& size, const std::string& digest)
{
    return pageAsSvg(pageOf(plot, size), digest);
}

QImage figureAsImage(const Plot& plot, const PageSize& size, double dotsPerInch)
{
    return pageAsImage(pageOf(plot, size), dotsPerInch);
}

} // namespace accelscope
