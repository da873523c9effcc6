#include "core/base/resources.h"

#include <stdexcept>
#include <string>

namespace accelscope {

std::string_view resource(std::string_view path)
{
    for (const Resource& candidate : allResources()) {
        if (candidate.path == path) {
            return candidate.content;
        }
    }
    throw std::logic_error("there is no resource " + std::string(path));
}

} // namespace accelscope
