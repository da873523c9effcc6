#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

namespace accelscope {

/// Gives the moments of an animation's frames, of which there are at most 120. From the plot's own moment they are a
/// step apart. Without one, they span all the time that it shows.
[[nodiscard]] std::vector<double> animatedMoments(const Plot& plot);

/// A GIF of ten frames a second, which loops and carries the experiment's digest. Throws InputError if the figure does
/// not change with time, or does not fit the size.
[[nodiscard]] std::string figureAsGif(const Plot& plot, const PageSize& size, const std::string& digest);

} // namespace accelscope
