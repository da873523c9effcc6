#pragma once

#include "core/plot/plot.h"

class QPainter;
class QRectF;

// The gallery's pictures of results. Some studies take minutes to run, so scripts/make-pictures draws their thumbnails
// ahead of time into resources/thumbnails.
namespace accelscope {

/// A study of the gallery's first page.
struct FrontStudy {
    std::string name;
    std::string pictured; ///< the kind of figure that its thumbnail shows
};

/// Reads resources/gallery.yaml.
[[nodiscard]] std::vector<FrontStudy> frontStudies();

/// The marks of a plot without any text, as SVG. Empty for a plot that has no such marks.
[[nodiscard]] std::string thumbnailOf(const Plot& plot);

/// Empty if that study has none.
[[nodiscard]] std::string_view bundledThumbnail(const std::string& study);

/// Fills the rectangle, in colours that suit the appearance.
void paintThumbnail(QPainter& painter, const QRectF& rect, std::string_view thumbnail);

} // namespace accelscope
