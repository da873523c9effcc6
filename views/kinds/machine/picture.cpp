#include "views/kinds/machine/picture.h"

#include "views/kinds/machine/composer.h"
#include "views/kinds/machine/router.h"

#include <QTransform>

namespace accelscope::machine {
namespace {

constexpr double measuredEm = 80; ///< large enough that widths are proportional

/// Gives the composition that can be drawn largest in so many ems, and its scale. Only a screen enlarges it.
std::pair<Composition, double> largestIn(QSizeF room, const MachinePanel& panel, const Theme& theme)
{
    const Lettering lettering(theme, measuredEm);
    const auto scaleOf = [&](const Composition& composition) {
        return std::min(room.width() / composition.box.least.width(), room.height() / composition.box.least.height());
    };
    Composition best = compose(panel, lettering, false);
    if (scaleOf(best) < 1) {
        Composition narrow = compose(panel, lettering, true);
        if (scaleOf(narrow) > 1.02 * scaleOf(best)) {
            best = std::move(narrow);
        }
    }
    const double scale = std::min(scaleOf(best), theme.isPaper ? 1 : std::clamp(scaleOf(best) / 1.15, 1.0, 1.25));
    return {std::move(best), scale};
}

void findEnlarged(const Composition& composition, Picture& picture)
{
    const auto grid = std::ranges::find_if(picture.shapes, [&](const Shape& shape) {
        return shape.form == Form::Units && shape.members.front() == composition.enlarged;
    });
    if (grid != picture.shapes.end() && composition.isEnlargedBeside) {
        const auto unit = std::ranges::find_if(grid, picture.shapes.end(), [&](const Shape& shape) {
            return shape.isFrame() && shape.block == grid->block;
        });
        picture.enlarged = {grid - picture.shapes.begin(), unit - picture.shapes.begin()};
    }
}

} // namespace

double heightFor(const MachinePanel& panel, double width, const Theme& theme)
{
    constexpr double tallestEms = 48;
    const auto [composition, scale] = largestIn({width / theme.em(), tallestEms}, panel, theme);
    return std::ceil(composition.box.least.height() * scale * theme.em() * (scale > 1 ? 1.15 : 1)) + 1;
}

Picture pictureOf(const MachinePanel& panel, const QRectF& room, const Theme& theme)
{
    const auto [composition, scale] = largestIn(room.size() / theme.em(), panel, theme);
    const QSizeF least = composition.box.least;
    Picture picture{.em = scale * theme.em()};
    if (least.isEmpty() || room.isEmpty()) {
        return picture;
    }
    // Past this, spare room would only part what belongs together.
    const QSizeF most(std::max(least.width() * 1.45, 34.0), least.height() * 1.3);
    picture.size = (room.size() / picture.em).boundedTo(most);
    place(composition.box, {{}, picture.size}, picture.shapes);
    findEnlarged(composition, picture);
    addRoutes(panel, composition.enlarged, Lettering(theme, measuredEm), picture);

    picture.size *= picture.em;
    const QTransform toPixels(picture.em, 0, 0, picture.em, room.center().x() - picture.size.width() / 2, room.top());
    for (Shape& shape : picture.shapes) {
        shape.rect = toPixels.mapRect(shape.rect);
    }
    for (Route& route : picture.routes) {
        route.points = toPixels.map(route.points);
        route.labelRect = toPixels.mapRect(route.labelRect);
        route.width *= picture.em;
    }
    return picture;
}

} // namespace accelscope::machine
