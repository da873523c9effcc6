#include "core/model/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace accelscope {

Value::Value(double number)
{
    if (std::isfinite(number)) {
        m_data = number + 0.0;
    }
}

void Value::throwWrongType(const char* wanted) const
{
    throw std::logic_error("the value '" + toString() + "' is not " + wanted);
}

std::string Value::toString() const
{
    std::string out;
    appendTo(out);
    return out;
}

void Value::appendTo(std::string& out) const
{
    std::array<char, 48> digits{};
    char* const limit = digits.data() + digits.size();
    char* end = digits.data();
    if (isText()) {
        out += text();
    } else if (isBoolean()) {
        out += boolean() ? "true" : "false";
    } else if (isInteger()) {
        end = std::to_chars(end, limit, integer()).ptr;
    } else if (isNumber()) {
        const double size = std::abs(number());
        const bool isModerate = size == 0 || (size >= 1e-5 && size < 1e16);
        end = std::to_chars(end, limit, number(), isModerate ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
    }
    out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

bool operator==(const Value& a, const Value& b)
{
    const bool isMixed = a.isNumber() && b.isNumber() && a.isInteger() != b.isInteger();
    return isMixed ? a.number() == b.number() : a.m_data == b.m_data;
}

bool operator<(const Value& a, const Value& b)
{
    const bool isMixed = a.isNumber() && b.isNumber() && a.isInteger() != b.isInteger();
    return isMixed ? a.number() < b.number() : a.m_data < b.m_data;
}

Record::Record(Names names, std::vector<Value> values) : m_names(std::move(names)), m_values(std::move(values)) {}

void Record::set(std::string_view name, Value value)
{
    if (const std::size_t index = indexOf(name); index < size()) {
        m_values[index] = std::move(value);
        return;
    }
    if (m_names.use_count() != 1) {
        m_names = std::make_shared<std::vector<std::string>>(m_names ? *m_names : std::vector<std::string>());
    }
    m_names->emplace_back(name);
    m_values.push_back(std::move(value));
}

std::size_t Record::indexOf(std::string_view name) const
{
    return empty() ? 0 : static_cast<std::size_t>(std::find(m_names->begin(), m_names->end(), name) - m_names->begin());
}

const Value& Record::operator[](std::string_view name) const
{
    static const Value missing;
    const std::size_t index = indexOf(name);
    return index < size() ? m_values[index] : missing;
}

void Record::shareNamesWith(const Record& other)
{
    if (m_names && other.m_names && m_names != other.m_names && *m_names == *other.m_names) {
        m_names = other.m_names;
    }
}

bool operator==(const Record& a, const Record& b)
{
    return a.m_values == b.m_values && (a.empty() || *a.m_names == *b.m_names);
}

} // namespace accelscope
