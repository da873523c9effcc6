#include "tests/views/printed_page.h"

#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/export/figure_files.h"

#include <QRegularExpression>

namespace accelscope::testing {

Plot toyPlot(const std::string& yaml)
{
    const Comparison comparison = runInMemory("simulator: toy\n" + yaml);
    WholeResults source;
    return buildPlot(comparison, comparison.figures().at(0), source);
}

QString textFault(const Plot& plot, const PageSize& size)
{
    TextRecorder page(printedSize(plot, size) * 10);
    printFigure(page, plot, size, 720);
    return page.texts().empty() && plot.figure.kind != FigureKind::Diagram ? "it has no text" : page.fault();
}

QStringList printedTexts(const Plot& plot)
{
    TextRecorder page(printedSize(plot, {}) * 10);
    printFigure(page, plot, {}, 720);
    QStringList texts;
    for (const TextRecorder::Text& text : page.texts()) {
        texts << text.text;
    }
    return texts;
}

PlotLayout columnLayout(const Plot& plot)
{
    return layOut(plot, wholeViews(plot), {2520, 0}, Theme::forPaper(80));
}

QString blemish(const Plot& plot)
{
    static const QRegularExpression cutOrCryptic(R"(…|^\d+ more|\d{4}[kMGT]|\dP$| x cycles)");
    if (const QStringList texts = printedTexts(plot).filter(cutOrCryptic); !texts.empty()) {
        return "'" + texts.front() + "' is cut or cryptic";
    }
    const PlotLayout layout = columnLayout(plot);
    for (const PlacedText& text : layout.texts) {
        const bool isTitle =
            text.role == TextRole::XTitle || text.role == TextRole::YTitle || text.role == TextRole::ColourTitle;
        if (isTitle && (text.text.contains('\n') || text.text.contains('_'))) {
            return "the title '" + text.text + "' is broken or raw";
        }
    }
    const PlotAxis& x = plot.panels.front().x;
    const PlacedPanel& placed = layout.panels.front();
    if (placed.showsLeft && (placed.left.marks.empty() || placed.bottom.marks.empty())) {
        return "an axis has no ticks";
    }
    const bool namesAll = (placed.frame.isSideways ? placed.left : placed.bottom).marks.size() >= x.categories.size();
    return namesAll || areNumbers(x) ? textFault(plot, {}) : "some categories have no name";
}

} // namespace accelscope::testing
