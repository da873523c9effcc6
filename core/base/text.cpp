#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace accelscope {
namespace {

char lowerLetter(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

template <typename T>
std::optional<T> parseWhole(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace

std::string_view trimmed(std::string_view text)
{
    const auto isSpace = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerLetter);
    return lower;
}

bool equalIgnoringCase(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b, {}, lowerLetter, lowerLetter);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::string replacedAll(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string inQuotes(std::string_view text)
{
    std::size_t kept = std::min<std::size_t>(text.size(), 200);
    while (kept > 0 && kept < text.size() && (text[kept] & 0xC0) == 0x80) {
        --kept; // not inside a UTF-8 sequence
    }
    std::string shown(text.substr(0, kept));
    std::replace_if(shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    return fmt::format("'{}{}'", shown, kept < text.size() ? "..." : "");
}

std::optional<double> parseNumber(std::string_view text)
{
    const std::optional<double> number = parseWhole<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    if (const auto exact = parseWhole<std::int64_t>(text)) {
        return exact;
    }
    const std::optional<double> number = parseNumber(text);
    if (number && std::abs(*number) < 0x1p63 && *number == std::floor(*number)) {
        return static_cast<std::int64_t>(*number);
    }
    return std::nullopt;
}

std::string withDecimals(double value, int decimals)
{
    std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
    for (std::size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return value < 0 ? "-" + text : text;
}

std::string readableNumber(double value, int digits)
{
    const double size = std::abs(value);
    if (!std::isfinite(value) || size >= 1e12 || (size < 1e-4 && size > 0)) {
        return replacedAll(replacedAll(fmt::format("{:.{}g}", value, digits), "e+", "e"), "e-0", "e-");
    }
    int decimals = digits;
    for (double scaled = size; scaled >= 1; scaled /= 10) {
        --decimals;
    }
    for (double scaled = size; scaled > 0 && scaled < 0.1; scaled *= 10) {
        ++decimals;
    }
    std::string text = withDecimals(value, std::max(decimals, 0));
    if (text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

} // namespace accelscope
