#include "app/measure/model/images.h"

#include <stdexcept>

namespace accelscope::measure {

void requireImageSupport()
{
    throw std::runtime_error("this build cannot read images. Install libstb-dev, and configure and build again");
}

std::optional<std::vector<std::uint8_t>> readCentreCrop(const std::string& /*path*/, int /*width*/, int /*height*/,
                                                        double /*cropShare*/)
{
    return std::nullopt;
}

} // namespace accelscope::measure
