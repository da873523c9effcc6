#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/table/cell_grid.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace accelscope {
namespace {

constexpr std::size_t maxJsonDepth = 64;
constexpr std::size_t maxKeyLength = 1000; // with the keys around it, which each column's name repeats

/// Python writes NaN and Infinity, which JSON lacks. As text they do harm only in a column that is used.
std::string withNonFiniteQuoted(std::string_view json)
{
    std::string quoted;
    bool isInText = false;
    while (!json.empty()) {
        std::size_t length = isInText && json[0] == '\\' ? 2 : 1;
        std::string_view mark;
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (!isInText && json.starts_with(word)) {
                length = word.size();
                mark = "\"";
            }
        }
        isInText = isInText != (json[0] == '"');
        quoted.append(mark).append(json.substr(0, length)).append(mark);
        json.remove_prefix(std::min(length, json.size()));
    }
    return quoted;
}

/// Reads the parser's events, so that no document is ever built.
class RowCollector final : public nlohmann::json::json_sax_t {
public:
    RowCollector(std::string_view fileName, std::string_view text) : m_fileName(fileName), m_text(text) {}

    SplitText read()
    {
        for (skipToRow(); m_at < m_text.size(); skipToRow()) {
            if (m_text[m_at] != '{') {
                throw error("expected a JSON object such as {\"length\": 12}, but found " +
                            inQuotes(m_text.substr(m_at, m_text.find('\n', m_at) - m_at)));
            }
            const std::string_view row = m_text.substr(m_at, objectSize());
            if (row.find("NaN") == std::string_view::npos && row.find("Infinity") == std::string_view::npos) {
                nlohmann::json::sax_parse(row, this);
            } else {
                nlohmann::json::sax_parse(withNonFiniteQuoted(row), this);
            }
            m_views.assign(m_cells.begin(), m_cells.end());
            m_result.grid.addRow(m_fileName, m_line, m_views);
            m_cells.clear();
            m_line += static_cast<std::size_t>(std::ranges::count(row, '\n'));
            m_at += row.size();
        }
        return std::move(m_result);
    }

    bool null() override { return store({}); }
    bool boolean(bool flag) override { return store(flag ? "true" : "false"); }
    bool number_integer(number_integer_t number) override { return store(std::to_string(number)); }
    bool number_unsigned(number_unsigned_t number) override { return store(std::to_string(number)); }
    bool number_float(number_float_t /*number*/, const string_t& spelling) override
    {
        return store(replacedAll(spelling, ",", ".")); // the parser spells it with the C locale's decimal mark
    }
    bool string(string_t& text) override { return store(trimmedCell(text)); }
    bool binary(binary_t& /*bytes*/) override { return true; }

    bool start_object(std::size_t /*size*/) override
    {
        if (m_prefixSizes.empty()) {
            m_key.clear();
        } else {
            m_key += '.';
        }
        m_prefixSizes.push_back(m_key.size());
        return true;
    }
    bool key(string_t& name) override
    {
        m_key.resize(m_prefixSizes.back());
        m_key += trimmedCell(name);
        if (m_key.size() > maxKeyLength) {
            throw error(
                fmt::format("the key {} is longer than the limit of {} characters", inQuotes(m_key), maxKeyLength));
        }
        return true;
    }
    bool end_object() override
    {
        m_key.resize(m_prefixSizes.back());
        m_prefixSizes.pop_back();
        return true;
    }
    bool start_array(std::size_t /*size*/) override
    {
        if (m_arrayDepth++ == 0) {
            m_arrayKey = m_key;
            m_counts.clear();
        }
        return true;
    }
    bool end_array() override
    {
        if (--m_arrayDepth > 0) {
            return true;
        }
        m_key = m_arrayKey;
        return store(m_counts.empty() ? "" : m_counts + ']');
    }
    bool parse_error(std::size_t /*position*/, const std::string& token,
                     const nlohmann::json::exception& /*exception*/) override
    {
        throw error("this is not valid JSON, near " + inQuotes(token));
    }

private:
    [[nodiscard]] InputError error(std::string_view message) const
    {
        return InputError::inFile(m_fileName, m_line, message);
    }

    /// Passes over blanks, comments, and the brackets and commas of an enclosing array.
    void skipToRow()
    {
        for (; m_at < m_text.size(); ++m_at) {
            const char letter = m_text[m_at];
            if (letter == '#' || letter == '`' || letter == '/') {
                m_at = std::min(m_text.find('\n', m_at), m_text.size()) - 1;
            } else if (letter == '\n') {
                ++m_line;
            } else if (std::string_view(" \t[],").find(letter) == std::string_view::npos) {
                return;
            }
        }
    }

    /// Up to the bracket that closes the object here, or all that is left.
    [[nodiscard]] std::size_t objectSize() const
    {
        std::size_t depth = 0;
        bool isInText = false;
        for (std::size_t at = m_at; at < m_text.size(); ++at) {
            const char letter = m_text[at];
            if (isInText) {
                at += letter == '\\' ? 1 : 0;
                isInText = letter != '"' && letter != '\n';
            } else if (letter == '"') {
                isInText = true;
            } else if ((letter == '{' || letter == '[') && ++depth > maxJsonDepth) {
                throw error(fmt::format("JSON may be nested at most {} deep", maxJsonDepth));
            } else if ((letter == '}' || letter == ']') && --depth == 0) {
                return at + 1 - m_at;
            }
        }
        return m_text.size() - m_at;
    }

    bool store(std::string_view text)
    {
        if (m_arrayDepth > 0) {
            const bool isItem = m_arrayDepth == 1 && m_key == m_arrayKey;
            if (const auto count = isItem ? parseInteger(text) : std::nullopt) {
                m_counts += (m_counts.empty() ? "[" : " ") + std::to_string(*count);
            }
            return true;
        }
        const auto [entry, isNew] = m_columns.try_emplace(m_key, m_columns.size());
        if (isNew) {
            m_result.keys.push_back(m_key);
        }
        if (m_columns.size() > maxTableColumns) {
            throw error(fmt::format("a table may have at most {} different keys", maxTableColumns));
        }
        m_cells.resize(std::max(m_cells.size(), entry->second + 1));
        m_cells[entry->second] = text;
        return true;
    }

    std::string_view m_fileName;
    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_line = 1;
    SplitText m_result;
    std::map<std::string, std::size_t> m_columns;
    std::vector<std::string> m_cells;
    std::vector<std::string_view> m_views;
    std::string m_key;
    std::vector<std::size_t> m_prefixSizes;
    std::size_t m_arrayDepth = 0;
    std::string m_arrayKey;
    std::string m_counts; ///< the open array's whole numbers
};

} // namespace

bool looksLikeJson(std::string_view text)
{
    std::size_t at = text.find_first_not_of(" \t\n[");
    while (at != std::string_view::npos && (text[at] == '#' || text[at] == '`' || text[at] == '/')) {
        at = text.find_first_not_of(" \t\n[", text.find('\n', at));
    }
    return at != std::string_view::npos && text[at] == '{';
}

SplitText splitJson(std::string_view fileName, std::string_view text)
{
    return RowCollector(fileName, text).read();
}

} // namespace accelscope
