#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace accelscope {

/// A YAML (or JSON) document as plain values that know their place, so that every reader's errors name file and line.
/// The accessors throw InputError when the node is not what they expect.
struct YamlNode {
    enum class Kind { Null, Scalar, Sequence, Map };

    Kind kind = Kind::Null;
    std::string key;    ///< its key, if its parent is a map
    std::string scalar; ///< the text of a scalar
    std::string tag;    ///< without the "!"; empty if it has none
    bool quoted = false;
    std::vector<YamlNode> children; ///< of a sequence or a map, in the file's order
    std::string file;
    std::size_t line = 0;

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    [[nodiscard]] bool isScalar() const { return kind == Kind::Scalar; }
    [[nodiscard]] bool isSequence() const { return kind == Kind::Sequence; }
    [[nodiscard]] bool isMap() const { return kind == Kind::Map; }

    /// A map's entry, or null. The exact key is preferred; failing that, letter case is ignored.
    [[nodiscard]] const YamlNode* find(std::string_view name) const;
    [[nodiscard]] const YamlNode& at(std::string_view name) const;
    /// A map's entries or a sequence's items. An empty node has none.
    [[nodiscard]] const std::vector<YamlNode>& entries() const;
    [[nodiscard]] const std::vector<YamlNode>& items() const;
    /// Refuses any key that is not listed, with a suggestion.
    void allowOnly(const std::vector<std::string>& keys) const;

    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] bool boolean() const;
    /// A sequence of scalars, or one scalar.
    [[nodiscard]] std::vector<std::string> texts() const;
    /// The node on one line, in YAML's flow style.
    [[nodiscard]] std::string flow() const;

    [[nodiscard]] InputError error(std::string_view message) const;
};

constexpr std::size_t maxYamlBytes = std::size_t{16} << 20;
constexpr std::size_t maxYamlDepth = 64;
constexpr std::size_t maxYamlNodes = 500'000; ///< with aliases expanded

/// Decodes the text, and expands aliases, "<<" merges and Timeloop's deep "<<<" merges. A key that is repeated with
/// another value is refused, unless `allowRepeatedKeys`.
[[nodiscard]] YamlNode parseYaml(std::string_view fileName, std::string_view bytes, bool allowRepeatedKeys = false);

/// The text as a scalar that reads back unchanged in block and flow style, quoted only if it must be.
[[nodiscard]] std::string yamlScalar(std::string_view text);

} // namespace accelscope
