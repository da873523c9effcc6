#include "core/io/yaml.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

std::string subject(const YamlNode& node)
{
    return node.key.empty() ? "this entry" : inQuotes(node.key);
}

} // namespace

const YamlNode* YamlNode::find(std::string_view name) const
{
    const YamlNode* loose = nullptr;
    for (const YamlNode& entry : entries()) {
        if (entry.key == name) {
            return &entry;
        }
        if (loose == nullptr && equalIgnoringCase(entry.key, name)) {
            loose = &entry;
        }
    }
    return loose;
}

const YamlNode& YamlNode::at(std::string_view name) const
{
    const YamlNode* entry = find(name);
    if (entry == nullptr) {
        throw error(fmt::format("{} needs the key '{}'", subject(*this), name));
    }
    return *entry;
}

const std::vector<YamlNode>& YamlNode::entries() const
{
    if (!isMap() && !isNull()) {
        throw error(fmt::format("{} must hold 'key: value' lines, not {}", subject(*this), inQuotes(flow())));
    }
    return children;
}

const std::vector<YamlNode>& YamlNode::items() const
{
    if (!isSequence() && !isNull()) {
        throw error(fmt::format("{} must be a list, not {}", subject(*this), inQuotes(flow())));
    }
    return children;
}

void YamlNode::allowOnly(const std::vector<std::string>& keys) const
{
    for (const YamlNode& entry : entries()) {
        const auto isThisKey = [&](const std::string& allowed) { return equalIgnoringCase(allowed, entry.key); };
        if (std::none_of(keys.begin(), keys.end(), isThisKey)) {
            throw entry.error(unknownWord("key", entry.key, keys));
        }
    }
}

const std::string& YamlNode::text() const
{
    if (!isScalar()) {
        throw error(isNull() ? subject(*this) + " has no value"
                             : fmt::format("{} must be one value, not {}", subject(*this), inQuotes(flow())));
    }
    return scalar;
}

std::int64_t YamlNode::integer() const
{
    if (const auto value = parseInteger(text())) {
        return *value;
    }
    throw error(fmt::format("{} must be a whole number, not {}", subject(*this), inQuotes(scalar)));
}

double YamlNode::number() const
{
    if (const auto value = parseNumber(text())) {
        return *value;
    }
    throw error(fmt::format("{} must be a number with a decimal point, not {}", subject(*this), inQuotes(scalar)));
}

bool YamlNode::boolean() const
{
    const std::string word = lowerCase(text());
    if (word == "true" || word == "yes" || word == "on") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off") {
        return false;
    }
    throw error(fmt::format("{} must be true or false, not {}", subject(*this), inQuotes(scalar)));
}

std::vector<std::string> YamlNode::texts() const
{
    if (isScalar()) {
        return {scalar};
    }
    std::vector<std::string> all;
    for (const YamlNode& item : items()) {
        all.push_back(item.text());
    }
    return all;
}

std::string YamlNode::flow() const
{
    if (isNull() || isScalar()) {
        return isNull() ? "null" : yamlScalar(scalar);
    }
    std::vector<std::string> parts;
    for (const YamlNode& child : children) {
        parts.push_back(isMap() ? yamlScalar(child.key) + ": " + child.flow() : child.flow());
    }
    return isMap() ? "{" + joined(parts, ", ") + "}" : "[" + joined(parts, ", ") + "]";
}

InputError YamlNode::error(std::string_view message) const
{
    return InputError::inFile(file, line, message);
}

std::string yamlScalar(std::string_view text)
{
    const auto isControl = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
    const bool isPlain = !text.empty() && trimmed(text) == text && !equalIgnoringCase(text, "null") &&
                         (parseNumber(text) || std::string_view("-!&*|>%@`~<=").find(text[0]) == std::string::npos) &&
                         text.find_first_of(",[]{}#\"'?") == std::string::npos && !text.ends_with(':') &&
                         text.find(": ") == std::string::npos && !text.starts_with(':') && !text.starts_with("...") &&
                         std::none_of(text.begin(), text.end(), isControl);
    if (isPlain) {
        return std::string(text);
    }
    std::string escaped = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') {
            escaped += '\\';
        }
        if (letter == '\n') {
            escaped += "\\n";
        } else if (isControl(static_cast<unsigned char>(letter))) {
            escaped += fmt::format("\\x{:02x}", static_cast<int>(letter));
        } else {
            escaped += letter;
        }
    }
    return escaped + '"';
}

} // namespace accelscope
