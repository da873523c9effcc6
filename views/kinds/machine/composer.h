#pragma once

#include "views/kinds/machine/boxes.h"

namespace accelscope::machine {

struct Composition {
    Box box;
    int enlarged = -1; ///< the group that is drawn as a grid of units, and once in full
    bool isEnlargedBeside = false;
};

/// Arranges a machine by what its blocks are and how they are connected, as architects draw them:
///
/// - Stores stand above what they feed, and side by side if nothing flows between them.
/// - An array that has buffers on several sides stands between them.
/// - A few units that each hold many stand side by side. Many units are a grid, with one of them enlarged.
/// - Processors and their queues stand in a row.
///
/// `isNarrow` gives up height for width.
[[nodiscard]] Composition compose(const MachinePanel& panel, const Lettering& lettering, bool isNarrow);

} // namespace accelscope::machine
