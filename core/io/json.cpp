#include "core/io/json.h"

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
        out.append(start, special);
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
    const std::string text = value.isMissing() ? "null" : value.toString();
    out += text;
    if (value.isNumber() && !value.isInteger() && text.find_first_of(".e") == std::string::npos) {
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
    out += '[';
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        out += row == 0 ? "{" : ",{";
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            out += column == 0 ? "" : ",";
            appendText(out, table.columns()[column]);
            out += ':';
            appendJson(out, table.at(row, column));
        }
        out += '}';
    }
    out += ']';
}

Record recordFromJson(std::string_view json, const Record& like)
{
    Scanner scanner(json);
    Record::Names names; // stays null for as long as the names are those of `like`
    std::vector<Value> values;
    values.reserve(like.size());
    const auto ownNames = [&] {
        names = std::make_shared<std::vector<std::string>>();
        for (std::size_t index = 0; index < values.size(); ++index) {
            names->push_back(like.nameAt(index));
        }
    };
    scanner.items('{', '}', [&] {
        const std::string_view name = scanner.text();
        if (!names && (values.size() >= like.size() || like.nameAt(values.size()) != name)) {
            ownNames();
        }
        if (names) {
            names->emplace_back(name);
        }
        scanner.expect(':');
        values.push_back(scanner.value());
    });
    if (!names && values.size() != like.size()) {
        ownNames();
    }
    return {names ? names : like.names(), std::move(values)};
}

std::vector<std::string> textsFromJson(std::string_view json)
{
    Scanner scanner(json);
    std::vector<std::string> texts;
    scanner.items('[', ']', [&] { texts.emplace_back(scanner.text()); });
    return texts;
}

} // namespace accelscope
