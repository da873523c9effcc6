#include "core/plot/output/stamp.h"

namespace accelscope {

std::string stampFor(const std::string& digest)
{
    return stampKey + (":" + digest);
}

std::string digestInStamp(std::string bytes)
{
    constexpr std::size_t digits = 32;
    std::erase(bytes, '\0');
    std::erase(bytes, ':');
    const std::size_t at = bytes.find(stampKey);
    const std::string digest =
        at == std::string::npos ? "" : bytes.substr(at + std::string_view(stampKey).size(), digits);
    return digest.size() == digits && digest.find_first_not_of("0123456789abcdef") == std::string::npos ? digest : "";
}

} // namespace accelscope
