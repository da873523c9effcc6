#include "tests/fuzz/alterations.h"

#include "core/base/random.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace accelscope::fuzz {
namespace {

std::string inUtf16(const std::string& text, bool isBigEndian)
{
    std::string bytes;
    const auto add = [&](char32_t unit) {
        const auto low = static_cast<char>(unit);
        const auto high = static_cast<char>(unit >> 8);
        bytes += isBigEndian ? std::string{high, low} : std::string{low, high};
    };
    add(0xFEFF);
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at++]);
        const int following = std::max(std::countl_one(lead) - 1, 0);
        char32_t code = following == 0 ? lead : lead & (0x3FU >> following);
        for (int index = 0; index < following; ++index) {
            code = code << 6 | (static_cast<unsigned char>(text[at++]) & 0x3FU);
        }
        if (code > 0xFFFF) {
            add(0xD800 + ((code - 0x10000) >> 10));
        }
        add(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
    return bytes;
}

std::vector<SavedForm> sheetForms(const std::string& clean)
{
    const std::size_t headerEnd = clean.find('\n');
    std::string capitals = clean;
    std::transform(
        capitals.begin(), capitals.begin() + static_cast<std::ptrdiff_t>(headerEnd), capitals.begin(),
        [](char letter) { return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 32) : letter; });
    const std::string commas(static_cast<std::size_t>(std::ranges::count(clean.substr(0, headerEnd), ',')), ',');
    const std::string titled = "Measured in May" + commas + "\n" + commas + "\n" + clean;
    const auto continental = [](const std::string& text) { return replacedAll(replacedAll(text, ",", ";"), ".", ","); };
    const std::string quoted = '"' + replacedAll(replacedAll(clean, ",", "\",\""), "\n", "\"\n\"");
    return {{"semicolons and decimal commas", continental(clean)},
            {"tabs", replacedAll(clean, ",", "\t")},
            {"a header in capitals", capitals},
            {"blank rows", replacedAll(clean, "\n", "\n\n" + commas + "\n")},
            {"a title", titled},
            {"a trailing separator", replacedAll(clean, "\n", ",\n")},
            {"spaces after commas", replacedAll(clean, ",", ", ")},
            {"every cell quoted", quoted.substr(0, quoted.size() - 1)},
            {"a sep line", "sep=;\n" + continental(clean)},
            {"a German sheet with a title", "\xEF\xBB\xBF" + replacedAll(continental(titled), "\n", "\r\n")},
            {"Excel's Unicode text", inUtf16(replacedAll(replacedAll(titled, ",", "\t"), "\n", "\r\n"), false)}};
}

void mutateOnce(std::string& bytes, Random& random)
{
    constexpr std::array numbers{
        "0",     "-1",     "0.5", "65536", "2147483648",          "4294967297", "9223372036854775807",
        "1e308", "1e-320", "nan", "",      "-9223372036854775808"};
    constexpr std::string_view marks = "\n\t \"',;:=#[]{}&*!|-.\\\xFF";
    constexpr std::string_view digits = "0123456789";
    const std::size_t at = random.below(bytes.size() + 1);
    const std::size_t length = 1 + random.below(24);
    switch (random.below(7)) {
    case 0:
        bytes.replace(at, 1, 1, static_cast<char>(random.next()));
        break;
    case 1:
        bytes.insert(at, 1, marks[random.below(marks.size())]);
        break;
    case 2:
        bytes.erase(at, length);
        break;
    case 3:
        bytes.insert(random.below(bytes.size() + 1), bytes.substr(at, length));
        break;
    case 4:
        bytes.resize(at);
        break;
    default:
        if (const std::size_t start = bytes.find_first_of(digits, at); start != std::string::npos) {
            bytes.replace(start, bytes.find_first_not_of(digits, start) - start, numbers[random.below(numbers.size())]);
        }
    }
}

} // namespace

std::vector<SavedForm> savedForms(const std::string& clean, Form form)
{
    if (form == Form::Exact) {
        return {};
    }
    const std::string windows = replacedAll(clean, "\n", "\r\n");
    std::vector<SavedForm> forms = form == Form::Table ? sheetForms(clean) : std::vector<SavedForm>();
    forms.insert(forms.end(), {{"CRLF", windows},
                               {"CR", replacedAll(clean, "\n", "\r")},
                               {"a byte-order mark", "\xEF\xBB\xBF" + windows},
                               {"UTF-16", inUtf16(windows, false)},
                               {"UTF-16, big-endian", inUtf16(clean, true)},
                               {"UTF-16 without its mark", inUtf16(clean, false).substr(2)}});
    return forms;
}

std::string mutated(std::string bytes, Random& random)
{
    for (std::uint64_t left = 1 + random.below(3); left > 0; --left) {
        mutateOnce(bytes, random);
    }
    return bytes;
}

} // namespace accelscope::fuzz
