#include "core/plot/chart/layer_groups.h"

#include <fmt/core.h>

namespace accelscope::plot {
namespace {

/// Gives the place of the dot or slash that follows a name's block, or npos.
std::size_t endOfBlock(const std::string& name)
{
    for (std::size_t at = name.size(); at-- > 1;) {
        if ((name[at] == '.' || name[at] == '/') && name[at - 1] >= '0' && name[at - 1] <= '9' &&
            at + 1 < name.size()) {
            return at;
        }
    }
    return std::string::npos;
}

} // namespace

std::map<std::string, std::string> groupLayers(const std::vector<std::string>& layers, LayerGroup group)
{
    std::map<std::string, std::string> groups;
    std::map<std::string, int> members;
    for (const std::string& layer : layers) {
        const std::size_t end = endOfBlock(layer);
        const bool isInBlock = end != std::string::npos;
        const std::string name = group == LayerGroup::Kind && isInBlock ? layer.substr(end + 1) : layer.substr(0, end);
        if (groups.emplace(layer, name).second && isInBlock) {
            ++members[name];
        }
    }
    for (auto& [layer, name] : groups) {
        if (group == LayerGroup::Kind && name != layer) {
            name = members[name] > 1 ? fmt::format("{} × {}", members[name], name) : layer;
        }
    }
    return groups;
}

} // namespace accelscope::plot
