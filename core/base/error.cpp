#include "core/base/error.h"

#include "core/base/checked.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace accelscope {
namespace {

/// Edits that turn one word into the other, a swap of neighbours counting as one.
std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

InputError::InputError(const std::string& message, std::string parameter)
    : std::runtime_error(message), m_parameter(std::move(parameter))
{
}

InputError InputError::inFile(std::string_view file, std::size_t line, std::string_view message)
{
    return InputError(line == 0 ? fmt::format("{}: {}", file, message) : fmt::format("{}:{}: {}", file, line, message));
}

InputError InputError::inParameter(std::string_view parameter, std::string_view message)
{
    return InputError(fmt::format("{}: {}", parameter, message), std::string(parameter));
}

std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates)
{
    constexpr std::size_t longestCompared = 80;
    const std::string typed = lowerCase(word.substr(0, longestCompared));
    const std::size_t tolerance = std::max<std::size_t>(1, typed.size() / 3);
    std::string nearest;
    std::size_t least = 2 * tolerance + 2;
    for (const std::string& candidate : candidates) {
        const std::string known = lowerCase(std::string_view(candidate).substr(0, longestCompared));
        std::size_t distance = 2 * editDistance(typed, known);
        if (typed.size() >= 3 && known.find(typed) != std::string::npos) {
            distance = std::min(distance, 2 * tolerance + 1); // "load" for "load_rps", if no slip is as near
        }
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates)
{
    const std::string nearest = nearestWord(word, candidates);
    return nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", nearest);
}

std::string unknownWord(std::string_view what, std::string_view word, const std::vector<std::string>& allowed)
{
    constexpr std::size_t mostListed = 60;
    std::string message = fmt::format("unknown {} {}.{}", what, inQuotes(word), didYouMean(word, allowed));
    if (!allowed.empty()) {
        const auto count = static_cast<std::ptrdiff_t>(std::min(allowed.size(), mostListed));
        message += " Allowed: " + joined({allowed.begin(), allowed.begin() + count}, ", ") +
                   (allowed.size() > mostListed ? ", ..." : "");
    }
    return message;
}

void throwOverflow()
{
    throw InputError("a count passes 2^63, the largest that can be kept exactly. Use a smaller workload or batch");
}

} // namespace accelscope
