#pragma once

#include "core/model/result.h"

// Flat JSON, written and read without a document tree, because an experiment may hold a million records.
namespace accelscope {

/// A number that is not an integer always gets a point or an exponent, so that it reads back as the same Value.
void appendJson(std::string& out, const Value& value);
void appendJson(std::string& out, const Record& record);
void appendJson(std::string& out, const std::vector<std::string>& texts);
/// A list of objects, one for each row.
void appendJson(std::string& out, const Table& table);

template <typename T>
[[nodiscard]] std::string toJson(const T& item)
{
    std::string out;
    appendJson(out, item);
    return out;
}

/// Reads an object of plain values. It shares its names with `like` if they are the same. Throws InputError
/// for anything else.
[[nodiscard]] Record recordFromJson(std::string_view json, const Record& like = {});
[[nodiscard]] std::vector<std::string> textsFromJson(std::string_view json);

} // namespace accelscope
