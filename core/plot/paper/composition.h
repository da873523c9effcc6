#pragma once

#include "core/plot/plot.h"

namespace accelscope {

/// Plots that are printed as one figure, as (a), (b) and so on.
struct Composition {
    std::string name;
    std::vector<Plot> parts;
    std::vector<double> widths;      ///< of each part, against the others of its row
    int columns = 0;                 ///< 0 for as many as suit the width
    std::vector<LegendEntry> legend; ///< the shared one

    /// Says what the parts' footnotes say, and what they all say only once.
    [[nodiscard]] std::string footnote() const;
};

/// Gives "(a)" for 0.
[[nodiscard]] std::string partLetter(std::size_t part);

/// Moves the legends of charts that have a name in common into the shared one. Series are restyled so that each name
/// has one style, and each style one name.
void shareLegend(Composition& composition);

} // namespace accelscope
