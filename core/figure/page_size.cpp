#include "core/figure/page_size.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <cmath>

namespace accelscope {
namespace {

const std::vector<std::pair<std::string, PageSize>>& presets()
{
    static const std::vector<std::pair<std::string, PageSize>> all{{"ieee-column", {252}},
                                                                   {"ieee-page", {516}},
                                                                   {"acm-column", {240}},
                                                                   {"acm-page", {504}},
                                                                   {"slide", {960, 540, 18}}};
    return all;
}

} // namespace

std::vector<std::string> pageSizeNames()
{
    return mapped<std::string>(presets(), [&](const auto& preset) { return preset.first; });
}

PageSize parsePageSize(std::string_view text)
{
    const std::string word = lowerCase(trimmed(text));
    for (const auto& preset : presets()) {
        if (preset.first == word) {
            return preset.second;
        }
    }
    const std::vector<std::string_view> sides = split(word, 'x');
    if (!word.ends_with("in") || sides.size() != 2) {
        throw InputError::inParameter("--size",
                                      unknownWord("size", text, pageSizeNames()) + ", or inches as in 3.5x2in");
    }
    const auto points = [&](std::string_view side) {
        const double inches = parseNumber(side).value_or(0);
        if (inches < 1 || inches > 40) {
            throw InputError::inParameter("--size",
                                          inQuotes(text) + " is not allowed. Each side must be from 1 to 40 inches");
        }
        return static_cast<int>(std::lround(inches * 72));
    };
    return {points(sides[0]), points(sides[1].substr(0, sides[1].size() - 2))};
}

} // namespace accelscope
