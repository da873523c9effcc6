#include "core/model/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace accelscope {
namespace {

[[noreturn]] void throwWrongType(const Value& value, const char* wanted)
{
    throw std::logic_error("the value '" + value.toString() + "' is not " + wanted);
}

} // namespace

Value::Value(double number)
{
    if (std::isfinite(number)) {
        m_data = number + 0.0;
    }
}

bool Value::boolean() const
{
    if (!isBoolean()) {
        throwWrongType(*this, "a flag");
    }
    return std::get<bool>(m_data);
}

std::int64_t Value::integer() const
{
    if (!isInteger()) {
        throwWrongType(*this, "an integer");
    }
    return std::get<std::int64_t>(m_data);
}

double Value::number() const
{
    if (!isNumber()) {
        throwWrongType(*this, "a number");
    }
    return isInteger() ? static_cast<double>(std::get<std::int64_t>(m_data)) : std::get<double>(m_data);
}

const std::string& Value::text() const
{
    if (!isText()) {
        throwWrongType(*this, "text");
    }
    return std::get<std::string>(m_data);
}

std::string Value::toString() const
{
    if (isBoolean()) {
        return boolean() ? "true" : "false";
    }
    if (!isNumber()) {
        return isText() ? text() : "";
    }
    std::array<char, 48> digits{};
    char* const limit = digits.data() + digits.size();
    if (isInteger()) {
        return {digits.data(), std::to_chars(digits.data(), limit, integer()).ptr};
    }
    const double size = std::abs(number());
    const bool isModerate = size == 0 || (size >= 1e-5 && size < 1e16);
    const auto format = isModerate ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits.data(), std::to_chars(digits.data(), limit, number(), format).ptr};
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
    for (std::size_t index = 0; index < size(); ++index) {
        if (nameAt(index) == name) {
            m_values[index] = std::move(value);
            return;
        }
    }
    if (m_names.use_count() != 1) {
        m_names = std::make_shared<std::vector<std::string>>(m_names ? *m_names : std::vector<std::string>());
    }
    m_names->emplace_back(name);
    m_values.push_back(std::move(value));
}

bool Record::has(std::string_view name) const
{
    return !empty() && std::find(m_names->begin(), m_names->end(), name) != m_names->end();
}

const Value& Record::operator[](std::string_view name) const
{
    static const Value missing;
    for (std::size_t index = 0; index < size(); ++index) {
        if (nameAt(index) == name) {
            return m_values[index];
        }
    }
    return missing;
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
