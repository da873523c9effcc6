#pragma once

#include "core/model/shared_text.h"

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace accelscope {

/// A parameter's value, a metric or a table's cell. Counts stay integers. NaN and infinity become missing, and -0
/// becomes 0, so that every value has one spelling in JSON, SQL and digests.
class Value {
public:
    Value() = default;
    Value(bool flag) : m_data(flag) {}
    template <std::integral T>
    Value(T count) : m_data(static_cast<std::int64_t>(count))
    {
    }
    Value(double number);
    Value(std::string text) : m_data(SharedText(std::move(text))) {}
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    template <typename T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value())
    {
    }

    [[nodiscard]] bool isMissing() const { return m_data.index() == 0; }
    [[nodiscard]] bool isBoolean() const { return m_data.index() == 1; }
    [[nodiscard]] bool isInteger() const { return m_data.index() == 2; }
    /// True for integers too.
    [[nodiscard]] bool isNumber() const { return m_data.index() == 2 || m_data.index() == 3; }
    [[nodiscard]] bool isText() const { return m_data.index() == 4; }

    /// These throw std::logic_error for a value of another type.
    [[nodiscard]] bool boolean() const { return as<bool>("a flag"); }
    [[nodiscard]] std::int64_t integer() const { return as<std::int64_t>("an integer"); }
    [[nodiscard]] double number() const
    {
        return isInteger() ? static_cast<double>(integer()) : as<double>("a number");
    }
    [[nodiscard]] const std::string& text() const { return as<SharedText>("text").get(); }

    /// Exact: it reads back as the same value. Missing is empty.
    [[nodiscard]] std::string toString() const;
    /// Appends the same.
    void appendTo(std::string& out) const;

    /// Numbers compare by value. Missing sorts first, then flags, numbers and text.
    friend bool operator==(const Value& a, const Value& b);
    friend bool operator<(const Value& a, const Value& b);

private:
    template <typename T>
    [[nodiscard]] const T& as(const char* wanted) const
    {
        const T* held = std::get_if<T>(&m_data);
        if (held == nullptr) {
            throwWrongType(wanted);
        }
        return *held;
    }
    [[noreturn]] void throwWrongType(const char* wanted) const;

    std::variant<std::monostate, bool, std::int64_t, double, SharedText> m_data;
};

/// Named values in a fixed order. Records with the same names share them, since a sweep holds very many.
class Record {
public:
    using Names = std::shared_ptr<std::vector<std::string>>;

    Record() = default;
    Record(Names names, std::vector<Value> values);

    /// Replaces the value of that name, or adds it at the end.
    void set(std::string_view name, Value value);
    [[nodiscard]] bool has(std::string_view name) const { return indexOf(name) < size(); }
    /// size() if there is none.
    [[nodiscard]] std::size_t indexOf(std::string_view name) const;
    /// Missing if there is none.
    [[nodiscard]] const Value& operator[](std::string_view name) const;

    [[nodiscard]] std::size_t size() const { return m_values.size(); }
    [[nodiscard]] bool empty() const { return m_values.empty(); }
    [[nodiscard]] const std::string& nameAt(std::size_t index) const { return (*m_names)[index]; }
    [[nodiscard]] const Value& valueAt(std::size_t index) const { return m_values[index]; }
    [[nodiscard]] const Names& names() const { return m_names; }

    /// Drops this record's own copy of the names if `other` has the same ones.
    void shareNamesWith(const Record& other);

    friend bool operator==(const Record& a, const Record& b);

private:
    Names m_names;
    std::vector<Value> m_values;
};

} // namespace accelscope
