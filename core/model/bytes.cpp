#include "core/model/bytes.h"

namespace accelscope {
namespace {

enum Tag : std::uint8_t { Missing, False, True, Integer, Number, Text };

} // namespace

void ByteWriter::value(const Value& one)
{
    if (one.isInteger()) {
        count(Integer);
        integer(one.integer());
    } else if (one.isNumber()) {
        count(Number);
        number(one.number());
    } else if (one.isText()) {
        count(Text);
        text(one.text());
    } else if (one.isBoolean()) {
        count(one.boolean() ? True : False);
    } else {
        count(Missing);
    }
}

std::string_view ByteReader::take(std::size_t size)
{
    require(size <= m_bytes.size());
    const std::string_view taken = m_bytes.substr(0, size);
    m_bytes.remove_prefix(size);
    return taken;
}

std::uint64_t ByteReader::count()
{
    std::uint64_t total = 0;
    for (int shift = 0;; shift += 7) {
        require(shift < 64);
        const auto byte = static_cast<unsigned char>(take(1)[0]);
        total |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            return total;
        }
    }
}

std::size_t ByteReader::length()
{
    const std::uint64_t items = count();
    require(items <= m_bytes.size());
    return items;
}

void ByteReader::takeRoom(std::size_t items, std::size_t itemBytes)
{
    require(itemBytes > 0);
    if (items > m_room / itemBytes) {
        throw DamagedData("the stored data would take more than the limit of 2 GiB of memory");
    }
    m_room -= items * itemBytes;
}

std::size_t ByteReader::itemCount(std::size_t itemBytes)
{
    const std::size_t items = length();
    if (items > 0) {
        takeRoom(items, itemBytes);
    }
    return items;
}

double ByteReader::number()
{
    std::uint64_t bits = 0;
    int shift = 0;
    for (const char byte : take(8)) {
        bits |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    return std::bit_cast<double>(bits);
}

Value ByteReader::value()
{
    const std::uint64_t tag = count();
    switch (tag) {
    case Integer:
        return integer();
    case Number:
        return number();
    case Text:
        takeRoom(1, SharedText::overheadBytes);
        return text();
    case False:
    case True:
        return tag == True;
    default:
        require(tag == Missing);
        return {};
    }
}

} // namespace accelscope
