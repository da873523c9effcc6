#include "core/io/table/cell_numbers.h"

#include "core/base/text.h"
#include "core/io/table/cell_grid.h"

#include <algorithm>

namespace accelscope {
namespace {

constexpr std::size_t longestNumber = 400;

/// Full-width digits and the typographic minus become ASCII, and every neutral thousands mark a space.
std::string inAscii(std::string_view cell)
{
    std::string text(cell);
    if (std::ranges::any_of(cell, [](char letter) { return static_cast<unsigned char>(letter) >= 0x80; })) {
        for (const char* mark : {"\u00A0", "\u202F", "\u2009", "\u2019"}) {
            text = replacedAll(text, mark, " ");
        }
        text = replacedAll(replacedAll(text, "\u2212", "-"), "\uFF0E", ".");
        for (int digit = 0; digit < 10; ++digit) {
            const std::string wide{'\xEF', '\xBC', static_cast<char>(0x90 + digit)};
            text = replacedAll(text, wide, std::to_string(digit));
        }
    }
    std::ranges::replace_if(text, [](char letter) { return letter == '\'' || letter == '_'; }, ' ');
    return text;
}

/// One to three digits with no leading zero, and then groups of three.
bool isGrouped(std::string_view whole, char mark)
{
    for (std::size_t at = 0; at < whole.size(); ++at) {
        const bool wantsMark = (whole.size() - at) % 4 == 0;
        if (wantsMark ? whole[at] != mark : (whole[at] < '0' || whole[at] > '9')) {
            return false;
        }
    }
    return whole.front() != mark && whole.front() != '0';
}

std::optional<std::string> plainSpelling(std::string text, char decimalMark, char thousandsMark)
{
    const std::size_t start = text.starts_with('-') ? 1 : 0;
    const std::size_t end = std::min(text.find(decimalMark), text.size());
    if (text.find(thousandsMark, end) != std::string::npos) {
        return std::nullopt;
    }
    const std::string_view whole = std::string_view(text).substr(start, end - start);
    for (const char mark : {thousandsMark, ' '}) {
        if (whole.find(mark) != std::string_view::npos) {
            if (!isGrouped(whole, mark)) {
                return std::nullopt;
            }
            std::erase(text, mark);
            break;
        }
    }
    std::ranges::replace(text, decimalMark, '.');
    return parseNumber(text) ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace

NumberCell readNumberCell(std::string_view cell)
{
    cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
    if (cell.empty() || cell.size() > longestNumber || (cell.front() >= 'A' && cell.front() <= 'z')) {
        return {};
    }
    const std::string text = inAscii(cell);
    return {.withPoint = plainSpelling(text, '.', ','), .withComma = plainSpelling(text, ',', '.')};
}

std::pair<std::string_view, std::string_view> splitUnit(std::string_view cell)
{
    const std::size_t end = cell.find_last_of("0123456789") + 1;
    const std::string_view unit = trimmedCell(cell.substr(end));
    const bool hasUnit =
        end > 0 && !unit.empty() && cell.front() <= '9' && (static_cast<unsigned char>(unit.front()) >= 'A');
    return hasUnit ? std::pair(cell.substr(0, end), unit) : std::pair(cell, std::string_view());
}

} // namespace accelscope
