#include "core/io/text_decoding.h"

#include "core/base/error.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

namespace accelscope {
namespace {

/// ICU's name for the byte order of UTF-16, or else "UTF-8". Its guess among 8-bit encodings is not taken: it reads
/// English text with one "×" as Windows-1252, and finds no encoding for "temp °C". uchardet misses more.
std::string encodingOf(std::string_view bytes)
{
    constexpr std::size_t sampleBytes = 32;
    constexpr int leastConfidence = 30; // ICU gives any bytes 10, and 10 more for each Latin letter
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(std::min(bytes.size(), sampleBytes)), &status);
    int count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
        std::string name = ucsdet_getName(match, &status);
        if (name.starts_with("UTF-16") && ucsdet_getConfidence(match, &status) >= leastConfidence) {
            return name;
        }
    }
    return "UTF-8";
}

/// ICU calls this with each sequence that is not UTF-8, which is at most three bytes long.
void strayBytesAsWindows1252(const void* /*context*/, UConverterToUnicodeArgs* output, const char* bytes, int count,
                             UConverterCallbackReason reason, UErrorCode* status)
{
    if (reason <= UCNV_IRREGULAR) {
        *status = U_ZERO_ERROR;
        thread_local const icu::LocalUConverterPointer windows(ucnv_open("windows-1252", status));
        std::array<UChar, 8> letters{};
        count = ucnv_toUChars(windows.getAlias(), letters.data(), letters.size(), bytes, count, status);
        std::ranges::replace_if(letters, [](UChar unassigned) { return unassigned < 0xA0; }, u'\uFFFD');
        ucnv_cbToUWriteUChars(output, letters.data(), count, 0, status);
    }
}

std::string toUtf8(std::string_view bytes, const std::string& encoding)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (encoding == "UTF-8") {
        ucnv_setToUCallBack(converter.getAlias(), strayBytesAsWindows1252, nullptr, nullptr, nullptr, &status);
    } else {
        bytes.remove_suffix(bytes.size() % 2); // a tool that knows only bytes may have appended a line end
    }
    std::string text(bytes.size(), '\0');
    do {
        status = U_ZERO_ERROR;
        text.resize(static_cast<std::size_t>(ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), text.data(),
                                                                static_cast<int>(text.size()), bytes.data(),
                                                                static_cast<int>(bytes.size()), &status)));
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    if (U_FAILURE(status) != 0) {
        throw std::runtime_error(std::string("text cannot be decoded: ") + u_errorName(status));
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

bool isAscii(std::string_view bytes)
{
    std::uint64_t bits = 0;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        bits |= word;
    }
    return (bits & 0x8080808080808080) == 0 && std::ranges::all_of(bytes, [](char byte) { return (byte & 0x80) == 0; });
}

std::string validUtf8(std::string_view bytes)
{
    return isAscii(bytes) ? std::string(bytes) : toUtf8(bytes, "UTF-8");
}

std::string decodeText(std::string_view fileName, std::string_view bytes)
{
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw InputError::inFile(fileName, 0, "is a spreadsheet or an archive, not text. Save or unpack it as CSV");
    }
    if (bytes.starts_with("\x1F\x8B")) {
        throw InputError::inFile(fileName, 0, "is compressed with gzip. Unpack it first");
    }
    const std::string encoding = encodingOf(bytes);
    std::string text = encoding == "UTF-8" ? validUtf8(bytes) : toUtf8(bytes, encoding);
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
