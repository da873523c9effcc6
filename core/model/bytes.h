#pragma once

#include "core/base/error.h"
#include "core/model/value.h"

#include <array>
#include <bit>

namespace accelscope {

/// Writes values as bytes that are the same on every machine.
class ByteWriter {
public:
    /// Seven bits a byte, lowest first.
    void count(std::uint64_t value)
    {
        for (; value >= 0x80; value >>= 7) {
            m_bytes += static_cast<char>(value | 0x80);
        }
        m_bytes += static_cast<char>(value);
    }
    void integer(std::int64_t value)
    {
        count(static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63));
    }
    void number(double value)
    {
        const auto bits = std::bit_cast<std::uint64_t>(value);
        std::array<char, sizeof bits> bytes{};
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            bytes[index] = static_cast<char>(bits >> 8 * index);
        }
        m_bytes.append(bytes.data(), bytes.size());
    }
    void text(std::string_view value)
    {
        count(value.size());
        m_bytes += value;
    }
    void texts(const std::vector<std::string>& values)
    {
        list(values, [this](const std::string& one) { text(one); });
    }
    void value(const Value& one);

    template <typename T, typename Write>
    void list(const std::vector<T>& items, const Write& write)
    {
        count(items.size());
        for (const T& item : items) {
            write(item);
        }
    }

    [[nodiscard]] std::string take() { return std::move(m_bytes); }

private:
    std::string m_bytes;
};

/// Stored bytes that this program cannot have written.
class DamagedData : public InputError {
public:
    explicit DamagedData(const std::string& message = "the stored data are damaged") : InputError(message) {}
};

/// Reads what ByteWriter wrote. Damaged bytes throw DamagedData.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_bytes(bytes) {}

    std::uint64_t count();
    /// A number of items still to come, which cannot exceed the bytes left.
    std::size_t length();
    /// The same for items that will take `itemBytes` of memory each. A byte may stand for a hundred, and may itself
    /// have been packed a thousand to one, so all the items of one reader may take at most 2 GiB.
    std::size_t itemCount(std::size_t itemBytes);
    std::int64_t integer()
    {
        const std::uint64_t folded = count();
        return static_cast<std::int64_t>(folded >> 1 ^ (0 - (folded & 1)));
    }
    double number();
    std::string text() { return std::string(take(length())); }
    std::vector<std::string> texts()
    {
        return list([this] { return text(); });
    }
    Value value();
    std::string_view take(std::size_t size);
    [[nodiscard]] std::size_t left() const { return m_bytes.size(); }

    template <typename Read>
    auto list(const Read& read) -> std::vector<decltype(read())>
    {
        std::vector<decltype(read())> items;
        for (std::size_t left = itemCount(sizeof(decltype(read()))); left > 0; --left) {
            items.push_back(read());
        }
        return items;
    }

    static void require(bool isSound)
    {
        if (!isSound) {
            throw DamagedData();
        }
    }

private:
    void takeRoom(std::size_t items, std::size_t itemBytes);

    std::string_view m_bytes;
    std::size_t m_room = std::size_t{2} << 30;
};

} // namespace accelscope
