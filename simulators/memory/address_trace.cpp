#include "simulators/memory/address_trace.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace accelscope::memory {
namespace {

constexpr std::int64_t lastCycle = 1'000'000'000'000'000;
constexpr std::string_view lineForm = "A line is an address, READ or WRITE, and a cycle, as in '0x1F40 READ 0'";

std::optional<std::uint64_t> parseAddress(std::string_view text)
{
    if (equalIgnoringCase(text.substr(0, 2), "0x")) {
        text.remove_prefix(2);
    }
    std::uint64_t address = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), address, 16);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(address) : std::nullopt;
}

using Words = std::vector<std::string_view>;

/// Without a comment. A spreadsheet's separators and quotes count as spaces.
void splitIntoWords(std::string_view line, Words& words)
{
    constexpr std::string_view spaces = " \t,;\"";
    line = line.substr(0, line.find('#'));
    words.clear();
    for (std::size_t start = line.find_first_not_of(spaces); start != std::string_view::npos;) {
        const std::size_t end = line.find_first_of(spaces, start);
        words.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(spaces, end);
    }
}

bool isOperation(std::string_view word)
{
    return equalIgnoringCase(word, "READ") || equalIgnoringCase(word, "WRITE");
}

/// A title or a header does not start as a request does.
bool isHeading(const Words& words)
{
    const bool startsWithDigit = words.front().front() >= '0' && words.front().front() <= '9';
    return !startsWithDigit &&
           !(words.size() == 3 && parseInteger(words.back()) && (parseAddress(words.front()) || isOperation(words[1])));
}

/// A spreadsheet's header names the columns, so they may be in any order, and among others.
bool isTableHeader(std::string_view line, const Words& words)
{
    const auto names = [&](std::string_view column) {
        return std::ranges::any_of(words, [&](std::string_view word) { return equalIgnoringCase(word, column); });
    };
    return line.find_first_of(",;\t") != std::string_view::npos && names("address") && names("operation") &&
           names("cycle");
}

dram::Request requestOf(std::string_view addressText, std::string_view operation, std::string_view cycleText,
                        std::optional<std::int64_t> cycle)
{
    const std::optional<std::uint64_t> address = parseAddress(addressText);
    if (!address) {
        throw InputError(fmt::format("{} is not a hexadecimal address of at most 64 bits", inQuotes(addressText)));
    }
    if (!isOperation(operation)) {
        throw InputError(unknownWord("operation", operation, {"READ", "WRITE"}));
    }
    if (!cycle || *cycle < 0 || *cycle > lastCycle) {
        throw InputError(fmt::format("{} is not a cycle: a whole number from 0 to 1e15", inQuotes(cycleText)));
    }
    return {.address = *address, .earliest = *cycle, .isWrite = equalIgnoringCase(operation, "WRITE")};
}

dram::Request requestOf(const Words& words)
{
    if (words.size() != 3) {
        throw InputError(fmt::format("it has {} field(s). {}", words.size(), lineForm));
    }
    return requestOf(words[0], words[1], words[2], parseInteger(words[2]));
}

std::vector<dram::Request> tableRequests(const InputFile& file)
{
    const TextTable table = readTable(file.name, file.content, {.expectedColumns = {"address", "operation", "cycle"}});
    const std::size_t address = table.column("address");
    const std::size_t operation = table.column("operation");
    const std::size_t cycle = table.column("cycle");
    std::vector<dram::Request> requests;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.cellCount(row) > table.columns().size()) {
            throw table.error(row, "it has more cells than the header. Write cycles without commas");
        }
        const std::int64_t earliest = table.integer(row, cycle);
        try {
            requests.push_back(
                requestOf(table.cell(row, address), table.cell(row, operation), table.cell(row, cycle), earliest));
        } catch (const InputError& error) {
            throw table.error(row, error.what());
        }
    }
    return requests;
}

} // namespace

std::vector<dram::Request> readAddressTrace(const InputFile& file)
{
    const std::string text = decodeText(file.name, file.content);
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > maxRequests) {
        throw InputError::inFile(file.name, 0, fmt::format("a trace may have at most {} lines", maxRequests));
    }
    std::vector<dram::Request> requests;
    Words words;
    for (std::size_t start = 0, line = 1; start < text.size(); ++line) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view whole = std::string_view(text).substr(start, end - start);
        splitIntoWords(whole, words);
        start = end + 1;
        if (requests.empty() && isTableHeader(whole, words)) {
            requests = tableRequests(file);
            break;
        }
        try {
            if (!words.empty() && !(requests.empty() && isHeading(words))) {
                requests.push_back(requestOf(words));
            }
        } catch (const InputError& error) {
            throw InputError::inFile(file.name, line, error.what());
        }
    }
    if (requests.empty()) {
        throw InputError::inFile(file.name, 0, fmt::format("there are no requests. {}", lineForm));
    }
    return requests;
}

} // namespace accelscope::memory
