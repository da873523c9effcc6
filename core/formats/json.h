#pragma once

#include "core/model/result.h"

// The JSON of runs is written and read here, and not by nlohmann-json, for two reasons. The benchmarks that store,
// print and open 100,000 runs cannot afford a document for each. And a text must come back byte for byte, since digests
// cover it, even if it is not UTF-8, as a file's name may not be. All other JSON is nlohmann-json's.
namespace accelscope {

/// A number that is not an integer always gets a point or an exponent, so that it reads back as the same Value.
void appendJson(std::string& out, const Value& value);
void appendJson(std::string& out, const Record& record);
void appendJson(std::string& out, const std::vector<std::string>& texts);
/// A list of objects, one for each row.
void appendJson(std::string& out, const Table& table);
/// An object, with each table under its name.
void appendJson(std::string& out, const std::vector<Table>& tables, std::string_view separator = ",");

/// Adds a field to the text of an object, which starts as "{}".
template <typename T>
void addJsonField(std::string& object, std::string_view name, const T& item)
{
    object.pop_back();
    object.append(object == "{" ? "\"" : ",\"").append(name).append("\":");
    appendJson(object, item);
    object += '}';
}

template <typename T>
[[nodiscard]] std::string toJson(const T& item)
{
    std::string out;
    appendJson(out, item);
    return out;
}

/// Reads objects of plain values. Neighbouring runs differ in few fields, so it parses only those that differ from the
/// last object's, and its records share their names and texts where they can.
class RecordReader {
public:
    /// Throws InputError for anything else.
    [[nodiscard]] Record read(std::string_view json);

private:
    /// Where a value stands in m_json.
    struct Place {
        std::size_t start = 0;
        std::size_t end = 0;
    };

    bool readChanges(std::string_view json);
    void readWhole(std::string_view json);

    std::string m_json; ///< the last object; empty if there is none
    std::vector<Place> m_places;
    Record::Names m_names;
    std::vector<Value> m_values;
};

[[nodiscard]] std::vector<std::string> textsFromJson(std::string_view json);

} // namespace accelscope
