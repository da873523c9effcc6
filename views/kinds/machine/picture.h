#pragma once

#include "core/plot/machine/machine_panel.h"
#include "views/kinds/machine/lettering.h"

#include <QPolygonF>

// Where a machine's parts go. Lengths are in ems until the picture is fitted to its panel.
namespace accelscope::machine {

enum class Form {
    Frame,    ///< around the parts of a group
    Stack,    ///< the same, where one instance stands for several
    Title,    ///< of a frame
    Plate,    ///< a block with its name and figures
    Tile,     ///< one of very many stages
    Pill,     ///< a block that has no place of its own, such as the clock
    Units,    ///< a grid of instances
    Replicas, ///< a grid of the instances that are not drawn in full
    Queue,
};

struct Shape {
    Form form = Form::Plate;
    int block = 0;
    QString title;
    std::vector<int> members; ///< the nested blocks of a grid, or the blocks that a plate stands for
    bool isCopy = false;      ///< its figures are those of all the copies
    bool isArray = false;     ///< its grid keeps its rows and columns, however few
    QRectF rect;

    [[nodiscard]] bool isFrame() const { return form == Form::Frame || form == Form::Stack; }
};

/// From the best to the worst. The last two hide a piece of a line.
enum class LabelPlace { Beside, OnRoute, OnFrame };

/// All the traffic between two shapes, in both directions.
struct Route {
    std::vector<std::size_t> flows;
    QPolygonF points;
    double width = 0;
    bool pointsOn = false; ///< it has an arrowhead at its last point
    bool pointsBack = false;
    double bytes = noNumber;
    QString label; ///< empty if there was no room
    QRectF labelRect;
    LabelPlace labelPlace = LabelPlace::Beside;
    bool isCopy = false; ///< its bytes are those of all the routes beside it
};

struct Picture {
    QSizeF size;
    std::vector<Shape> shapes; ///< a frame comes before what it holds
    std::vector<Route> routes;
    /// The grid of which one unit is drawn enlarged beside it, and that unit's frame.
    std::optional<std::pair<std::size_t, std::size_t>> enlarged;
    double em = 1; ///< in pixels, once it is fitted
};

/// Gives the height that the machine needs, at a width.
[[nodiscard]] double heightFor(const MachinePanel& panel, double width, const Theme& theme);

/// Lays the machine out in the room, with its flows. It is drawn smaller if it must be.
[[nodiscard]] Picture pictureOf(const MachinePanel& panel, const QRectF& room, const Theme& theme);

} // namespace accelscope::machine
