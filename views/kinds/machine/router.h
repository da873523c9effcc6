#pragma once

#include "views/kinds/machine/picture.h"

namespace accelscope::machine {

/// Adds the routes between the picture's shapes, and labels those that have room. `enlarged` is as in Composition.
void addRoutes(const MachinePanel& panel, int enlarged, const Lettering& lettering, Picture& picture);

/// Gives the box around one of a route's straight parts, with a margin.
[[nodiscard]] QRectF stretchOf(const Route& route, qsizetype part, double margin);

} // namespace accelscope::machine
