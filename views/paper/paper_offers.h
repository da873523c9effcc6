#pragma once

#include "core/figure/paper.h"
#include "core/plot/plot.h"

namespace accelscope {

class Comparison;

/// A figure or a table of the open experiment that can be added to a paper.
struct PaperOffer {
    std::string title;
    std::string stem; ///< of its file
    std::string extension;
    PaperFigure part; ///< without its `from`
};

/// Lists the experiment's figures, a table of its results, and the machine of the first selected run.
[[nodiscard]] std::vector<PaperOffer> offersOf(const Comparison& comparison, const std::vector<std::size_t>& selected);

/// Offers a plot with the layer and the runs that it shows. It need not be one of the experiment's figures.
[[nodiscard]] PaperOffer offerOf(const Comparison& comparison, const Plot& plot);

} // namespace accelscope
