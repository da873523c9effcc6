#include "core/io/text_decoding.h"

#include "core/base/error.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

namespace accelscope {
namespace {

void appendUtf8(std::string& text, char32_t code)
{
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int following = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
    for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80 | ((code >> shift) & 0x3F));
    }
}

/// The length of the well-formed multi-byte sequence that starts the text, or 0.
std::size_t sequenceLength(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    char32_t code = lead & (0x7FU >> length);
    for (const char following : text.substr(1, length - 1)) {
        if ((following & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | static_cast<char32_t>(following & 0x3F);
    }
    const bool isOverlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return isOverlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

enum class ByteOrder { Little, Big };

std::optional<ByteOrder> utf16Order(std::string_view bytes)
{
    if (bytes.starts_with("\xFF\xFE")) {
        return ByteOrder::Little;
    }
    if (bytes.starts_with("\xFE\xFF")) {
        return ByteOrder::Big;
    }
    // Without a mark, mostly Latin text has a zero in every other byte.
    const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 200);
    std::size_t little = 0;
    std::size_t big = 0;
    for (std::size_t unit = 0; unit < units; ++unit) {
        little += bytes[2 * unit] != 0 && bytes[2 * unit + 1] == 0 ? 1U : 0U;
        big += bytes[2 * unit] == 0 && bytes[2 * unit + 1] != 0 ? 1U : 0U;
    }
    if (std::max(little, big) * 2 <= units) {
        return std::nullopt;
    }
    return little > big ? ByteOrder::Little : ByteOrder::Big;
}

std::string fromUtf16(std::string_view bytes, ByteOrder order)
{
    const auto unitAt = [&](std::size_t at) {
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return order == ByteOrder::Little ? first | second << 8 : first << 8 | second;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unitAt(at);
        if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unitAt(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unitAt(at) & 0x3FF));
        }
        appendUtf8(text, (code & 0xFFFFF800) == 0xD800 ? U'\uFFFD' : code);
    }
    return text;
}

void normaliseLineEnds(std::string& text)
{
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) {
        return;
    }
    for (std::size_t at = kept; at < text.size(); ++at) {
        if (text[at] != '\r') {
            text[kept++] = text[at];
            continue;
        }
        // Python's csv module writes "\r\r\n" on Windows.
        const bool leadsToNewline = text.compare(at, 2, "\r\n") == 0 || text.compare(at, 3, "\r\r\n") == 0;
        if (!leadsToNewline) {
            text[kept++] = '\n';
        }
    }
    text.resize(kept);
}

} // namespace

std::size_t asciiLength(std::string_view bytes)
{
    std::size_t length = 0;
    // Files and outputs of many megabytes are mostly ASCII, so it takes eight bytes at once.
    for (std::uint64_t word = 0; bytes.size() - length >= sizeof word; length += sizeof word) {
        std::memcpy(&word, bytes.data() + length, sizeof word);
        if ((word & 0x8080808080808080) != 0) {
            break;
        }
    }
    while (length < bytes.size() && (bytes[length] & 0x80) == 0) {
        ++length;
    }
    return length;
}

std::string validUtf8(std::string_view bytes)
{
    constexpr std::u16string_view windows1252 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
    static_assert(windows1252.size() == 0x20);
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        std::size_t length = asciiLength(bytes);
        length = length > 0 ? length : sequenceLength(bytes);
        text += bytes.substr(0, length);
        if (length == 0) {
            const auto byte = static_cast<unsigned char>(bytes[0]);
            appendUtf8(text, byte < 0xA0 ? windows1252[byte - 0x80U] : byte);
            length = 1;
        }
        bytes.remove_prefix(length);
    }
    return text;
}

std::string decodeText(std::string_view fileName, std::string_view bytes)
{
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw InputError::inFile(fileName, 0, "is a spreadsheet or an archive, not text. Save or unpack it as CSV");
    }
    if (bytes.starts_with("\x1F\x8B")) {
        throw InputError::inFile(fileName, 0, "is compressed with gzip. Unpack it first");
    }
    const std::optional<ByteOrder> order = utf16Order(bytes);
    std::string text = order ? fromUtf16(bytes, *order) : validUtf8(bytes);
    std::size_t marks = 0;
    while (text.compare(marks, 3, "\xEF\xBB\xBF") == 0) {
        marks += 3;
    }
    text.erase(0, marks);
    if (text.ends_with('\x1A')) {
        text.pop_back(); // the end-of-file mark that DOS tools add
    }
    if (text.find('\0') != std::string::npos) {
        throw InputError::inFile(fileName, 0, "is not a text file: it holds zero bytes. Save it as UTF-8 text");
    }
    normaliseLineEnds(text);
    return text;
}

} // namespace accelscope
