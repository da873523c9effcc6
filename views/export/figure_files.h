#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

#include <QImage>

// A figure at its printed size. The same plot always gives the same bytes, which carry the experiment's digest. All of
// these throw InputError if the figure does not fit the size.
namespace accelscope {

[[nodiscard]] std::string figureAsSvg(const Plot& plot, const PageSize& size, const std::string& digest);
[[nodiscard]] QImage figureAsImage(const Plot& plot, const PageSize& size, double dotsPerInch);

/// The same for a figure that is laid out already, such as a composed one.
struct Page;
[[nodiscard]] std::string pageAsPdf(const Page& page, const std::string& digest);
[[nodiscard]] std::string pageAsSvg(const Page& page, const std::string& digest);
/// The image has 300 dots an inch.
[[nodiscard]] std::string pageAsPng(const Page& page, const std::string& digest);
[[nodiscard]] QImage pageAsImage(const Page& page, double dotsPerInch);

/// The letters in its labels that no installed font has, and that are drawn as boxes.
[[nodiscard]] std::string missingLetters(const Plot& plot);

/// The size is in whole points, with the height that the figure chose if it was left open.
[[nodiscard]] QSize printedSize(const Plot& plot, const PageSize& size);
/// Paints the page on any device, which has `dotsPerInch`.
void printFigure(QPaintDevice& device, const Plot& plot, const PageSize& size, double dotsPerInch);

} // namespace accelscope
