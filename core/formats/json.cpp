#include "core/formats/json.h"

#include "core/model/bytes.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace accelscope {
namespace {

void appendText(std::string& out, std::string_view text)
{
    const auto needsEscape = [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; };
    out += '"';
    for (const char* start = text.begin(); start != text.end();) {
        const char* special = std::find_if(start, text.end(), needsEscape);
        out.append(start, static_cast<std::size_t>(special - start));
        if (special == text.end()) {
            break;
        }
        out += *special < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(*special)) : std::string{'\\', *special};
        start = special + 1;
    }
    out += '"';
}

/// Reads what the writers above wrote, and the same with white space.
class Scanner {
public:
    explicit Scanner(std::string_view json) : m_rest(json) {}

    bool accept(char mark)
    {
        skipSpace();
        const bool isThere = m_rest.starts_with(mark);
        m_rest.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    [[nodiscard]] std::size_t bytesLeft() const { return m_rest.size(); }

    void expect(char mark) { ByteReader::require(accept(mark)); }

    /// The view lasts until the next call.
    std::string_view text()
    {
        expect('"');
        const std::size_t end = m_rest.find('"');
        ByteReader::require(end != std::string_view::npos);
        if (const std::string_view plain = m_rest.substr(0, end); plain.find('\\') == std::string_view::npos) {
            m_rest.remove_prefix(end + 1);
            return plain;
        }
        m_unescaped.clear();
        for (char letter = take(); letter != '"'; letter = take()) {
            m_unescaped += letter == '\\' ? escaped() : letter;
        }
        return m_unescaped;
    }

    Value value()
    {
        skipSpace();
        if (m_rest.starts_with('"')) {
            return text();
        }
        std::int64_t count = 0;
        const auto whole = std::from_chars(m_rest.begin(), m_rest.end(), count);
        if (whole.ec == std::errc() && whole.ptr != m_rest.end() && *whole.ptr != '.' && (*whole.ptr | ' ') != 'e') {
            m_rest = {whole.ptr, m_rest.end()};
            return count;
        }
        double number = 0;
        if (const auto real = std::from_chars(m_rest.begin(), m_rest.end(), number); real.ec == std::errc()) {
            m_rest = {real.ptr, m_rest.end()};
            return number;
        }
        for (const std::string_view word : {"true", "false", "null"}) {
            if (m_rest.starts_with(word)) {
                m_rest.remove_prefix(word.size());
                return word == "null" ? Value() : Value(word == "true");
            }
        }
        ByteReader::require(false);
        return {};
    }

    template <typename Read>
    void items(char open, char close, const Read& read)
    {
        expect(open);
        if (!accept(close)) {
            do {
                read();
            } while (accept(','));
            expect(close);
        }
    }

private:
    void skipSpace()
    {
        while (!m_rest.empty() && static_cast<unsigned char>(m_rest.front()) <= ' ') {
            m_rest.remove_prefix(1);
        }
    }

    char take()
    {
        ByteReader::require(!m_rest.empty());
        const char letter = m_rest.front();
        m_rest.remove_prefix(1);
        return letter;
    }

    char escaped()
    {
        const char letter = take();
        if (letter != 'u') {
            const std::size_t known = std::string_view("\"\\/bfnrt").find(letter);
            ByteReader::require(known != std::string_view::npos);
            return "\"\\/\b\f\n\r\t"[known];
        }
        const std::string digits{take(), take(), take(), take()};
        unsigned code = 0x80;
        std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
        ByteReader::require(code < 0x80);
        return static_cast<char>(code);
    }

    std::string_view m_rest;
    std::string m_unescaped;
};

} // namespace

void appendJson(std::string& out, const Value& value)
{
    if (value.isText()) {
        appendText(out, value.text());
        return;
    }
    if (value.isMissing()) {
        out += "null";
        return;
    }
    const std::size_t start = out.size();
    value.appendTo(out);
    const auto marksAReal = [](char letter) { return letter == '.' || letter == 'e'; };
    if (value.isNumber() && !value.isInteger() &&
        std::ranges::none_of(std::string_view(out).substr(start), marksAReal)) {
        out += ".0";
    }
}

void appendJson(std::string& out, const Record& record)
{
    out += '{';
    for (std::size_t index = 0; index < record.size(); ++index) {
        out += index == 0 ? "" : ",";
        appendText(out, record.nameAt(index));
        out += ':';
        appendJson(out, record.valueAt(index));
    }
    out += '}';
}

void appendJson(std::string& out, const std::vector<std::string>& texts)
{
    out += '[';
    for (const std::string& text : texts) {
        out += &text == texts.data() ? "" : ",";
        appendText(out, text);
    }
    out += ']';
}

void appendJson(std::string& out, const Table& table)
{
    std::vector<std::string> keys;
    for (const std::string& column : table.columns()) {
        appendText(keys.emplace_back(keys.empty() ? "" : ","), column);
        keys.back() += ':';
    }
    // Room that is never written costs nothing, while growing copies all that came before.
    constexpr std::size_t roomyCell = 64;
    out.reserve(out.size() + table.rowCount() * keys.size() * roomyCell);
    out += '[';
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        out += row == 0 ? "{" : ",{";
        for (std::size_t column = 0; column < keys.size(); ++column) {
            out += keys[column];
            appendJson(out, table.at(row, column));
        }
        out += '}';
    }
    out += ']';
}

void appendJson(std::string& out, const std::vector<Table>& tables, std::string_view separator)
{
    out += '{';
    for (const Table& table : tables) {
        out += &table == tables.data() ? "" : separator;
        appendText(out, table.name());
        out += ':';
        appendJson(out, table);
    }
    out += '}';
}

Record RecordReader::read(std::string_view json)
{
    try {
        if (m_json.empty() || (json != m_json && !readChanges(json))) {
            readWhole(json);
        }
    } catch (const DamagedData&) {
        m_json.clear(); // the places no longer match it
        throw;
    }
    m_json = json;
    return {m_names, m_values};
}

/// False unless all but the values is spelt as in the last object.
bool RecordReader::readChanges(std::string_view json)
{
    const std::string_view last = m_json;
    std::size_t lastEnd = 0;
    std::size_t end = 0;
    for (std::size_t index = 0; index < m_places.size(); ++index) {
        const Place before = m_places[index];
        const std::string_view rest = json.substr(end);
        const std::size_t start = end + before.start - lastEnd;
        // The mark after the value is compared too, since 12 starts with 1.
        if (rest.starts_with(last.substr(lastEnd, before.end + 1 - lastEnd))) {
            end += before.end - lastEnd;
        } else if (rest.starts_with(last.substr(lastEnd, before.start - lastEnd))) {
            Scanner scanner(json.substr(start));
            m_values[index] = scanner.value();
            end = json.size() - scanner.bytesLeft();
        } else {
            return false;
        }
        m_places[index] = {start, end};
        lastEnd = before.end;
    }
    return json.substr(end) == last.substr(lastEnd);
}

void RecordReader::readWhole(std::string_view json)
{
    Scanner scanner(json);
    std::vector<std::string> names;
    m_values.clear();
    m_places.clear();
    scanner.items('{', '}', [&] {
        names.emplace_back(scanner.text());
        scanner.expect(':');
        const std::size_t start = json.size() - scanner.bytesLeft();
        m_values.push_back(scanner.value());
        m_places.push_back({start, json.size() - scanner.bytesLeft()});
    });
    m_names = names.empty() ? nullptr : std::make_shared<std::vector<std::string>>(std::move(names));
}

std::vector<std::string> textsFromJson(std::string_view json)
{
    Scanner scanner(json);
    std::vector<std::string> texts;
    scanner.items('[', ']', [&] { texts.emplace_back(scanner.text()); });
    return texts;
}

} // namespace accelscope
